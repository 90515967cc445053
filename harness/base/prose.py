"""Lists and numbers as they are written in a sentence."""

from collections.abc import Iterable

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """Such as `a, b and c`."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def spelt_number(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else f"{number:,}"


def spelt_count(count: int, noun: str) -> str:
    """Such as `one layer`, `three layers` or `1,024 layers`."""
    number = spelt_number(count)
    return f"{number} {noun}" if count == 1 else f"{number} {noun}s"
