"""Subtitle files."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import harness
from harness.helpers.text import attach_punctuation, clean

from .captions import TURN, spoken_part
from .layout import join_lines
from .sentences import ENDS_SENTENCE, SplitsSentences
from .transcripts import Said

_TIMING = re.compile(r"(?m)^[ \t]*(\d+:)?\d\d?:\d\d?[.,]\d+ *--> *(\d+:)?\d\d?:\d\d?[.,]\d+")
_SUBSTATION = "[Script Info]"
# pysubs2 takes these parts of WebVTT for text of the cue above, or for a new cue.
_VTT_NOT_TEXT = re.compile(
    r"\n\n(?:NOTE|STYLE|REGION)\b(?:.|\n(?!\n))*|\n\n(?!.*-->).+(?=\n.*-->)"
    r"|<[\d:.]+>|<rt>.*?</rt>"
)
_VOICE = re.compile(r"<v(?=[ .])[^ <>]*([^<>]*)>")
_ELLIPSIS_BEFORE, _ELLIPSIS_AFTER = re.compile(r"^(\.{2,}|…) ?"), re.compile(r" ?(\.{2,}|…)$")
_LONGEST_PAUSE_MS = 3000
_LONGEST_PASSAGE = 2000


class _Cue(NamedTuple):
    text: str
    start: int
    end: int
    italic: bool


class Subtitles(SplitsSentences):
    """Subtitles in SubRip, WebVTT or SubStation, as spoken sentences."""

    suffixes = (".srt", ".vtt", ".ass", ".ssa")
    libraries = ("pysubs2", *SplitsSentences.libraries)

    @classmethod
    def recognizes(cls, head: str) -> bool:
        return head.lstrip().startswith(("WEBVTT", _SUBSTATION)) or bool(_TIMING.search(head[:500]))

    def read(self, file: harness.File) -> Iterator[Said]:
        cues = []
        for cue in _cues(harness.read_whole(file, self.encoding), file):
            spoken = spoken_part(cue.text)
            if isinstance(spoken, str):
                # A last turn that held only a sound interrupts no sentence.
                cues.append(cue._replace(text=join_lines(spoken.split("\n")).rstrip(f"{TURN} ")))
            else:
                yield spoken
        turns = (turn for passage in _passages(cues) for turn in passage.split(TURN))
        for sentence in self.split(map(harness.Utterance, turns)):
            if isinstance(sentence, harness.Utterance):
                yield harness.Utterance(_tidy(sentence.text))


def _cues(text: str, file: harness.File) -> Iterator[_Cue]:
    from pysubs2 import SSAFile

    text = re.sub(r"(?m)[ \t]+$(?<!^ )|\ufeff", "", text)
    format = _format_of(text, file)
    if format == "vtt":
        text = _VTT_NOT_TEXT.sub("", _voices_as_dashes(text))
    try:
        events = SSAFile.from_string(text, format).get_text_events()
    except (ValueError, IndexError, KeyError) as error:
        raise harness.HarnessError(
            f"{file}: broken subtitles ({error}). Save them again."
        ) from None
    # Automatic captions roll: each cue repeats the last line of the one before.
    above, above_end = "", -1
    for event in events:
        lines = list(filter(None, map(clean, event.plaintext.split("\n"))))
        undashed = [line.removeprefix("- ") for line in lines]
        if format == "vtt" and undashed[:1] == [above] and event.start == above_end:
            del lines[0]
        if lines:
            italic = event.text.lstrip().startswith(r"{\i1}")
            yield _Cue("\n".join(lines), event.start, event.end, italic)
        above = undashed[-1] if undashed else ""
        above_end = event.end


def _voices_as_dashes(text: str) -> str:
    """WebVTT names the voice in every cue, but only a change of voice is a turn."""
    parts = _VOICE.split(text)  # text and voices in turn
    voices = pairwise([None, *parts[1::2]])
    parts[1::2] = ["" if voice == before else "- " for before, voice in voices]
    return "".join(parts)


def _format_of(text: str, file: harness.File) -> str:
    if text.lstrip().startswith(_SUBSTATION):
        return "ass"
    timings = 0
    for number, line in enumerate(text.split("\n"), 1):
        if _TIMING.match(line):
            timings += 1
        elif re.match(r"\s*\d+:\d+:\d.*(->|\d:\d+[,.]\d+$)", line):
            raise harness.HarnessError(
                f"{file}, line {number}: broken times. Write them as 00:01:02,000 --> 00:01:04,000."
            )
    if not timings:
        raise harness.HarnessError(f"{file}: no subtitles. Give a SubRip or WebVTT file with cues.")
    return "vtt" if text.lstrip().startswith("WEBVTT") or _has_short_times(text) else "srt"


def _has_short_times(text: str) -> bool:
    """With no hours, which only WebVTT allows."""
    return any(not timing[1] for timing in _TIMING.finditer(text))


def _passages(cues: list[_Cue]) -> Iterator[str]:
    """The cues, joined wherever a sentence goes on in the next."""
    punctuated = sum(bool(ENDS_SENTENCE.search(cue.text)) for cue in cues) >= len(cues) / 10
    passage = ""
    for index, cue in enumerate(cues):
        if punctuated and 0 < len(passage) < _LONGEST_PASSAGE and _goes_on(cues[index - 1], cue):
            halves = _ELLIPSIS_AFTER.sub("", passage), _ELLIPSIS_BEFORE.sub("", cue.text)
            passage = join_lines(halves)
        else:
            yield passage
            passage = cue.text
    yield passage


def _goes_on(before: _Cue, cue: _Cue) -> bool:
    if cue.text.startswith(TURN):
        return False
    if _ELLIPSIS_AFTER.search(before.text):
        return cue.text[0].islower() or bool(_ELLIPSIS_BEFORE.match(cue.text))
    if ENDS_SENTENCE.search(before.text) or before.text.endswith(("-", "–", "—")):
        return False
    if cue.text[0].islower():
        return True
    # Songs are set in italics, a line a cue, with no stops.
    sung = (before.italic or cue.italic) and not before.text.endswith(",")
    return not sung and cue.start - before.end <= _LONGEST_PAUSE_MS


def _tidy(sentence: str) -> str:
    sentence = re.sub(r"(?:\.{2,}|…) (?:\.{2,}|…)", " ", sentence)
    return attach_punctuation(_ELLIPSIS_BEFORE.sub("", sentence))
