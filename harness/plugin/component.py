"""What corpora, rearings, models, parsers and metrics have in common."""

import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Self

from ..base.options import Options
from ..base.prose import listed


class Component(Options):
    """A plugin class. Its annotated attributes are its options.

    It is named in the class statement, `class Bigram(Model, name="bigram")`, or else after the
    class. With `default=True` there, it is used when the user names none of its kind.
    The default rearing is used only by `--without`, which gives it the option `request`.
    """

    kind: ClassVar[str]
    plugin_name: ClassVar[str]
    is_default: ClassVar[bool]
    one_of: ClassVar[tuple[str, ...]] = ()
    """Methods of the interface, of which a plugin must define at least one."""

    libraries: ClassVar[tuple[str, ...]] = ()
    """Distributions whose versions change the results, and so belong in the cache key."""
    data_files: ClassVar[tuple[str, ...]] = ()
    """Files beside the source that change the results. Imported helpers are found unaided."""
    presets: ClassVar[dict[str, dict[str, Any]]] = {}
    """Option values for `--preset NAME`. What the user gives wins."""
    citations: ClassVar[tuple[str, ...]] = ()
    """Full references for the report's methods paragraph."""

    def __init_subclass__(cls, name: str = "", default: bool = False, **rest: Any) -> None:
        super().__init_subclass__(**rest)
        cls.plugin_name = name or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", cls.__name__).lower()
        cls.is_default = default

    @classmethod
    def summary(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]

    @classmethod
    def defines(cls, method: str) -> bool:
        """Whether the plugin replaces this method of its interface."""
        owners = [base for base in cls.__mro__ if method in vars(base)]
        return len(owners) > 1  # the interface is one of them

    def ready(self) -> Self:
        """Check or fetch what the options name, and return the component to use.

        Runs in the main process before every run, so it should be quick when nothing is to do.
        """
        return self

    def methods(self) -> str:
        """Its part of the report's methods, as prose in the past tense.

        In an opening such as "The learner NAME", the user's label takes the name's place.
        """
        written = self.with_paths_as(lambda path: path.name)
        changed = [
            f"its option “{name}” set to {listed(value) if isinstance(value, list) else value}"
            for name, value in written.items()
            if getattr(self, name) != type(self).model_fields[name].default
        ]
        noun = "learner" if self.kind == "model" else self.kind
        options = f", with {listed(changed)}" if changed else ""
        return f"The {noun} {self.plugin_name} was used{options}."

    def paths(self) -> list[Path]:
        """The files and folders that its options name."""
        found: list[Path] = []
        self.with_paths_as(found.append)
        return found

    def with_paths_as(self, rewrite: Callable[[Path], Any]) -> dict[str, Any]:
        """Its options as JSON data, with each path rewritten."""
        written = self.model_dump(mode="json")
        for name, value in self:
            if isinstance(value, Path):
                written[name] = rewrite(value)
            elif isinstance(value, list | tuple):
                written[name] = [
                    rewrite(item) if isinstance(item, Path) else as_json
                    for item, as_json in zip(value, written[name], strict=True)
                ]
        return written


def in_errors(plugin: Component | type[Component]) -> str:
    """How an error about it starts, such as `The model bigram`."""
    return f"The {plugin.kind} {plugin.plugin_name}"
