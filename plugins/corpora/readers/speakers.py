"""Who said an utterance, from whatever a source calls its speaker."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from harness.helpers.text import clean

from .ages import ADULT_MONTHS

TARGET = "Target_Child"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ADULT_ROLES = _words(
    """adult babysitter camera_operator caregiver caretaker clinician dad doctor examiner
    experimenter father grandfather grandmother grandparent housekeeper interviewer investigator
    mom mother mum nanny nurse observer parent researcher target_adult teacher therapist"""
)
_MOSTLY_ADULT_ROLES = _words("aunt family_friend relative uncle visitor")
"""Small children have these too, so a recorded age decides."""
_OTHER_ROLES = _words(
    """boy brother child classmate cousin environment friend girl media peer playmate pupil sibling
    sister student target_child teenager toy unidentified"""
)
_ROLES = _ADULT_ROLES | _MOSTLY_ADULT_ROLES | _OTHER_ROLES
_OTHER_NAMES = {
    TARGET: "chi chn child target baby infant kid toddler enfant kind niño niña bambino criança",
    "Mother": "mot mom mommy mummy mama mamá maman mère mutter madre moeder mãe",
    "Father": "fat dad daddy papa papá père vater padre vader",
    "Investigator": "inv exp",
    "Observer": "obs",
    "Adult": "adu",
    "Teacher": "tea",
    "Grandmother": "grm gma grandma granny",
    "Grandfather": "grf gpa grandpa",
    "Brother": "bro",
    "Sister": "sis",
    "Sibling": "sib bab",
    "Cousin": "cou",
    "Child": "ch cxn children",
    "Girl": "gir",
}
_ROLE_BY_NAME = {role: role.title() for role in _ROLES} | {
    name: role for role, names in _OTHER_NAMES.items() for name in names.split()
}
# In daylong recordings, FA1 is the first female adult, MC2 the second boy, EE1 a television.
_DAYLONG_ROLES = {r"[fmu]a\d+": "Adult", r"[fmu]c\d+": "Child", r"ee\d+": "Media"}


@dataclass(frozen=True)
class Speaker:
    code: str = ""
    """What the source calls them. It may be a name."""
    role: str = ""
    """Empty if it is neither recorded nor plain from the code."""
    age_months: float | None = None

    @classmethod
    def create(cls, code: str, role: str = "", age_months: float | None = None) -> Self:
        if plain(role) == "child":
            # In older corpora only the code tells the target from other children.
            role = TARGET if role_named(code) == TARGET else "Child"
        else:
            role = _role_within(role) or role or _role_within(code)
        return cls(code, role, age_months)

    @cached_property
    def is_target(self) -> bool:
        return plain(self.role) == plain(TARGET)

    @cached_property
    def is_adult(self) -> bool:
        """One of whom nothing at all is known counts, or a table of any dialogue would be empty."""
        if self.is_target:
            return False
        if plain(self.role) in _ADULT_ROLES:
            return True
        if self.age_months:
            return self.age_months >= ADULT_MONTHS
        return not self.role or plain(self.role) in _MOSTLY_ADULT_ROLES


NOBODY = Speaker()
"""For an utterance whose source names no speaker."""


@lru_cache(1024)
def role_named(name: str) -> str:
    """The role that a code or a word stands for, as `Mother` for `MOT`, or the empty string."""
    for code, role in _DAYLONG_ROLES.items():
        if re.fullmatch(code, plain(name)):
            return role
    return _ROLE_BY_NAME.get(plain(name).rstrip("0123456789_"), "")


def _role_within(name: str) -> str:
    """Also for `older sister` and `Mother (Ann)`. The child's mother is a mother."""
    if role := role_named(name):
        return role
    words = re.findall(r"[^\W\d_]+", name.casefold())
    roles = [word for word in words if word in _ROLES]
    if "chi" in words or (roles == ["child"] and "target" in words):
        return TARGET
    roles.sort(key=lambda role: role == "child")  # any other comes first
    return roles[0].title() if roles else ""


@lru_cache(1024)
def plain(name: str) -> str:
    """`**Target Child:**` as `target_child`."""
    name = unicodedata.normalize("NFKC", clean(name)).casefold()
    return re.sub(r"[\s-]+", "_", name.strip("*:.,\"' "))
