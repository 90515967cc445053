"""What counts as a catena, and how it is counted."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from ..base.files import read_json
from ..base.options import Options

MAX_CATENA_SIZE = 8
FOREST = "forest"
"""The part of a stored constructicon that its treebank and the rules give again."""
LISTS = "lists.json"
"""The part that records those rules, and which top lists it holds."""


class Rules(Options):
    """The counting rules. One set holds for a whole study."""

    frequency: Literal["sentences", "instances"] = "sentences"
    """Whether a catena's frequency is the number of sentences that hold it, or of its instances."""
    min_frequency: int = Field(default=1, ge=1)
    """A rarer catena is treated as absent."""
    max_length: int = Field(default=25, ge=1)
    """Longer sentences are left out. Punctuation counts towards the length."""
    catena_size: int = Field(default=5, ge=2, le=MAX_CATENA_SIZE)
    """The most words in a catena."""
    dropped: tuple[str, ...] = (
        *("discourse", "fixed", "flat", "list", "parataxis"),
        *("orphan", "goeswith", "reparandum", "punct", "dep"),
    )
    """Words with these relations are left out, with everything below them."""


def stored_rules(constructicon: Path) -> Rules:
    return Rules(**read_json(constructicon / LISTS)["rules"])


class SpaceRules(Options):
    """Which catenae a distributional space holds, and its size."""

    targets: int = Field(default=10_000, ge=2, le=30_000)
    """How many of the input's top catenae of two or three elements to use."""
    lexical_targets: int = Field(default=2_000, ge=0, le=10_000)
    """How many of its top lexical ones to add."""
    min_expected: float = Field(default=5, ge=0)
    """Leave out a catena that a babble would be expected to hold less often."""
    dimensions: int = Field(default=300, ge=2, le=2_000)
    """Of the space, after SVD."""
