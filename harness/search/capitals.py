"""Which capitals belong to a word, as a name's does, and which to its place in the sentence."""

from collections import Counter
from collections.abc import Sequence

from ..text.sentences import has_word

# After these a sentence goes on. After any other mark, a new one may begin.
_PAUSES = (",", ";")


class Capitals:
    """How a treebank's words are written where their place gives them no capital."""

    def __init__(self, forms: Sequence[str], tags: Sequence[str], starts: Sequence[int]) -> None:
        self._forms, self._tags = forms, tags
        letters = "".join(set(forms))
        # As Turkish has, whose capital of i is İ. A foreign name or two do not make it so.
        self._has_dotless_i = 10 * letters.count("\u0131") > letters.count("i")
        self._first = {self._first_word(start) for start in starts}
        self._starts = set(starts)
        # How much more often each word, and each part of speech, has a capital than not.
        self._by_word: Counter[tuple[str, str]] = Counter()
        self._by_tag: Counter[str] = Counter()
        inside = Counter(
            (forms[word], tags[word]) for word in range(len(forms)) if not self._may_open(word)
        )
        for (form, tag), count in inside.items():
            self._by_word[self._small(form), tag] += count * _case(form)
            self._by_tag[tag] += _case(form)  # by distinct words, or `I` would decide for pronouns
        self._opens_with_capitals = sum(_case(forms[word]) for word in self._first) > 0

    def exchanged(self, one: int, other: int) -> tuple[str, str]:
        """What stands at each of two places, once their words have changed places."""
        return self._moved(other, to=one), self._moved(one, to=other)

    def _moved(self, word: int, to: int) -> str:
        form = self._forms[word]
        if self._gives_capital(to):
            return form if _has_inner_capital(form) else self._capitalised(form)
        return self._small(form) if self._has_borrowed_capital(word) else form

    def _gives_capital(self, place: int) -> bool:
        """Whether any word would have a capital here."""
        if place in self._first and self._opens_with_capitals:
            return _case(self._forms[place]) >= 0
        return self._has_borrowed_capital(place)

    def _has_borrowed_capital(self, word: int) -> bool:
        """Whether it has a capital only because of its place."""
        form, tag = self._forms[word], self._tags[word]
        if not self._may_open(word) or _case(form) <= 0 or _has_inner_capital(form):
            return False
        if more_capitals := self._by_word[self._small(form), tag]:
            return more_capitals < 0
        is_name = tag == "PROPN" or self._by_tag[tag] > 0
        return self._opens_with_capitals and not is_name

    def _may_open(self, word: int) -> bool:
        """Whether a sentence may begin with it."""
        if word in self._first or word in self._starts:
            return True
        before = self._forms[word - 1]
        return not has_word(before) and before not in _PAUSES

    def _first_word(self, start: int) -> int:
        """Past any opening marks."""
        words = range(start, len(self._forms))
        return next((word for word in words if has_word(self._forms[word])), start)

    def _small(self, form: str) -> str:
        initial = form[:1].replace("İ", "i")
        if self._has_dotless_i:
            initial = initial.replace("I", "\u0131")
        return initial.lower() + form[1:]

    def _capitalised(self, form: str) -> str:
        initial = form[:1].replace("i", "İ") if self._has_dotless_i else form[:1]
        return initial.title() + form[1:]


def _has_inner_capital(form: str) -> bool:
    """Such a word, as `TV` or `iPad`, is written alike everywhere."""
    return any(map(str.isupper, form[1:]))


def _case(form: str) -> int:
    """1 if it starts with a capital, −1 with a small letter, and 0 with neither."""
    if form[:1].istitle():
        return 1
    return -1 if form[:1].islower() else 0
