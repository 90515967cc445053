"""Dataclasses as JSON data, and back."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")

_adapter: Any = cache(TypeAdapter)


def as_json(record: object) -> Any:
    """Fields that have their default value are left out."""
    return _adapter(type(record)).dump_python(record, mode="json", exclude_defaults=True)


def from_json(cls: type[T], stored: Any) -> T:
    record: T = _adapter(cls).validate_python(stored)
    return record
