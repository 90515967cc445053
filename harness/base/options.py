"""Typed, documented settings. Help, validation and cache keys all come from one declaration."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from .errors import HarnessError


@dataclass(frozen=True)
class BabbleOnly:
    """Marks a model's option that training never reads, so that changing it reuses the training."""


@dataclass(frozen=True)
class Tune:
    """Marks a model's option that `harness tune` searches, and gives its range."""

    low: float
    high: float
    log: bool = False


def did_you_mean(name: str, known: list[str]) -> str:
    close = get_close_matches(name.lower(), known, n=1)
    return f" Did you mean {close[0]}?" if close else ""


def parts_of(annotation: Any) -> list[Any]:
    """An annotation and all within it: `int` for `list[int] | None`, or a `Literal`'s values."""
    return [annotation, *(part for inner in get_args(annotation) for part in parts_of(inner))]


class Options(BaseModel):
    """Settings declared as annotated attributes, each with a docstring below it."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        protected_namespaces=(),
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _split_lists(cls, values: Any) -> Any:
        """A command line writes a list as `a,b,c`."""
        values = dict(values)
        for name, field in cls.model_fields.items():
            if get_origin(field.annotation) is tuple and isinstance(values.get(name), str):
                values[name] = [item.strip() for item in values[name].split(",") if item.strip()]
        return values

    @classmethod
    def checked(cls, values: Mapping[str, Any], owner: str) -> Self:
        """Build from a user's values. Any fault is a one-line error that starts with `owner`."""
        known = list(cls.model_fields)
        for name in values:
            if name not in known:
                choices = f"The options are {', '.join(known)}." if known else "It takes none."
                hint = did_you_mean(name, known)
                raise HarnessError(f"{owner}: unknown option {name!r}.{hint} {choices}")
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            fault = error.errors()[0]
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "missing":
            message = f"give the option {fault['loc'][0]}"
        elif fault["loc"]:
            why = message.replace("Input", "it", 1)
            message = f"{fault['loc'][0]}={fault['input']} will not do: {why}"
        raise HarnessError(f"{owner}: {message.rstrip('.')}.")

    @classmethod
    def marked(cls, marker: type) -> dict[str, Any]:
        """The options annotated with a marker such as `Tune`, and each one's marker."""
        return {
            name: mark
            for name, field in cls.model_fields.items()
            for mark in field.metadata
            if isinstance(mark, marker)
        }
