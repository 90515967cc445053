"""The No-Defaults learner's reading of a sentence: which weights to move, and on what condition."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..domain import Sentence, sentence_at
from ..parameters import BIT
from ..tokens import WA, WH, bare

_VERBAL = ("Verb", "Aux", "Not", "Never")


class Move(NamedTuple):
    """Move a weight towards a value, provided that the weights named are as stated just then.

    A weight is low below 0.5, and high above it. `low="SP HIP"` names two.
    """

    parameter: str
    value: int
    conservative: bool = False
    low: str = ""
    high: str = ""
    not_low: str = ""
    not_high: str = ""

    def row(self) -> tuple[int, ...]:
        conditions = (self.low, self.high, self.not_low, self.not_high)
        masks = (sum(BIT[name] for name in names.split()) for names in conditions)
        weight = BIT[self.parameter].bit_length() - 1
        return (*masks, weight, self.value, self.conservative)


@cache
def moves_for(sentence: int) -> list[tuple[int, ...]]:
    """Rows for `Weighing.moves`."""
    cues = _Cues(sentence_at(sentence))
    steps = (
        cues.subject_position,
        cues.headedness,
        cues.optional_topic,
        cues.null_elements,
        cues.fronting,
        cues.verb_raising,
        cues.inversion,
        cues.hopping,
        cues.questions,
    )
    return [move.row() for step in steps for move in step()]


def _raising(**condition: str) -> list[Move]:
    return [
        Move("ItoC", 1, conservative=False, **condition),
        Move("AH", 0, conservative=False, **condition),
    ]


def _hopping(**condition: str) -> list[Move]:
    return [
        Move("AH", 1, conservative=False, **condition),
        Move("VtoI", 0, conservative=False, **condition),
    ]


class _Cues:
    def __init__(self, sentence: Sentence) -> None:
        self.spellings = sentence.pattern.split()
        self.tokens = [bare(each) for each in self.spellings]
        self.at = {token: place for place, token in enumerate(self.tokens)}
        self.force, self.declarative = sentence.force, sentence.force == "DEC"
        self.wh, self.marked = WH in sentence.pattern, WA in sentence.pattern

    def has(self, tokens: str) -> bool:
        return all(token in self.at for token in tokens.split())

    def has_plain(self, tokens: str) -> bool:
        """With no features."""
        return all(token in self.spellings for token in tokens.split())

    def starts_with(self, token: str) -> bool:
        return self.tokens[0] == token

    def runs(self, *sequences: str) -> bool:
        """Whether it holds the tokens of any of these next to each other, in that order."""
        return any(f" {each} " in f" {' '.join(self.tokens)} " for each in sequences)

    def adjacent(self, one: str, other: str) -> bool:
        return abs(self.at[one] - self.at[other]) == 1

    @property
    def displaced(self) -> bool:
        """Whether the order of the complements shows that one of them has moved."""
        if not self.has("O1 O2 P O3"):
            return False
        o1, o2, p = self.at["O1"], self.at["O2"], self.at["P"]
        return not ((o1 < o2 < p and self.runs("P O3")) or (p < o2 < o1 and self.runs("O3 P")))

    def subject_position(self) -> Iterator[Move]:
        if self.declarative and self.has_plain("S O1") and self.tokens[0] not in ("S", "O1"):
            yield Move("SP", int(self.at["O1"] < self.at["S"]))

    def headedness(self) -> Iterator[Move]:
        if self.has_plain("P O3"):
            if not self.starts_with("O3") and self.adjacent("P", "O3"):
                yield Move("HIP", int(self.runs("O3 P")))
        elif self.force == "IMP" and self.runs("O1 Verb", "Verb O1"):
            yield Move("HIP", int(self.runs("O1 Verb")))
        head = "ka" if self.has("ka") else "Aux"
        if self.force == "Q" and head in (self.tokens[0], self.tokens[-1]):
            yield Move("HCP", int(head == self.tokens[-1]))

    def optional_topic(self) -> Iterator[Move]:
        unmarked = (self.declarative or self.wh) and not self.marked
        if unmarked:
            yield Move("OPT", 1, low="NT", high="TM")
        otherwise = "TM" if unmarked else ""  # the moves below are for when that one is not made
        if self.declarative and self.tokens[0] in _VERBAL:
            yield Move("OPT", 1, low="NT", not_high=otherwise)
        if self.wh and self.tokens[0] in (*_VERBAL, "ka"):
            yield Move("OPT", 1, low="NT", not_high=otherwise)
        elif self.displaced:
            yield Move("OPT", 0, conservative=True, low="NT", not_high=otherwise)

    def null_elements(self) -> Iterator[Move]:
        if not self.declarative:
            return
        if self.displaced and self.has("S"):
            yield Move("NS", 0, conservative=True)
        elif self.displaced:
            yield from (Move("NS", 1), Move("OPT", 1))
        if self.has("O2") and not self.has("O1"):
            yield from (Move("NT", 1), Move("OPT", 0))
        elif self.has("S O1 O2 O3 Adv"):
            yield Move("NT", 0, conservative=True)

    def fronting(self) -> Iterator[Move]:
        if self.wh:
            piped = self.starts_with("P") and self.spellings[1] == f"O3{WH}"
            fronted = piped or WH in self.spellings[0]
            yield Move("WHM", int(fronted), conservative=fronted)
        if self.has("P O3") and not self.adjacent("P", "O3"):
            yield Move("PI", 1)
        elif set(self.tokens[:2]) == {"P", "O3"}:
            yield Move("PI", 0, conservative=True)
        if self.marked or (self.has_plain("O1 O2") and not self.adjacent("O1", "O2")):
            yield Move("TM", int(self.marked))

    def verb_raising(self) -> Iterator[Move]:
        if self.has("Aux"):
            yield Move("VtoI", 0, conservative=True)
        elif self.declarative and "O1" in self.tokens[1:] and not self.adjacent("O1", "Verb"):
            yield from (Move("VtoI", 1), Move("AH", 0))

    def inversion(self) -> Iterator[Move]:
        if self.declarative and self.has_plain("S") and self.has("Aux"):
            yield from self.auxiliary_position()
        elif self.declarative and self.has("Never O1") and not self.has("Aux"):
            if self.runs("Never Verb O1"):
                yield Move("ItoC", 0, low="HIP")
            if self.runs("O1 Verb Never") and not self.starts_with("O1"):
                yield Move("ItoC", 0, high="HIP")
        elif self.has("Never Aux"):
            yield Move("ItoC", 1, conservative=True, high="SP", low="HIP HCP")
            yield Move("ItoC", 1, conservative=True, low="SP", high="HIP HCP")

    def auxiliary_position(self) -> Iterator[Move]:
        """The cases exclude each other, whatever the weights."""
        subject, aux, verb = self.at["S"], self.at["Aux"], self.at["Verb"]
        if self.runs("S Aux") and not self.starts_with("S"):
            yield Move("ItoC", 0, low="SP HIP")
        else:
            if aux < subject:
                yield from _raising(low="SP HIP HCP")
            if self.tokens[-1] == "Aux":
                yield from _raising(low="SP HIP", high="HCP")
        if self.runs("Aux S") and not self.starts_with("Aux"):
            yield Move("ItoC", 0, high="SP HIP")
        else:
            if self.tokens[-2:] == ["S", "Aux"]:
                yield from _raising(high="SP HIP HCP")
            if aux < verb:
                yield from _raising(high="SP HIP", low="HCP")
        if self.runs("Aux Verb", "Aux Not Verb", "Aux Never Verb"):
            yield Move("ItoC", 0, high="SP HCP", low="HIP")
        else:
            yield from _raising(high="SP HCP", low="HIP")
        if self.runs("Verb Aux", "Verb Not Aux", "Verb Never Aux"):
            yield Move("ItoC", 0, low="SP HCP", high="HIP")
        else:
            yield from _raising(low="SP HCP", high="HIP")
        between = self.spellings[min(aux, verb) : max(aux, verb)]
        if {"S", "O1", "O2"}.intersection(between):  # under any weights but those above
            yield from _raising(not_low="SP", not_high="SP")
            yield from _raising(low="SP", not_low="HIP", not_high="HIP")
            yield from _raising(high="SP", not_low="HIP", not_high="HIP")
            yield from _raising(high="SP", low="HIP", not_high="HCP")
            yield from _raising(low="SP", high="HIP", not_low="HCP")

    def hopping(self) -> Iterator[Move]:
        if self.has("Aux"):
            yield Move("AH", 0, conservative=True)
        elif self.declarative:
            if self.runs("Not Verb O1", "Never Verb O1"):
                yield from _hopping(low="ItoC HIP")
            if self.runs("O1 Verb Not", "O1 Verb Never"):
                yield from _hopping(low="ItoC", high="HIP")

    def questions(self) -> Iterator[Move]:
        if self.has("ka"):
            yield from (Move("QInv", 0), Move("ItoC", 0))
        elif self.force == "Q" and not self.wh:
            yield Move("QInv", 1)
