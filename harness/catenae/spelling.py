"""How catenae are written. Each (level, value) has one spelling, and no two share one."""

import json
import re
import unicodedata

from ..base.errors import HarnessError

FORM, UPOS, RELATION = LEVELS = range(3)

_NEEDS_QUOTES = re.compile(r'^[_@"]|\s|^$')
_ELEMENT = re.compile(r'[_@]?"(?:[^"\\]|\\.)*"|\S+')


def spell(level: int, value: str) -> str:
    """`dog`, `_NOUN` or `@obj`. A form that could be misread is quoted: `"@obj"`, `"choo choo"`."""
    value = unicodedata.normalize("NFC", value.upper() if level == UPOS else value.lower())
    if _NEEDS_QUOTES.search(value):
        value = json.dumps(value, ensure_ascii=False)
    return ("", "_", "@")[level] + value


def level_of(element: str) -> int:
    return {"_": UPOS, "@": RELATION}.get(element[0], FORM)


def elements_of(catena: str) -> list[str]:
    """The elements of `[the _NOUN]`, in their standard spelling. The brackets are optional."""
    inner = catena.strip()
    if inner.startswith("[") and inner.endswith("]"):
        inner = inner[1:-1]
    elements = []
    for element in _ELEMENT.findall(inner):
        level = level_of(element)
        value = element if level == FORM else element[1:]
        try:
            elements.append(spell(level, json.loads(value) if value.startswith('"') else value))
        except ValueError:
            raise HarnessError(f"{catena}: unmatched quote. Write it like [the _NOUN].") from None
    return elements
