"""How well `slipped_through` estimates the instances that a parser misses.

python examples/rearing/slipped.py TREEBANK.conllu PARSER

The treebank's own trees say which sentences truly slipped through the filter.
"""

import statistics
import sys
from tempfile import TemporaryDirectory

import harness

CONSTRUCTIONS = (
    "adjective-before-noun",
    "adjective-in-subject",
    "adverbial-clause",
    "complement-clause",
    "coordination",
    "copula",
    "double-object",
    "existential",
    "inversion",
    "negation",
    "particle-verb",
    "passive",
    "relative-clause",
    "transitive",
)


def main() -> None:
    treebank, parser = sys.argv[1:]
    gold = harness.read_conllu(treebank)
    written = gold.written()
    with TemporaryDirectory() as folder:
        run = harness.run(
            corpus={"path": treebank, "speakers": "all"},
            parser=parser,
            without=CONSTRUCTIONS,
            model="ngram:snapshots=1",
            metric="loss",
            out=folder,
            quiet=True,
        )
        found = run.results.set_index(["rearing", "measure"])["value"].sort_index()
        ratios = []
        print("construction\tremoved\testimated\ttruly slipped through")
        for name in CONSTRUCTIONS:
            label = f"without {name}"
            instances = {
                written[each] for each in harness.Request.read(name).search(gold).sentences
            }
            heard = run.sample(model="input", rearing=label).sentences
            removed, estimated = found[label, "removed_sentences"], found[label, "slipped_through"]
            truly = sum(sentence in instances for sentence in heard)
            print(f"{name}\t{removed:.0f}\t{estimated:.0f}\t{truly}")
            if truly and estimated >= 0:  # an undefined estimate is NaN
                ratios.append(estimated / truly)
    near = sum(1 / 3 <= ratio <= 3 for ratio in ratios)
    print(f"{near} of {len(ratios)} estimates are within a factor of three.")
    print(f"The median estimate is {statistics.median(ratios):.2f} of the truth.")


if __name__ == "__main__":
    main()
