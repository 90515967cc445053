"""The text files of the BabyLM Challenge."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

import harness
from harness.helpers.text import clean

from .captions import TURN, spoken_part
from .layout import are_wrapped, open_lines, unwrapped
from .sentences import SplitsSentences
from .signs import MAIN_TIER, has_headers, starts_with_tiers
from .speakers import Speaker
from .speech import from_chat
from .tokens import detokenize
from .transcripts import Said, Transcripts, Turn

_SOURCES = (
    "(ao)?childes|bnc_spoken|cbt|children_stories|gutenberg|open_subtitles|qed"
    "|simple_wiki(pedia)?|switchboard|wikipedia"
)
_BOOKS = ("gutenberg", "children_stories")
_SUBTITLES = ("open_subtitles", "qed")
_HEADING = re.compile(r"(?m)^ ?(= ){2,}.*( =){2,}\s*$|^_BOOK_TITLE_ ")
_COMMENT = re.compile(r"%\w+:\s|[\[\]].*\]\W*$")
_TELEPHONE_SIDE = re.compile(r"^[AB]:\s+")
_TOKENIZED = re.compile(r""" [.?!,](?: |$)| n't\b""")
_TREEBANK_TOKENS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}


class Babylm(Transcripts, SplitsSentences):
    """BabyLM's `.train`, `.dev` and `.test` files, without headings and speakers' labels."""

    suffixes = (".train", ".dev", ".test")
    libraries = (*Transcripts.libraries, *SplitsSentences.libraries)

    @classmethod
    def claims(cls, path: harness.File) -> bool:
        later_name = rf"({_SOURCES})\.(train|dev|test)\.txt"
        return super().claims(path) or bool(re.match(later_name, path.name))

    @classmethod
    def recognizes(cls, head: str) -> bool:
        return bool(_HEADING.search(head)) or (starts_with_tiers(head) and not has_headers(head))

    def read(self, file: harness.File) -> Iterator[Said]:
        return self.split(super().read(file))

    def turns(self, file: harness.File) -> Iterator[Turn | harness.LeftOut]:
        source = file.name.lower()
        with open_lines(file, self.encoding) as (first, lines):
            if source.startswith(_BOOKS) and are_wrapped(first):
                lines = unwrapped(_headings_apart(lines))
            yield from _passages(lines, source)


def _passages(lines: Iterable[str], source: str) -> Iterator[Turn | harness.LeftOut]:
    in_transcript, speaker_for = "childes" in source, cache(Speaker.create)
    document, has_headings = 0, False
    for line in map(clean, lines):
        if not line:
            # In books, and below a heading, a blank line only ends a paragraph.
            if not has_headings and not source.startswith(_BOOKS):
                document += 1
        elif _HEADING.match(line):
            in_transcript, has_headings = ".cha " in line, True
            document += 1
            yield harness.LeftOut("heading")
        elif tier := MAIN_TIER.match(f"{line} "):
            in_transcript = True
            yield Turn(line[tier.end() :], from_chat, speaker_for(tier[1]), document)
        elif in_transcript and _COMMENT.match(line):
            yield harness.LeftOut("transcriber's comment")
        elif "childes" in source:
            yield Turn(line, from_chat, None, document)
        elif source.startswith(_SUBTITLES):
            yield from _caption_turns(line, document)
        else:
            yield Turn(_TELEPHONE_SIDE.sub("", line), _as_written, None, document)


def _caption_turns(caption: str, document: int) -> Iterator[Turn | harness.LeftOut]:
    spoken = spoken_part(caption)
    if isinstance(spoken, harness.LeftOut):
        yield spoken
    else:
        yield from (Turn(turn, _as_written, None, document) for turn in spoken.split(TURN))


def _as_written(line: str) -> str:
    if "_" in line:  # Project Gutenberg's italics
        line = re.sub(r"(?<!\w)_([^_]+)_(?!\w)", r"\1", line)
    if _TOKENIZED.search(line):
        return detokenize(" ".join(_TREEBANK_TOKENS.get(token, token) for token in line.split()))
    return line


def _headings_apart(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield from ("", line, "") if _HEADING.match(line) else (line,)
