"""From what a user wrote, such as `char-lstm:epochs=2`, to a checked plugin."""

import inspect
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar, cast, get_args, get_origin

from ..base.errors import HarnessError
from ..base.files import digest
from ..base.opening import UTF_8, text_encoding
from ..base.options import did_you_mean
from ..base.paths import relative_to
from ..plugin.component import Component
from ..plugin.corpus import file_readers
from ..plugin.declarations import check_declarations, check_methods
from ..plugin.registry import PLURALS, Registry
from ..plugin.request import Request, read_request
from ..reading.selection import reader_for

C = TypeVar("C", bound=Component)

KINDS = {**{kind: kind for kind in PLURALS}, "reference": "corpus"}
"""The settings of a study that name plugins, and the kind of plugin that each takes."""

_LONGEST_REQUEST_IN_LABEL = 60
_BEFORE_OPTION = r"\s*(?=[A-Za-z_][\w-]*\s*=)"


@dataclass(frozen=True)
class Choice:
    """A plugin as the user gave it."""

    plugin: Any
    """A name, a corpus's path, a class or an instance."""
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
            name, label = str(options.pop("plugin", None) or options.pop("path")), ""
        elif isinstance(given, str | Path):
            label = str(given).strip()
            name, options = (label, {}) if _exists(base, label) else _split(label)
        else:
            raise ValueError("it should be a name, a path, or a table with `plugin`")
        label = str(options.pop("label", label or write_choice(name, options)))
        return cls(name, label, options, base)

    @classmethod
    def without(cls, request: str | Path, base: Path = Path()) -> "Choice":
        """What `--without` is short for."""
        name = Path(request).name if _exists(base, request) else " ".join(str(request).split())
        if len(name) > _LONGEST_REQUEST_IN_LABEL:
            name = f"{name[:_LONGEST_REQUEST_IN_LABEL]}… {digest(name)[:4]}"
        return cls("without", f"without {name}", {"request": request}, base)


@dataclass(frozen=True)
class Chosen(Generic[C]):
    label: str
    """The name as typed, which stands in the results."""
    plugin: C

    def ready(self) -> "Chosen[C]":
        plugin = self.plugin.ready()
        if not isinstance(plugin, Component):
            owner = f"The {self.plugin.kind} {self.plugin.plugin_name}"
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


def choose(
    kind: str,
    given: Any,
    registry: Registry,
    preset: str | None = None,
    paths_must_exist: bool = True,
) -> Chosen[Any]:
    try:
        choice = Choice.read(given)
    except ValueError as error:
        raise HarnessError(f"A {type(given).__name__} will not do as a {kind}: {error}.") from None
    cls, options = choice.plugin, dict(choice.options)
    if isinstance(cls, str):
        named = cls if _exists(choice.base, cls) else cls.lower()
        if kind == "corpus" and not {cls, named} & {*registry.names(kind)}:
            options["path"] = cls
            cls = _reader_for(choice, registry)
        else:
            cls = registry.find(kind, cls)
    owner = f"The {kind} {cls.plugin_name}"
    if cls.kind != kind:
        raise HarnessError(f"{cls.plugin_name} is a {cls.kind}, not a {kind}. Give it as one.")
    check_methods(cls)
    for name, value in options.items():
        declared = cls.model_fields.get(name)
        if declared and Request in (declared.annotation, *get_args(declared.annotation)):
            options[name] = _requests(value, registry, choice.base)
        elif declared:
            options[name] = _located(value, declared.annotation, choice.base, paths_must_exist)
    plugin = cls.checked({**cls.presets.get(preset, {}), **options}, owner)
    check_declarations(plugin)
    return Chosen(choice.label, plugin)


def _split(text: str) -> tuple[str, dict[str, Any]]:
    """A comma starts a new option only before `key=`, so that a value may hold commas."""
    name, *rest = re.split(f":{_BEFORE_OPTION}", text, maxsplit=1)
    written: list[str] = []
    for piece in re.split(f",(?={_BEFORE_OPTION})", rest[0].rstrip(", ")) if rest else ():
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


def _exists(base: Path, path: str | Path) -> bool:
    # os.path, unlike Path, answers False for a name that is too long or has an unknown ~user.
    return os.path.exists(base / os.path.expanduser(path))  # noqa: PTH110, PTH111


def _located(value: Any, annotation: Any, base: Path, must_exist: bool) -> Any:
    """An option that takes a path gets an absolute one. One that also takes a name may get that."""
    types = get_args(annotation) or (annotation,)
    if Path not in types:
        return value
    if get_origin(annotation) in (list, tuple):
        items = value.split(",") if isinstance(value, str) else as_list(value)
        return [_located(str(item).strip(), Path, base, must_exist) for item in items if item]
    if not isinstance(value, str | Path):
        return value
    if _exists(base, value):
        return (base / Path(value).expanduser()).resolve()
    if str in types:
        return str(value)
    if must_exist:
        raise HarnessError(f"{base / value}: no such file or folder. Check the path.")
    return base / value


def _requests(value: Any, registry: Registry, base: Path) -> Any:
    """Read here, where the study's own plugins and folder are known."""
    if isinstance(value, list | tuple):
        return [read_request(each, registry, base) for each in value]
    return value and read_request(value, registry, base)


def _reader_for(choice: Choice, registry: Registry) -> type[Any]:
    path, base = choice.plugin, choice.base
    if not _exists(base, path):
        names = registry.names("corpus")
        raise HarnessError(
            f"{base / path}: no such file, and no corpus of that name.{did_you_mean(path, names)} "
            f"Give a path, or one of {', '.join(names)}."
        )
    encoding = UTF_8
    with suppress(ValueError):  # the reader's own check of its options reports a wrong name
        encoding = text_encoding(str(choice.options.get("encoding", encoding)))
    readers = file_readers(registry.classes("corpus"))
    return cast(type[Any], reader_for(base / Path(path).expanduser(), readers, encoding))
