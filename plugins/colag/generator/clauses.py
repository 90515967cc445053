"""The choices that make a derivation, apart from word order, and the values that each needs."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

from ..parameters import Values

Finite = Literal["none", "auxiliary", "raised verb", "hopped affix"]
TopicForm = Literal["plain", "marked", "null"]


class Clause(NamedTuple):
    force: str
    complements: tuple[str, ...]
    """Those of O1, O2, PP and Adv that it has."""
    negation: str
    finite: Finite = "none"
    inverted: bool = False
    wh: str = ""
    topic: str = ""
    topic_form: TopicForm = "plain"
    null_subject: bool = False

    @property
    def fronts_wh(self) -> bool:
        return bool(self.wh) and (self.topic == self.wh or (self.topic, self.wh) == ("PP", "O3"))

    def needs(self) -> list[Values]:
        """A grammar has this clause if it has all the values of one of these."""
        if self.force == "IMP":
            return [{}]
        needed: dict[str, int] = {}
        if self.finite != "auxiliary":
            needed["VtoI" if self.finite == "raised verb" else "AH"] = 1
        if self.wh and not self.fronts_wh:
            needed["WHM"] = 0
        if self.null_subject:
            needed["NS"] = 1
        if self.topic in ("PP", "O3"):
            needed["PI"] = int(self.topic == "O3")
        if self.topic_form == "null":
            needed["NT"] = 1
        elif self.topic:
            needed["TM"] = int(self.topic_form == "marked")
        elif self.force == "DEC" or self.wh:
            needed["OPT"] = 1
        if self.force == "DEC":
            return [needed | {"ItoC": int(self.inverted)}]
        if self.inverted:
            return [needed | {"ItoC": 1}, needed | {"QInv": 1}]
        return [needed | {"ItoC": 0, "QInv": 0}]


@cache
def all_clauses() -> list[Clause]:
    """Every clause that some grammar has, always in the same order."""
    return list(_clauses())


def _clauses() -> Iterator[Clause]:
    for objects, pp, adverb, negation in product(
        ((), ("O1",), ("O1", "O2")), ((), ("PP",)), ((), ("Adv",)), ("", "Not", "Never")
    ):
        complements = objects + pp + adverb
        yield Clause("IMP", complements, negation, null_subject=True)
        words = ["S", *("O3" if each == "PP" else each for each in complements)]
        questions = [("Q", wh) for wh in ["", *words]]
        for force, wh in [("DEC", ""), *questions]:
            topics = [""] if force == "Q" and not wh else ["", *words, *pp]
            for (finite, inverted), topic in product(_finite_elements(negation), topics):
                clause = Clause(force, complements, negation, finite, inverted, wh, topic)
                yield from _with_silences_and_markers(clause)


def _finite_elements(negation: str) -> Iterator[tuple[Finite, bool]]:
    for inverted in (False, True):
        yield "auxiliary", inverted
        yield "raised verb", inverted
    if negation != "Not":
        yield "hopped affix", False


def _with_silences_and_markers(clause: Clause) -> Iterator[Clause]:
    audible_forms = [clause]
    if clause.topic:
        audible_forms.append(clause._replace(topic_form="marked"))
    for audible in audible_forms:
        yield audible
        if "S" not in (clause.topic, clause.wh):
            yield audible._replace(null_subject=True)
    if clause.topic and not clause.fronts_wh:  # no grammar has a null subject beside it
        yield clause._replace(topic_form="null")
