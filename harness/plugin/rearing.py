"""Rearings."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from .component import Component
from .findings import Findings, Numbers
from .sample import Sample

RearingNeed = Literal["text", "treebank"]


class Rearing(Component):
    """Turns the training text into what a learner hears.

    One that withholds something defines `targets` too. Its learners are then set against a control
    and a null, which lose other sentences instead.
    """

    kind: ClassVar[str] = "rearing"

    needs: ClassVar[tuple[RearingNeed, ...]] = ("text",)
    """What it reads of a text."""
    sets_order: ClassVar[bool] = False
    """Whether the order of the sentences matters, so that a learner must not shuffle them."""
    metrics: ClassVar[tuple[str, ...]] = ()
    """The names of the metrics to run if the user names none, in place of the usual ones."""

    @abstractmethod
    def rear(self, text: Sample) -> Iterable[str | int]:
        """The sentences to be heard: each a string, or the index of one of `text.sentences`.

        It is called for the training text, and again for the validation text.
        """

    def targets(self, text: Sample) -> Iterable[int]:
        """The indices of the sentences that hold what is withheld, in any text or babble."""
        raise NotImplementedError

    def minimal_pairs(self, held_out: Sample) -> Iterable[tuple[str, str]]:
        """Minimal pairs that test what is withheld: a good sentence, and its ungrammatical twin."""
        return ()

    def pairs_are_verified(self) -> bool:
        """Whether somebody has judged the pairs, and not a rule made them."""
        return False

    def describe(self, text: Sample, removed: Sequence[int]) -> Numbers | Findings:
        """More to report on the training text, given the indices that `rear` left out."""
        return {}
