"""What was done in a run's folder, and the ways of saying of which part something holds."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import combinations

from ...base.prose import listed
from ...runs.entries import SAMPLE, Area, Entry
from ...runs.manifest import PluginRecord
from ...runs.results import Run
from ...study.coordinates import Coordinates
from ..names import Names

_PHRASES = {
    "model": "{}",
    "corpus": "on {}",
    "words": "at {:,} words",
    "parser": "under {}",
    "seed": "with seed {}",
}
_OPENING = r"The (?:learner|model|corpus|rearing|metric|parser)"


class Record:
    """A folder may hold several runs, so this goes by its entries and not by any one's settings."""

    def __init__(self, run: Run) -> None:
        self.run, self.names = run, Names(run)
        self.measured = [each.entry for each in run.stored(Area.METRICS, Area.COMPARISONS)]
        self.samples = [each.entry for each in run.stored(Area.SAMPLES)]
        self.trainings = [each.entry for each in run.stored(Area.SNAPSHOTS)]
        """Those that ended well."""
        self.corpora = _distinct(entry.at.corpus for entry in self.measured)
        self.labels = {
            "corpus": self.corpora,
            "model": _distinct(entry.at.model for entry in self.trainings),
            "rearing": _distinct(e.at.rearing for e in self.samples if e.part == "rearing"),
            "reference": _distinct(entry.at.reference for entry in self.measured),
            "parser": _distinct(entry.at.parser for entry in self.samples if _is_parsed(entry)),
            "metric": _distinct(entry.metric for entry in self.measured if has_result(entry)),
        }
        """The plugins that had a part in the results, by setting."""

    @property
    def plugins(self) -> list[PluginRecord]:
        found = (self.run.plugin(kind, each) for kind, own in self.labels.items() for each in own)
        return [plugin for plugin in found if plugin]

    def parts(self, part: str, corpus: str | None = None) -> list[Entry]:
        """The samples' texts, treebanks or constructicons."""
        return [e for e in self.samples if e.part == part and corpus in (None, e.at.corpus)]

    def babble(self, corpus: str | None = None) -> list[Entry]:
        return [entry for entry in self.parts("text", corpus) if entry.at.model]

    def sizes_of(self, sample: str, corpus: str) -> dict[int | None, list[float]]:
        """For each --words, the words in the input or in a control, under each seed."""
        sizes = defaultdict(list)
        for row in (row for entry in self.parts("text", corpus) for row in entry.rows):
            is_wanted = (row.at.model, row.metric, row.measure) == (sample, SAMPLE, "words")
            if is_wanted and row.result.value and not row.at.rearing:
                sizes[row.at.words].append(row.result.value)
        return sizes

    def described(self, setting: str, label: str, text: str = "") -> str:
        """What a plugin says of itself, or else `text`, with the name that the tables give it."""
        plugin = self.run.plugin(setting, label)
        text = text or (plugin.methods if plugin else "")
        name, usual = self.names(setting, label), self._plugin_name(setting, label)
        opening = re.match(rf"({_OPENING}) {re.escape(usual)}(?= )", text)
        if opening:
            return f"{opening[1]} {name}{text[opening.end() :]}"
        has_rivals = len(self.labels[setting]) > 1
        if setting in ("model", "metric"):
            needs_name = name != usual and (has_rivals or setting == "model")
        else:
            needs_name = has_rivals
        is_named = re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text, re.IGNORECASE)
        return f"{text} We call this “{name}”." if text and needs_name and not is_named else text

    def for_each_corpus(self, say: Callable[[str], str]) -> Iterator[str]:
        """A sentence once if it holds for every corpus, and else once for each group of them."""
        groups = defaultdict(list)
        for corpus in self.corpora:
            groups[say(corpus)].append(self.names("corpus", corpus))
        for sentence, names in groups.items():
            if sentence and len(groups) > 1:
                yield f"For {listed(names)}, {sentence[0].lower()}{sentence[1:]}"
            else:
                yield sentence

    def which(
        self,
        some: Collection[Coordinates],
        every: Collection[Coordinates],
        conjunction: str = "and",
    ) -> str:
        """The fewest words that tell some learners from the others: `ngram with seed 2`."""
        axes = _telling_axes(some, set(every).difference(some))
        places = dict.fromkeys(at.only(axes) for at in some)
        if "model" not in axes:
            return f"the learners {listed(map(self._phrase, places), conjunction)}"
        models = defaultdict(list)
        for at in places:
            models[self._phrase(at.without("model"))].append(self._phrase(at.only(["model"])))
        groups = (f"{listed(own, conjunction)} {where}".strip() for where, own in models.items())
        return f", {conjunction} ".join(groups)

    def _phrase(self, at: Coordinates) -> str:
        values = {axis: getattr(at, axis) for axis in _PHRASES}
        return " ".join(
            _PHRASES[axis].format(self.names(axis, value) if isinstance(value, str) else value)
            for axis, value in values.items()
            if value is not None
        )

    def _plugin_name(self, setting: str, label: str) -> str:
        tables = self.run.run_with(setting, label).study.get(setting, ())
        names = (table["plugin"] for table in tables if table["label"] == label)
        return str(next(names, label.partition(":")[0]))


def _telling_axes(some: Collection[Coordinates], others: set[Coordinates]) -> tuple[str, ...]:
    """The fewest on which each of `some` has a value, and differs from all the others."""
    for size in range(1, len(_PHRASES)):
        for axes in combinations(_PHRASES, size):
            places = {at.only(axes) for at in some}
            differ = places.isdisjoint(at.only(axes) for at in others)
            if differ and all(at.given() for at in places):
                return axes
    return tuple(_PHRASES)


def has_result(entry: Entry) -> bool:
    has_value = any(row.result.value is not None for row in entry.rows)
    return has_value or bool(entry.tables or entry.figures or entry.statements)


def about(values: Collection[float]) -> str:
    """A number of words, which may differ with the seed."""
    low, high = min(values), max(values)
    return f"{low:,.0f}" if low == high else f"{low:,.0f} to {high:,.0f}"


def _is_parsed(entry: Entry) -> bool:
    return entry.part == "treebank"


def _distinct(labels: Iterable[str | None]) -> list[str]:
    return [label for label in dict.fromkeys(labels) if label]
