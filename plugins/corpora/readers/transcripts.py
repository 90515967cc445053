"""What every reader of transcripts shares: whose speech is kept, and at which of a child's ages."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeAlias

from pydantic import BeforeValidator, Field, NonNegativeFloat, model_validator

import harness
from harness.helpers.text import Repeats, listed

from .ages import months_in_chat_age
from .speakers import NOBODY, Speaker, plain

ADULTS = ("adults",)
SAID_BY = "said by"
"""How the reason starts, when an utterance is left out for its speaker."""

Said: TypeAlias = harness.Utterance | harness.LeftOut
Notation: TypeAlias = Callable[[str], str | harness.LeftOut]
"""From an utterance as its source writes it to the words that were said."""

_TOO_SHORT_FOR_A_NAME = re.compile(r"[A-Z]{1,2}\d*|\d+")
_NO_ROLE = re.compile(rf"{_TOO_SHORT_FOR_A_NAME.pattern}|Speaker \d+")


class Turn(NamedTuple):
    """An utterance as its source records it."""

    written: str
    notation: Notation
    speaker: Speaker | None = NOBODY
    """None for a text that is kept whoever is asked for."""
    document: int | str = 0
    age_months: float | None = None
    """The target child's age at the recording."""
    child: str = ""
    """The target child's name."""


def _in_months(age: Any) -> Any:
    months = months_in_chat_age(str(age))
    return age if months is None else months


Age = Annotated[NonNegativeFloat, BeforeValidator(_in_months)]


class Transcripts(harness.FileCorpus):
    """A reader of utterances. It defines `turns`, and the choice among them is made here."""

    libraries: ClassVar[tuple[str, ...]] = ("pylangacq", "rustling")

    speakers: tuple[str, ...] = Field(default=ADULTS, min_length=1)
    """Whose speech: `adults`, `child` (the target), `all`, or roles and codes (`Mother,FAT`)."""
    min_age: Age | None = None
    """Keep only recordings of a child at least this many months old, or as old as 2;6."""
    max_age: Age | None = None
    """Keep only recordings up to this age. 59 or 4;11 takes in the whole of that month."""

    @model_validator(mode="after")
    def _ages_in_order(self) -> Self:
        if self.max_age is not None and _is_above(self.min_age or 0, self.max_age):
            raise ValueError("min_age is above max_age. Swap them")
        return self

    @abstractmethod
    def turns(self, file: harness.File) -> Iterable[Turn | harness.LeftOut]:
        """Everybody's utterances in one file."""

    def child_turns(self, file: harness.File) -> Iterable[Turn]:
        for turn in self.turns(file):
            if isinstance(turn, Turn) and turn.speaker and turn.speaker.is_target:
                yield turn

    def read(self, file: harness.File) -> Iterable[Said]:
        return self.chosen(self.turns(file))

    def chosen(self, turns: Iterable[Turn | harness.LeftOut]) -> Iterator[Said]:
        """For each turn, the words that were said, or why it is left out."""
        # For each speaker, what to call them, or why they are left out.
        verdicts: dict[Speaker | None, str | harness.LeftOut] = {None: ""}
        limits_age = self.limits_age
        for turn in turns:
            if isinstance(turn, harness.LeftOut):
                yield turn
                continue
            written, notation, speaker, document, age, _ = turn
            if speaker and speaker not in verdicts:
                unwanted = _why_not_speaker(speaker, self.speakers)
                verdicts[speaker] = unwanted or _shown_as(speaker, number=len(verdicts))
            who = verdicts[speaker]
            if limits_age:
                who = self._why_not_age(age) or who
            if isinstance(who, harness.LeftOut):
                yield who
            elif isinstance(text := notation(written), str):
                yield harness.Utterance(text, document, who, age)
            else:
                yield text

    def methods(self) -> str:
        groups = {"adults": "adults", "child": "the target child", "all": "everybody"}
        whose = listed(groups.get(each.lower(), each) for each in self.speakers)
        said = f"{super().methods()} Where speakers were marked, we kept the speech of {whose}."
        ages = []
        if self.min_age is not None:
            ages.append(f"at least {self.min_age:.3g}")
        if self.max_age is not None:
            ages.append(f"at most {self.max_age:.3g}")
        if ages:
            said += f" We kept only recordings of a child who was {listed(ages)} months old."
        return said

    def records(self) -> Iterator[harness.Record]:
        speakers = set()
        for record in super().records():
            if isinstance(record, harness.Utterance):
                speakers.add(record.speaker)
            yield record
        if self.speakers == ADULTS and any(map(_NO_ROLE.fullmatch, speakers)):
            self.warn(
                "speakers of no known role were taken for adults. If one is a child, label them "
                "CHI, or list the adults with speakers="
            )

    def child_speech(self) -> Iterator[harness.ChildUtterance]:
        repeats = Repeats()
        for file in self.files():
            for each in repeats.marked(self._said_by_child(file)):
                if isinstance(each, harness.Utterance):
                    yield harness.ChildUtterance(each.text, each.speaker, each.age_months)

    def _said_by_child(self, file: harness.File) -> Iterator[harness.Utterance]:
        for turn in self.child_turns(file):
            text = turn.notation(turn.written)
            if isinstance(text, str) and not self._why_not_age(turn.age_months):
                child = turn.child or stem_of(file)
                yield harness.Utterance(text, turn.document, child, turn.age_months)

    @property
    def limits_age(self) -> bool:
        return self.min_age is not None or self.max_age is not None

    @property
    def names_speakers(self) -> bool:
        """Whether the user asked for speakers whom only a source that names them can give."""
        return self.speakers not in (ADULTS, ("all",))

    def _why_not_age(self, months: float | None) -> harness.LeftOut | None:
        if not self.limits_age:
            return None
        if months is None:
            return harness.LeftOut("the child's age is not recorded")
        too_old = self.max_age is not None and _is_above(months, self.max_age)
        if too_old or months < (self.min_age or 0):
            return harness.LeftOut("the child's age is outside min_age and max_age (in months)")
        return None


def stem_of(file: harness.File) -> str:
    """`adam` for `adam.cha.gz`. It stands for a child whom the file does not name."""
    return file.name.partition(".")[0]


def _is_above(months: float, max_age: float) -> bool:
    """A child is 59 months old until the day of turning 60."""
    return months >= max_age + 1 if float(max_age).is_integer() else months > max_age


@lru_cache(1024)
def _why_not_speaker(speaker: Speaker, wanted: tuple[str, ...]) -> harness.LeftOut | None:
    names = {plain(speaker.code), plain(speaker.role)}
    names.discard("child")  # that asks for the target, and not for any child
    if speaker.is_adult:
        names.add("adults")
    if speaker.is_target:
        names.add("child")
    if any(plain(name) in names or plain(name) == "all" for name in wanted):
        return None
    who = speaker.role or "someone of no known role"
    return harness.LeftOut(f"{SAID_BY} {who}, not among the speakers")


def _shown_as(speaker: Speaker, number: int) -> str:
    """A role, or a code that cannot be a name. Names must not reach a run's folder."""
    if speaker.role or not speaker.code:
        return speaker.role
    return speaker.code if _TOO_SHORT_FOR_A_NAME.fullmatch(speaker.code) else f"Speaker {number}"
