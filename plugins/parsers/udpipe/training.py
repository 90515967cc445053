"""Training a UDPipe model.

The trainer holds the GIL and reports only on standard error. So it runs as a program of its own,
this file, and its lines are read as progress.
"""

import re
import signal
import subprocess
import sys
from pathlib import Path

from ufal import udpipe

import harness

_SMALL_GUESSER = "guesser_enrich_dictionary=1;guesser_suffix_rules=5"
_SMALL_NETWORK = (
    "hidden_layer=48;embedding_form=16;embedding_upostag=8;embedding_deprel=6;embedding_feats=0;"
    "l2=0.2;structured_interval=0"
)
# Roughly the share of the time that each part takes.
_SHARES = {"tokenizer": 0.3, "tagger": 0.2, "parser": 0.5}


def train(trees: "harness.Treebank", target: Path, job: harness.Job, passes: int | None) -> None:
    """`passes` is None for a toy."""
    rounds = {"tokenizer": passes or 1, "tagger": passes or 2, "parser": passes or 3}
    options = [
        f"epochs={rounds['tokenizer']}",
        *(f"iterations={rounds[p]}" for p in ("tagger", "parser")),
    ]
    if passes is None:
        options[0] += ";dimension=16;batch_size=10;segment_size=20"
        options[1] += f";{_SMALL_GUESSER}"
        options[2] += f";{_SMALL_NETWORK}"
    source = job.scratch / "trees.conllu"
    source.write_text("".join(harness.conllu_blocks(trees)), "utf-8")
    command = [sys.executable, "-P", __file__, str(source), str(target), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as trainer:
        assert trainer.stderr
        line, done = "", 0.0
        steps = (_SHARES[part] / count for part, count in rounds.items() for _ in range(count))
        for line in trainer.stderr:
            if re.match(r"(Epoch|Iteration) \d+", line):
                done += next(steps, 0)
                job.progress(done, 1)
    if trainer.returncode:
        cause = line.strip() or f"exit status {trainer.returncode}"
        raise harness.HarnessError(f"UDPipe could not train on these trees ({cause}). Check them.")


def _main(source: str, target: str, *options: str) -> None:
    if hasattr(signal, "SIGPIPE"):  # end at the next line of progress if nobody is reading
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    reader, error = udpipe.InputFormat.newConlluInputFormat(), udpipe.ProcessingError()
    reader.setText(Path(source).read_text("utf-8"))
    sentences = udpipe.Sentences()
    while reader.nextSentence(sentence := udpipe.Sentence(), error):
        sentences.append(sentence)
    if not error.occurred():
        held_out = udpipe.Sentences()
        model = udpipe.Trainer.train("morphodita_parsito", sentences, held_out, *options, error)
    if error.occurred():
        sys.exit(error.message)
    Path(target).write_bytes(model)


if __name__ == "__main__":
    _main(*sys.argv[1:])
