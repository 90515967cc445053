"""The CPU time of the commands and calls around a study, on one input. Each start is included.

    python benchmarks/features.py TEXT TREEBANK --udpipe english-small.udpipe --words 200000

The runs share a cache, so each is charged only for what it adds, and for its report.
"""

import os
import shlex
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

STUDY = (
    "run --corpus {text} --parser udpipe:model={udpipe} --words {words} --model ngram:snapshots=2"
)
COMMANDS = {
    "A run with `loss`": f"{STUDY} --metric loss --out run",
    "Adding `frames`, with the parsing": f"{STUDY} --metric frames --out run",
    "Adding `constructions`": f"{STUDY} --metric constructions --out run",
    "Adding `acceptability:request=…`": f"{STUDY} --out run "
    "--metric acceptability:request=adjective-in-subject",
    "Adding `abstraction`": f"{STUDY} --metric abstraction --out run",
    "The same again": f"{STUDY} --metric abstraction --out run",
    "`--without`": f"{STUDY} --without adjective-in-subject --metric generalisation --out reared",
    "`--rearing ordered`": f"{STUDY} --rearing ordered --metric loss --out ordered",
    "A second `--words`": f"{STUDY} --words 5000 --metric frames --out sizes",
    "`harness items`": "items run loss -o items.csv",
    "`harness score`, 1,000 sentences": "score run sentences.txt -o scores.csv",
    "`harness report`, every format": "report run",
    "`harness report --share`": "report run --share",
    "`harness report --measure …`": "report run --measure well_formed --format latex -o paper",
    "`harness search --count`": "search double-object {trees} --count",
    "`harness search`, a catena's concordance": "search '[the _NOUN]' {trees} -o found.tsv",
    "`harness compare --metric frames`": "compare {trees} {trees} --metric frames",
}
INPUT = "harness.Run('run').sample(model='input')"
CALLS = {
    "`run.results`": "harness.Run('run').results",
    "`run.items`": "harness.Run('run').items('loss')",
    "Going through the input's `treebank`": f"[w.head for s in {INPUT}.treebank for w in s]",
    "The input's `search`": f"{INPUT}.search('double-object')",
    "The input's `space`": f"{INPUT}.space",
    "`harness.search`": "harness.search('double-object', '{trees}')",
    "`harness.Repertoire`": "t = harness.read_conllu('{trees}'); "
    "harness.Repertoire.of(t).unseen_frames(t)",
}


def cpu_seconds(arguments: list[str], folder: Path) -> float:
    before, environment = os.times(), {**os.environ, "HARNESS_CACHE": str(folder / "cache")}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    for name in ("text", "trees", "--udpipe"):
        parser.add_argument(name, type=lambda path: Path(path).resolve().as_posix())
    parser.add_argument("--words", default="200000")
    given = vars(parser.parse_args())
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        sentences = (f"I saw {number} dogs in the park today.\n" for number in range(1000))
        (folder / "sentences.txt").write_text("".join(sentences), "utf-8")
        for name, command in COMMANDS.items():
            arguments = [each.format(**given) for each in shlex.split(command)]
            print(f"| {name} | {cpu_seconds(['-m', 'harness', *arguments], folder):.1f} |")
        for name, call in CALLS.items():
            program = f"import harness; {call.format(**given)}"
            print(f"| {name} | {cpu_seconds(['-c', program], folder):.1f} |")


if __name__ == "__main__":
    main()
