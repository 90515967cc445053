"""Lines that start with their speaker's label, as `Mother: look!` does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import harness
from harness.helpers.text import clean

from .speakers import Speaker, plain, role_named
from .speech import notation_of
from .transcripts import Turn

NOTE = harness.LeftOut("title or transcriber's note")
LINES_JUDGED = 200

_LABEL = re.compile(
    r"""(?:[\[(]?\d[\d:.,>-]*[\])]?\s+){0,3}  # a line's number, or times
    [-*_\#>\[<"]{0,3}\ ?
    ([^\W\d_][\w.'’-]{0,30}(?:\ [\w.'’()-]{1,20}){0,2})
    [*_\]>]{0,2}(?:\ ?[\[(][\d:.]+[\])])?
    \s?[:\uff1a](?![\d/])[*_]{0,2}\s*""",
    re.VERBOSE,
)
_NOTE_LABELS = re.compile(
    r"age|comments?|context|created|date|duration|exported|file|id|languages?|location|name|notes?"
    r"|participants?|recorded|recording|session|setting|situation|source|time|title|transcri\w+"
)
_NOTE_LINE = re.compile(r"\s*(?:[%@][^\W\d]|#|= = |//)")


def label_in(line: str) -> tuple[str, str]:
    """The speaker's label, or the empty string, and the rest of the line."""
    line = clean(line)
    if (found := _LABEL.match(line)) and not _is_clause(found[1]):
        return found[1], line[found.end() :]
    return "", line


def _is_clause(label: str) -> bool:
    """As in `look at this: a duck`."""
    if " " not in label or label.istitle() or label.isupper() or label[-1].isdigit():
        return False
    return not role_named(label) and not role_named(label.rpartition(" ")[2])


def are_labelled(lines: Sequence[str]) -> bool:
    """Whether these lines are a conversation's turns. A glossary's labels do not come again."""
    filled = [line for line in lines[:LINES_JUDGED] if line.strip()]
    labels = [label for line in filled if (label := label_in(line)[0])]
    with_role = sum(bool(role_named(label)) for label in labels)
    all_have_roles = bool(filled) and with_role == len(filled)
    if all_have_roles or with_role >= max(2, len(filled) / 10):
        return True
    are_codes = len(labels) > 1 and all(label.isupper() for label in labels)
    come_again = len(set(labels)) <= len(labels) * 2 / 3
    return len(labels) > len(filled) / 2 and (are_codes or come_again)


def labelled_turns(lines: Iterable[str], first: Sequence[str]) -> Iterator[Turn | harness.LeftOut]:
    """The turns in `lines`, which start with `first`. A line with no label goes on the last one."""
    judged = first[:LINES_JUDGED]
    notation = notation_of([label_in(line)[1] for line in judged if line.strip()])
    blank_ends_document = not _are_double_spaced(judged)
    speaker_for, speaker, document = cache(Speaker.create), None, 0
    for line in _with_continuations(lines):
        label, text = label_in(line)
        if not line.strip():
            if blank_ends_document:
                document += 1
        elif _is_note(label, line) or not (label or speaker):
            yield NOTE
        else:
            speaker = speaker_for(label) if label else speaker
            if text:
                yield Turn(text, notation, speaker, document)


def _is_note(label: str, line: str) -> bool:
    return bool(_NOTE_LABELS.fullmatch(plain(label)) if label else _NOTE_LINE.match(line))


def _are_double_spaced(lines: Sequence[str]) -> bool:
    """Whether a blank line stands between most turns, as word processors leave it."""
    is_filled = [bool(line.strip()) for line in lines]
    after_text = [below for above, below in pairwise(is_filled) if above]
    return sum(after_text) < len(after_text) / 2


def _with_continuations(lines: Iterable[str]) -> Iterator[str]:
    """An indented line with no label is the rest of the one above, unless that is indented too."""
    held = None
    for line in lines:
        is_indented = line.startswith((" ", "\t")) and line.strip()
        if is_indented and held and not held[0].isspace() and not label_in(line)[0]:
            held = f"{held.rstrip()} {line.strip()}"
            continue
        if held is not None:
            yield held
        held = line
    if held is not None:
        yield held
