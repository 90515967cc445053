"""Finding sentences in running text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import ClassVar

import harness
from harness.helpers.text import clean

from .transcripts import Said

CLOSERS = "\"'’”»」』)\\]"
STOPS = ".?!…。？！؟۔।॥።։"  # noqa: RUF001
ENDS_SENTENCE = re.compile(rf"[{STOPS}][{CLOSERS} ]*$")

_QUOTE_OR_BRACKET = re.compile(
    r"""["`“”„‟«»‹›‘‚‛()\[\]{}<>（）\u3008-\u3011]|(?<!\w)['’]|['’](?!\w)"""  # noqa: RUF001
)
_LIST_MARK = re.compile(r"[•◦▪■●○‣⁃·]|(?:^|(?<=[.?!:] ))(?:\d\d?\.|[a-z]\.|[-*+–—])(?= )")  # noqa: RUF001
_CLOSING = re.compile(rf"[{CLOSERS}）》]*(?:[“‘«](?= |$)| »(?= |$))?")  # noqa: RUF001
_LETTERS_TO_TELL_A_LANGUAGE, _LETTERS_ENOUGH = 200, 2000


class SplitsSentences(harness.FileCorpus):
    """A reader of text in which the sentences are not marked."""

    libraries: ClassVar[tuple[str, ...]] = ("sentencex", "py3langid")

    language: str | None = None
    """A code such as `fr`, for the abbreviations that end no sentence. By default, detected."""

    def split(self, paragraphs: Iterable[Said]) -> Iterator[Said]:
        rest, first, sample = iter(paragraphs), [], ""
        for paragraph in rest:
            first.append(paragraph)
            if isinstance(paragraph, harness.Utterance):
                sample += f" {paragraph.text}"
            if len(sample) > _LETTERS_ENOUGH or len(first) > _LETTERS_ENOUGH:
                break
        language = self.language or _language_of(sample[:_LETTERS_ENOUGH])
        for paragraph in chain(first, rest):
            if isinstance(paragraph, harness.LeftOut):
                yield paragraph
                continue
            text, document, speaker, age = paragraph
            for sentence in _sentences_in(clean(text), language):
                yield harness.Utterance(sentence.strip(), document, speaker, age)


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
