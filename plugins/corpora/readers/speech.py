"""From CHAT's notation to the words as spoken."""

import re

import harness
from harness.helpers.text import attach_punctuation, count_words

BRACKETED_CODE = re.compile(r"\[[^\[\]]*\]")
UNINTELLIGIBLE = harness.LeftOut("holds unintelligible or untranscribed speech")
NO_WORD = harness.LeftOut("no word")

_NOT_MADE_OUT = re.compile(r"(?<![^\W_])(?:xxx|yyy|www|xx|yy)(?![^\W_]|\.\w)")
_TERMINATOR = re.compile(r"""\+[+/"=.!?]*([.!?])$""")
_NOT_A_WORD = re.compile(r"[&+#]|0(?![\d.,:]\d|\d*[1-9])|\([\d:.]+\)$")
_MARKS_IN_A_WORD = re.compile(
    r"↫[^↫]*↫|(?<=\w)[@$][\w:&+$*]*|(?<=[^\W\d]):+"
    r"|[\^()<>ˈˌ↑↓⇗↗→↘⇘∞≈≋≡∙⌈⌉⌊⌋∆∇⁎⁇°◉▁▔☺♋∬Ϋ∮§∾↻⤇⤆≠“”‹›]"  # noqa: RUF001
)


def is_unintelligible(utterance: str) -> bool:
    return bool(_NOT_MADE_OUT.search(BRACKETED_CODE.sub("", utterance)))


def as_spoken(tokens: list[str]) -> str | harness.LeftOut:
    """A sentence from an utterance's tokens, once retracings and bracketed codes are gone."""
    text = " ".join(word for token in tokens if (word := _spoken(token)))
    text = re.sub(r"^[, ]+|(?:, ?)+(?=[,.?!]|$)", "", text)  # commas beside what was dropped
    return attach_punctuation(text) if count_words(text) else NO_WORD


def line_as_spoken(utterance: str) -> str | harness.LeftOut:
    """The same for an utterance that someone else has partly cleaned."""
    if is_unintelligible(utterance):
        return UNINTELLIGIBLE
    return as_spoken(BRACKETED_CODE.sub(" ", utterance).split())


def _spoken(token: str) -> str:
    if token.isalpha() and token.isascii():
        return token
    if token in ("‡", "„"):
        return ","
    if terminator := _TERMINATOR.match(token):
        return terminator[1]
    if _NOT_A_WORD.match(token):
        return token[-1] if token[-1] in ".?!" else ""
    return re.sub("[+_]", " ", _MARKS_IN_A_WORD.sub("", token)).strip()
