"""Whether nouns combine freely with determiners."""

from typing import ClassVar, Self

from pydantic import field_validator, model_validator

import harness
from harness.helpers.text import clean

_ENGLISH = (("a", "an"), ("the",))
# Another language's text may hold an `a` of its own, and a stray `the`.
_LEAST_SHARE_IN_ENGLISH = 0.01


class Productivity(harness.Metric):
    """Determiner–noun overlap, beside the value expected of a fully productive grammar."""

    needs = ("text", "treebank")
    headline: ClassVar[dict[str, str]] = {"overlap": "overlap", "expected_overlap": "expected"}
    measures_input = False  # `prepare` does
    citations = (
        "Yang, C. (2013). Ontogeny and phylogeny of language. Proceedings of the National "
        "Academy of Sciences, 110(16), 6324–6327.",
    )

    first_class: tuple[str, ...] = _ENGLISH[0]
    """The forms of one class of determiner, as the parser splits them. The default is English."""
    second_class: tuple[str, ...] = _ENGLISH[1]
    """The forms of the other class."""

    @field_validator("first_class", "second_class")
    @classmethod
    def _in_lower_case(cls, forms: tuple[str, ...]) -> tuple[str, ...]:
        if not forms:
            raise ValueError("it should list at least one determiner")
        return tuple(clean(form).lower() for form in forms)

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if both := set(self.first_class) & set(self.second_class):
            raise ValueError(f"{min(both)} is in both classes. Keep it in one")
        return self

    def prepare(self, input: harness.Input, job: harness.Job) -> harness.Findings:
        from .overlap import class_shares, marks_number, overlap

        trees = input.treebank
        least = _LEAST_SHARE_IN_ENGLISH if self._classes == _ENGLISH else 0
        if min(class_shares(trees, self._classes)) <= least:
            return harness.Findings(dict.fromkeys(self.headline, self._wrong_classes()))
        singular_only = marks_number(trees)
        numbers = {**overlap(trees, self._classes, singular_only), "singular_only": singular_only}
        caveat = (
            "The parser marks no grammatical number, so determiner–noun overlap counts plural "
            "nouns as well as singular ones."
        )
        return harness.Findings(numbers, statements=[] if singular_only else [caveat])

    def measure(self, sample: harness.Sample, input: harness.Input) -> harness.Numbers:
        from .overlap import overlap

        if "singular_only" not in input.numbers:
            raise self._wrong_classes()
        return overlap(sample.treebank, self._classes, bool(input.numbers["singular_only"]))

    def measure_stages(self, series: harness.Series) -> harness.Findings:
        best, real = series.best.numbers, series.controls["held-out"].numbers
        if "overlap" not in best or "overlap" not in real:
            return harness.Findings()
        statement = (
            f"At {series.best_title}, {best['overlap']:.0%} of the nouns seen with "
            f"{self._named('or')} occur with both, where free combination predicts "
            f"{best['expected_overlap']:.0%}; held-out has {real['overlap']:.0%}, where it "
            f"predicts {real['expected_overlap']:.0%}."
        )
        return harness.Findings(statements=[statement])

    def methods(self) -> str:
        return (
            "Productivity was the share of singular nouns (of all nouns, if the parser marked no "
            f"number) seen with both {self._named('and')}, among those seen with either, beside "
            "the share expected if determiners were chosen independently of nouns "
            "(after Yang, 2013)."
        )

    @property
    def _classes(self) -> tuple[tuple[str, ...], ...]:
        return self.first_class, self.second_class

    def _named(self, conjunction: str) -> str:
        return f" {conjunction} ".join(f"“{'/'.join(forms)}”" for forms in self._classes)

    def _wrong_classes(self) -> harness.Undefined:
        return harness.Undefined(
            f"the input seldom or never has {self._named('or')} as a determiner; give its "
            "language's own, as in productivity:first_class=un,une,second_class=le,la"
        )
