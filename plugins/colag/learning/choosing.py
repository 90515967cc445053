"""From a learner's name and options to the learner."""

from collections.abc import Iterable
from pathlib import Path

import harness
from harness.helpers.commands import Choice, load_registry

from .learner import ParameterSetter

Given = str | ParameterSetter | type[ParameterSetter]


def choose_learners(given: Iterable[Given], plugins: Iterable[Path]) -> dict[str, ParameterSetter]:
    """By label: the name as it was typed, with any options."""
    registry = load_registry([Path(each) for each in plugins])
    # A file with no hooks offers the classes that it defines, and a learner is a model.
    offered = [cls for cls in registry.classes("model") if issubclass(cls, ParameterSetter)]
    offered += [cls for classes in registry.manager.hook.colag_learners() for cls in classes]
    for cls in offered:
        if not (isinstance(cls, type) and issubclass(cls, ParameterSetter)):
            raise harness.HarnessError(f"colag_learners gave {cls!r}. Give subclasses of Learner.")
    distinct = list(dict.fromkeys(offered))
    return dict(_chosen(each, distinct) for each in given)


def _chosen(given: Given, offered: list[type[ParameterSetter]]) -> tuple[str, ParameterSetter]:
    choice = Choice.read(given)
    cls = _named(choice.plugin, offered) if isinstance(choice.plugin, str) else choice.plugin
    owner = f"The learner {cls.plugin_name}"
    if cls.__abstractmethods__:
        raise harness.HarnessError(f"{owner} lacks {', '.join(cls.__abstractmethods__)}. Add it.")
    return choice.label, cls.checked(choice.options, owner)


def _named(name: str, offered: list[type[ParameterSetter]]) -> type[ParameterSetter]:
    found = [cls for cls in offered if cls.plugin_name.lower() == name.strip().lower()]
    if not found:
        names = ", ".join(cls.plugin_name for cls in offered)
        raise harness.HarnessError(f"There is no learner {name!r}. The learners are {names}.")
    if len(found) > 1:
        raise harness.HarnessError(f"Two plugins define the learner {name!r}. Rename one.")
    return found[0]
