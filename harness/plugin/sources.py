"""The files of a plugin's code."""

import ast
import py_compile
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

from .component import Component

_CHECKED_BY_HASH = 0b11  # the flags in the header of such a .pyc file (PEP 552)


def class_sources(cls: type[Component]) -> set[Path] | None:
    """Its source files, their own imports and its data files. None if it has no source file."""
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
    return files


def file_sources(file: Path) -> set[Path]:
    """A plugin file, and the helpers beside it that it imports."""
    files: set[Path] = set()
    _add_with_imports(file, _own_names(file, ""), files)
    return files


def distrust_bytecode(files: Iterable[Path]) -> None:
    """Have Python check these files' bytecode by content.

    By default it goes by size and time, and so misses an edit that changes neither.
    """
    for file in files:
        with suppress(OSError):  # it has no bytecode, or lies where nobody edits
            with Path(cache_from_source(file)).open("rb") as bytecode:
                flags = bytecode.read(8)[4:]
            if int.from_bytes(flags, "little") != _CHECKED_BY_HASH:
                mode = py_compile.PycInvalidationMode.CHECKED_HASH
                py_compile.compile(str(file), invalidation_mode=mode, quiet=2)


def _own_names(file: Path, package: str | None) -> dict[str, Path]:
    """The top-level modules that count as a plugin's own: its package, or those beside it."""
    if package:
        top, *inner = package.split(".")
        return {top: file.parents[len(inner)]}
    if file.parent.name.endswith("-packages"):  # it is installed, among other people's libraries
        return {}
    beside = file.parent.iterdir()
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
