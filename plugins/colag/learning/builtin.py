"""The learners that come with the domain."""

from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field, field_validator

from ..citations import SAKAS_2003
from ..parameters import parameter_name
from .learner import ParameterSetter

if TYPE_CHECKING:
    from .engine import Engine
    from .task import Task


class _Switching(ParameterSetter):
    behaviour: ClassVar[dict[str, Any]] = {}
    """The arguments of `Switcher`."""

    def engine(self, task: "Task") -> "Engine":
        from .switching import Switcher

        return Switcher(task, **self.behaviour)


class BlindGuess(_Switching):
    """CoLAG: guesses anew on every sentence, parsed or not."""

    behaviour = {"error_driven": False}


class Edbg(_Switching):
    """CoLAG: error-driven blind guess: any grammar, on an error."""


class Tla(_Switching):
    """CoLAG: Triggering Learning Algorithm: one value, if it helps."""

    behaviour = {"single_value": True, "greedy": True}
    citations = (
        SAKAS_2003,
        "Gibson, E., & Wexler, K. (1994). Triggers. Linguistic Inquiry, 25(3), 407–454.",
    )


class TlaNoGreediness(Tla):
    """CoLAG: the TLA, changing a value whether or not it helps."""

    behaviour = {"single_value": True}


class TlaNoSvc(Tla):
    """CoLAG: the TLA without the single-value constraint."""

    behaviour = {"greedy": True}


class StlStrong(_Switching):
    """CoLAG: Structural Triggers Learner: what all parses share."""

    behaviour = {"strategy": "strong"}


class StlWaiting(_Switching):
    """CoLAG: the STL that heeds only sentences with one tree."""

    behaviour = {"strategy": "waiting"}


class StlRandom(_Switching):
    """CoLAG: the guessing STL that adopts any parse."""

    behaviour = {"strategy": "random"}


class StlMinimalChain(_Switching):
    """CoLAG: the guessing STL that prefers the fewest movements."""

    behaviour = {"strategy": "minimal chain"}


class StlLocalAttachment(_Switching):
    """CoLAG: the guessing STL that attaches each word lowest."""

    behaviour = {"strategy": "local attachment"}


class Variational(ParameterSetter):
    """CoLAG: Yang's learner, which rewards a grammar that parses."""

    default_limit = 2_000_000
    trials_at_once = 5
    citations = (
        SAKAS_2003,
        "Sakas, W. G., Yang, C., & Berwick, R. C. (2017). Parameter setting is feasible. "
        "Linguistic Analysis, 41(3–4).",
    )

    rate: float = Field(default=0.001, gt=0, le=0.5)
    """The share of the way to 0 or 1 that a weight moves."""
    threshold: float = Field(default=0.02, gt=0, lt=0.5)
    """A trial ends when every weight is this near to 0 or 1."""
    penalty: bool = False
    """Also move away from a grammar that fails."""
    skip_irrelevant: bool = False
    """Leave alone the parameters that are irrelevant to the sentence."""
    undecided: tuple[str, ...] = ()
    """Parameters whose weights a trial does not wait for, such as OPT,WHM for English."""

    @field_validator("undecided")
    @classmethod
    def _named(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(parameter_name, names))

    def engine(self, task: "Task") -> "Engine":
        from .weighing import Weigher

        return Weigher.by_parsing(task, **self.model_dump())


class NoDefaults(ParameterSetter):
    """CoLAG: the No-Defaults learner, which weighs surface cues."""

    default_limit = 100_000
    trials_at_once = 50
    citations = (SAKAS_2003, "Howitt, K., Dey, S., & Sakas, W. G. (2019). The No-Defaults Learner.")

    aggressive: float = Field(default=0.02, gt=0, le=1)
    """The rate for a sure cue."""
    conservative: float = Field(default=0.001, gt=0, le=1)
    """The rate for a cue that only suggests a value."""

    def engine(self, task: "Task") -> "Engine":
        from .weighing import Weigher

        return Weigher.by_cues(task, aggressive=self.aggressive, conservative=self.conservative)


OF_THE_PAPER: tuple[type[ParameterSetter], ...] = (
    Edbg,
    Tla,
    TlaNoGreediness,
    TlaNoSvc,
    StlStrong,
    StlWaiting,
    StlRandom,
    StlMinimalChain,
    StlLocalAttachment,
)
LEARNERS: tuple[type[ParameterSetter], ...] = (*OF_THE_PAPER, BlindGuess, Variational, NoDefaults)
