"""Finding plugins: installed ones by entry point, and others by file."""

import inspect
import logging
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from importlib.metadata import EntryPoints, entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import pluggy

from ..base.errors import HarnessError
from ..base.files import digest, file_digest
from ..base.options import did_you_mean
from . import hooks
from .component import Component
from .sources import distrust_bytecode, file_sources

PLURALS = {
    "corpus": "corpora",
    "rearing": "rearings",
    "model": "models",
    "parser": "parsers",
    "metric": "metrics",
}

log = logging.getLogger("harness")


def import_plugin_file(path: Path) -> ModuleType:
    """Import a file under a name made from its content, which is the same in every process."""
    if not path.is_file() or path.suffix != ".py":
        raise HarnessError(f"{path}: no such Python file. Give --plugin the path of a .py file.")
    name = f"harness_file_{digest([str(path.resolve()), file_digest(path)])}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, path.resolve())
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        sys.path.append(str(path.resolve().parent))  # for the helpers beside it
        try:
            distrust_bytecode(file_sources(path.resolve()))
            # Compiled from source: a .pyc would miss an edit that keeps the size and the second.
            exec(compile(path.read_bytes(), path.resolve(), "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


class Registry:
    """Every known corpus, rearing, model, parser and metric, by kind and name."""

    def __init__(self, files: Iterable[Path] = ()) -> None:
        self.manager = pluggy.PluginManager("harness")
        self.manager.add_hookspecs(hooks)
        self.manager.hook.harness_hooks.call_historic(kwargs={"manager": self.manager})
        self.broken: dict[str, str] = {}
        """Why each plugin that failed to load did."""
        self._found: dict[tuple[str, str], dict[type[Component], str]] = defaultdict(dict)
        for point in _entry_points():
            self._add(f"{point.dist.name if point.dist else ''} ({point.value})", point.load)
        for path in files:
            self._add(str(path), partial(import_plugin_file, path))
        for source, module in self.manager.list_name_plugin():
            for caller in self.manager.get_hookcallers(module) or ():
                if not caller.has_spec():
                    self.broken[source] = f"there is no hook {caller.name}"

    def classes(self, kind: str) -> list[type[Any]]:
        return [cls for found in self._found.values() for cls in found if cls.kind == kind]

    def source(self, cls: type[Component]) -> str:
        return self._found[cls.kind, cls.plugin_name][cls]

    def names(self, kind: str) -> list[str]:
        return sorted({cls.plugin_name for cls in self.classes(kind)})

    def find(self, kind: str, name: str) -> type[Any]:
        found = self._found.get((kind, name)) or self._found.get((kind, name.lower()))
        if not found:
            names = self.names(kind)
            hint = did_you_mean(name, names)
            if "," in name:
                hint = f" For several, repeat --{kind}."
            elif Path(name).suffix not in ("", ".py"):
                hint = " A file is given as an option, as in NAME:model=FILE."
            raise HarnessError(
                f"There is no {kind} {name!r}.{hint} The {PLURALS[kind]} are {', '.join(names)}; "
                "--plugin FILE.py adds your own."
            )
        if len(found) > 1:
            sources = " and ".join(found.values())
            raise HarnessError(f"Both {sources} define the {kind} {name!r}. Rename or remove one.")
        return next(iter(found))

    def default(self, kind: str) -> type[Any]:
        """For a kind that has one default."""
        defaults = [cls for cls in self.classes(kind) if cls.is_default]
        if len(defaults) != 1:
            raise HarnessError(
                f"{len(defaults)} {PLURALS[kind]} declare themselves the default. "
                f"Name one with --{kind}."
            )
        return defaults[0]

    def _add(self, source: str, load: Callable[[], ModuleType]) -> None:
        try:
            module = load()
            if not self.manager.is_registered(module):
                self.manager.register(module, name=source)
                for cls in list(self._offered_by(module)):
                    self._found[cls.kind, cls.plugin_name][cls] = source
        except HarnessError:
            raise
        except Exception as error:
            self.manager.unregister(name=source)
            self.broken[source] = " ".join(f"{type(error).__name__}: {error}".split())

    def _offered_by(self, module: ModuleType) -> Iterator[type[Component]]:
        """What its hooks return or, if it has none, the classes that it defines."""
        if self.manager.get_hookcallers(module):
            for plural in PLURALS.values():
                for hook in getattr(self.manager.hook, f"harness_{plural}").get_hookimpls():
                    if hook.plugin is module:
                        yield from (_checked(each, plural) for each in hook.function())
            return
        for _, cls in inspect.getmembers(module, inspect.isclass):
            own = cls.__module__ == module.__name__ and not cls.__name__.startswith("_")
            if own and issubclass(cls, Component):
                yield cls


def _checked(offered: Any, plural: str) -> type[Component]:
    is_plugin = inspect.isclass(offered) and issubclass(offered, Component)
    if not is_plugin or PLURALS[offered.kind] != plural:
        raise TypeError(f"harness_{plural} gave {offered!r}. Return the classes of {plural}.")
    return cast(type[Component], offered)


@cache
def _entry_points() -> EntryPoints:
    """Finding them reads a file of every installed package."""
    return entry_points(group="harness")


@cache
def installed() -> Registry:
    return _reporting(Registry())


def load_registry(files: Iterable[Path] = ()) -> Registry:
    """The installed plugins and those in `files`. One that fails is reported and left out."""
    return _reporting(Registry(files), installed().broken) if files else installed()


def _reporting(registry: Registry, known: Iterable[str] = ()) -> Registry:
    for source in registry.broken.keys() - known:
        log.warning(f"The plugin {source} is broken: {registry.broken[source]}")
    return registry
