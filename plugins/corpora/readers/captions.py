"""What subtitles hold besides speech."""

import html
import re

import harness
from harness.helpers.text import count_words

from .sentences import STOPS

TURN = "\x01"
"""Stands for the dash or name that marks a new speaker. No `strip` takes it for white space."""

_STYLING = re.compile(r"</?[^\W\d][^<>]*>|\{[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】")  # noqa: RUF001
_SONG = re.compile(r"[♪♫]+[^♪♫]*[♪♫]+|[♪♫].*|(?m:^[-\s]*#\s.*)")
_CREDIT = re.compile(
    r"\bwww\.\S|https?://|\bopensubtitles\b|\bamara\.org"
    r"|^\W*(sub(title)?s|subtitled|captions|captioning|(re)?sync\w*)"
    r"( (and|&) \w+)?( (provided|created|ripped))? by\b",
    re.IGNORECASE | re.MULTILINE,
)
_DASH = re.compile(rf"(?m)(?:^|(?<=[{STOPS}]) )[ \t]*(?:[-‐–—]+(?![\d-])|>>+)")  # noqa: RUF001
_NAME = re.compile(rf"(?m)(?:^|(?<={TURN})) *([^\W\d][\w .'#-]{{1,24}}):(?=\s|$)")


def spoken_part(caption: str) -> str | harness.LeftOut:
    """A caption's lines without styling, sounds and songs, and with `TURN` before each turn."""
    text = _STYLING.sub("", html.unescape(caption))
    text = re.sub("[\u200e\u200f\u202a-\u202e]", "", text)
    if _CREDIT.search(text):
        return harness.LeftOut("subtitler's credit")
    text = _DASH.sub(TURN, _SONG.sub("", _SOUND.sub("", text)))
    text = _NAME.sub(lambda name: TURN if name[1].isupper() else name[0], text)
    return text if count_words(text) else harness.LeftOut("sound, song or no word")
