"""Finding sentences in running text, and putting tokenized ones back together."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import ClassVar

import harness

CHARACTERS_JUDGED = 100_000
"""How much of a file shows what its lines are."""
CLOSERS = "\"'’”»」』)\\]"
STOPS = ".?!…。？！؟۔।॥።։"  # noqa: RUF001
ENDS_SENTENCE = re.compile(rf"[{STOPS}][{CLOSERS} ]*$")

# Three letters before the stop rule out most abbreviations.
_INNER_STOP = re.compile(rf"\w{{3}}[{STOPS}][{CLOSERS}]* +(?=\W?\w)|[。？！](?=\w)")  # noqa: RUF001
_QUOTE_OR_BRACKET = re.compile(
    r"""["`“”„‟«»‹›‘‚‛()\[\]{}<>（）\u3008-\u3011]|(?<!\w)['’]|['’](?!\w)"""  # noqa: RUF001
)
_LIST_MARK = re.compile(r"[•◦▪■●○‣⁃·]|(?:^|(?<=[.?!:] ))(?:\d\d?\.|[a-z]\.|[-*+–—])(?= )")  # noqa: RUF001
_CLOSING = re.compile(rf"[{CLOSERS}）》]*(?:[“‘«](?= |$)| »(?= |$))?")  # noqa: RUF001
_PARAGRAPH_BYTES, _LONG_PARAGRAPH_BYTES = 100, 250
_LETTERS_TO_TELL_A_LANGUAGE, _LETTERS_ENOUGH = 200, 2000

_SPACE_IN_WORD = re.compile(
    r"(?<=\w) (?=(?:['’](?:s|t|d|m|ll|re|ve|am|clock)|n['’]t)\b)"
    r"|(?<=\b[cdjlmnst]['’]) (?=\w)|(?<=qu['’]) (?=\w)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'(?<!\S)" ([^"]*) "(?![^\s.,;:?!])')
# A quotation may run over several sentences, each of which has only one of its marks.
_AT_LONE_QUOTE = re.compile(rf'(?<=[{STOPS}]) (?="$)|(?<=^") |(?<= ") ')


class SplitsSentences(harness.FileCorpus):
    """A reader of text in which the sentences are not marked."""

    libraries: ClassVar[tuple[str, ...]] = ("sentencex", "py3langid")

    language: str | None = None
    """A code such as `fr`, for the abbreviations that end no sentence. By default, detected."""

    def split(self, paragraphs: Iterable[str | harness.LeftOut]) -> Iterator[str | harness.LeftOut]:
        rest, first, sample = iter(paragraphs), [], ""
        for paragraph in rest:
            first.append(paragraph)
            sample += f" {paragraph}" if isinstance(paragraph, str) else ""
            if len(sample) > _LETTERS_ENOUGH or len(first) > _LETTERS_ENOUGH:
                break
        language = self.language or _language_of(sample[:_LETTERS_ENOUGH])
        for paragraph in chain(first, rest):
            if isinstance(paragraph, str):
                yield from map(str.strip, _sentences_in(harness.clean(paragraph), language))
            else:
                yield paragraph


def _sentences_in(paragraph: str, language: str) -> Iterator[str]:
    from sentencex import segment

    # sentencex never splits within quotes, brackets or a list's item, which can swallow pages.
    bare = _LIST_MARK.sub(lambda mark: " " * len(mark[0]), _QUOTE_OR_BRACKET.sub(" ", paragraph))
    start = end = 0
    for part in segment(language, bare)[:-1]:
        part_start = bare.find(part.strip(), end)
        end = max(end, part_start + len(part.strip()))
        closing = _CLOSING.match(paragraph, end)
        cut = closing.end() if closing else end
        goes_on = cut > end and paragraph[cut : cut + 3].lstrip(" ")[:1].islower()  # "Go!" he said.
        if not goes_on:
            yield paragraph[start:cut]
            start = cut
    yield paragraph[start:]


def _language_of(sample: str) -> str:
    if len(sample) < _LETTERS_TO_TELL_A_LANGUAGE:
        return "en"  # whose rules know the stops of other scripts too
    from py3langid import classify

    return str(classify(sample)[0])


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
    margin = sorted(map(len, filled))[len(filled) * 9 // 10]
    broken = [
        line for line in filled if len(line) > 0.7 * margin and not ENDS_SENTENCE.search(line)
    ]
    with_stop = sum(bool(_INNER_STOP.search(line)) for line in broken)
    return margin <= 132 and len(broken) > len(filled) / 2 and with_stop > len(broken) / 8


def break_sentences(lines: list[str]) -> bool:
    """Whether sentences often go on from one line to the next, whatever the lines' lengths."""
    pairs = [(a, b.lstrip()) for a, b in pairwise(map(str.rstrip, lines)) if a and b]
    going_on = sum(b[0].islower() and not ENDS_SENTENCE.search(a) for a, b in pairs)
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


def detokenize(tokenized: str) -> str:
    """`" he 'll swim . "` as `"he'll swim."`"""
    text = _QUOTED.sub(r'"\1"', harness.attach_punctuation(tokenized))
    return _AT_LONE_QUOTE.sub("", _SPACE_IN_WORD.sub("", text))
