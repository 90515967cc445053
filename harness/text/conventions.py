"""Writing test sentences as the input would, so that a model is tested on grammar alone."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from .sentences import clean, split_punctuation

_APOSTROPHES = "'’"
_ELIDED = re.compile(r"\b(\w+['’]) (?=\w)")
_FEWEST_HOSTS = 10  # of an elided word; `James'` has only `s`


class Conventions:
    """The capitals and punctuation of an input, for the test sentences that are to follow it."""

    def __init__(self, input: Sequence[str], tests: Iterable[str]) -> None:
        text = " ".join(input)
        tokens = Counter(text.split())
        self._forms = _forms(tokens)
        self._later_forms = self._forms - _forms(Counter(each.partition(" ")[0] for each in input))
        self._test_forms = _forms(Counter(" ".join(tests).split()))
        self._vocabulary = {form.lower() for form in self._forms}

        initials = [sentence[0] for sentence in input]
        self._capitalises = sum(map(str.isupper, initials)) > sum(map(str.islower, initials))
        self._has_no_capitals = text.islower()
        endings = [_parts(sentence.rpartition(" ")[2]) for sentence in input]
        marked = [word for _, word, closing in endings if closing]
        self._ends_with_mark = 2 * len(marked) > len(endings)
        self._is_tokenized = 2 * marked.count("") > len(marked)
        # For each closing mark, how much more often it follows a space than a word.
        self._spacing: Counter[str] = Counter()
        for token, count in tokens.items():
            _, word, closing = _parts(token)
            self._spacing[closing] += -count if word else count
        apostrophe = max(_APOSTROPHES, key=text.count)
        self._apostrophes = str.maketrans(dict.fromkeys(_APOSTROPHES, apostrophe))
        # How many distinct words each is joined to by an apostrophe, as `l` is in French.
        self._hosts = Counter(
            form.partition(apostrophe)[0] for form in self._vocabulary if apostrophe in form[:-1]
        )

    def adapt(self, sentence: str) -> str:
        sentence = _ELIDED.sub(self._joined_if_elided, sentence.translate(self._apostrophes))
        words = [_parts(token) for token in sentence.split()]
        first = next((place for place, (_, word, _) in enumerate(words) if word), 0)
        opening, word, closing = words[first]
        words[first] = opening, self._as_first_word(word), closing
        if not self._ends_with_mark:
            words[-1] = *words[-1][:2], ""
        adapted = clean(" ".join(self._spaced(*parts) for parts in words))
        return adapted.lower() if self._has_no_capitals else adapted

    def in_vocabulary(self, sentence: str) -> bool:
        words = (_parts(token)[1] for token in sentence.lower().split())
        return self._vocabulary.issuperset(filter(None, words))

    def _joined_if_elided(self, found: re.Match[str]) -> str:
        """`l' adjoint` as `l'adjoint`, if that is how the input has it."""
        is_elided = self._hosts[found[1][:-1].lower()] >= _FEWEST_HOSTS
        return found[1] if is_elided and not self._is_tokenized else found[0]

    def _as_first_word(self, word: str) -> str:
        capital, small = word[:1].upper() + word[1:], word[:1].lower() + word[1:]
        if self._capitalises:
            return capital
        # A name keeps its capital. Only the inside of a sentence shows which words are names.
        for forms in (self._later_forms, self._forms):
            if forms[word] or forms[small]:
                return word if forms[word] > forms[small] else small
        return small if self._test_forms[small] else word

    def _spaced(self, opening: str, word: str, closing: str) -> str:
        if self._is_tokenized:
            return f"{opening} {self._split_at_clitic(word)} {closing}"
        space = " " if self._spacing[closing] > 0 else ""
        return opening + word + space + closing

    def _split_at_clitic(self, word: str) -> str:
        """`did n't`, if the input has the token `n't` and not `didn't`."""
        if word.lower() not in self._vocabulary:
            for cut in range(1, len(word) - 1):
                host, clitic = word[:cut], word[cut:]
                if any(mark in clitic[:2] for mark in _APOSTROPHES) and self._forms[clitic]:
                    return f"{host} {clitic}"
        return word


def _forms(tokens: Counter[str]) -> Counter[str]:
    """How often each word occurs, with its punctuation and without."""
    forms = Counter(tokens)
    for token, count in tokens.items():
        if (word := _parts(token)[1]) != token:
            forms[word] += count
    return forms


_parts = cache(split_punctuation)
