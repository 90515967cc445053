"""One sentence's tree, on a page or as a file."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, render_template

import harness

from ..addresses import asked_entry, asked_number, asked_query, asked_setting, library
from ..drawing import Tree
from ..excerpts import Excerpt, excerpts_of
from ..queries import Match
from ..settings import Entry, Setting
from ..spans import pieces

pages = Blueprint("sentence", __name__)


@dataclass(frozen=True)
class Asked:
    setting: Setting
    entry: Entry
    excerpt: Excerpt
    trees: harness.Treebank
    """Of this sentence alone."""
    match: int
    """Which of the sentence's matches is marked, from 1."""

    @property
    def marked(self) -> Match:
        matches = self.excerpt.matches
        return matches[self.match - 1] if matches else Match(spans=[], words={})

    @property
    def tree(self) -> Tree:
        return Tree.of(self.trees[0], self.marked.words)

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        return pieces(self.excerpt.text, self.marked.spans)


@pages.get("/sentence")
def show() -> str:
    asked = _asked()
    frames = harness.Frames.of(asked.trees)
    return render_template(
        "sentence.html",
        setting=asked.setting,
        asked=asked,
        tree=asked.tree,
        words=asked.trees[0],
        frames=dict(zip(frames.words.tolist(), frames.written.to_pylist(), strict=True)),
        total=len(library().trees(asked.entry)),
    )


@pages.get("/sentence.svg")
def svg() -> Response:
    asked = _asked()
    return _file(render_template("tree.svg", tree=asked.tree), asked, "svg", "image/svg+xml")


@pages.get("/sentence.tex")
def latex() -> Response:
    asked = _asked()
    return _file(asked.tree.as_latex(), asked, "tex", "text/x-tex")


def _asked() -> Asked:
    setting = asked_setting()
    entry = asked_entry(setting) or abort(404, "This address names no sample.")
    number = asked_number("sentence", len(library().trees(entry)))
    [excerpt] = excerpts_of(library(), setting, entry, [number - 1], asked_query(setting))
    assert excerpt.tree
    match = asked_number("match", max(1, len(excerpt.matches)))
    return Asked(setting, entry, excerpt, excerpt.tree, match)


def _file(content: str, asked: Asked, suffix: str, media_type: str) -> Response:
    disposition = f"attachment; filename=tree-{asked.excerpt.number}.{suffix}"
    return Response(content, mimetype=media_type, headers={"Content-Disposition": disposition})
