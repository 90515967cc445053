"""What a plugin's results depend on: its code, its libraries, its options and their files."""

import ast
import sys
import uuid
from collections.abc import Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from ..base.files import digest, file_digest, folder_digests
from ..plugin.component import Component


@cache
def library_version(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:
        return "not installed"


def content_digest(path: Path) -> str:
    return digest(folder_digests(path)) if path.is_dir() else file_digest(path)


class Fingerprints:
    """Hashes each file once. It lives for one run, since files change between runs."""

    def __init__(self) -> None:
        self.content = cache(content_digest)
        self.sources = cache(self._class_sources)
        """The digest of each file of a plugin class's code."""
        self._code = cache(self._class_code)

    def of(self, plugin: Component, leaving_out: frozenset[str] = frozenset()) -> dict[str, Any]:
        written = plugin.model_dump(mode="json")
        return {
            "class": type(plugin).__qualname__,
            "code": self._code(type(plugin)),
            "libraries": {name: library_version(name) for name in plugin.libraries},
            "options": {
                name: self._with_contents(value) or written[name]
                for name, value in plugin
                if name not in leaving_out
            },
        }

    def digest(self, plugin: Component) -> str:
        return digest(self.of(plugin))

    def _with_contents(self, value: Any) -> Any:
        """A path's content in place of its name, or None for a value that holds no path."""
        if isinstance(value, list | tuple) and any(isinstance(each, Path) for each in value):
            return [self._with_contents(each) or each for each in value]
        return self.content(value) if isinstance(value, Path) else None

    def _class_code(self, cls: type[Component]) -> str:
        sources = self.sources(cls)
        # With no source file an edit could not be seen, so nothing may be reused.
        return uuid.uuid4().hex if sources is None else digest(sorted(sources.values()))

    def _class_sources(self, cls: type[Component]) -> dict[Path, str] | None:
        files: set[Path] = set()
        for base in cls.__mro__:
            if not issubclass(base, Component) or base.__module__.startswith("harness."):
                continue
            module = sys.modules.get(base.__module__)
            file = Path(getattr(module, "__file__", None) or "")
            if not file.is_file():
                return None
            files |= {file.parent / name for name in vars(base).get("data_files", ())}
            _add_with_imports(file, _own_names(file, getattr(module, "__package__", "")), files)
        return {file.resolve(): self.content(file) for file in files}


def _own_names(file: Path, package: str | None) -> dict[str, Path]:
    """The top-level modules that count as a plugin's own: its package, or those beside it."""
    if package:
        top, *inner = package.split(".")
        return {top: file.parents[len(inner)]}
    beside = () if file.parent.name.endswith("-packages") else file.parent.iterdir()
    return {path.stem: path.with_suffix("") for path in beside if path.stem != "harness"}


def _add_with_imports(file: Path, own: dict[str, Path], files: set[Path]) -> None:
    if file in files or not file.is_file():
        return
    files.add(file)
    for module in _own_imports(file, own):
        _add_with_imports(module.parent / f"{module.name}.py", own, files)
        _add_with_imports(module / "__init__.py", own, files)


def _own_imports(file: Path, own: dict[str, Path]) -> Iterator[Path]:
    """Where the modules that a file imports would lie, if they are the plugin's own."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            level, names = 0, [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            level, module = node.level, node.module.split(".") if node.module else []
            names = [[*module, alias.name] for alias in node.names] + [module]
        else:
            continue
        for parts in names:
            if level:
                yield file.parents[level - 1].joinpath(*parts)
            elif parts[0] in own:
                yield own[parts[0]].joinpath(*parts[1:])
