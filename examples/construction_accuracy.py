"""How well a parser finds each construction, against a treebank's own trees.

python examples/construction_accuracy.py en_childes-test.conllu udpipe:model=english-small.udpipe

The parser gets every speaker's sentences as plain text, as it does in a run. Sentences with a
match are counted, as in the metric `constructions`. The table is printed in Markdown.
"""

import argparse
from pathlib import Path

from harness_plugins.metrics.constructions import sets

import harness


def percent(part: int, whole: int) -> str:
    if not whole:
        return "–"
    share = harness.Mean.of_share(part, whole)
    return f"{100 * share:.0f} ({100 * (share.low or 0):.0f}–{100 * (share.high or 0):.0f})"


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    arguments.add_argument("treebank", type=Path, help="CoNLL-U that the parser has not seen")
    arguments.add_argument("parser", help="as after --parser")
    arguments.add_argument("--file", type=Path, help="your constructions; by default, ours")
    given = arguments.parse_args()
    constructions = sets.read_set(given.file) if given.file else sets.all_shipped().values()

    corpus = {"path": given.treebank, "speakers": "all"}
    gold, parsed = harness.open_corpus(corpus).trees(), harness.parse(corpus, given.parser)
    if gold is None or len(gold) != len(parsed):
        raise harness.HarnessError(f"{given.treebank}: give a tree for every sentence.")

    print("| Construction | What it is | Gold | Precision | Recall |\n|---|---|--:|--:|--:|")
    for construction in constructions:
        request = harness.Request.read(construction)
        true, found = (set(request.search(trees).sentences) for trees in (gold, parsed))
        right = len(true & found)
        cells = [f"`{construction.name}`", construction.description, f"{len(true):,}"]
        cells += [percent(right, len(found)), percent(right, len(true))]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    try:
        main()
    except harness.HarnessError as error:
        raise SystemExit(f"error: {error}") from None
