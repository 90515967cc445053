"""Reading what a URL asks for, and writing links. Every view is its URL and nothing else."""

import math
from dataclasses import dataclass
from typing import Any

from flask import abort, current_app, request, url_for

from .library import Library
from .queries import WORDS, Query, read_query
from .settings import Entry, Setting


@dataclass(frozen=True)
class Paging:
    """One page of a long list."""

    total: int
    size: int
    number: int

    @property
    def last(self) -> int:
        return max(1, math.ceil(self.total / self.size))

    @property
    def rows(self) -> slice:
        return slice((self.number - 1) * self.size, min(self.total, self.number * self.size))


def library() -> Library:
    opened: Library = current_app.extensions["library"]
    return opened


def given(name: str) -> str:
    return request.args.get(name, "").replace("\r\n", "\n").strip()


def asked_setting() -> Setting:
    settings, name = library().settings, given("setting")
    if not settings:
        raise library().remedies.for_learners()
    for setting in settings:
        if name in ("", setting.name):
            return setting
    abort(404, f"This run has no setting “{name}”.")


def asked_entry(setting: Setting, key: str = "sample") -> Entry | None:
    """None if the URL names none."""
    name = given(key)
    if not name:
        return None
    return setting.find(name) or abort(404, f"This run has no sample “{name}” in {setting.name}.")


def asked_query(setting: Setting) -> Query | None:
    if not given("q"):
        return None
    return read_query(given("q"), given("as") == WORDS, library(), library().rules(setting))


def asked_choice(key: str, choices: list[str]) -> str:
    """The first, unless the URL names another."""
    choice = given(key) or choices[0]
    if choice not in choices:
        abort(404, f"There is no {key} “{choice}” here. Choose from: {', '.join(choices)}.")
    return choice


def asked_number(key: str, last: int) -> int:
    text = given(key) or "1"
    if not (text.isdecimal() and len(text) < 12 and 1 <= int(text) <= last):
        abort(404, f"There is no {key} “{text}” here. The numbers go from 1 to {last:,}.")
    return int(text)


def asked_page(total: int, size: int) -> Paging:
    return Paging(total, size, asked_number("page", Paging(total, size, 1).last))


def link(endpoint: str, *kept: str, **values: Any) -> str:
    """To a page of this setting, with the keys of this URL that are `kept`."""
    keys = {key: given(key) for key in ("setting", *kept)} | values
    filled: dict[str, Any] = {key: value for key, value in keys.items() if value not in ("", None)}
    return url_for(endpoint, **filled)
