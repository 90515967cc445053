"""A dependency tree as words under arcs: its layout for `templates/tree.svg`, and its LaTeX."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import harness
from harness.helpers.commands import latex_text

_WORD_SIZE, _LABEL_SIZE = 17, 12
_CHARACTER_WIDTH = 0.64  # of the size: enough for any common sans-serif font
_GAP, _MARGIN, _LEVEL_HEIGHT = 20, 10, 26
_BESIDE_ARROW = 8  # arcs leave a word beside the arrow that reaches it

_PREAMBLE = r"""% A whole document. For a paper, copy the dependency environment, and load
% tikz-dependency and fontenc as below.
\documentclass[border=4pt]{standalone}
\usepackage{iftex}
\ifpdftex\usepackage[T1]{fontenc}\fi
\usepackage{tikz-dependency}
"""
_STAND_INS = r"""% pdfLaTeX prints the number of a letter that it lacks. To see the letter itself,
% use LuaLaTeX or XeLaTeX, and choose a font that has it with fontspec's \setmainfont.
\newcommand\standin[2]{\ifpdftex\ifcsname u8:\detokenize{#1}\endcsname\else
  \DeclareUnicodeCharacter{#2}{[U+#2]}\fi\fi}
"""


@dataclass(frozen=True)
class Word:
    form: str
    tag: str
    x: float
    width: float
    is_marked: bool
    role: str
    """The name that a request gives it."""


@dataclass(frozen=True)
class Arc:
    head: int | None
    """Like `dependent`, a place among the words. None for the root's arrow."""
    dependent: int
    relation: str
    level: int
    """From 1. An arc lies above all the shorter ones that it passes."""
    is_marked: bool


@dataclass(frozen=True)
class Tree:
    text: str
    words: list[Word]
    arcs: list[Arc]

    @classmethod
    def of(cls, sentence: harness.Sentence, marked: Mapping[int, str]) -> Self:
        """`marked` has the role, which may be empty, of each place in the match."""
        arcs = _arcs(sentence, marked)
        words: list[Word] = []
        for place, token in enumerate(sentence):
            role = marked.get(place, "")
            labels = (_width(label, _LABEL_SIZE) for label in (token.upos, role))
            width = max(_width(token.form, _WORD_SIZE), *labels) + _GAP
            left = words[-1].x + words[-1].width / 2 if words else _MARGIN
            x = left + width / 2
            for arc in arcs:  # its label must fit between its ends
                if arc.head is not None and max(arc.head, arc.dependent) == place:
                    room = _width(arc.relation, _LABEL_SIZE) + _GAP + _BESIDE_ARROW
                    x = max(x, words[min(arc.head, arc.dependent)].x + room)
            words.append(Word(token.form, token.upos, round(x), width, place in marked, role))
        return cls(sentence.text, words, arcs)

    @property
    def width(self) -> int:
        return round(self.words[-1].x + self.words[-1].width / 2 + _MARGIN)

    @property
    def floor(self) -> int:
        """Where the arcs end, with the words below."""
        return 2 * _MARGIN + _LEVEL_HEIGHT * max(arc.level for arc in self.arcs)

    @property
    def height(self) -> int:
        return self.floor + (70 if any(word.role for word in self.words) else 54)

    def ends(self, arc: Arc) -> tuple[float, float, float]:
        """Where an arc leaves its head, where it reaches its dependent, and its top."""
        end, top = self.words[arc.dependent].x, self.floor - _LEVEL_HEIGHT * arc.level
        if arc.head is None:
            return end, end, top
        side = _BESIDE_ARROW if arc.dependent > arc.head else -_BESIDE_ARROW
        return self.words[arc.head].x + side, end, top

    def as_latex(self) -> str:
        body = self._environment()
        foreign = sorted(character for character in set(body) if not character.isascii())
        stand_ins = "".join(f"\\standin{{{each}}}{{{ord(each):04X}}}\n" for each in foreign)
        preamble = _PREAMBLE + (_STAND_INS + stand_ins if foreign else "")
        return f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"

    def _environment(self) -> str:
        forms = [_in_bold(_cell(word.form), word.is_marked) for word in self.words]
        rows = [forms, [rf"{{\scriptsize {_cell(word.tag)}}}" for word in self.words]]
        if any(word.role for word in self.words):
            rows.append([rf"{{\scriptsize\itshape {_cell(word.role)}}}" for word in self.words])
        lines = [r"\begin{dependency}", r"\begin{deptext}[column sep=1.6em]"]
        lines += ["  " + r" \& ".join(row) + r" \\" for row in rows]
        lines.append(r"\end{deptext}")
        for arc in self.arcs:
            options = f"edge height={3.2 * arc.level:.1f}ex"
            if arc.is_marked:
                options += ", edge style={very thick}"
            label = f"{{{arc.dependent + 1}}}{{{_in_bold(_cell(arc.relation), arc.is_marked)}}}"
            if arc.head is None:
                lines.append(rf"\deproot[{options}]{label}")
            else:
                lines.append(rf"\depedge[{options}]{{{arc.head + 1}}}{label}")
        return "\n".join([*lines, r"\end{dependency}"])


def _arcs(sentence: harness.Sentence, marked: Mapping[int, str]) -> list[Arc]:
    arcs: list[Arc] = []
    reached = [0] * len(sentence)  # the highest level so far over the gap after each word
    links = [(word.head.position - 1, word.position - 1) for word in sentence if word.head]
    for head, dependent in sorted(links, key=lambda link: abs(link[0] - link[1])):
        start, end = sorted((head, dependent))
        level = 1 + max(reached[start:end])
        reached[start:end] = [level] * (end - start)
        is_marked = head in marked and dependent in marked
        arcs.append(Arc(head, dependent, sentence[dependent].relation, level, is_marked))
    for root in (word for word in sentence if not word.head):
        arcs.append(Arc(None, root.position - 1, root.relation, 1 + max(reached), is_marked=False))
    return arcs


def _width(text: str, size: int) -> float:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return (len(text) + wide) * size * _CHARACTER_WIDTH


def _cell(text: str) -> str:
    """tikz-dependency parts its columns at `\\&`, so an ampersand needs another spelling."""
    return latex_text(text).replace(r"\&", r"\symbol{38}")


def _in_bold(latex: str, is_bold: bool) -> str:
    return rf"\textbf{{{latex}}}" if is_bold else latex
