"""Sentences as running text: a word for each token, and the force as final punctuation."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import harness
from harness.helpers.text import clean, count_words

from ..domain import Sentence, sentence_at, sentence_id
from ..tokens import MARKS, SPELLINGS, WA, spellings_like, split_force

Entries = Mapping[str, Sequence[str]]
"""The words for each token, and under `[+WA]` the endings that mark a topic."""

BUILTIN = "builtin"
_BARE = {spelling: [spelling] for spelling in SPELLINGS if WA not in spelling} | {WA: [WA]}
_OURS = {
    "S": "mommy daddy grandma grandpa teddy",
    "O1": "milk juice apples cookies books toys",
    "O2": "baby kitty puppy bunny",
    "O3": "home school lunch bedtime",
    "P": "at after before",
    "Adv": "today again quickly gently",
    "Verb": "give bring show throw send",
    "Aux": "will can should",
    "Not": "not",
    "Never": "never",
    "ka": "ka",
    "S[+WH]": "who",
    "O1[+WH]": "what",
    "O2[+WH]": "whom",
    "O3[+WH]": "where",
    "Adv[+WH]": "how",
    WA: "-wa",
}


class Lexicon:
    """Each word belongs to one token, so that a text has exactly one pattern."""

    def __init__(self, entries: Entries, source: object = "The lexicon") -> None:
        self.entries = {**_BARE, **entries}
        self._forms = {spelling: self._forms_of(spelling) for spelling in SPELLINGS}
        self._spelling: dict[str, str] = {}
        for spelling, forms in self._forms.items():
            for form in forms:
                if (other := self._spelling.setdefault(form, spelling)) != spelling:
                    raise harness.HarnessError(
                        f"{source}: {form!r} is both {other} and {spelling}, so a sentence's "
                        "pattern would be in doubt. Give each token words of its own."
                    )

    @classmethod
    def named(cls, name: Path | str | None) -> "Lexicon":
        """The tokens themselves for None, ours for `builtin`, or else a file's."""
        if name is None:
            return cls({})
        if name == BUILTIN:
            return cls({token: words.split() for token, words in _OURS.items()})
        if not Path(name).is_file():
            raise harness.HarnessError(f"{name}: no such file. Give lexicon={BUILTIN}, or a path.")
        return cls(_read(Path(name)), name)

    def say(self, sentence: Sentence, rng: random.Random) -> str:
        words = (rng.choice(self._forms[spelling]) for spelling in sentence.pattern.split())
        return " ".join(words) + MARKS[sentence.force]

    def read(self, text: str) -> Sentence | None:
        """The sentence of the domain that the text is, if any."""
        force, rest = split_force(text)
        spellings = [self._spelling.get(word, "?") for word in rest.split()]
        found = sentence_id(force, " ".join(spellings)) if force else None
        return None if found is None else sentence_at(found)

    def _forms_of(self, spelling: str) -> list[str]:
        endings = self.entries[WA] if WA in spelling else [""]
        return [word + end for word in self.entries[spelling.removesuffix(WA)] for end in endings]


def _read(path: Path) -> Entries:
    entries: dict[str, list[str]] = {}
    for number, line in enumerate(harness.read_whole(path).splitlines(), 1):
        if fields := clean(line.partition("#")[0]).split():
            try:
                entries.setdefault(_token(fields[0]), []).extend(_words(fields[1:]))
            except harness.HarnessError as error:
                raise harness.HarnessError(f"{path}, line {number}: {error}") from None
    if not entries:
        raise harness.HarnessError(f"{path}: no entries. Write lines such as 'Verb give show'.")
    return entries


def _token(text: str) -> str:
    if text.upper() in (WA, WA.strip("[]")):
        return WA
    token = spellings_like(text)[0]
    if WA in token or text[0] in "[+":
        raise harness.HarnessError(
            f"{text} takes no words. List wh-words by token, as in 'O1[+WH] what', and the topic "
            "marker as an ending, as in '[+WA] -wa'."
        )
    return token


def _words(words: list[str]) -> list[str]:
    if not words or any(not count_words(each) or split_force(each)[0] for each in words):
        raise harness.HarnessError(
            "give the token's words after it, each with a letter or digit and with no final "
            f"{' '.join(MARKS.values())}"
        )
    return words
