"""One sentence's tree, for reading word by word."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(eq=False)
class Token:
    """A word in a tree. A value that the parser does not give is `_`."""

    position: int
    """From 1, as in CoNLL-U."""
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    relation: str
    head: "Token | None" = field(default=None, repr=False)
    """None for the root."""
    dependents: list["Token"] = field(default_factory=list, repr=False)
    """In the order of the sentence."""


@dataclass(eq=False)
class Sentence:
    """A parsed sentence. It can be iterated and indexed, from 0, like its list of `words`."""

    text: str
    words: list[Token] = field(repr=False)

    @property
    def root(self) -> Token:
        """The word that has no head."""
        return next(word for word in self.words if word.head is None)

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Token]:
        return iter(self.words)

    def __getitem__(self, index: int) -> Token:
        return self.words[index]
