"""What a plugin's results depend on: its code, its libraries, its options and their files."""

import ast
import sys
import uuid
from collections.abc import Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from ..files import digest, file_digest, folder_digests
from ..interfaces.component import Component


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

    def _with_contents(self, value: Any) -> Any:
        """A path's content in place of its name, or None for a value that holds no path."""
        if isinstance(value, list | tuple) and any(isinstance(each, Path) for each in value):
            return [self._with_contents(each) or each for each in value]
        return self.content(value) if isinstance(value, Path) else None

    def _class_code(self, cls: type[Component]) -> str:
        files: set[Path] = set()
        for base in cls.__mro__:
            if not issubclass(base, Component) or base.__module__.startswith("harness."):
                continue
            file = Path(getattr(sys.modules.get(base.__module__), "__file__", None) or "")
            if not file.is_file():
                return uuid.uuid4().hex  # an edit could not be seen, so nothing may be reused
            files |= {file.parent / name for name in vars(base).get("data_files", ())}
            _add_with_imports(file, files)
        return digest(sorted(map(self.content, files)))


def _add_with_imports(file: Path, files: set[Path]) -> None:
    """Add a source file and, in turn, what it imports from its own package or folder."""
    if file in files or not file.is_file():
        return
    files.add(file)
    for module in _own_imports(file):
        _add_with_imports(module.parent / f"{module.name}.py", files)
        _add_with_imports(module / "__init__.py", files)


def _own_imports(file: Path) -> Iterator[Path]:
    """Where the modules that a file imports would lie, if they are its own."""
    packages = [folder for folder in file.parents if (folder / "__init__.py").is_file()]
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
            elif packages and parts[0] == packages[-1].name:
                yield packages[-1].parent.joinpath(*parts)
            elif not packages and parts[0] != "harness" and file.parent.name != "site-packages":
                yield file.parent.joinpath(*parts)
