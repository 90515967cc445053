"""Steps: functions from cached folders to a cached folder."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, fields, is_dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from ..base.files import FACTS, digest, read_json
from ..base.options import BabbleOnly, Options
from ..plugin.component import Component
from .fingerprints import Fingerprints, library_version

F = TypeVar("F", bound=Callable[..., None])


@dataclass(frozen=True)
class Artifact:
    """A step's output folder, or a folder within it."""

    path: Path
    files: dict[str, str]
    """The SHA-256 of each file, by relative path."""

    @cached_property
    def digest(self) -> str:
        return digest(self.files)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return dict(read_json(self.path / FACTS)) if FACTS in self.files else {}

    def __truediv__(self, folder: str) -> "Artifact":
        prefix = f"{folder}/"
        inside = {n.removeprefix(prefix): d for n, d in self.files.items() if n.startswith(prefix)}
        return Artifact(self.path / folder, inside)


def action(version: int, *libraries: str) -> Callable[[F], F]:
    """Mark a function as a step's work. Raise `version` whenever its output changes."""

    def mark(function: F) -> F:
        vars(function).update(version=version, libraries=libraries)
        return function

    return mark


@dataclass(eq=False)
class Step:
    """`work(job, **arguments)`, with each step among the arguments replaced by its artifact."""

    label: str
    work: Callable[..., None]
    arguments: dict[str, Any]
    _: KW_ONLY
    seed: int = 0
    threads: int = 1
    """If they change its result, they are an argument as well."""
    device: str | None = None
    """Set if the work may run on a GPU."""
    trains: bool = False
    """Such a step goes first, and its key leaves out the options that only babbling reads."""
    inputs: list["Step"] = field(init=False)

    def __post_init__(self) -> None:
        self.inputs = steps_in(self.arguments)

    @property
    def trains_on_gpu(self) -> bool:
        """Under `auto` this is not known, since only a plugin can look for a GPU."""
        return self.trains and self.device not in (None, "auto", "cpu")

    @property
    def cores(self) -> int:
        """How many it keeps busy."""
        return 1 if self.trains_on_gpu else self.threads

    def __truediv__(self, folder: str) -> "Part":
        return Part(self, folder)

    def key(self, fingerprints: Fingerprints, name: Callable[["Step | Part"], str]) -> str:
        """A digest of the work and its arguments, in which `name` stands for each input."""

        def describe(value: Any) -> Any:
            if isinstance(value, Step | Part):
                return name(value)
            if isinstance(value, Component):
                unread = value.marked(BabbleOnly) if self.trains else ()
                return fingerprints.of(value, frozenset(unread))
            return value.model_dump(mode="json") if isinstance(value, Options) else value

        marks = vars(self.work)
        code = [self.work.__name__, marks["version"], *map(library_version, marks["libraries"])]
        return digest([code, self.seed, self.device, substitute(self.arguments, describe)])


@dataclass(frozen=True)
class Part:
    """A folder within a step's output. What reads only this is keyed only by this."""

    step: Step
    folder: str


Source = Step | Part


def substitute(value: Any, change: Callable[[Any], Any]) -> Any:
    """Apply `change` to everything inside nested lists, dictionaries and dataclasses."""
    if isinstance(value, dict):
        return {key: substitute(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [substitute(each, change) for each in value]
    if is_dataclass(value) and not isinstance(value, Source | type):
        inner = {each.name: getattr(value, each.name) for each in fields(value)}
        return replace(value, **substitute(inner, change))
    return change(value)


def leaves_of(value: Any) -> list[Any]:
    """Everything that `substitute` would reach."""
    found: list[Any] = []
    substitute(value, found.append)
    return found


def steps_in(value: Any) -> list[Step]:
    sources = (each for each in leaves_of(value) if isinstance(each, Source))
    return list(dict.fromkeys(each.step if isinstance(each, Part) else each for each in sources))
