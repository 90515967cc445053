"""Pointing at a fault in a request."""

from dataclasses import dataclass

from ..base.errors import HarnessError

_SHOWN = 30  # characters on each side of a marked place


@dataclass(frozen=True)
class Place:
    """A place in a request's text."""

    source: str
    text: str
    offset: int = 0

    def error(self, why: str) -> HarnessError:
        return HarnessError(self.message(why))

    def message(self, why: str) -> str:
        lines_before = self.text[: self.offset].split("\n")
        before, after = lines_before[-1], self.text[self.offset :].partition("\n")[0]
        where = f"{self.source}, line {len(lines_before)}, column {len(before) + 1}"
        return f"{where}, at `{before[-_SHOWN:]}▶{after[:_SHOWN]}`: {why}"
