"""Checking what a plugin returns, at the moment when it does."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

from ..base.errors import HarnessError
from .component import Component
from .findings import Figure, Findings, Table
from .items import fault_in
from .job import Job
from .model import Babbling, Model, Snapshot, Training
from .parser import Parser
from .results import is_measurable

_ROUNDING = 1e-4  # by which the logarithm of a certain sentence may pass zero


def checked_snapshots(model: Model, training: Training) -> Iterator[Snapshot]:
    for snapshot in _iterated(model, "learn", model.learn(training), "a Snapshot for each stage"):
        if not isinstance(snapshot, Snapshot):
            raise _fault(model, "learn", f"gave {_kind(snapshot)}", "Yield a Snapshot")
        if not Path(snapshot.folder).is_dir():
            raise _fault(model, "learn", "gave no folder", "Use `training.new_folder()`")
        seen = snapshot.words_seen
        if seen is not None and not (isinstance(seen, Real) and 0 <= seen < math.inf):
            raise _fault(model, "learn", f"gave words_seen={seen!r}", "Give a count, or None")
        if snapshot.loss is not None and not math.isfinite(snapshot.loss):
            raise HarnessError(
                f"{model.plugin_name} diverged: its loss is {snapshot.loss}. "
                "Lower its learning rate."
            )
        yield snapshot


def checked_babble(model: Model, snapshot: Path, babbling: Babbling) -> Iterator[str]:
    for sentence in _iterated(model, "babble", model.babble(snapshot, babbling), "sentences"):
        if not isinstance(sentence, str):
            raise _fault(model, "babble", f"gave {_kind(sentence)}", "Yield strings")
        yield sentence


def checked_scores(model: Model, snapshot: Path, sentences: Sequence[str], job: Job) -> list[float]:
    scores = list(_iterated(model, "score", model.score(snapshot, sentences, job), "numbers"))
    if len(scores) != len(sentences):
        fault = f"gave {len(scores):,} numbers for {len(sentences):,} sentences"
        raise _fault(model, "score", fault, "Give one for each")
    for score in scores:
        if not hasattr(score, "__float__"):
            raise _fault(model, "score", f"gave {_kind(score)}", "Give numbers")
        if score > _ROUNDING:
            remedy = "Give the natural logarithm of a probability, which is never above 0"
            raise _fault(model, "score", f"gave {float(score):.3g}", remedy)
    return [float(score) for score in scores]


def checked_tokens(parser: Parser, sentences: Sequence[str], job: Job) -> list[list[str]] | None:
    given = parser.tokenize(sentences, job)
    if given is None:
        return None
    tokens = [list(_iterated(parser, "tokenize", each, "lists of words")) for each in given]
    if len(tokens) != len(sentences):
        fault = f"gave {len(tokens):,} lists for {len(sentences):,} sentences"
        raise _fault(parser, "tokenize", fault, "Give one for each")
    return tokens


def checked_findings(metric: Component, method: str, given: Any) -> Findings:
    findings = given if isinstance(given, Findings) else Findings(given)
    if not hasattr(findings.numbers, "items"):
        remedy = "Return a dictionary of numbers, or Findings"
        raise _fault(metric, method, f"returned {_kind(findings.numbers)}", remedy)
    for name, value in findings.numbers.items():
        if not isinstance(name, str) or not is_measurable(value):
            remedy = "Name each measure with a string, and give a number or Undefined"
            raise _fault(metric, method, f"gave {_kind(value)} for {name!r}", remedy)
    for field, kind in (("tables", Table), ("figures", Figure), ("statements", str)):
        items = getattr(findings, field)
        if isinstance(items, str) or not all(isinstance(each, kind) for each in items):
            raise _fault(metric, method, f"gave wrong {field}", f"Give a list of {kind.__name__}")
    if findings.items is not None and (fault := fault_in(findings.items)):
        remedy = "Give columns of text or numbers, with a name for each row in `item`"
        raise _fault(metric, method, f"gave items with {fault}", remedy)
    return findings


def _iterated(plugin: Component, method: str, given: Any, wanted: str) -> Iterable[Any]:
    """A string can be iterated too, but its letters would pass for sentences."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise _fault(plugin, method, f"returned {_kind(given)}", f"Give {wanted}")
    return given


def _kind(value: object) -> str:
    return "None" if value is None else f"a {type(value).__name__}"


def _fault(plugin: Component, method: str, fault: str, remedy: str) -> HarnessError:
    return HarnessError(f"The {plugin.kind} {plugin.plugin_name}: `{method}` {fault}. {remedy}.")
