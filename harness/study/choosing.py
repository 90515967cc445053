"""Finding the plugin that a choice names, and checking it and its options."""

from contextlib import suppress
from pathlib import Path
from typing import Any, cast, get_args, get_origin

from ..base.errors import HarnessError
from ..base.opening import UTF_8, text_encoding
from ..base.options import did_you_mean
from ..plugin.component import in_errors
from ..plugin.corpus import file_readers
from ..plugin.declarations import check_declarations, check_methods
from ..plugin.registry import Registry
from ..plugin.request import Request, read_request
from ..reading.selection import reader_for
from .choices import Choice, Chosen, as_list, path_exists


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
    if cls is None:
        cls = registry.default(kind)
    elif kind == "corpus" and _is_path(choice, registry):
        cls, options["path"] = _reader_for(choice, registry), choice.plugin
    elif isinstance(cls, str):
        cls = registry.find(kind, cls)
    if cls.kind != kind:
        raise HarnessError(f"{cls.plugin_name} is a {cls.kind}, not a {kind}. Give it as one.")
    check_methods(cls)
    for name, value in options.items():
        declared = cls.model_fields.get(name)
        if declared and Request in (declared.annotation, *get_args(declared.annotation)):
            options[name] = _requests(value, registry, choice.base)
        elif declared:
            options[name] = _located(value, declared.annotation, choice.base, paths_must_exist)
    plugin = cls.checked({**cls.presets.get(preset, {}), **options}, in_errors(cls))
    check_declarations(plugin)
    return Chosen(choice.label, plugin)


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
    if path_exists(base, value):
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
    return read_request(value, registry, base) if value else value


def _is_path(corpus: Choice, registry: Registry) -> bool:
    """A plugin's name wins over a file's, unless it differs in letter case."""
    name, known = corpus.plugin, registry.names("corpus")
    if not isinstance(name, str) or name in known:
        return False
    return path_exists(corpus.base, name) or name.lower() not in known


def _reader_for(choice: Choice, registry: Registry) -> type[Any]:
    path, base = choice.plugin, choice.base
    if not path_exists(base, path):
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
