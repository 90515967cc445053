"""What a URL's query selects.

It names a grammar by its values and never by a user's name for it, so anyone can follow a link.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import request, url_for

import harness

from .. import api
from .fields import check_length

PAGE_SIZE, LONGEST_FILTER = 50, 200
PARAMETER_KEYS = tuple(parameter.name for parameter in api.PARAMETERS)
GRAMMAR_KEYS = ("grammar", *PARAMETER_KEYS)
FILTER_KEYS = (*GRAMMAR_KEYS, "not_in", "type", "with", "without", "trigger", "sentence")
DOWNLOAD_KEYS = (*FILTER_KEYS, "rows", "gzip", "annotations")
_KEYS_OF_PAGE = {
    "grammars.choose": GRAMMAR_KEYS,
    "grammars.compare": ("first", "second", "first_typed", "second_typed"),
    "sentences.browse": (*FILTER_KEYS, "page"),
    "sentences.show": GRAMMAR_KEYS,
    "sentences.annotations": ("page",),
    "download.options": DOWNLOAD_KEYS,
    "download.file": DOWNLOAD_KEYS,
}


class Page(NamedTuple):
    items: Sequence[Any]
    number: int
    last: int


def spelt_right(key: str) -> str:
    """In the letter case in which this page reads it."""
    known = _KEYS_OF_PAGE.get(request.endpoint or "", ())
    return next((each for each in known if each.lower() == key.lower()), key)


def complaint_of_unread() -> str:
    """What to say if the URL has an argument that this page does not read."""
    known = _KEYS_OF_PAGE.get(request.endpoint or "", ())
    unread = [f"“{key}”" for key in request.args if key not in known]
    if not (known and unread):
        return ""
    offered = ", ".join(key for key in known if not key.endswith("_typed"))
    return f"The address has {', '.join(unread)}, which means nothing here. It may have {offered}."


def typed(key: str) -> str:
    return " ".join(request.args.getlist(key)).strip()


def checked(key: str) -> str:
    """A filter, fit to be read. `typed` is for showing it again, even if it was refused."""
    return check_length(typed(key), f"The filter “{key}”", LONGEST_FILTER)


def is_on(key: str) -> bool:
    if typed(key) not in ("", "0", "1"):
        raise harness.HarnessError(f"{key} is {typed(key)!r}. Give it 0 or 1.")
    return typed(key) == "1"


def typed_values() -> dict[str, str]:
    return {name: typed(name) for name in PARAMETER_KEYS if typed(name)}


def checked_values() -> dict[str, str]:
    return {name: checked(name) for name in typed_values()}


def typed_forces() -> list[str]:
    return typed("type").lower().replace(",", " ").split()


def selection() -> api.Selection:
    return api.select(
        checked("grammar") or "all",
        values=checked_values(),
        forces=checked("type"),
        having=checked("with"),
        lacking=checked("without"),
        triggers=checked("trigger"),
        not_in=checked("not_in") or (),
        sentence=checked("sentence") or None,
    )


def page_of(items: Sequence[Any]) -> Page:
    """The page asked for, or the last one if there are fewer."""
    text, last = typed("page") or "1", max(1, math.ceil(len(items) / PAGE_SIZE))
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise harness.HarnessError(f"There is no page {text!r}. Give a number from 1 to {last}.")
    number = min(int(text), last)
    return Page(items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, last)


def kept(keys: Sequence[str]) -> list[tuple[str, str]]:
    """Those of this request's arguments that are filled in."""
    return [
        (spelt_right(key), value) for key in keys for value in request.args.getlist(key) if value
    ]


def link(endpoint: str, keys: Sequence[str], **more: Any) -> str:
    """A URL that carries on some of this request's arguments."""
    url, query = url_for(endpoint, **more), urlencode(kept(keys))
    return f"{url}{'&' if '?' in url else '?'}{query}" if query else url


def this_url() -> str:
    """Without the arguments that a form left empty."""
    assert request.endpoint
    return link(request.endpoint, list(request.args), **(request.view_args or {}))


def grammar_values() -> dict[str, int]:
    """The values that the chosen grammar sets. Empty if it is no grammar."""
    try:
        return api.read_values(checked("grammar") or "all")
    except harness.HarnessError:
        return {}


def as_bits(key: str, default: str = "") -> str:
    """One spelling for every way to write a grammar. What is no grammar stays as it was typed."""
    try:
        return api.write_bits(api.read_values(checked(key) or default))
    except harness.HarnessError:
        return typed(key)
