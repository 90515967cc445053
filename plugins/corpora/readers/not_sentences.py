"""Plain text whose lines are plainly something other than sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .columns import KNOWN, TEXT
from .layout import are_paragraphs, are_wrapped
from .rows import plain_name
from .signs import has_headers
from .speakers import role_named

_LINES_JUDGED, _FEWEST_LINES, _SHARE = 50, 3, 0.6


class Shape(NamedTuple):
    """What a file's lines are, and how to get them read."""

    name: str
    remedy: str


_PROSE = "Use prose:path={path} to split them"
_SALT = Shape("a SALT transcript's", "Convert it with CLAN's salt2chat")
_COLUMNS = Shape(
    "a table's rows",
    "Put a row above them that names the columns, such as speaker and text, and use "
    "table:path={path}",
)
_SPEAKERS_WITH_NO_COLON = Shape(
    "turns that start with their speakers",
    "Put a colon after each speaker, or name the columns speaker and text in a first row",
)
_SALT_SPEAKERS = re.compile(r"(?i)\$ ?[a-z]+(?: [a-z]+)?[,;\t] ?[a-z]+[a-z,;\t ]*$")
_BY_MOST_LINES = {
    r"(?i:\$ ?[a-z]|\+ ?[a-z ]+:|[-:;] ?\d*:\d\d)|= |[CE] ": _SALT,
    r"\\[a-z_]{1,8}( |$)": Shape("Toolbox fields", "Import it into ELAN, and give the .eaf file"),
    r"\( ?\(?[A-Z][A-Z$-]* ?[( ].*\)$": Shape("bracketed trees", "Give the plain sentences"),
    r"(\S+[/_|][A-Z.,:$]{1,6}\d?( |$)){2}": Shape("words with tags", "Give the plain sentences"),
    r"[\[(]?\d\d?:\d\d(:\d\d)?([.,]\d+)?([\])]|$|\s+[^ap])": Shape(
        "captions with their times", "Save them as .srt or .vtt, or take the times out"
    ),
    r'"?\d+"?[,;|](?![ \d]{3})\S|[^,;]+([,;])([^,;]*\1)?[\d.:]+\1[\d.:]+\1': _COLUMNS,
}
_BETWEEN_WORDS = re.compile(r"""[,.!?…]* ["'“(]?|['’-]""")
_FIRST_WORD = re.compile(r"\W{0,3}(?:\d[\d:.]*\W{1,8}){0,3}([^\W\d]\w*)(\W+)\w")


def other_format(lines: list[str]) -> Shape | None:
    """The format of a file that starts with these lines, if it is plainly not plain text."""
    filled = _filled(lines)
    head = "\n".join(filled)
    if has_headers(head):
        return Shape("a CHAT transcript's", "Use chat:path={path}")
    if re.search(r"\d --> \d", head):
        return Shape("subtitles", "Use subtitles:path={path}")
    if len(re.findall(r'(?m)^\{\s*"\w+"\s*:.*\}$', head)) > len(filled) / 5:
        return Shape("JSON records", "Take out the lines that are not, and use table:path={path}")
    if any(map(_names_columns, filled[:10])):
        return Shape("a table's rows", "Save it with tabs or commas between the cells, as a .csv")
    return None


def shape_of(lines: list[str]) -> Shape | None:
    """What the lines of a plain text are, or None if they may be a sentence each."""
    filled = _filled(lines)
    if any(map(_SALT_SPEAKERS.match, filled[:10])):
        return _SALT
    if _start_with_speakers(filled):
        return _SPEAKERS_WITH_NO_COLON
    widths = Counter(line.count("\t") for line in filled if "\t" in line)
    rows = max(widths.values(), default=0)
    if _are_most(rows, filled) or (rows > 1 and rows == len(filled)):
        return _COLUMNS
    for start, shape in _BY_MOST_LINES.items():
        if _are_most(sum(bool(re.match(start, line)) for line in filled), filled):
            return shape
    if are_paragraphs(lines):
        return Shape("mostly paragraphs", _PROSE)
    return Shape("wrapped at a margin", _PROSE) if are_wrapped(lines) else None


def _filled(lines: list[str]) -> list[str]:
    return [line.strip() for line in lines[: 4 * _LINES_JUDGED] if line.strip()][:_LINES_JUDGED]


def _names_columns(line: str) -> bool:
    """With spaces between the names too, as R writes a table by default."""
    names = [plain_name(word.strip('"')) for word in re.split(r"[\s,;|]+", line[:2000])]
    are_names = all(name in (*KNOWN, *TEXT, "id") or "_" in name for name in names)
    return len(names) > 1 and are_names and any(name in TEXT for name in names)


def _are_most(count: int, lines: Sequence[str]) -> bool:
    return count >= max(_FEWEST_LINES, _SHARE * len(lines))


def _start_with_speakers(lines: Sequence[str]) -> bool:
    """As `MOT look` and `Mother;look` do. `Mother, look` and `Mother is here` do not."""
    speakers = []
    for line in lines:
        if (found := _FIRST_WORD.match(line)) and role_named(found[1]):
            is_code = found[1] in ("mot", "chi") or (found[1].isupper() and len(found[1]) == 3)
            if is_code or not _BETWEEN_WORDS.fullmatch(found[2]):
                speakers.append(found[1])
    return len(speakers) >= max(2, len(lines) / 2)
