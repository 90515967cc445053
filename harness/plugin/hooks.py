"""The whole extension surface. A plugin module implements any of these with `@hookimpl`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    import click

    from ..search.constructions import Construction
    from .corpus import Corpus
    from .metric import Metric
    from .model import Model
    from .parser import Parser
    from .rearing import Rearing

hookspec = pluggy.HookspecMarker("harness")
hookimpl = pluggy.HookimplMarker("harness")


@hookspec
def harness_corpora() -> "Iterable[type[Corpus]]":
    """Return classes that read or generate sentences."""
    raise NotImplementedError


@hookspec
def harness_rearings() -> "Iterable[type[Rearing]]":
    """Return classes that change what a learner hears."""
    raise NotImplementedError


@hookspec
def harness_models() -> "Iterable[type[Model]]":
    """Return classes that learn and babble."""
    raise NotImplementedError


@hookspec
def harness_parsers() -> "Iterable[type[Parser]]":
    """Return classes that turn sentences into trees."""
    raise NotImplementedError


@hookspec
def harness_metrics() -> "Iterable[type[Metric]]":
    """Return classes that measure samples."""
    raise NotImplementedError


@hookspec
def harness_constructions() -> "Iterable[Construction]":
    """Return named requests, whose names then stand wherever a request may."""
    raise NotImplementedError


@hookspec
def harness_commands() -> "Iterable[click.Command]":
    """Return click commands or groups to add to `harness`."""
    raise NotImplementedError


@hookspec(historic=True)
def harness_hooks(manager: pluggy.PluginManager) -> None:
    """Declare hooks of your own with `manager.add_hookspecs`."""
