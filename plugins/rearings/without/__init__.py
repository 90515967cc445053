"""Withholding a construction."""

import logging
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

import harness
from harness.helpers.text import Conventions, attach_punctuation

from ...pairs.options import PairsFile
from ...pairs.records import Pair

_LOOKALIKES_ON_PAGE = 15
# A learner hears a catena in long sentences and asides too, though it is not counted there.
_EVERY_WORD = harness.Rules(max_length=1_000_000, dropped=())


class Without(harness.Rearing, PairsFile, default=True):
    """Drops the sentences that match a request. `--without REQUEST` is short for it."""

    needs = ("treebank",)
    metrics = ("loss", "generalisation")
    libraries = ("numpy",)
    citations = (
        "Misra, K., & Mahowald, K. (2024). Language models learn rare phenomena from less rare "
        "phenomena: The case of the missing AANNs. Proceedings of EMNLP, 913–929.",
        "Patil, A., Jumelet, J., Chiu, Y. Y., Lapastora, A., Shen, P., Wang, L., Willrich, C., & "
        "Steinert-Threlkeld, S. (2024). Filtered corpus training (FiCT) shows that language models "
        "can generalize from indirect evidence. Transactions of the ACL, 12, 1597–1615.",
    )

    request: harness.Request
    """A construction's name, a Grew request, a file that holds one, or a catena in brackets."""
    keep: Annotated[float, Field(ge=0, lt=1)] = 0
    """The share of those sentences to leave in, at random. A smaller share is part of a larger."""
    surface: str | None = None
    """A regular expression for more sentences to drop, such as `wanna`. Letter case is ignored."""
    swap: tuple[str, ...] = ()
    """Two of the request's nodes, whose words change places to make an ungrammatical twin."""

    @field_validator("surface")
    @classmethod
    def _is_pattern(cls, surface: str | None) -> str | None:
        try:
            re.compile(surface or "")
        except re.error as error:
            raise ValueError(f"it is no regular expression ({error})") from None
        return surface

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if not self.request.nodes:
            raise ValueError("the request names no word. Write one like pattern { X [upos=AUX] }")
        if self.swap:
            self.request.nodes_to_swap(self.swap)  # which checks them
        if self.swap and self.pairs:
            raise ValueError("give swap or pairs, not both")
        return self

    def ready(self) -> Self:
        self.pairs_in_file()
        if doubt := self._doubt_about_pairs():
            logging.getLogger("harness").warning(doubt)
        return self

    def rear(self, text: harness.Sample) -> list[int]:
        targets = self.targets(text)
        kept = round(self.keep * len(targets))
        dropped = set(text.job.rng.permutation(targets)[kept:].tolist())
        return [index for index in range(len(text.sentences)) if index not in dropped]

    def targets(self, text: harness.Sample) -> list[int]:
        return sorted(self._caught(text, self._matches(text)))

    def minimal_pairs(self, held_out: harness.Sample) -> Iterable[tuple[str, str]]:
        if self.pairs:
            return _written_as(held_out, self.pairs_in_file())
        if len(self.request.nodes) == 1:
            from .foils import pairs_with_foils

            return pairs_with_foils(held_out, self._matches(held_out))
        pairs = harness.swapped_pairs(held_out, self.request, self._swap) if self._swap else []
        return [(pair.good, pair.bad) for pair in pairs]

    def pairs_are_verified(self) -> bool:
        return self.pairs is not None

    def describe(self, text: harness.Sample, removed: Sequence[int]) -> harness.Findings:
        from .lookalikes import find_lookalikes

        matches = self._matches(text)
        targets = self._caught(text, matches)
        lookalikes = find_lookalikes(text, matches, targets)
        numbers = {
            "caught_by_surface_alone": len(targets) - len(matches.sentences),
            "slipped_through": lookalikes.slipped_through(len(targets)),
        }
        rows = [
            {"sentence": text.sentences[index], "like a match": " ".join(wording)}
            for index, wording in lookalikes.missed.items()
        ]
        caption = (
            "These words are a match in most other sentences, but the parser found none here. "
            "To drop such sentences too, give the rearing a surface pattern."
        )
        title = "Sentences that may have slipped through"
        table = harness.Table("slipped", title, rows, caption, rows_on_page=_LOOKALIKES_ON_PAGE)
        slips = [] if self.request.construction else self.request.likely_slips(text.treebank)
        return harness.Findings(numbers, tables=[table], statements=slips)

    def methods(self) -> str:
        request = f"the request {' '.join(self.request.text.split())}"
        if self.request.construction:
            request = f"{self.request.construction.name}, {request}"
        surface = f" or the regular expression {self._surface}" if self._surface else ""
        kept = f", apart from a random {100 * self.keep:g}% of them" if self.keep else ""
        return (
            "Learners were reared (Misra & Mahowald, 2024; Patil et al., 2024) without the "
            f"training and validation sentences that matched {request}{surface}{kept}. "
            f"{self._about_pairs()}"
        ).strip()

    def _doubt_about_pairs(self) -> str:
        """Said before any training, which may take hours."""
        named, nodes = self.request.construction, self.request.nodes
        if self.pairs or self.swap or len(nodes) == 1:
            return ""
        remedy = "Give --rearing without:request=… with swap= two nodes, or with pairs=FILE."
        if named and not named.swap:
            return f"No verdict on {named.name} can be given without pairs. {remedy}"
        if not named and len(nodes) > 2:
            return f"Pairs will be made by swapping {nodes[0]} and {nodes[1]}. {remedy}"
        return ""

    def _about_pairs(self) -> str:
        if self.pairs:
            return "The minimal pairs for this construction were our own."
        if len(self.request.nodes) == 1:
            change = "an about equally frequent word of another part of speech in its place"
        elif self._swap:
            change = f"the words {' and '.join(self._swap)} swapped"
        else:
            return ""
        return (
            "A minimal pair for this construction was a held-out sentence with a match, and the "
            f"same with {change}; the twins were not verified to be ungrammatical."
        )

    @property
    def _swap(self) -> tuple[str, ...]:
        """The user's, or a named construction's own if it has one, or the first two nodes."""
        if self.swap:
            return self.swap
        if named := self.request.construction:
            return named.swap or ()
        return self.request.nodes[:2]

    def _matches(self, text: harness.Sample) -> "harness.Matches":
        return self.request.search(text.treebank, _EVERY_WORD)

    def _caught(self, text: harness.Sample, matches: "harness.Matches") -> set[int]:
        """The sentences with a match, or with the surface pattern."""
        found = set(matches.sentences.tolist())
        if self._surface:
            holds = re.compile(self._surface, re.IGNORECASE).search
            found.update(index for index, each in enumerate(text.sentences) if holds(each))
        return found

    @property
    def _surface(self) -> str:
        """A named construction brings its own, which `surface=` with no value turns off."""
        if self.surface is None and self.request.construction:
            return self.request.construction.surface
        return self.surface or ""


def _written_as(text: harness.Sample, given: list[Pair]) -> list[tuple[str, str]]:
    """A user's pairs, with the capitals and punctuation that the learner is used to."""
    pairs = [(attach_punctuation(each.good), attach_punctuation(each.bad)) for each in given]
    conventions = Conventions(text.sentences, (sentence for pair in pairs for sentence in pair))
    return [(conventions.adapt(good), conventions.adapt(bad)) for good, bad in pairs]
