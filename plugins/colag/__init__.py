"""The CoLAG domain of 3,072 grammars, and its learners (Sakas 2003). `api` has the Python calls."""

import click
import pluggy

import harness

from .bridge.corpus import Colag
from .bridge.grammaticality import Grammaticality
from .bridge.parser import ColagParser
from .learning import learner
from .learning.builtin import LEARNERS
from .learning.learner import Learner as Learner


@harness.hookimpl
def harness_hooks(manager: pluggy.PluginManager) -> None:
    manager.add_hookspecs(learner)


@harness.hookimpl
def colag_learners() -> list[type[learner.ParameterSetter]]:
    return list(LEARNERS)


@harness.hookimpl
def harness_commands() -> list[click.Command]:
    from .commands import colag

    return [colag]


@harness.hookimpl
def harness_corpora() -> list[type[harness.Corpus]]:
    return [Colag]


@harness.hookimpl
def harness_models() -> list[type[harness.Model]]:
    return list(LEARNERS)


@harness.hookimpl
def harness_parsers() -> list[type[harness.Parser]]:
    return [ColagParser]


@harness.hookimpl
def harness_metrics() -> list[type[harness.Metric]]:
    return [Grammaticality]
