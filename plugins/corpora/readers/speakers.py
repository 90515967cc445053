"""Who said an utterance, and whose speech a corpus keeps."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, model_validator

import harness

from .ages import months_in_chat_age

_TARGET = "target_child"
_ADULT_MONTHS = 18 * 12
_ADULT_ROLES = frozenset(
    """adult babysitter camera_operator caregiver caretaker clinician dad doctor experimenter
    father grandfather grandmother grandparent housekeeper investigator mom mother mum nanny nurse
    observer parent researcher target_adult teacher therapist""".split()  # noqa: SIM905
)
_MOSTLY_ADULT_ROLES = frozenset(["aunt", "family_friend", "relative", "uncle", "visitor"])
"""Small children have these too, so a recorded age decides."""
_ROLES_BY_CODE = {
    **{"CHI": "Target_Child", "MOT": "Mother", "MOM": "Mother", "FAT": "Father", "DAD": "Father"},
    **{"INV": "Investigator", "EXP": "Investigator", "OBS": "Observer", "ADU": "Adult"},
    **{"GRM": "Grandmother", "GMA": "Grandmother", "GRF": "Grandfather", "GPA": "Grandfather"},
    **{"BRO": "Brother", "SIS": "Sister", "SIB": "Sibling", "BAB": "Sibling", "COU": "Cousin"},
    **{"CH": "Child", "BOY": "Boy", "GIR": "Girl", "TEA": "Teacher", "CHILD": "Target_Child"},
}


@dataclass(frozen=True)
class Speaker:
    code: str
    role: str
    """Empty if it is neither recorded nor plain from the code."""
    age_months: float | None = None

    @classmethod
    def create(cls, code: str, role: str = "", age_months: float | None = None) -> Self:
        if code.upper() == "CHI" and role.lower() == "child":  # the target, in older corpora
            role = ""
        role = role or _ROLES_BY_CODE.get(code.upper().rstrip("0123456789"), "")
        return cls(code, role, age_months)

    @property
    def is_target(self) -> bool:
        return _plain(self.role) == _TARGET

    @property
    def is_adult(self) -> bool:
        """One of whom nothing at all is known counts, or a table of any dialogue would be empty."""
        if self.is_target:
            return False
        if _plain(self.role) in _ADULT_ROLES:
            return True
        if self.age_months:
            return self.age_months >= _ADULT_MONTHS
        return not self.role or _plain(self.role) in _MOSTLY_ADULT_ROLES


class HasSpeakers(harness.FileCorpus):
    """A reader of transcripts."""

    speakers: tuple[str, ...] = Field(default=("adults",), min_length=1)
    """Whose speech: `adults`, `child` (the target), `all`, or roles and codes (`Mother,FAT`)."""

    def why_not_speaker(self, speaker: Speaker) -> harness.LeftOut | None:
        return _why_not_speaker(speaker, self.speakers)


def _in_months(age: Any) -> Any:
    months = months_in_chat_age(str(age))
    return age if months is None else months


Age = Annotated[NonNegativeFloat, BeforeValidator(_in_months)]


class HasAges(HasSpeakers):
    """A reader of transcripts that record the target child's age."""

    min_age: Age | None = None
    """Keep only recordings of a child at least this many months old, or as old as 2;6."""
    max_age: Age | None = None
    """Keep only recordings of a child at most this many months old, or as old as 2;6."""

    @model_validator(mode="after")
    def _ages_in_order(self) -> Self:
        if self.max_age is not None and (self.min_age or 0) > self.max_age:
            raise ValueError("min_age is above max_age. Swap them")
        return self

    @property
    def limits_age(self) -> bool:
        return self.min_age is not None or self.max_age is not None

    def why_not_age(self, months: float | None) -> harness.LeftOut | None:
        if not self.limits_age:
            return None
        if months is None:
            return harness.LeftOut("the child's age is not recorded")
        if months < (self.min_age or 0) or (self.max_age is not None and months > self.max_age):
            return harness.LeftOut("the child's age is outside min_age and max_age (in months)")
        return None


@cache
def _why_not_speaker(speaker: Speaker, wanted: tuple[str, ...]) -> harness.LeftOut | None:
    names = {"all", _plain(speaker.code), _plain(speaker.role)}
    names |= {"adults"} if speaker.is_adult else {"child"} if speaker.is_target else set()
    if _plain(speaker.role) == "child":  # another child than the one whom `child` asks for
        names.discard("child")
    if names & set(map(_plain, wanted)):
        return None
    who = speaker.role or speaker.code or "someone unnamed"
    return harness.LeftOut(f"said by {who}, not among the speakers")


def _plain(name: str) -> str:
    return re.sub(r"[ -]", "_", name.lower())
