"""What corpora, models, parsers and metrics have in common."""

import inspect
import re
from typing import Any, ClassVar, Self

from ..base.options import Options


class Component(Options):
    """A plugin class. Its annotated attributes are its options.

    It is named in the class statement, `class Bigram(Model, name="bigram")`, or else after the
    class. With `default=True` there, it is used when the user names none of its kind.
    """

    kind: ClassVar[str]
    plugin_name: ClassVar[str]
    is_default: ClassVar[bool]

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
        return sum(method in vars(base) for base in cls.__mro__) > 1

    def ready(self) -> Self:
        """Check or fetch what the options name, and return the component to use.

        Runs in the main process before every run, so it should be quick when nothing is to do.
        """
        return self

    def methods(self) -> str:
        """A sentence for the report's methods paragraph."""
        options = ", ".join(f"{name}={value}" for name, value in self if value is not None)
        return f"The {self.kind} was {self.plugin_name}" + (f" ({options})." if options else ".")
