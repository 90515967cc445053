"""Telling a text's language, and whether it has spaces between its words."""

import re
from collections import Counter
from collections.abc import Sequence

from ..base.errors import HarnessError
from .sentences import count_words

_PASSAGES = 20
_SENTENCES_JUDGED = 5000

_CHINESE_CHARACTERS = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "\u3041-\u30ff\uff66-\uff9f"
_THAI_LAO_BURMESE_KHMER = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED_SCRIPT = re.compile(f"[{_CHINESE_CHARACTERS}{_KANA}{_THAI_LAO_BURMESE_KHMER}]")
# Roughly, a word has under two Chinese characters, three kana or five Thai letters.
_WORDS_A_LETTER = {
    re.compile(f"[{_CHINESE_CHARACTERS}]"): 0.6,
    re.compile(f"[{_KANA}]"): 0.3,
    re.compile(f"[{_THAI_LAO_BURMESE_KHMER}]"): 0.2,
}


def is_unspaced(sentences: Sequence[str]) -> bool:
    """Whether a text's words are run together, as in written Chinese, Japanese or Thai.

    The text is judged as a whole, and the answer is False once its words are spaced.
    """
    sample = sentences[:: 1 + len(sentences) // _SENTENCES_JUDGED]
    return misses_words(sum(map(count_words, sample)), sum(map(words_run_together, sample)))


def misses_words(counted: int, run_together: float) -> bool:
    """Whether counting by spaces misses over a third of the words. A few long ones do not."""
    return run_together > counted / 2


def words_run_together(sentence: str) -> float:
    """About how many more words a sentence holds than its spaces show."""
    if sentence.isascii() or not _UNSPACED_SCRIPT.search(sentence):
        return 0
    more = 0.0
    for token in sentence.split():
        words = sum(share * len(script.findall(token)) for script, share in _WORDS_A_LETTER.items())
        more += max(0, words - 1)
    return more


def guess_language(sentences: Sequence[str]) -> str | None:
    """The ISO 639-1 code of most of the text, or None if it is too short to tell."""
    votes = _votes(sentences)
    return votes.most_common(1)[0][0] if votes else None


def require_language(sentences: Sequence[str], language: str, corpus: str, parser: str) -> None:
    votes = _votes(sentences)
    if votes[language] * 4 < votes.total():
        found = votes.most_common(1)[0][0]
        raise HarnessError(
            f"{corpus}: the language looks like {found!r}, but {parser} would use its model for "
            f"{language!r}. Give --parser {parser}:language={found} or {parser}:model=FILE; "
            f"language={language} insists."
        )


def _votes(sentences: Sequence[str]) -> Counter[str]:
    from py3langid import classify

    # Single utterances are too short to judge, so they are judged in passages from all over.
    passages = [" ".join(sentences[start::_PASSAGES][:40]) for start in range(_PASSAGES)]
    votes = Counter(classify(passage)[0] for passage in passages if len(passage) >= 200)
    if not votes and len(whole := " ".join(sentences)) >= 100:
        votes[classify(whole)[0]] = 1
    return votes
