"""Where in a study a sample, a measure or a folder belongs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from ..base.labels import short, slug

CONTROLS = ("held-out", "parrot", "shuffled")
INPUT = "input"
REFERENCE = "reference"


def _axis(in_title: str = "{}", in_folder: str = "{}", shareable: bool = False) -> Any:
    """On a `shareable` axis, None stands for all values. On another it is a value of its own."""
    return field(
        default=None, metadata={"title": in_title, "folder": in_folder, "shareable": shareable}
    )


@dataclass(frozen=True, kw_only=True)
class Coordinates:
    """A value on each axis, or None.

    Folder names, titles, the columns of `results.csv` and the report's panels all follow from
    these fields. Plugins stand here by their labels.
    """

    corpus: str | None = _axis()
    words: int | None = _axis("{:,} words", "words-{}")
    """The size that `--words` asked for."""
    rearing: str | None = _axis("reared {}", "reared-{}")
    """None for a learner that hears its whole input."""
    parser: str | None = _axis("parsed by {}", shareable=True)
    reference: str | None = _axis("against {}", "against-{}", shareable=True)
    """The text that a sample is measured against, if that is not the input."""
    model: str | None = _axis()
    """A learner, or else the name of a control, `input` or `reference`."""
    seed: int | None = _axis("seed {}", "seed-{}", shareable=True)
    stage: int | None = _axis("stage {}", "stage-{}", shareable=True)

    def given(self) -> dict[str, Any]:
        """The axes on which it has a value."""
        return {axis: value for axis, value in vars(self).items() if value is not None}

    def at(self, **values: Any) -> Self:
        return replace(self, **values)

    def without(self, *axes: str) -> Self:
        return self.at(**dict.fromkeys(axes))

    def only(self, axes: Iterable[str]) -> Self:
        return self.without(*set(AXES).difference(axes))

    @property
    def setting(self) -> Self:
        """What models must share to stand in one table."""
        return self.without("model", "seed", "stage")

    def covers(self, other: "Coordinates") -> bool:
        """Whether what is here serves the other place too, as shared controls serve each seed."""
        return self == other.without(*self.shared_axes)

    @property
    def shared_axes(self) -> list[str]:
        """Those along which it is the same."""
        shareable = (each.name for each in fields(self) if each.metadata["shareable"])
        return [axis for axis in shareable if getattr(self, axis) is None]

    def title(self, name: Callable[[str, str], str] = lambda axis, label: short(label)) -> str:
        """Such as `childes.txt, 300,000 words, seed 2`. `name` says what to call each label."""
        return ", ".join(self._written("title", name))

    def folder(self, name: Callable[[str, str], str] = lambda axis, label: slug(label)) -> str:
        """Such as `demo_words-300000_udpipe`."""
        return "_".join(self._written("folder", name))

    def _written(self, form: str, name: Callable[[str, str], str]) -> list[str]:
        templates = {each.name: each.metadata[form] for each in fields(self)}
        return [
            templates[axis].format(name(axis, value) if isinstance(value, str) else value)
            for axis, value in self.given().items()
        ]


AXES = tuple(each.name for each in fields(Coordinates))


def control_of(rearing: str) -> str:
    """The label under which a rearing's control learners stand."""
    return f"{rearing} (control)"


def null_of(rearing: str) -> str:
    return f"{rearing} (null)"
