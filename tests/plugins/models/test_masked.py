"""Masked models, with tiny random weights."""

import json
import shutil

import pytest
import torch
import transformers
from harness_plugins.models import Masked
from harness_plugins.models.hf import encoders
from support.models import score, training_in
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

import harness
from harness.testing import ToyCorpus, ToyParser, check_model

MARKS = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]"]
PIECES = [*MARKS, "a", "b", "ab", "##a", "##b", "."]
# Each sentence's words, as pieces.
SENTENCES = {
    "a b.": [["a"], ["b"], ["."]],
    "a a.": [["a"], ["a"], ["."]],
    "abba b": [["ab", "##b", "##a"], ["b"]],
    "abab b": [["ab", "##a", "##b"], ["b"]],
    "b": [["b"]],
    "a zebra": [["a"], ["[UNK]"]],
    "": [],
}
SIZES = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 3, "pad_token_id": 1}


def save_tokenizer(folder):
    tokenizer = Tokenizer(models.WordPiece({p: n for n, p in enumerate(PIECES)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    marks = {f"{mark[1:-1].lower()}_token": mark for mark in MARKS}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **marks).save_pretrained(
        folder
    )


def save_model(folder, kind="bert", size=None, **options):
    torch.manual_seed(0)
    inner = {"hidden_dim" if kind == "distilbert" else "intermediate_size": 24}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=size or len(PIECES), **SIZES, **inner, **options
    )
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()
    for weight in model.parameters():  # biases too, which start at zero
        weight.data.normal_(std=0.5)
    model.save_pretrained(folder)
    if not size:
        save_tokenizer(folder)
    return model


def snapshot_of(folder, **options):
    model = Masked(name=folder, **options).ready()
    training = training_in(folder.with_name("training"), ["a"])
    model.check(None, training)
    [snapshot] = model.learn(training)
    return model, snapshot.folder


@torch.no_grad()
def gain(model, before, piece, after):
    tokens = [PIECES.index(each) for each in ["[CLS]", *before, "[MASK]", *after, "[SEP]"]]
    logits = model(torch.tensor([tokens])).logits[0, 1 + len(before)]
    return logits.log_softmax(dim=0)[PIECES.index(piece)].item()


def plain_score(model, words):
    total = 0
    for number, word in enumerate(words):
        before = [piece for each in words[:number] for piece in each]
        after = [piece for each in words[number + 1 :] for piece in each]
        for place, piece in enumerate(word):
            hidden = ["[MASK]"] * len(word[place + 1 :])
            total += gain(model, before + word[:place], piece, hidden + after)
    return total


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "electra"])
def test_scores_are_those_of_a_plain_loop(tmp_path, kind):
    plain = save_model(tmp_path / "model", kind)
    stage = snapshot_of(tmp_path / "model")
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "model")
    assert encoders.logits_at_for(plain, tokenizer)[1] == (kind != "electra")
    shutil.rmtree(tmp_path / "model")
    expected = [plain_score(plain, words) for words in SENTENCES.values()]
    assert score(*stage, list(SENTENCES)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("kind", "positions"), [("bert", 5), ("roberta", 7)])
def test_a_sentence_that_is_too_long_is_read_around_each_piece(tmp_path, kind, positions):
    plain = save_model(tmp_path / "model", kind, max_position_embeddings=positions)
    windows = [("", "a", "b b"), ("a", "b", "b"), ("b", "b", "."), ("b b", ".", "")]
    expected = sum(
        gain(plain, left.split(), piece, right.split()) for left, piece, right in windows
    )
    assert score(*snapshot_of(tmp_path / "model"), ["a b b."]) == pytest.approx(
        [expected], abs=1e-4
    )


def test_a_tokenizer_like_babybertas_keeps_its_prefix_space_and_small_letters(tmp_path):
    pieces = ["<mask>", "<pad>", "<unk>", "<s>", "</s>", "a", "b", "Ġ", "Ġa", "Ġb"]
    plain = save_model(tmp_path / "model", "roberta", size=len(pieces))
    merges = [("Ġ", "a"), ("Ġ", "b")]
    trained = Tokenizer(models.BPE({p: n for n, p in enumerate(pieces)}, merges, unk_token="<unk>"))
    trained.normalizer = normalizers.Lowercase()
    trained.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    trained.add_special_tokens(pieces[:5])
    trained.save(str(tmp_path / "model/tokenizer.json"))

    def expected(first):
        logits = plain(torch.tensor([[3, 0, 9, 4], [3, first, 0, 4]])).logits.log_softmax(dim=2)
        return pytest.approx([(logits[0, 1, first] + logits[1, 2, 9]).item()], abs=1e-4)

    assert score(*snapshot_of(tmp_path / "model"), ["A b"]) == expected(pieces.index("Ġa"))
    without = snapshot_of(tmp_path / "model", prefix_space=False)
    assert score(*without, ["a b"]) == expected(pieces.index("a"))


# Like LTG-BERT's, it predates transformers 5, ties its own weights and gives them as a matrix.
OWN_CODE = """
import torch
from transformers import PretrainedConfig, PreTrainedModel
from transformers.modeling_outputs import MaskedLMOutput

class Config(PretrainedConfig):
    pass

class OwnForMaskedLM(PreTrainedModel):
    config_class = Config

    def __init__(self, config):
        super().__init__(config)
        self.words = torch.nn.Embedding(11, 4)
        self.head = torch.nn.Linear(4, 11)
        self.head.weight = self.words.weight

    def _init_weights(self, module):
        pass

    def get_input_embeddings(self):
        return self.words

    def get_output_embeddings(self):
        return self.head.weight

    def forward(self, input_ids, attention_mask=None, return_dict=None):
        return MaskedLMOutput(logits=self.head(self.words(input_ids).cumsum(dim=1)))
"""


def test_a_model_with_its_own_code_runs_only_with_consent(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "code")
    )
    monkeypatch.syspath_prepend(tmp_path / "code")
    save_tokenizer(folder := tmp_path / "model")
    (folder / "own.py").write_text(OWN_CODE, "utf-8")
    classes = {"AutoConfig": "own.Config", "AutoModelForMaskedLM": "own.OwnForMaskedLM"}
    config = {"architectures": ["OwnForMaskedLM"], "auto_map": classes}
    (folder / "config.json").write_text(json.dumps(config), "utf-8")
    words, bias = torch.randn(11, 4), torch.randn(11)
    weights = {"words.weight": words, "head.weight": words, "head.bias": bias}
    torch.save(weights, folder / "pytorch_model.bin")
    with pytest.raises(harness.HarnessError, match="trust_remote_code=true"):
        snapshot_of(folder)
    model, snapshot = snapshot_of(folder, trust_remote_code=True)
    logits = words @ (words[PIECES.index("[CLS]")] + words[PIECES.index("[MASK]")]) + bias
    expected = logits.log_softmax(dim=0)[PIECES.index("b")].item()
    assert score(model, snapshot, ["b"]) == pytest.approx([expected], abs=1e-4)
    with pytest.raises(harness.HarnessError, match="--trust-remote-code"):
        score(Masked(name=folder, trust_remote_code=True), snapshot, ["b"])


def test_a_causal_model_is_sent_to_hf(tmp_path):
    transformers.GPT2Config().save_pretrained(tmp_path / "model")
    with pytest.raises(harness.HarnessError, match="--model hf"):
        snapshot_of(tmp_path / "model")


def test_it_keeps_the_contract_of_a_model(tmp_path):
    save_model(tmp_path / "model")
    check_model(Masked(name=tmp_path / "model"), ToyCorpus(size=60))


def test_in_a_run_it_only_scores_and_has_no_loss(tmp_path, caplog):
    plain = save_model(tmp_path / "model")
    (tmp_path / "pairs.csv").write_text("good,bad\na b.,a a.\nabba b,abab b\n", "utf-8")
    run = harness.run(
        corpus=ToyCorpus(size=200),
        model=[f"masked:name={tmp_path / 'model'},label=bert", "ngram:snapshots=1"],
        parser=ToyParser,
        metric=[f"acceptability:pairs={tmp_path / 'pairs.csv'},as_written=true", "loss", "novelty"],
        out=tmp_path / "run",
        jobs=1,
        quiet=True,
    )
    assert not run.failures
    notes = {row["metric"]: row["note"] for row in run.rows if row["model"] == "bert"}
    assert notes["loss"] == "n/a: the scores of masked are not probabilities"
    assert notes["novelty"] == "n/a: masked cannot babble"
    items = run.items("acceptability", model="bert")
    expected = [plain_score(plain, SENTENCES[sentence]) for sentence in items.good]
    assert items.good_log_probability.tolist() == pytest.approx(expected, abs=1e-4)
    assert items.pseudo.all()
    assert run.table("acceptability-differences").margin.isna().all()
    assert harness.score(run, ["a b."]).pseudo.tolist() == [True, False]
    assert "bert rank sentences, but are not probabilities" in caplog.text
