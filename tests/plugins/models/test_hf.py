import json
import math
import shutil
import sys
from collections import Counter
from itertools import islice, product
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers
from harness_plugins.models import HuggingFace
from harness_plugins.models.hf import precision
from harness_plugins.models.hf.splitting import sentence_starts
from harness_plugins.models.neural import attention, hardware
from safetensors.torch import load, save_file
from scipy.stats import chisquare
from support.models import babble, score, training_in
from support.needs import need
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, processors

import harness

LAYERS = {"hidden_size": 16, "num_hidden_layers": 2, "initializer_range": 0.25}
ATTENTION = {**LAYERS, "num_attention_heads": 2, "intermediate_size": 16}
ARCHITECTURES = {
    "gpt2": ATTENTION,
    "gpt_neox": ATTENTION,
    "llama": {**ATTENTION, "num_key_value_heads": 1},
    "bloom": ATTENTION,  # no positions
    "mistral": {**ATTENTION, "num_key_value_heads": 1, "sliding_window": 2},
    "mamba": LAYERS,  # no attention
    "openai-gpt": ATTENTION,  # no cache
}


def save_tokenizer(folder, letters, start=False, end="</s>"):
    """Token 0 is the end mark. With `start`, the last is a start mark that the tokenizer adds."""
    vocabulary = ["</s>", *letters] + ["<s>"] * start
    tokenizer = Tokenizer(models.WordLevel({each: i for i, each in enumerate(vocabulary)}))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
    tokenizer.decoder = decoders.Fuse()
    if start:
        added = [("<s>", len(vocabulary) - 1)]
        tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=added)
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token=end)
    wrapped.save_pretrained(folder)
    return len(vocabulary)


def save_model(folder, kind="gpt2", letters="ab", start=False, seed=0, **options):
    torch.manual_seed(seed)
    size = save_tokenizer(folder, letters, start)
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=size, **{**ARCHITECTURES[kind], **options}
    )
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(folder)
    return model


def save_die(folder, chances, offset=0, **options):
    """A model that draws every token independently. It never ends a text."""
    model = save_model(folder, letters=chances, **options)
    with torch.no_grad():
        model.transformer.ln_f.weight.zero_()
        model.transformer.ln_f.bias.copy_(torch.eye(16)[0])
        model.lm_head.weight[:, 0] = torch.tensor([1e-12, *chances.values()]).log() + offset
    model.save_pretrained(folder)


def stages(tmp_path, sentences=("ab",), **options):
    model = HuggingFace.checked(options, "hf").ready()
    training = training_in(tmp_path / "training", list(sentences))
    if not model.trained_on_input:
        model.check(harness.open_corpus("demo"), training)
    return model, list(model.learn(training))


def only_stage(tmp_path, **options):
    model, [snapshot] = stages(tmp_path, **options)
    return model, snapshot.folder


@torch.no_grad()
def plain_score(model, tokens):
    logits = model(torch.tensor([tokens])).logits[0].log_softmax(dim=1)
    return sum(logits[at, token].item() for at, token in enumerate(tokens[1:]))


def assert_drawn_from(drawn, chances):
    counts = Counter(drawn)
    expected = {each: p * len(drawn) for each, p in chances.items() if p * len(drawn) > 10}
    assert len(expected) > 3
    seen, expected = [counts[each] for each in expected], list(expected.values())
    rest = len(drawn) - sum(seen), len(drawn) - sum(expected)
    assert chisquare([*seen, rest[0]], [*expected, rest[1]]).pvalue > 1e-4


TEXTS = ["".join(each) for length in range(7) for each in product("ab", repeat=length)]


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_scores_and_babble_follow_a_plain_loop(tmp_path, kind, monkeypatch):
    monkeypatch.setattr(attention, "_LEAST_KEYS", 0)  # as for a model of real size
    plain = save_model(tmp_path / "model", kind)
    (tmp_path / "model" / "generation_config.json").write_text(
        json.dumps({"do_sample": False, "top_k": 1, "temperature": 0.1, "max_length": 2})
    )
    stage = only_stage(tmp_path, name=tmp_path / "model", ends_sentences=True)
    shutil.rmtree(tmp_path / "model")
    expected = [plain_score(plain, [0, *(" ab".index(c) for c in each), 0]) for each in TEXTS]
    assert score(*stage, TEXTS) == pytest.approx(expected, abs=1e-3)
    drawn = babble(*stage, 4_000, max_characters=6)
    assert_drawn_from(drawn, dict(zip(TEXTS, np.exp(expected), strict=True)))


def test_past_the_context_limit_babble_still_follows_the_scores(tmp_path):
    model = save_model(tmp_path / "model", n_positions=4, tie_word_embeddings=False)
    with torch.no_grad():  # so that texts go on, whatever weights this transformers draws
        model.lm_head.weight[0] = model.lm_head.weight[1:].mean(dim=0)
    model.save_pretrained(tmp_path / "model")
    stage = only_stage(tmp_path, name=tmp_path / "model", ends_sentences=True)
    chances = dict(zip(TEXTS, np.exp(score(*stage, TEXTS)), strict=True))
    assert sum(p for text, p in chances.items() if len(text) > 4) > 0.02
    assert_drawn_from(babble(*stage, 4_000, max_characters=6), chances)


@pytest.mark.parametrize(("start", "first"), [(True, 3), (False, 0)])
def test_there_is_one_start_token_and_no_end_token_after_running_text(tmp_path, start, first):
    plain = save_model(tmp_path / "model", start=start)
    scores = score(*only_stage(tmp_path, name=tmp_path / "model"), ["a", "ba", ""])
    expected = [plain_score(plain, [first, 1]), plain_score(plain, [first, 2, 1]), 0]
    assert scores == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("temperature", [1, 2])
def test_the_whole_of_a_large_vocabulary_is_sampled(tmp_path, temperature):
    weights = 1 / np.arange(1, 701)
    letters = [chr(0x4E00 + each) for each in range(700)]
    # GPT-2's logits are this low, and bfloat16 cannot tell them apart there.
    save_die(tmp_path / "model", dict(zip(letters, weights.tolist(), strict=True)), offset=-100)
    stage = only_stage(tmp_path, name=tmp_path / "model", temperature=temperature, passage=1)
    drawn = "".join(babble(*stage, 1_000, max_characters=20))
    chances = weights ** (1 / temperature) / sum(weights ** (1 / temperature))
    assert_drawn_from(drawn, dict(zip(letters, chances, strict=True)))


def test_running_text_gives_finished_sentences_of_unbiased_length(tmp_path):
    save_die(tmp_path / "model", {"x": 0.875, ". x": 0.125}, n_positions=12)
    stage = only_stage(tmp_path, name=tmp_path / "model", passage=10)
    sentences = [each.strip() for each in babble(*stage, 3_000, max_characters=200)]
    assert all(each.endswith(".") for each in sentences)
    # A sentence has 7 drawn letters on average. Dropping the tail at 10 tokens would give 3.
    # Each but a passage's first also has the letter that came with the stop before it.
    passages_a_sentence = 1 / (1 + 10 * 0.125)
    letters = np.mean([each.count("x") for each in sentences])
    assert letters == pytest.approx(7 + 1 - passages_a_sentence, abs=0.6)


@pytest.mark.parametrize(
    "text",
    [
        "Dr. Smith met J. K. Rowling in the U.S. at 3.30 today. |She left!  |Why? |No. 5 is it.",
        '"Stop!" he said. |"No." |Well... maybe. |so am I. |look at that. |ok',
        "A heading\n|\n|It was 1999.\n|Yes",
        "好。|“行吗？”|不",  # noqa: RUF001
    ],
)
def test_sentences_are_found_in_running_text(text):
    sentences, whole = text.split("|"), text.replace("|", "")
    starts = list(sentence_starts(whole))
    assert starts == [len("".join(sentences[:count])) for count in range(len(sentences))]
    for length in range(len(whole)):
        so_far = list(sentence_starts(whole[:length]))
        assert so_far == starts[: len(so_far)]


def test_checkpoints_sort_by_number_and_share_a_tokenizer(tmp_path):
    series, plain = tmp_path / "series", {}
    for step in (100, 9, 20):
        plain[step] = save_model(series / f"checkpoint-{step}", seed=step)
        for file in (series / f"checkpoint-{step}").glob("tokenizer*"):
            file.replace(series / file.name)
    with pytest.raises(harness.HarnessError, match="checkpoint-9, checkpoint-20, checkpoint-100"):
        stages(tmp_path, checkpoints=series)
    model, snapshots = stages(tmp_path, checkpoints=series, words_seen="0,50,700")
    assert not model.input_is_known()
    assert [(each.words_seen, each.loss) for each in snapshots] == [
        (0, None),
        (50, None),
        (700, None),
    ]
    expected = [plain_score(plain[step], [0, 1, 2]) for step in (9, 20, 100)]
    scores = [score(model, each.folder, ["ab"])[0] for each in snapshots]
    assert scores == pytest.approx(expected, abs=1e-4)

    model, snapshots = stages(tmp_path, checkpoints=series, words_seen="1,2,3", trained_on_input=1)
    assert model.input_is_known()
    bits = [-each / 2 / math.log(2) for each in expected]
    assert [each.loss for each in snapshots] == pytest.approx(bits, abs=1e-4)
    with pytest.raises(harness.HarnessError, match="comes split"):
        model.check(harness.open_corpus("demo"), None)


@pytest.mark.parametrize("kind", ["gpt2", "bloom"])
def test_fine_tuning_learns_the_input_and_where_its_sentences_end(tmp_path, kind):
    save_model(tmp_path / "model", kind)
    how = {"fine_tune": True, "learning_rate": 0.03, "batch": 4, "snapshots": 2}
    model, snapshots = stages(tmp_path, ["abba"] * 400, name=tmp_path / "model", **how)
    assert snapshots[-1].words_seen == 400
    assert snapshots[-1].loss < snapshots[0].loss / 4
    assert babble(model, snapshots[-1].folder, 100).count("abba") > 70
    assert not model.input_is_known()


@pytest.fixture
def with_bfloat16(monkeypatch):
    """A processor that lacks it emulates it, with the same rounding."""
    monkeypatch.setattr(hardware, "_has_bfloat16", lambda device: True)
    monkeypatch.setattr(attention, "_LEAST_KEYS", 0)
    monkeypatch.setattr(precision, "_TRIED_TOKENS", 100)


def save_fragile_model(folder):
    """Like Pythia's, its keys are far larger than the differences between them."""
    model = save_model(folder)
    with torch.no_grad():
        for block in model.transformer.h:
            block.attn.c_attn.bias[16:32] += 1_000
    model.save_pretrained(folder)


@pytest.mark.parametrize(("save", "survives"), [(save_model, True), (save_fragile_model, False)])
def test_bfloat16_is_used_only_by_a_model_that_survives_it(tmp_path, with_bfloat16, save, survives):
    save(tmp_path / "model")
    how = {"name": tmp_path / "model", "ends_sentences": True}
    stage = only_stage(tmp_path, **how)
    drawn = babble(*stage, 1_000, max_characters=6)
    assert_drawn_from(drawn, dict(zip(TEXTS, np.exp(score(*stage, TEXTS)), strict=True)))
    exact = babble(*only_stage(tmp_path, precision="fp32", **how), 1_000, max_characters=6)
    assert (drawn != exact) == survives

    training = training_in(tmp_path / "tuning", TEXTS)
    next(HuggingFace(name=tmp_path / "model", fine_tune=True).ready().learn(training))
    assert training.facts["hardware"].endswith("bfloat16" if survives else "float32")


def test_pickled_weights_become_safetensors(tmp_path):
    plain = save_model(tmp_path / "model")
    (tmp_path / "model" / "model.safetensors").unlink()
    torch.save(plain.state_dict(), tmp_path / "model" / "pytorch_model.bin")
    _, snapshot = only_stage(tmp_path, name=tmp_path / "model")
    assert {file.suffix for file in snapshot.iterdir()} == {".json", ".safetensors"}


@pytest.fixture
def own_code(tmp_path, monkeypatch):
    """Gives the model in a folder the code of a `Config` and a `Model`."""
    for module in (transformers.dynamic_module_utils, transformers.utils):
        monkeypatch.setattr(module, "HF_MODULES_CACHE", str(tmp_path / "modules"))
    monkeypatch.setattr(sys, "path", list(sys.path))

    def attach(folder, code):
        (folder / "own.py").write_text(code, encoding="utf-8")
        own = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
        config = json.loads((folder / "config.json").read_bytes())
        config |= {"model_type": "own", "auto_map": own}
        (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")

    yield attach
    for name in [name for name in sys.modules if name.startswith("transformers_modules")]:
        del sys.modules[name]


OLDER_CODE = """
import torch
from torch import nn
from transformers import PretrainedConfig, PreTrainedModel
from transformers.modeling_outputs import CausalLMOutput

class Config(PretrainedConfig):
    model_type = "own"

class Embedding(nn.Embedding):
    def __init__(self):
        super().__init__(3, 4)
        self.register_buffer("waves", torch.arange(400.0).view(100, 4).sin(), persistent=False)
        self.scale = torch.arange(1.0, 5.0)

    def forward(self, tokens):
        return super().forward(tokens) * self.scale + self.waves[: tokens.shape[1]]

class Model(PreTrainedModel):
    config_class = Config

    def __init__(self, config):
        super().__init__(config)
        self.embedding, self.head = Embedding(), nn.Linear(4, 3)
        self.post_init()

    def _init_weights(self, module):
        if isinstance(module, nn.Embedding | nn.Linear):
            module.weight.data.normal_(std=0.5)

    def get_input_embeddings(self):
        return self.embedding

    def get_output_embeddings(self):
        return self.head.weight

    def forward(self, input_ids, **ignored):
        return CausalLMOutput(logits=self.head(self.embedding(input_ids)))
"""


def save_older_model(folder, own_code, code=OLDER_CODE):
    """Returns its logits for a text's tokens, worked out from the weights alone."""
    save_model(folder)
    (folder / "config.json").write_text('{"vocab_size": 3}', encoding="utf-8")
    own_code(folder, code)
    table, head, bias = torch.randn(3, 4) / 2, torch.randn(3, 4) / 2, torch.randn(3)
    weights = {"embedding.weight": table, "head.weight": head, "head.bias": bias}
    save_file(weights, folder / "model.safetensors")

    def plain(tokens):
        waves = torch.arange(4.0 * tokens.shape[1]).view(-1, 4).sin()
        return SimpleNamespace(logits=(table[tokens] * torch.arange(1, 5) + waves) @ head.T + bias)

    return plain


@pytest.mark.parametrize("scale", ["self.scale", "torch.arange(1, 5)"])
def test_older_code_keeps_its_weights_and_the_tables_that_it_does_not_save(
    tmp_path, own_code, scale
):
    """A lost attribute fails aloud, and so would hide a lost buffer, which gives wrong scores."""
    code = OLDER_CODE.replace("* self.scale", f"* {scale}")
    plain = save_older_model(tmp_path / "model", own_code, code)
    how = {"name": tmp_path / "model", "trust_remote_code": True}
    stage = only_stage(tmp_path, ends_sentences=True, **how)
    expected = [plain_score(plain, [0, *(" ab".index(c) for c in each), 0]) for each in TEXTS]
    assert score(*stage, TEXTS) == pytest.approx(expected, abs=1e-3)

    how |= {"fine_tune": True, "learning_rate": 0.1, "batch": 2, "snapshots": 1}
    model, snapshots = stages(tmp_path, ["ab"] * 400, **how)
    assert babble(model, snapshots[-1].folder, 100).count("ab") > 70


def test_code_that_transformers_cannot_load_is_refused(tmp_path, own_code):
    broken = OLDER_CODE.replace("self.post_init()", "self.init_long_gone()")
    save_older_model(tmp_path / "model", own_code, broken)
    with pytest.raises(harness.HarnessError, match=r"its code fails.*init_long_gone"):
        stages(tmp_path, name=tmp_path / "model", trust_remote_code=True)


def test_a_models_own_code_runs_only_when_asked(tmp_path, own_code):
    folder, witness = tmp_path / "model", tmp_path / "ran"
    plain = save_model(folder)
    own_code(
        folder,
        f"open({str(witness)!r}, 'w').close()\n"
        "from transformers import GPT2Config, GPT2LMHeadModel\n"
        "class Config(GPT2Config):\n    model_type = 'own'\n"
        "class Model(GPT2LMHeadModel):\n    config_class = Config\n",
    )
    with pytest.raises(harness.HarnessError, match="add trust_remote_code=true"):
        stages(tmp_path, name=folder)
    assert not witness.exists()
    model, snapshot = only_stage(tmp_path, name=folder, trust_remote_code=True)
    shutil.rmtree(folder)
    assert witness.exists()
    assert score(model, snapshot, ["a"]) == pytest.approx([plain_score(plain, [0, 1])], abs=1e-4)
    with pytest.raises(harness.HarnessError, match="opening a run never runs"):
        babble(HuggingFace(**model.model_dump()), snapshot, 1)


def with_a_pickled_object(folder):
    (folder / "model.safetensors").unlink()
    torch.save({"weights": SimpleNamespace()}, folder / "pytorch_model.bin")


def without_a_weight(folder):
    weights = load((folder / "model.safetensors").read_bytes())  # Windows keeps a mapped file
    kept = {name: each.clone() for name, each in weights.items() if "ln_f.bias" not in name}
    save_file(kept, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda folder: transformers.BertConfig().save_pretrained(folder), "a masked model"),
        (lambda folder: transformers.T5Config().save_pretrained(folder), "an encoder-decoder"),
        (lambda folder: (folder / "config.json").unlink(), "no config.json"),
        (lambda folder: (folder / "config.json").write_text("{"), "JSON"),
        (lambda folder: (folder / "model.safetensors").write_text("not a model"), "files"),
        (lambda folder: [file.unlink() for file in folder.glob("tokenizer*")], "tokenizer="),
        (lambda folder: save_tokenizer(folder, "abc"), "its own tokenizer"),
        (lambda folder: save_tokenizer(folder, "ab", end=None), "bos_token"),
        (with_a_pickled_object, "Weights only load failed"),
        (without_a_weight, "lack transformer.ln_f.bias"),
    ],
)
def test_a_folder_that_will_not_do_is_named_in_one_line(tmp_path, damage, words):
    save_model(tmp_path / "model")
    damage(tmp_path / "model")
    with pytest.raises(harness.HarnessError, match=words) as raised:
        stages(tmp_path, name=tmp_path / "model")
    assert str(raised.value).startswith(str(tmp_path / "model"))
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ("hf", "either name or checkpoints"),
        ("hf:name=a/b,epochs=3", "fine_tune=true"),
        ("hf:name=a/b,revisions=x,y", "in this order: x, y"),
        ("hf:name=./no/such/folder", "no such folder"),
    ],
)
def test_options_that_do_not_fit_together_are_refused(choice, words):
    with pytest.raises(harness.HarnessError, match=words):
        harness.dry_run(model=choice)


def test_revisions_are_stages_pinned_to_their_commits_without_a_network(tmp_path, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    repository, commits = tmp_path / "models--lab--tiny", {"early": "a" * 40, "late": "b" * 40}
    (repository / "refs").mkdir(parents=True)
    expected = []
    for seed, (revision, commit) in enumerate(commits.items()):
        plain = save_model(repository / "snapshots" / commit, seed=seed)
        expected.append(plain_score(plain, [0, 1]))
        (repository / "refs" / revision).write_text(commit)
    model = HuggingFace(name="lab/tiny", revisions="early,late", words_seen="1,2").ready()
    assert model.commits == tuple(commits.values())
    (repository / "refs" / "early").write_text(commits["late"])
    _, snapshots = stages(tmp_path, **model.model_dump())
    scores = [score(model, each.folder, ["a"])[0] for each in snapshots]
    assert scores == pytest.approx(expected, abs=1e-4)
    with pytest.raises(harness.HarnessError, match="the network"):
        HuggingFace(name="lab/tiny", revisions="other").ready()


def on_the_hub(name):
    try:
        HuggingFace(name=name).ready()
    except harness.HarnessError as error:
        need(False, str(error))
    return name


def test_a_masked_model_on_the_hub_is_refused(tmp_path):
    model = HuggingFace(name=on_the_hub("distilbert/distilbert-base-uncased")).ready()
    with pytest.raises(harness.HarnessError, match="distilbert-base-uncased: a masked model"):
        model.check(harness.open_corpus("demo"), None)


def test_distilgpt2_scores_as_a_plain_loop_does_and_babbles_english(tmp_path):
    name = on_the_hub("distilbert/distilgpt2")
    model, snapshot = only_stage(tmp_path, name=name, passage=8)
    tokenizer = transformers.AutoTokenizer.from_pretrained(snapshot)
    plain = transformers.AutoModelForCausalLM.from_pretrained(snapshot)
    sentences = ["The cats sleep.", "The cats sleeps.", "Who did the tall boy see last week?", "Oh"]
    expected = [plain_score(plain, tokenizer.encode(f"<|endoftext|>{each}")) for each in sentences]
    assert score(model, snapshot, sentences) == pytest.approx(expected, abs=1e-3)
    job = harness.Babbling(folder=tmp_path, scratch=tmp_path, words=100, max_characters=100)
    text = " ".join(islice(filter(str.strip, model.babble(snapshot, job)), 8)).lower()
    assert {"the", "of", "a", "to", "and"} & set(text.split())
