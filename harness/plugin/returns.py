"""Checking what a plugin returns, at the moment when it does."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.errors import HarnessError
from ..text.sentences import clean, has_word
from .component import Component, in_errors
from .findings import Figure, Findings, Table
from .items import fault_in
from .job import Job
from .model import Babbling, Model, Snapshot, Training
from .parser import Parser
from .results import is_measurable

if TYPE_CHECKING:
    from .rearing import Rearing
    from .sample import Sample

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
    _require_one_each(model, "score", len(scores), "numbers", sentences)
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
    _require_one_each(parser, "tokenize", len(tokens), "lists", sentences)
    return tokens


def checked_heard(rearing: "Rearing", text: "Sample") -> list[str | int]:
    heard: list[str | int] = []
    for each in _iterated(rearing, "rear", rearing.rear(text), "sentences or their indices"):
        if not isinstance(each, str):
            heard.append(_index(rearing, "rear", each, text))
        elif has_word(each):
            heard.append(clean(each))
    return heard


def checked_targets(rearing: "Rearing", text: "Sample") -> list[int]:
    given = _iterated(rearing, "targets", rearing.targets(text), "the indices of sentences")
    return sorted({_index(rearing, "targets", each, text) for each in given})


def checked_pairs(rearing: "Rearing", held_out: "Sample") -> list[tuple[str, str]]:
    pairs = []
    method, wanted = "minimal_pairs", "pairs of sentences"
    for pair in _iterated(rearing, method, rearing.minimal_pairs(held_out), wanted):
        sentences = list(_iterated(rearing, method, pair, wanted))
        if len(sentences) != 2 or not all(isinstance(each, str) for each in sentences):
            raise _fault(rearing, method, f"gave {pair!r}", "Give a good and a bad sentence")
        pairs.append((clean(sentences[0]), clean(sentences[1])))
    return pairs


def _index(rearing: "Rearing", method: str, given: Any, text: "Sample") -> int:
    is_whole = isinstance(given, Integral) and not isinstance(given, bool)
    if not is_whole or not 0 <= int(given) < len(text.sentences):
        remedy = f"An index of a sentence is from 0 to {len(text.sentences) - 1:,}"
        raise _fault(rearing, method, f"gave {given!r}", remedy)
    return int(given)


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


def _require_one_each(
    plugin: Component, method: str, count: int, things: str, sentences: Sequence[str]
) -> None:
    if count != len(sentences):
        fault = f"gave {count:,} {things} for {len(sentences):,} sentences"
        raise _fault(plugin, method, fault, "Give one for each")


def _kind(value: object) -> str:
    return "None" if value is None else f"a {type(value).__name__}"


def _fault(plugin: Component, method: str, fault: str, remedy: str) -> HarnessError:
    return HarnessError(f"{in_errors(plugin)}: `{method}` {fault}. {remedy}.")
