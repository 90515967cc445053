"""A plugin as the user gave it, such as `char-lstm:epochs=2`, and once it is checked."""

import inspect
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from ..base.errors import HarnessError
from ..base.files import digest
from ..base.labels import OPTION_START
from ..base.paths import relative_to
from ..plugin.component import Component, in_errors
from ..plugin.registry import PLURALS

C = TypeVar("C", bound=Component)

KINDS = {**{kind: kind for kind in PLURALS}, "reference": "corpus"}
"""The settings of a study that name plugins, and the kind of plugin that each takes."""

_LONGEST_REQUEST_IN_LABEL = 60
_BEFORE_OPTION = rf"\s*(?={OPTION_START})"


@dataclass(frozen=True)
class Choice:
    """A plugin as the user gave it."""

    plugin: Any
    """A name, a corpus's path or a class. None stands for the default one of its kind."""
    label: str
    options: dict[str, Any] = field(default_factory=dict)
    base: Path = Path()
    """What relative paths start from."""

    @classmethod
    def read(cls, given: Any, base: Path = Path()) -> "Choice":
        """From `NAME:key=value,...`, a path, a table with `plugin`, a class or an instance."""
        if isinstance(given, Choice):
            return given
        if isinstance(given, Component):
            options = given.model_dump(exclude_unset=True)
            return cls(type(given), write_choice(given.plugin_name, options), options)
        if inspect.isclass(given) and issubclass(given, Component):
            return cls(given, given.plugin_name)
        if isinstance(given, dict) and ("plugin" in given or "path" in given):
            options = dict(given)
            name = str(options.pop("plugin", None) or options.pop("path"))
            label = write_choice(name, options)
        elif isinstance(given, str | Path):
            label = str(given).strip()
            name, options = (label, {}) if path_exists(base, label) else _split(label)
        else:
            raise ValueError("it should be a name, a path, or a table with `plugin`")
        label = str(options.pop("label", label))
        return cls(name, label, options, base)

    @classmethod
    def without(cls, request: str | Path, base: Path = Path()) -> "Choice":
        """What `--without` is short for: the default rearing, with this as its `request`."""
        name = Path(request).name if path_exists(base, request) else " ".join(str(request).split())
        if len(name) > _LONGEST_REQUEST_IN_LABEL:
            name = f"{name[:_LONGEST_REQUEST_IN_LABEL]}… {digest(name)[:4]}"
        return cls(None, f"without {name}", {"request": request}, base)


@dataclass(frozen=True)
class Chosen(Generic[C]):
    label: str
    """The name as typed, which stands in the results."""
    plugin: C

    def ready(self) -> "Chosen[C]":
        plugin = self.plugin.ready()
        if not isinstance(plugin, Component):
            owner = in_errors(self.plugin)
            raise HarnessError(f"{owner}: `ready` returned {plugin!r}. Return self.")
        return Chosen(self.label, plugin)

    def table(self, folder: Path) -> dict[str, Any]:
        """Every option, as a study file in `folder` would give it."""
        options = self.plugin.with_paths_as(lambda path: relative_to(path, folder))
        return {"plugin": self.plugin.plugin_name, "label": self.label, **options}


def as_list(given: Any) -> Any:
    """For a setting that takes one value, several or none."""
    if given is None:
        return []
    return given if isinstance(given, list | tuple | range) else [given]


def write_choice(name: str, options: dict[str, Any]) -> str:
    written = ",".join(f"{key}={value}" for key, value in options.items())
    return f"{name}:{written}" if written else name


def _split(text: str) -> tuple[str, dict[str, Any]]:
    """A comma starts a new option only before `key=`, so that a value may hold commas."""
    name, *rest = re.split(f":{_BEFORE_OPTION}", text, maxsplit=1)
    if not rest:
        return name, {}
    written: list[str] = []
    for piece in re.split(f",(?={_BEFORE_OPTION})", rest[0].rstrip(", ")):
        if written and _is_unclosed(written[-1]):  # as in a request's [upos=VERB, form=go]
            written[-1] += f",{piece}"
        else:
            written.append(piece)
    options = {}
    for option in written:
        key, _, value = option.partition("=")
        options[key.strip().replace("-", "_")] = value.strip()
    return name, options


def _is_unclosed(text: str) -> bool:
    return text.count("{") > text.count("}")


def path_exists(base: Path, path: str | Path) -> bool:
    # os.path, unlike Path, answers False for a name that is too long or has an unknown ~user.
    return os.path.exists(base / os.path.expanduser(path))  # noqa: PTH110, PTH111
