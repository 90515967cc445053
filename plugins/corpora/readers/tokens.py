"""Putting tokenized sentences back together."""

import re

from harness.helpers.text import attach_punctuation

from .sentences import STOPS

_SPACE_IN_WORD = re.compile(
    r"(?<=\w) (?=(?:['’](?:s|t|d|m|ll|re|ve|am|clock)|n['’]t)\b)"
    r"|(?<=\b[cdjlmnst]['’]) (?=\w)|(?<=qu['’]) (?=\w)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'(?<!\S)" ([^"]*) "(?![^\s.,;:?!])')
# A quotation may run over several sentences, each of which has only one of its marks.
_AT_LONE_QUOTE = re.compile(rf'(?<=[{STOPS}]) (?="$)|(?<=^") |(?<= ") ')


def detokenize(tokenized: str) -> str:
    """`" he 'll swim . "` as `"he'll swim."`"""
    text = _QUOTED.sub(r'"\1"', attach_punctuation(tokenized))
    return _AT_LONE_QUOTE.sub("", _SPACE_IN_WORD.sub("", text))
