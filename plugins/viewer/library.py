"""Reading a run's folder. Large things are read when a page needs them, and kept in `Memory`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

import harness
from harness.helpers.commands import constructions_in, load_registry
from harness.helpers.text import count_words

from .lacking import Lacking, Remedies
from .memory import Memory
from .settings import Entry, Setting, settings_of
from .standing import Standing

_ROOM_FOR_BULK, _ROOM_FOR_RESULTS = 850_000_000, 200_000_000
_SEARCH_BYTES_A_WORD = 28  # what a search keeps beside a treebank
_USUALLY_KNOWN_FROM = 3
DAMAGE = (OSError, pa.ArrowException)
"""What reading a missing or damaged file raises."""


class Size(NamedTuple):
    sentences: int
    words: int


class Library:
    """`memory` is for small results, so that the bulk of texts and trees cannot push them out."""

    def __init__(self, folder: Path, plugins: Sequence[Path] = ()) -> None:
        self.folder = folder
        self.constructions = constructions_in(load_registry(plugins))
        self._open()

    def refresh(self) -> None:
        """Start anew if another run has written into the folder."""
        if self._version() != self._opened_version:
            self._open()

    def in_reading_order(self, entries: list[Entry], part: str) -> list[Entry]:
        """Those whose part is in memory come first, before the others can push it out."""
        return sorted(entries, key=lambda entry: (part, entry) not in self._bulk)

    def text(self, entry: Entry) -> pa.Array:
        """Its sentences."""

        def read() -> pa.Array:
            try:
                return pa.array(_unread(entry).sentences, pa.string())
            except harness.Undefined as reason:
                raise Lacking(f"{entry.title} has no text: {reason}.", brief=str(reason)) from None
            except harness.HarnessError:
                raise self.remedies.for_text(entry) from None

        return self._bulk.get(("text", entry), read, lambda text: text.nbytes)

    def size(self, entry: Entry) -> Size:
        def count() -> Size:
            sentences = self.text(entry).to_pylist()
            return Size(len(sentences), sum(map(count_words, sentences)))

        return self.memory.get(("size", entry), count, lambda _: 0)

    def trees(self, entry: Entry) -> harness.Treebank:
        if not entry.has_trees:
            if entry.sample.stage:
                self.text(entry)  # whose lack would be the cause
            raise self.remedies.for_trees(entry)
        return self._bulk.get(("trees", entry), lambda: _unread(entry).treebank, _bytes_of)

    def constructicon(self, entry: Entry) -> harness.Constructicon:
        def read() -> harness.Constructicon:
            sample = _unread(entry)
            sample.treebank = self.trees(entry)
            return sample.constructicon

        if not entry.has_catenae:
            self.text(entry)  # whose lack would be the cause
            raise self.remedies.for_catenae(entry)
        # Three numbers a word, and its top lists.
        return self._bulk.get(
            ("catenae", entry), read, lambda found: 3 * found.forest.parent.nbytes + 1_000_000
        )

    def rules(self, setting: Setting) -> harness.Rules:
        """Those by which the run counted catenae, or else the default ones."""
        counted = [entry for entry in setting.entries if entry.has_catenae]
        if not counted:
            return harness.Rules()
        return self.memory.get(
            ("rules", setting), lambda: self.constructicon(counted[0]).rules, lambda _: 0
        )

    def neighbours(self, entry: Entry) -> harness.Neighbours | None:
        return self.memory.get(
            ("neighbours", entry),
            lambda: _unread(entry).neighbours,
            lambda found: found.table.nbytes if found else 0,
        )

    def repertoire(self, setting: Setting, known_from: int) -> harness.Repertoire:
        input = setting.input
        if input is None:
            raise self.remedies.for_trees()
        return self.memory.get(
            ("repertoire", input, known_from),
            lambda: harness.Repertoire.of(self.trees(input), known_from),
            lambda found: found.sentences.nbytes + found.words.nbytes + found.frames.nbytes,
        )

    def standing(self, entry: Entry, setting: Setting) -> Standing:
        """How each of its sentences stands to the input."""

        def judge() -> Standing:
            trees, input = self.trees(entry), self.repertoire(setting, self.known_from)
            standing = Standing.of(trees, input)
            if self.known_from == _USUALLY_KNOWN_FROM:
                return standing
            # The metrics that count clean sentences have no such option.
            usual = self.repertoire(setting, _USUALLY_KNOWN_FROM)
            return replace(standing, is_clean=usual.is_clean(trees))

        return self.memory.get(
            ("standing", entry, setting.input),
            judge,
            lambda found: found.marks.nbytes + found.is_clean.nbytes,
        )

    def _open(self) -> None:
        self.run = harness.Run(self.folder)
        self.known_from = _known_from(self.run)
        """How many distinct sentences of the input make a frame known."""
        samples = self.run.samples()
        self.settings = settings_of(samples)
        self.remedies = Remedies(self.folder, is_old=not any(each.folders for each in samples))
        self.memory, self._bulk = Memory(_ROOM_FOR_RESULTS), Memory(_ROOM_FOR_BULK)
        self._opened_version = self._version()

    def _version(self) -> int:
        return (self.folder / "manifest.json").stat().st_mtime_ns


def _known_from(run: harness.Run) -> int:
    """As the metric `frames` had it in the latest run that measured them."""
    for record in reversed(run.runs):
        for metric in record.study["metric"]:
            if metric["plugin"] == "frames":
                return int(metric["known_from"])
    return _USUALLY_KNOWN_FROM


def _bytes_of(trees: harness.Treebank) -> int:
    stored = int(trees.words.nbytes + trees.sentences.nbytes)
    return stored + _SEARCH_BYTES_A_WORD * len(trees.words)


def _unread(entry: Entry) -> harness.RunSample:
    """A copy of its sample, since a sample keeps all that it has read."""
    return replace(entry.sample)
