"""Telling whether two written sentences say the same."""

import unicodedata

_WITHOUT_PUNCTUATION = {
    code: None for code in range(0x10000) if unicodedata.category(chr(code))[0] in "PZ"
}


def bare_words(sentence: str) -> str:
    """Without case, spaces or punctuation, so that `You can go.` attests `you can go?` too."""
    return sentence.casefold().translate(_WITHOUT_PUNCTUATION)
