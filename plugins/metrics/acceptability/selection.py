"""The pairs that are scored: chosen once for an input, and kept for all its learners."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from harness.helpers.text import Conventions, attach_punctuation, item_name

from ...pairs.records import Pair

_FILE = "pairs.json"


class Paradigm(NamedTuple):
    given: int
    """How many pairs it came with."""
    in_vocabulary: int
    scored: int


class _Candidate(NamedTuple):
    item: str
    pair: Pair
    in_vocabulary: bool


@dataclass(frozen=True)
class Selection:
    pairs: dict[str, Pair]
    """As the learners get them, by the names of their items."""
    paradigms: dict[str, Paradigm]

    @classmethod
    def of(
        cls,
        given: Sequence[Pair],
        input: Sequence[str],
        *,
        as_written: bool,
        within_vocabulary: bool,
        per_paradigm: int | None,
    ) -> Self:
        candidates = defaultdict(list)
        for candidate in _candidates(given, input, as_written):
            candidates[candidate.pair.paradigm].append(candidate)
        pairs: dict[str, Pair] = {}
        paradigms = {}
        for name, every in candidates.items():
            known = [each for each in every if each.in_vocabulary]
            scored = (known if within_vocabulary else every)[:per_paradigm]
            pairs.update((each.item, each.pair) for each in scored)
            paradigms[name] = Paradigm(len(every), len(known), len(scored))
        return cls(pairs, paradigms)

    @property
    def share_in_vocabulary(self) -> float:
        paradigms = self.paradigms.values()
        return sum(each.in_vocabulary for each in paradigms) / sum(each.given for each in paradigms)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(vars(self)), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = json.loads((folder / _FILE).read_bytes())
        return cls(
            {item: Pair(*each) for item, each in stored["pairs"].items()},
            {name: Paradigm(*each) for name, each in stored["paradigms"].items()},
        )


def _candidates(
    given: Sequence[Pair], input: Sequence[str], as_written: bool
) -> Iterator[_Candidate]:
    conventions = Conventions(input, (each for pair in given for each in (pair.good, pair.bad)))
    repeats: Counter[Pair] = Counter()
    for pair in given:
        good, bad = (conventions.adapt(attach_punctuation(each)) for each in (pair.good, pair.bad))
        repeats[pair] += 1
        yield _Candidate(
            # Named as it was given, since another input may rewrite it in another way.
            item=item_name(*pair, str(repeats[pair])),
            pair=pair if as_written else Pair(pair.paradigm, good, bad),
            in_vocabulary=conventions.in_vocabulary(good) and conventions.in_vocabulary(bad),
        )
