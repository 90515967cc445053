"""Sentences as the pages list them, with their matches and their standing."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import harness

from .lacking import Lacking
from .library import Library
from .queries import Match, Query
from .settings import Entry, Setting
from .spans import pieces, spans_in
from .standing import MARKS, UNSEEN, Mark


@dataclass(frozen=True)
class Unseen:
    word: str
    frame: str
    place: int
    """Of the word in the tree."""


@dataclass(frozen=True)
class Excerpt:
    number: int
    """In its sample, from 1."""
    text: str
    tree: harness.Treebank | None
    """Of this sentence alone."""
    matches: list[Match]
    mark: Mark | None
    unseen: list[Unseen]

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        return pieces(self.text, (span for match in self.matches for span in match.spans))

    @property
    def pieces_by_frames(self) -> list[tuple[str, bool]]:
        """With the word of each unseen frame marked."""
        spans = spans_in(self.text, self.tree) if self.tree and self.unseen else []
        return pieces(self.text, (spans[each.place] for each in self.unseen))


def excerpts_of(
    library: Library, setting: Setting, entry: Entry, indices: Iterable[int], query: Query | None
) -> list[Excerpt]:
    chosen = [int(index) for index in indices]
    if not chosen:
        return []
    texts = library.text(entry).take(chosen).to_pylist()
    trees, marks, unseen = None, None, []
    with suppress(Lacking):
        trees = library.trees(entry).take(chosen)
        if entry is not setting.input:  # which is no copy of itself
            marks = library.standing(entry, setting).marks[chosen]
            unseen = library.repertoire(setting, library.known_from).unseen_frames(trees)
    excerpts = []
    for row, (index, text) in enumerate(zip(chosen, texts, strict=True)):
        tree = trees.take([row]) if trees else None
        frames = []
        if tree and marks is not None and marks[row] == UNSEEN:
            forms = tree.words["form"].to_pylist()
            frames = [Unseen(forms[at - 1], frame, place=at - 1) for at, frame in unseen[row]]
        excerpt = Excerpt(
            number=index + 1,
            text=text,
            tree=tree,
            matches=query.matches(text, tree) if query else [],
            mark=None if marks is None else MARKS[marks[row]],
            unseen=frames,
        )
        excerpts.append(excerpt)
    return excerpts
