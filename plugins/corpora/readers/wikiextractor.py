"""Wikipedia articles as WikiExtractor writes them."""

import html
import re
from collections.abc import Iterable, Iterator

import harness

from .rows import json_records
from .sentences import ENDS_SENTENCE, SplitsSentences

HEADING = harness.LeftOut("title, heading or list item")

_DOC = re.compile(r"\s*<doc\s[^>]*\bid=")
_NOT_SHOWN = re.compile(r"<ref\b[^<>]*(?<!/)>.*?</ref>|__[A-Z]+__|^BULLET::::-?")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_LINK = re.compile(r"\[\[(?:[^\[\]|:]*\|)?([^\[\]|:]*)\]\]")
# Where a template was, such as a pronunciation, only its brackets and commas are left.
_EMPTIED = re.compile(r' ?\([\s,;:"]*\)|(?<=\()[\s,;:]+|[\s,;:]+(?=\))')
_MARKUP = re.compile(r"\b(?:formula|codice)_\d|\[\[|\]\]|\{\{|\}\}|\||''|^!")
_SHORTEST_PARAGRAPH_WORDS, _LONGEST_HEADING = 6, 50


class Wikiextractor(SplitsSentences):
    """WikiExtractor's output, as JSON lines or `<doc>` elements, split into sentences."""

    @classmethod
    def recognizes(cls, head: str) -> bool:
        return bool(_DOC.match(head)) or is_wiki_json(head)

    def read(self, file: harness.File) -> Iterator[str | harness.LeftOut]:
        is_json = harness.read_head(file, self.encoding).lstrip().startswith("{")
        with harness.open_text(file, self.encoding) as lines:
            paragraphs = _in_json(lines, file) if is_json else _in_docs(lines)
            for sentence in self.split(_paragraph(*each) for each in paragraphs):
                marked_up = isinstance(sentence, str) and _MARKUP.search(sentence)
                yield harness.LeftOut("holds a formula or markup") if marked_up else sentence


def is_wiki_json(head: str) -> bool:
    """Whether the records are articles. Other tables have these keys too, but not this address."""
    return bool(
        re.match(r'\s*\{\s*"(id|revid|url|title|text)"\s*:', head)
        and re.search(r'"url"\s*:\s*"[^"]*(curid=|wikipedia\.org)|"revid"\s*:', head)
        and re.search(r'"text"\s*:', head)
    )


def _in_json(lines: Iterable[str], file: harness.File) -> Iterator[tuple[str, str]]:
    for number, article in json_records(lines, file):
        if not isinstance(text := article.get("text", False), str | None):
            raise harness.HarnessError(f"{file}, line {number}: no text. Extract the dump again.")
        for line in (text or "").splitlines():
            yield line, str(article.get("title"))


def _in_docs(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    title = ""
    for line in lines:
        if opening := re.search(r'<doc\s[^>]*\btitle="(.*)">', line):
            title = opening[1]
        yield line, title


def _paragraph(line: str, title: str) -> str | harness.LeftOut:
    # Entities are escaped twice in some versions.
    text = _NOT_SHOWN.sub("", html.unescape(html.unescape(line)))
    text = _TAG.sub(lambda tag: " " if tag[0].startswith("<br") else "", text)
    text = harness.clean(_EMPTIED.sub("", _LINK.sub(r"\1", text)))
    if text and (text == html.unescape(title) or _is_heading(text)):
        return HEADING
    return text


def _is_heading(text: str) -> bool:
    """WikiExtractor adds a full stop to a heading, so only its shortness gives it away."""
    short = len(text) < _LONGEST_HEADING and harness.count_words(text) < _SHORTEST_PARAGRAPH_WORDS
    marked = text.startswith(("Section::::", "== ", "==="))
    return marked or (short and (text[-1] in ".?" or not ENDS_SENTENCE.search(text)))
