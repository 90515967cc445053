"""The options that name a file of pairs, and say how it is laid out."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from .reading import read_pairs
from .records import Layout, Pair


class PairsFile(BaseModel, use_attribute_docstrings=True, defer_build=True):
    pairs: Path | None = None
    """A file or folder of minimal pairs: BLiMP, Zorro, CLAMS, MultiBLiMP or a table."""
    good: str | None = None
    """The column of grammatical sentences, if it has a name of your own."""
    bad: str | None = None
    """The column of ungrammatical sentences."""
    paradigm: str | None = None
    """The column that sorts the pairs into paradigms."""
    first: Literal["good", "bad"] | None = None
    """Which sentence comes first, in a file with no header and no labels. Zorro has the bad."""

    @model_validator(mode="after")
    def _describes_a_file(self) -> Self:
        if self._layout != Layout() and not self.pairs:
            raise ValueError("good, bad, paradigm and first describe a file. Give it as pairs")
        if (self.good is None) != (self.bad is None) or (self.good and self.good == self.bad):
            raise ValueError("give good and bad together, with the names of two columns")
        return self

    def pairs_in_file(self) -> list[Pair]:
        return read_pairs(self.pairs, self._layout) if self.pairs else []

    @property
    def _layout(self) -> Layout:
        return Layout(self.good, self.bad, self.paradigm, self.first)
