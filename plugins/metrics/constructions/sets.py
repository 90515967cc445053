"""Files of named requests: the ones that we ship, and a user's."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import harness
from harness.helpers.text import did_you_mean

FORMAT = 1
ENGLISH = "english.toml"
UNIVERSAL = "universal.toml"

_MOST_CONSTRUCTIONS = 100
_NAME = re.compile(r"\w[\w .+'’-]{0,59}")
_KEYS = ["request", "description", "slot", "swap", "surface", "language"]
_EXAMPLE = "Write lines like want = 'pattern { V [form=\"want\"] }'"


@cache
def shipped(file: str) -> tuple[harness.Construction, ...]:
    """One of our own sets. The tests check its requests, so that no run has to."""
    document = tomllib.loads(Path(__file__).with_name(file).read_text("utf-8"))
    return tuple(_constructions_in(document))


def all_shipped() -> dict[str, harness.Construction]:
    return {each.name: each for file in (ENGLISH, UNIVERSAL) for each in shipped(file)}


def read_set(path: Path) -> list[harness.Construction]:
    """A user's constructions, each checked, and each with a slot."""
    text = harness.read_whole(path)
    try:
        return [_checked(each) for each in _constructions_in(tomllib.loads(text))]
    except tomllib.TOMLDecodeError as error:
        raise harness.HarnessError(
            f"{path}: {error}. {_EXAMPLE}, with straight quotes and each name once. Put ''' "
            "around a request that has an apostrophe or several lines."
        ) from None
    except RecursionError:
        raise harness.HarnessError(f"{path}: nested too deeply. {_EXAMPLE}.") from None
    except harness.HarnessError as error:
        raise harness.HarnessError(f"{path}: {error}") from None


def picked(
    names: tuple[str, ...], among: dict[str, harness.Construction]
) -> list[harness.Construction]:
    for name in names:
        if name not in among:
            raise harness.HarnessError(
                f"There is no construction {name!r}.{did_you_mean(name, list(among))} "
                f"Choose from {', '.join(among)}."
            )
    return [among[name] for name in dict.fromkeys(names)]


def _constructions_in(document: dict[str, Any]) -> list[harness.Construction]:
    if str(document.pop("format", FORMAT)) != str(FORMAT):
        raise harness.HarnessError(
            f"this harness reads format = {FORMAT}. Upgrade it or, if format is meant as a "
            "construction's name, choose another."
        )
    language = _language(document.pop("language", ""))
    if not document:
        raise harness.HarnessError(f"it holds no construction. {_EXAMPLE}.")
    if len(document) > _MOST_CONSTRUCTIONS:
        raise harness.HarnessError(
            f"it holds over {_MOST_CONSTRUCTIONS} constructions. Split it into several files."
        )
    return [_construction(name, given, language) for name, given in document.items()]


def _construction(name: str, given: Any, language: str) -> harness.Construction:
    if not _NAME.fullmatch(name):
        raise harness.HarnessError(
            f"{name[:70]!r} will not do as a name. Use at most 60 letters, digits and hyphens."
        )
    table = dict(given) if isinstance(given, dict) else {"request": given}
    for key, value in table.items():
        if key not in _KEYS:
            raise harness.HarnessError(
                f"{name} has the unknown key {key!r}.{did_you_mean(key, _KEYS)} The keys are "
                f"{', '.join(_KEYS)}. A line that is a construction of its own must stand "
                "above the first [heading]."
            )
        if key != "swap" and not isinstance(value, str):
            raise harness.HarnessError(f"the {key} of {name} is not text. Put it in quotes.")
    if not table.get("request", "").strip():
        raise harness.HarnessError(f"{name} has no request. Add request = 'pattern {{ … }}'.")
    if "swap" in table:
        table["swap"] = _swap(name, table["swap"])
    table["language"] = _language(table.get("language", language))
    return harness.Construction(name=name, **table)


def _swap(name: str, given: Any) -> tuple[str, str]:
    match given:
        case [str(first), str(second)] if first != second:
            return first, second
    raise harness.HarnessError(f'the swap of {name} should name two nodes, as in ["A", "N"].')


def _language(given: Any) -> str:
    if not (isinstance(given, str) and re.fullmatch("[A-Za-z]{2}|", given)):
        raise harness.HarnessError('language should be a code of two letters, such as "en".')
    return given.lower()


def _checked(construction: harness.Construction) -> harness.Construction:
    if re.fullmatch(r"[\w-]+", construction.request):
        [ours] = picked((construction.request,), all_shipped())
        changes = {key: getattr(construction, key) for key in _KEYS if key != "request"}
        changes = {key: value for key, value in changes.items() if value}
        construction = replace(ours, name=construction.name, **changes)
    nodes = harness.Request.read(construction).nodes
    if not nodes:
        raise harness.HarnessError(f"the pattern of {construction.name} names no word. Name one.")
    return replace(construction, slot=construction.slot or nodes[0])
