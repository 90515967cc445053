"""Wikipedia articles as WikiExtractor writes them."""

import html
import re
from collections.abc import Iterable, Iterator

import harness
from harness.helpers.files import read_head
from harness.helpers.text import clean, count_words

from .sentences import ENDS_SENTENCE, SplitsSentences
from .signs import is_wiki_json
from .transcripts import Said

HEADING = harness.LeftOut("title, heading or list item")

_DOC = re.compile(r"\s*<doc\s[^>]*\bid=")
_NOT_SHOWN = re.compile(r"<ref\b[^<>]*(?<!/)>.*?</ref>|__[A-Z]+__|^BULLET::::-?")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_LINK = re.compile(r"\[\[(?:[^\[\]|:]*\|)?([^\[\]|:]*)\]\]")
# Where a template was, such as a pronunciation, only its brackets and commas are left.
_EMPTIED = re.compile(r' ?\([\s,;:"]*\)|(?<=\()[\s,;:]+|[\s,;:]+(?=\))| (?=,)')
_MARKUP = re.compile(r"\b(?:formula|codice)_\d|\[\[|\]\]|\{\{|\}\}|\||''|^[!,]|^[\d\W]+$")
_SHORTEST_PARAGRAPH_WORDS, _LONGEST_HEADING = 6, 50
_MOST_LINES_HELD = 10_000


class Wikiextractor(SplitsSentences):
    """WikiExtractor's output, as JSON lines or `<doc>` elements, split into sentences."""

    @classmethod
    def recognizes(cls, head: str) -> bool:
        return bool(_DOC.match(head)) or is_wiki_json(head)

    def read(self, file: harness.File) -> Iterator[Said]:
        is_json = read_head(file, self.encoding).lstrip().startswith("{")
        with harness.open_text(file, self.encoding) as lines:
            articles = _in_json(lines, file) if is_json else _in_docs(lines)
            for said in self.split(_in_articles(articles)):
                marked_up = isinstance(said, harness.Utterance) and _MARKUP.search(said.text)
                yield harness.LeftOut("a formula, markup or bare number") if marked_up else said


def _in_articles(articles: Iterable[tuple[str, list[str]]]) -> Iterator[Said]:
    """The paragraphs. An article too long to hold comes in parts, each with its title."""
    document, last_title, goes_on = 0, "", False
    for title, lines in articles:
        if not (goes_on and title == last_title):
            document += 1
        last_title, goes_on = title, len(lines) == _MOST_LINES_HELD
        for text in _paragraphs(title, lines):
            yield harness.Utterance(text, document) if isinstance(text, str) else text


def _in_json(lines: Iterable[str], file: harness.File) -> Iterator[tuple[str, list[str]]]:
    for number, article in harness.json_records(lines, file):
        if "text" not in article or not isinstance(article["text"], str | None):
            raise harness.HarnessError(f"{file}, line {number}: no text. Extract the dump again.")
        yield str(article.get("title")), (article["text"] or "").splitlines()


def _in_docs(lines: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    title = ""
    article: list[str] = []
    for line in lines:
        opening = re.search(r'<doc\s[^>]*\btitle="(.*)">', line)
        if opening or len(article) == _MOST_LINES_HELD:
            yield title, article
            article = []
        if opening:
            title = opening[1]
        article.append(line)
    yield title, article


def _paragraphs(title: str, lines: list[str]) -> Iterator[str | harness.LeftOut]:
    texts, title = list(filter(None, map(_without_markup, lines))), _without_markup(title)
    if texts[:1] == [title]:
        yield HEADING
        del texts[0]
    for place, text in enumerate(texts):
        yield HEADING if _is_heading(text, place == 0, place == len(texts) - 1) else text


def _without_markup(line: str) -> str:
    # Entities are escaped twice in some versions.
    text = _NOT_SHOWN.sub("", clean(html.unescape(html.unescape(line))))
    text = _TAG.sub(lambda tag: " " if tag[0].startswith("<br") else "", text)
    return _EMPTIED.sub("", _LINK.sub(r"\1", text)).strip()


def _is_heading(text: str, is_first: bool, is_last: bool) -> bool:
    """WikiExtractor adds a full stop to a heading, so only its shortness gives it away."""
    if text.startswith(("Section::::", "== ", "===")):
        return True
    if len(text) >= _LONGEST_HEADING or count_words(text) >= _SHORTEST_PARAGRAPH_WORDS:
        return False
    may_be_heading = not is_first and (not is_last or count_words(text) < 3)
    return (may_be_heading and text[-1] in ".?") or not ENDS_SENTENCE.search(text)
