"""How `0.1.0.tar.xz` was made. Run it with a release's Python, to keep what that release stores:

    python tests/released/make_fixtures.py /tmp/study tests/released/VERSION.tar.xz

A release may write the folder's path into its files, so choose one that says nothing about you.
Never remake an existing archive with later code: it stands for the files that users already have.
"""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.explorer import Visitor, serving

STUDY = """\
corpus = [{ plugin = "demo", size = 6000 }]
parser = [{ plugin = "udpipe", model = "toy.udpipe" }]
metric = ["catenae-correlation", { plugin = "abstraction", dimensions = 8 }, "loss", "novelty"]
babble_words = 500
threads = 1

[[model]]
plugin = "char-lstm"
hidden = 32
embedding = 8
epochs = 6
snapshots = 1

[[model]]
plugin = "transformer"
tokens = "characters"
hidden = 16
layers = 1
heads = 2
epochs = 6
snapshots = 1

[[model]]
plugin = "hf"
name = "tiny-gpt2"
fine_tune = true
learning_rate = 0.01
epochs = 6
snapshots = 1

[[model]]
plugin = "ngram"
order = 2
snapshots = 2
"""
COMMANDS = [
    "train-parser demo:size=2000 --quick --threads 1 --parser udpipe -o toy.udpipe",
    "train-parser demo:size=2000 --quick --threads 1 --parser stanza -o toy-stanza",
    "corpus demo:size=150 -o sentences.txt",
    "parse sentences.txt --parser udpipe:model=toy.udpipe -o udpipe.conllu",
    "parse sentences.txt --parser stanza:model=toy-stanza -o stanza.conllu",
    "run study.toml --out run",
    "run study.toml --out run --model ngram:order=2,snapshots=2 --seed 1 --seed 2",
    "run --corpus colag:size=3000 --model tla --metric grammaticality --babble-words 300"
    " --threads 1 --out colag-run",
    "tune --corpus demo:size=6000 --model ngram:snapshots=1 --trials 3 -o tuned.toml",
]


def save_random_model(folder):
    import torch
    import transformers
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    symbols = ["</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    tokenizer = Tokenizer(models.BPE({each: at for at, each in enumerate(symbols)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="</s>")
    wrapped.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"n_embd": 16, "n_layer": 1, "n_head": 2, "n_positions": 256}
    config = transformers.GPT2Config(
        vocab_size=len(symbols), bos_token_id=0, eos_token_id=0, **sizes
    )
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)


def use_explorer(folder):
    with serving(folder) as server:
        ada = Visitor(server).register("ada")
        ada.submit("/?SP=1&HIP=0", {"name": "Subject last"})
        ada.submit("/sentences/0", {"note-pattern": "On the pattern: naïve & <plain>"})
        ada.submit("/sentences/7", {"note-pattern": "Two\nlines"})
        (folder / "recovery-code.txt").write_text(ada.code, encoding="utf-8")


def record_scores(folder):
    """What the release made of each snapshot: the log probabilities of `sentences.txt`."""
    from harness_plugins.models import harness_models

    import harness

    classes = {each.plugin_name: each for each in harness_models()}
    sentences = (folder / "sentences.txt").read_text(encoding="utf-8").splitlines()
    job, scores = harness.Job(folder=folder, scratch=folder), {}
    for snapshot in sorted(folder.glob("run/snapshots/*/*/stage-*")):
        options = json.loads((snapshot.parent / "entry.json").read_bytes())["model"]
        del options["label"]
        model = classes[options.pop("plugin")].checked(options, "model")
        scores[snapshot.relative_to(folder).as_posix()] = model.score(snapshot, sentences, job)
    (folder / "scores.json").write_text(json.dumps(scores), encoding="utf-8")


def pack(folder, archive):
    def wanted(member):
        if "/superseded/" in member.name and member.isfile() and not member.name.endswith(".csv"):
            return None  # an older copy of the report, which only takes room
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(archive, "x:xz") as packed:
        for path in sorted(folder.iterdir()):
            packed.add(path, path.name, filter=wanted)


def main(folder, archive):
    folder.mkdir()
    (folder / "study.toml").write_text(STUDY, encoding="utf-8")
    save_random_model(folder / "tiny-gpt2")
    for command in COMMANDS:
        subprocess.run([sys.executable, "-m", "harness", *command.split()], cwd=folder, check=True)
    use_explorer(folder / "explorer")
    record_scores(folder)
    pack(folder, archive)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
