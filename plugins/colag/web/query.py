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


class Page(NamedTuple):
    items: Sequence[Any]
    number: int
    last: int


def typed(key: str) -> str:
    return " ".join(request.args.getlist(key)).strip()


def typed_values() -> dict[str, str]:
    return {name: typed(name) for name in PARAMETER_KEYS if typed(name)}


def typed_forces() -> list[str]:
    """Each once, since a repeated one costs memory."""
    return sorted(set(typed("type").lower().replace(",", " ").split()))


def selection() -> api.Selection:
    for key in FILTER_KEYS:
        check_length(typed(key), f"The filter “{key}”", LONGEST_FILTER)
    return api.select(
        typed("grammar") or "all",
        values=typed_values(),
        forces=typed_forces(),
        having=typed("with"),
        lacking=typed("without"),
        triggers=typed("trigger"),
        not_in=typed("not_in") or (),
        sentence=typed("sentence") or None,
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
    return [(key, value) for key in keys for value in request.args.getlist(key) if value]


def link(endpoint: str, keys: Sequence[str], **more: Any) -> str:
    """A URL that carries on some of this request's arguments."""
    url, query = url_for(endpoint, **more), urlencode(kept(keys))
    return f"{url}{'&' if '?' in url else '?'}{query}" if query else url


def this_url() -> str:
    """Without the arguments that a form left empty."""
    assert request.endpoint
    return link(request.endpoint, list(request.args), **(request.view_args or {}))


def as_bits(grammar: str) -> str:
    """One spelling for every way to write a grammar. What is no grammar stays as it was typed."""
    try:
        return api.write_bits(api.read_values(grammar))
    except harness.HarnessError:
        return grammar
