"""Knowing one plugin under two spellings of its paths, such as `a.txt` and `./a.txt`.

Results stand under labels as they were typed, so the second spelling would repeat every cell.
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..plugin.registry import load_registry
from .choices import KINDS, Choice, Chosen
from .choosing import choose
from .settings import Study

Table = dict[str, Any]
"""A plugin as a manifest records it: its name, its label and every option."""

_FOLDERS_AND_SLASHES = re.compile(r"[^=,]*[/\\](?=[^/\\:,])|[/\\]")


def is_respelling(first: Chosen[Any], second: Chosen[Any]) -> bool:
    return first.plugin == second.plugin and _read_alike(first.label, second.label)


def with_earlier_labels(study: Study, earlier: list[dict[str, Any]], folder: Path) -> Study:
    """The study with the spellings of `earlier`, which are the studies that `folder` holds."""
    for setting in KINDS:
        tables = [table for each in earlier for table in each.get(setting, ())]
        given = getattr(study, setting)
        respelt = [_as_earlier(choice, tables, setting, study, folder) for choice in given]
        if respelt != given:
            study = study.model_copy(update={setting: respelt})
    return study


def _as_earlier(
    choice: Choice, tables: list[Table], setting: str, study: Study, folder: Path
) -> Choice:
    alike = [table for table in tables if _read_alike(table["label"], choice.label)]
    if not alike or any(table["label"] == choice.label for table in alike):
        return choice
    own = choose(KINDS[setting], choice, load_registry(study.plugin), study.preset).table(folder)
    for table in alike:
        if all(own.get(name) == table[name] for name in table if name != "label"):
            return replace(choice, label=table["label"])
    return choice


def _read_alike(first: str, second: str) -> bool:
    """A label of the user's own, such as `Adam`, is no respelling."""
    return _FOLDERS_AND_SLASHES.sub("", first) == _FOLDERS_AND_SLASHES.sub("", second)
