"""Scoring babble against a language that is known exactly."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import harness

from ..citations import SAKAS_2003
from .corpus import Colag

_NEAREST = "nearest.json"


class Grammaticality(harness.Metric):
    """On a CoLAG corpus: how much babble is in the language, and which grammar is nearest."""

    needs = ("text", "corpus")
    headline: ClassVar[dict[str, str]] = {
        "grammatical": "grammatical",
        "language_produced": "produced",
        "withheld_produced": "withheld",
        "parameters_right": "of 13",
    }
    legend = (
        "Grammatical is the share of the babble that is in the language, produced and withheld are "
        "the shares of the language and of its withheld part that occur, and of 13 counts the "
        "values that the nearest grammar shares with the target."
    )
    libraries = ("scipy",)
    citations = (SAKAS_2003,)

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Numbers:
        from ..parameters import NAMES
        from .nearest import fewest_differences, nearest_grammars, shares_of_one

        corpus = input.corpus
        if not isinstance(corpus, Colag):
            raise harness.NotApplicable("grammaticality needs a colag corpus")
        shown, withheld = ({each.id for each in part} for part in corpus.shown_and_withheld())
        language = shown | withheld
        said = [each.id for each in map(corpus.vocabulary().read, sample.sentences) if each]
        numbers: dict[str, float | harness.Undefined] = {
            "grammatical": harness.Mean.of_share(
                sum(each in language for each in said), len(sample.sentences)
            ),
            "language_produced": len(language.intersection(said)) / len(language),
            "withheld_produced": len(withheld.intersection(said)) / len(withheld)
            if withheld
            else harness.NotApplicable("no pattern is withheld"),
            "in_domain": harness.Mean.of_share(len(said), len(sample.sentences)),
        }
        if not said:
            return numbers | {"parameters_right": harness.Undefined("no grammar has any of it")}
        nearest = nearest_grammars(said)
        (sample.job.folder / _NEAREST).write_text(json.dumps(nearest), "utf-8")
        numbers["parameters_right"] = len(NAMES) - len(fewest_differences(nearest, corpus.grammar))
        numbers["nearest_ties"] = len(nearest)
        return numbers | {f"nearest_{name}": one for name, one in shares_of_one(nearest).items()}

    def measure_stages(self, series: harness.Series) -> harness.Findings:
        if not isinstance(corpus := series.input.corpus, Colag):
            return harness.Findings()
        samples = {f"stage {stage.name}": stage for stage in series.stages} | series.controls
        rows = [_row_of_values("target", [corpus.grammar])]
        for name, sample in samples.items():
            if nearest := _nearest(sample):
                rows.append(_row_of_values(name, nearest))
        caption = "All the grammars that tie as nearest, and their values: 0/1 where they differ."
        table = harness.Table(
            "nearest-grammars", "The nearest grammars", rows, caption, quotes_text=False
        )
        return harness.Findings(tables=[table])

    def measure_study(self, study: Sequence[harness.Series]) -> harness.Findings:
        caption = (
            "Differs lists the values in which the nearest grammar is not the target's; of several "
            "that tie, the one most like the target."
        )
        title, rows = "The grammar nearest to each best stage", list(_best_stages(study))
        table = harness.Table("nearest", title, rows, caption, in_terminal=True, quotes_text=False)
        return harness.Findings(tables=[table])

    def methods(self) -> str:
        return (
            "Grammaticality was the share of sentences in the target CoLAG language. The nearest "
            "grammars were those under which the sample's sentences of the domain were likeliest, "
            "given an even choice among a grammar's sentences and a fitted rate of errors."
        )


def _nearest(sample: harness.Sample) -> list[int]:
    if "nearest_ties" not in sample.numbers:
        return []
    return list(json.loads((sample.kept / _NEAREST).read_text("utf-8")))


def _row_of_values(sample: str, grammars: list[int]) -> dict[str, Any]:
    from .nearest import shares_of_one

    row = {"sample": sample, "nearest": ", ".join(map(str, grammars))}
    for name, share in shares_of_one(grammars).items():
        row[name] = f"{share:.0f}" if share in (0, 1) else "0/1"
    return row


def _best_stages(study: Sequence[harness.Series]) -> Iterator[dict[str, Any]]:
    from ..parameters import grammar_name
    from .nearest import fewest_differences, in_brief

    several_corpora = len({series.corpus for series in study}) > 1
    several_seeds = len({series.seed for series in study}) > 1
    # It reads no trees, so the series of several parsers are alike.
    one_of_each = {(each.corpus, each.model, each.seed): each for each in study}
    for series in one_of_each.values():
        if isinstance(corpus := series.input.corpus, Colag) and (nearest := _nearest(series.best)):
            yield {
                **({"corpus": series.corpus} if several_corpora else {}),
                "model": f"{series.model}, seed {series.seed}" if several_seeds else series.model,
                "target": grammar_name(corpus.grammar),
                "nearest": in_brief(nearest),
                "differs": " ".join(fewest_differences(nearest, corpus.grammar)) or "nowhere",
            }
