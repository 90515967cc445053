"""The text files of the BabyLM Challenge."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import harness
from harness.helpers.text import clean

from .captions import TURN, spoken_part
from .layout import CHARACTERS_JUDGED, are_wrapped, unwrapped
from .sentences import SplitsSentences
from .signs import MAIN_TIER, has_headers, starts_with_tiers
from .speakers import HasSpeakers, Speaker
from .speech import line_as_spoken
from .tokens import detokenize

_SOURCES = (
    "(ao)?childes|bnc_spoken|cbt|children_stories|gutenberg|open_subtitles|qed"
    "|simple_wiki(pedia)?|switchboard|wikipedia"
)
_HEADING = re.compile(r"(?m)^ ?(= ){2,}.*( =){2,}\s*$|^_BOOK_TITLE_ ")
_COMMENT = re.compile(r"%\w+:\s|[\[\]].*\]\W*$")
_TELEPHONE_SIDE = re.compile(r"^[AB]:\s+")
_TOKENIZED = re.compile(r""" [.?!,](?: |$)| n't\b""")
_TREEBANK_TOKENS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}


class Babylm(HasSpeakers, SplitsSentences):
    """BabyLM's `.train`, `.dev` and `.test` files, without headings and speakers' labels."""

    suffixes = (".train", ".dev", ".test")

    @classmethod
    def claims(cls, path: harness.File) -> bool:
        later_name = rf"({_SOURCES})\.(train|dev|test)\.txt"
        return super().claims(path) or bool(re.match(later_name, path.name))

    @classmethod
    def recognizes(cls, head: str) -> bool:
        return bool(_HEADING.search(head)) or (starts_with_tiers(head) and not has_headers(head))

    def read(self, file: harness.File) -> Iterator[str | harness.LeftOut]:
        source = file.name.lower()
        with harness.open_text(file, self.encoding) as rest:
            first = rest.readlines(CHARACTERS_JUDGED)
            lines: Iterable[str] = chain(first, rest)
            if source.startswith(("gutenberg", "children_stories")) and are_wrapped(first):
                lines = unwrapped(_headings_apart(lines))
            yield from self.split(self._passages(lines, source))

    def _passages(self, lines: Iterable[str], source: str) -> Iterator[str | harness.LeftOut]:
        in_transcript = "childes" in source
        for line in filter(None, map(clean, lines)):
            if _HEADING.match(line):
                in_transcript = ".cha " in line
                yield harness.LeftOut("heading")
            elif tier := MAIN_TIER.match(f"{line} "):
                in_transcript = True
                unwanted = self.why_not_speaker(Speaker.create(tier[1]))
                yield unwanted or line_as_spoken(line[tier.end() :])
            elif in_transcript and _COMMENT.match(line):
                yield harness.LeftOut("transcriber's comment")
            elif "childes" in source:
                yield line_as_spoken(line)
            elif source.startswith(("open_subtitles", "qed")):
                spoken = spoken_part(line)
                yield from (
                    map(_as_written, spoken.split(TURN)) if isinstance(spoken, str) else [spoken]
                )
            else:
                yield _as_written(_TELEPHONE_SIDE.sub("", line))


def _as_written(line: str) -> str:
    if "_" in line:  # Project Gutenberg's italics
        line = re.sub(r"(?<!\w)_([^_]+)_(?!\w)", r"\1", line)
    if _TOKENIZED.search(line):
        return detokenize(" ".join(_TREEBANK_TOKENS.get(token, token) for token in line.split()))
    return line


def _headings_apart(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield from ("", line, "") if _HEADING.match(line) else (line,)
