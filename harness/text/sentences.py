"""Sentences: cleaning them, counting their words, and storing them."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

_WORD = re.compile(r"[^\W_]\S*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_UNSEEN = re.compile(r"\ufeff|\x1b\[[\d;]*m")  # byte-order marks, and a terminal's colours
_SPACE_AT_PUNCTUATION = re.compile(r" (?=[.,;:!?…)\]}%]+(?: |$))|(?<=[(\[{¿¡]) ")
_OPENERS = ("Ps", "Pi")  # Unicode's categories for opening brackets and quotation marks


def clean(sentence: str) -> str:
    """The sentence in NFC, on one line, with single spaces and no control characters."""
    sentence = sentence.strip()  # so that a line end alone does not take the slow way
    if not sentence.isprintable():
        sentence = _CONTROL.sub(" ", _UNSEEN.sub("", sentence))
    elif sentence.isascii() and "  " not in sentence:
        return sentence
    return unicodedata.normalize("NFC", " ".join(sentence.split()))


def count_words(sentence: str) -> int:
    """The number of space-separated tokens that hold a letter or digit."""
    return len(_WORD.findall(sentence))


def has_word(sentence: str) -> bool:
    return sentence[:1].isalnum() or _WORD.search(sentence) is not None


def split_punctuation(token: str) -> tuple[str, str, str]:
    """The opening punctuation, the word and the closing punctuation: `(`, `swims` and `).`"""
    word = token.strip("".join(mark for mark in token if unicodedata.category(mark)[0] == "P"))
    return token.partition(word) if word else ("", "", token)


def attach_punctuation(tokenized: str) -> str:
    """`swims .` as `swims.`, for readers of tokenized formats."""
    return _SPACE_AT_PUNCTUATION.sub("", tokenized)


def space_words(tokens: Iterable[str]) -> str:
    """Tokens of a script with no spaces, as texts are stored: a space between any two words.

    Punctuation stays with its word, as in English.
    """
    text, opens = "", True
    for token in tokens:
        is_word, is_opener = has_word(token), unicodedata.category(token[:1] or " ") in _OPENERS
        text += f" {token}" if (is_word or is_opener) and not opens else token
        opens = not is_word and (is_opener or opens)
    return text


def read_sentences(path: Path) -> list[str]:
    """Clean sentences as `write_sentences` stored them."""
    return path.read_text("utf-8").split("\n")[:-1]


def write_sentences(path: Path, sentences: Iterable[str]) -> None:
    """One on each line, in UTF-8."""
    path.write_text("".join(f"{sentence}\n" for sentence in sentences), "utf-8", newline="\n")
