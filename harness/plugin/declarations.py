"""Checking what a plugin declares, before anything runs."""

import inspect
from collections.abc import Iterator
from difflib import get_close_matches
from types import CodeType
from typing import ClassVar, get_args, get_origin

from ..base.errors import HarnessError
from ..base.options import did_you_mean
from .answers import QUESTIONS, Answer
from .component import Component, in_errors
from .metric import Metric, Need
from .rearing import Rearing, RearingNeed

_ALIKE = 0.8  # of two names, for one to be taken as a misspelling of the other


def check_methods(cls: type[Component]) -> None:
    """It has the methods that its kind needs, and none that only looks like one of them."""
    owner = in_errors(cls)
    if misspelt := next(_misspelt_methods(cls), None):
        written, meant = misspelt
        raise HarnessError(f"{owner}: nothing calls its method `{written}`. Name it `{meant}`.")
    if cls.__abstractmethods__:
        raise HarnessError(f"{owner} lacks {', '.join(sorted(cls.__abstractmethods__))}. Add it.")
    if cls.one_of and not any(map(cls.defines, cls.one_of)):
        raise HarnessError(f"{owner} has none of {', '.join(cls.one_of)}. Add one.")


def check_declarations(plugin: Component) -> None:
    """Each declaration has the type of the interface's own, and names what exists."""
    _check_types(plugin)
    if isinstance(plugin, Rearing):
        _check_needs(plugin, list(get_args(RearingNeed)))
    if isinstance(plugin, Metric):
        _check_needs(plugin, list(get_args(Need)))
        _check_answers(plugin)


def _check_types(plugin: Component) -> None:
    for name, expected in _declarations(type(plugin)):
        value = getattr(plugin, name)
        if not isinstance(value, (tuple, list, set) if expected is tuple else expected):
            remedy = f"Make it a {expected.__name__}"
            if expected is tuple:
                remedy += f", as in ({value!r},)"
            raise HarnessError(f"{in_errors(plugin)}: {name} = {value!r} will not do. {remedy}.")


def _check_needs(plugin: Metric | Rearing, known: list[str]) -> None:
    for need in plugin.needs:
        if need not in known:
            hint = did_you_mean(str(need), known)
            raise HarnessError(
                f"{in_errors(plugin)} needs {need!r}.{hint} Choose from {', '.join(known)}."
            )


def _check_answers(metric: Metric) -> None:
    for answer in metric.answers:
        if not isinstance(answer, Answer) or answer.question not in QUESTIONS:
            raise HarnessError(
                f"{in_errors(metric)}: answers holds {answer!r}. Give a harness.Answer, whose "
                f"question is one of {', '.join(QUESTIONS)}."
            )


def _declarations(cls: type[Component]) -> Iterator[tuple[str, type]]:
    """The class variables of its interfaces, each with its outermost type."""
    for interface in _interfaces(cls):
        for name, annotation in inspect.get_annotations(interface).items():
            origin: object = get_origin(annotation)
            if origin is ClassVar:
                [declared] = get_args(annotation)
                yield name, get_origin(declared) or declared


def _interfaces(cls: type[Component]) -> list[type[Component]]:
    ours = (base for base in cls.__mro__ if base.__module__.startswith(f"{__package__}."))
    return [base for base in ours if issubclass(base, Component)]


def _misspelt_methods(cls: type[Component]) -> Iterator[tuple[str, str]]:
    interfaces = _interfaces(cls)
    offered = {name for base in interfaces for name in _public_methods(base)}
    undefined = [name for name in offered if not cls.defines(name)]
    own = [base for base in cls.__mro__ if issubclass(base, Component) and base not in interfaces]
    added = (name for base in own for name in _public_methods(base) if name not in offered)
    for name in added:
        close = get_close_matches(name, undefined, n=1, cutoff=_ALIKE)
        if close and not _is_called(name, own):
            yield name, close[0]


def _public_methods(cls: type) -> list[str]:
    members = vars(cls).items()
    return [name for name, each in members if inspect.isfunction(each) and name[0] != "_"]


def _is_called(name: str, classes: list[type[Component]]) -> bool:
    """Whether the classes, or the functions beside them, use the name: then it is a helper's."""
    places = [*classes, *filter(None, map(inspect.getmodule, classes))]
    members = [each for place in places for each in vars(place).values()]
    members += [each.fget for each in members if isinstance(each, property)]
    return any(_uses(each.__code__, name) for each in members if inspect.isfunction(each))


def _uses(code: CodeType, name: str) -> bool:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return name in code.co_names or any(_uses(each, name) for each in inner)
