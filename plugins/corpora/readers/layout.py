"""How a text is laid out in lines, and joining those that were wrapped."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, pairwise

import harness

from .sentences import CLOSERS, ENDS_SENTENCE, STOPS

_CHARACTERS_JUDGED = 100_000

# Three letters before the stop rule out most abbreviations.
_INNER_STOP = re.compile(rf"\w{{3}}[{STOPS}][{CLOSERS}]* +(?=\W?\w)|[。？！](?=\w)")  # noqa: RUF001
_PARAGRAPH_BYTES, _LONG_PARAGRAPH_BYTES = 100, 250
_WIDEST_MARGIN = 132


@contextmanager
def open_lines(
    file: harness.File, encoding: str | None
) -> Iterator[tuple[list[str], Iterator[str]]]:
    """A file's first lines, which are enough to judge it by, and all its lines from the start."""
    with harness.open_text(file, encoding) as rest:
        first = rest.readlines(_CHARACTERS_JUDGED)
        yield first, chain(first, rest)


def are_paragraphs(lines: list[str]) -> bool:
    """Whether most of these lines hold several sentences, headings aside."""
    filled = [line for line in lines if line.strip()]
    paragraphs = [line for line in filled if _is_paragraph(line)]
    most_text = sum(map(len, paragraphs)) > 0.7 * sum(map(len, filled))
    return len(paragraphs) > len(filled) * (0.25 if most_text else 0.5)


def _is_paragraph(line: str) -> bool:
    size = len(line.encode(errors="replace"))
    stops_needed = 1 if size > _LONG_PARAGRAPH_BYTES else 2
    return size > _PARAGRAPH_BYTES and len(_INNER_STOP.findall(line)) >= stops_needed


def are_wrapped(lines: list[str]) -> bool:
    """Whether these lines were broken at a margin, so that sentences end inside them."""
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) < 4:
        return False
    margin = sorted(map(len, filled))[len(filled) * 9 // 10]  # a few lines may run over it
    if margin > _WIDEST_MARGIN:
        return False
    broken = [
        line for line in filled if len(line) > 0.7 * margin and not ENDS_SENTENCE.search(line)
    ]
    with_stop = sum(bool(_INNER_STOP.search(line)) for line in broken)
    return len(broken) > len(filled) / 2 and with_stop > len(broken) / 8


def break_sentences(lines: list[str]) -> bool:
    """Whether sentences often go on from one line to the next, whatever the lines' lengths."""
    pairs = [(above, below) for above, below in pairwise(map(str.strip, lines)) if above and below]
    going_on = sum(below[0].islower() and not ENDS_SENTENCE.search(above) for above, below in pairs)
    return going_on > len(pairs) / 5


def unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Paragraphs from wrapped lines. An empty line ends one."""
    paragraph: list[str] = []
    size = 0
    for line in chain(map(str.strip, lines), [""]):
        paragraph.append(line)
        size += len(line)
        # A text with no empty lines must not gather in memory.
        if not line or (size > 10_000 and ENDS_SENTENCE.search(line)) or size > 1_000_000:
            yield join_lines(paragraph)
            paragraph, size = [], 0


def join_lines(lines: Iterable[str]) -> str:
    """Lines as one, with a space between them except in Chinese and Japanese."""
    unspaced = r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
    text = re.sub(f"\n(?<={unspaced}\n)(?={unspaced})", "", "\n".join(lines))
    return text.replace("\n", " ").strip()
