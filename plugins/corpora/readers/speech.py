"""From a transcriber's notation, CHAT's above all, to the words as spoken."""

import html
import re
from collections.abc import Sequence
from typing import Any

import harness
from harness.helpers.text import attach_punctuation, count_words

from .transcripts import Notation

UNINTELLIGIBLE = harness.LeftOut("holds unintelligible or untranscribed speech")
UNKNOWN_WORD = harness.LeftOut("holds a model's token for an unknown word")
NO_WORD = harness.LeftOut("no word")

_SURE_CODE = re.compile(
    r"\[(?:/+[-?]?|[<>]\d?|x \d+|[!?*]|(?:=[!?]?|::?|[+*%^-]) [^\[\]]+)\]|\(\.\.?\)|\x15"
    r"|(?<!\S)(?:&[-=+~]\w|\+(?:\.\.|//?)[.?])|\w@[a-z]{1,2}\b(?![.-]\w)"
)
_LIKELY_CODE = re.compile(r"[a-z][+_][a-z]|\w\([a-z]+\)|\([a-z]+\)\w|(?<!\S)[&0][a-z]+\b(?!;)")
_ONLY_WORDS = re.compile(r"[A-Za-z']+(?: [A-Za-z']+)* ?[.?!]?")
_NOT_MADE_OUT = re.compile(r"(?<![^\W_])(?:(?i:xxx|yyy)|www|xx|yy)(?![^\W_]|\.\w)")
_SAID_TO_BE_UNCLEAR = re.compile(r"(?i)[(\[<{]+(?:inaudible|unintelligible|unclear|xxx)\b")
_BRACKETED = re.compile(r"\[[^\[\]]*\]")
_RETRACING = re.compile(r"\[(?:/+[-?]?|e)\]")
_ASIDE = re.compile(r"(?<!\S)\(+[^\W\d][^()]*\)+(?![^\s.,?!])")
_SOUND = re.compile(r"\(+[^()]*\)+(?!\w)|\[[^\[\]]*\]|\{[^{}]*\}|<\w[^<>]*>|（[^（）]*）")  # noqa: RUF001
# A time mark keeps its numbers when it is pasted, and loses its hidden bullets.
_TIME_MARK = re.compile(r"\x15[^\x15]*\x15|[•·]?(?<![^\s•·.?!])\d+_\d+(?![^\s•·])[•·]?|•")
_OVERLAP_OR_UNDERLINE = re.compile(r"[⌈⌉⌊⌋]\d?|\x02[\x01-\x04]|[<>“”‹›〔〕]")  # noqa: RUF001
_TERMINATOR = re.compile(r"""\+[+/"=.!?]*([.!?])$""")
_NOT_A_WORD = re.compile(r"[&+#]|0(?![\d.,:]\d|\d*[1-9])|\([\d:.]+\)$")
_MARKS_IN_A_WORD = re.compile(
    r"↫[^↫]*↫|(?<=\w)[@$][\w:&+$*]*|(?<=[^\W\d]):+|(?<=[A-Za-z])[Ἡἡ]|Ἡ(?![\u0370-\u03ff])"
    r"|[\^()#~ˈˌ↑↓⇗↗→↘⇘∞≈≋≡∙∆∇⁎⁑⁇°◉▁▔☺♋∬Ϋ∮§∾↻⤇⤆≠]"  # noqa: RUF001
)
_ELEMENT = re.compile(r"<(\w+)(?: [^<>]*)?>(.*?)</\1>", re.IGNORECASE)
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_UNKNOWN_TOKEN = re.compile(r"(?i:<\|?unk\|?>)|\[UNK\]")
_SPECIAL_TOKEN = re.compile(r"(?i:<\|\w+\|>|</?s>|<(?:[be]os|pad)>)|\[(?:CLS|SEP|PAD|[BE]OS)\]")


def notation_of(utterances: Sequence[str]) -> Notation:
    """How to read a transcript, from its first utterances. It is one way for the whole file."""
    coded = sum(bool(_SURE_CODE.search(u) or _LIKELY_CODE.search(u)) for u in utterances)
    return from_chat if coded > len(utterances) / 100 else from_plain_transcript


def has_chat_codes(lines: Sequence[str]) -> bool:
    """Whether lines that nothing else marks as a transcript's are full of CHAT's codes."""
    return sum(bool(_SURE_CODE.search(line)) for line in lines) > len(lines) / 20


def from_chat(utterance: str) -> str | harness.LeftOut:
    if _ONLY_WORDS.fullmatch(utterance):  # as most are
        return UNINTELLIGIBLE if _NOT_MADE_OUT.search(utterance) else attach_punctuation(utterance)
    if isinstance(text := from_writing(utterance), harness.LeftOut):
        return text
    text = _BRACKETED.sub(lambda code: code[0] if _RETRACING.fullmatch(code[0]) else " ", text)
    if _is_unintelligible(text):
        return UNINTELLIGIBLE
    text = _ASIDE.sub(" ", _TIME_MARK.sub(" ", text))
    if _RETRACING.search(text):
        text = _without_retracings(re.sub(r"(?<=[⌈⌉⌊⌋])\d", "", text))
    tokens = _OVERLAP_OR_UNDERLINE.sub("", text).split()
    return _sentence(" ".join(word for token in tokens if (word := _spoken(token))))


def from_plain_transcript(utterance: str) -> str | harness.LeftOut:
    """Where `&` and `+` are words, and what stands in brackets was not said."""
    if _SURE_CODE.search(utterance) or _ONLY_WORDS.fullmatch(utterance):
        return from_chat(utterance)
    if isinstance(text := from_writing(utterance), harness.LeftOut):
        return text
    if _is_unintelligible(text):
        return UNINTELLIGIBLE
    return _sentence(" ".join(_SOUND.sub(" ", text).split()))


def from_writing(text: str) -> str | harness.LeftOut:
    """Only HTML and a language model's special tokens go."""
    if "<" in text:
        text, found = _LINE_BREAK_TAG.sub(" ", text), 1
        while found:
            text, found = _ELEMENT.subn(r"\2", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return without_special_tokens(text)


def without_special_tokens(text: str) -> str | harness.LeftOut:
    if "<" not in text and "[" not in text:
        return text
    return UNKNOWN_WORD if _UNKNOWN_TOKEN.search(text) else _SPECIAL_TOKEN.sub(" ", text)


def parse_chat(transcript: str) -> Any:
    """pylangacq's reading of the headers and the main tiers."""
    from pylangacq import CHAT

    return CHAT.from_strs([transcript], parallel=False, strict=False, mor_tier=None, gra_tier=None)


def _without_retracings(utterance: str) -> str:
    parsed = parse_chat(f"*A:\t{' '.join(utterance.split())}\n")
    return " ".join(token.word for each in parsed.utterances() for token in each.tokens or ())


def _is_unintelligible(text: str) -> bool:
    return bool(_NOT_MADE_OUT.search(text) or _SAID_TO_BE_UNCLEAR.search(text))


def _sentence(text: str) -> str | harness.LeftOut:
    text = re.sub(r"^[, ]+|(?:, ?)+(?=[,.?!]|$)", "", text)  # commas beside what was dropped
    return attach_punctuation(text) if count_words(text) else NO_WORD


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
