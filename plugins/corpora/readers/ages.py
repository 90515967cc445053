"""Children's ages as tables write them."""

import re
import unicodedata
from typing import Literal

Unit = Literal["days", "months", "years"]

# childes-db's month, so that its ages come out as its own tools give them.
MONTHS_IN: dict[Unit, float] = {"days": 12 / 365.25, "months": 1.0, "years": 12.0}
ADULT_MONTHS = 18 * 12

_CHAT_AGE = re.compile(r"(\d+);(\d*)\.?(\d*)")
_NUMBER = re.compile(r"\d+([.,]\d*)?([eE][-+]?\d\d?)?")
_SURE_THOUSANDS = re.compile(r"(?<=\d)(?:[ ']|,(?=\d{3}\.)|\.(?=\d{3},))(?=\d{3})")
_MAYBE_THOUSANDS = re.compile(r"[1-9],\d{3}")


def unit_in_name(column: str) -> Unit | None:
    return next((unit for unit in MONTHS_IN if unit in column), None)


def months_in_chat_age(written: str) -> float | None:
    """For `2;6.15`: years, months and days."""
    if age := _CHAT_AGE.fullmatch(written):
        years, months, days = (int(part or 0) for part in age.groups())
        return 12 * years + months + days / 30
    return None


def number_in(written: str) -> float | None:
    """With a decimal point or comma. None for anything else, `1,096` included: it may be either."""
    written = _SURE_THOUSANDS.sub("", unicodedata.normalize("NFKC", written))
    if _NUMBER.fullmatch(written) and not _MAYBE_THOUSANDS.fullmatch(written):
        return float(written.replace(",", "."))
    return None
