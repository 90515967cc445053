"""Examples in the forms that Stanza's trainers take."""

from collections.abc import Iterator
from typing import Any

import harness

from ..examples import Sentence, written


def labels(sentence: Sentence) -> str:
    """A digit for each character: 1 ends a token, 3 ends a multi-word token, and the rest are 0.

    At the end of the sentence, 1 and 3 become 2 and 4.
    """
    digits = ""
    for position, token in enumerate(sentence, 1):
        ending = 3 if len(token.words) > 1 else 1
        if position == len(sentence):
            ending += 1
        if token.after_space:
            digits += "0"
        digits += "0" * (len(token.text) - 1) + str(ending)
    return digits


def pieces(sentence: Sentence, most_characters: int) -> Iterator[Sentence]:
    """The sentence cut between tokens. The pieces are text, no longer trees."""
    piece: Sentence = []
    for token in sentence:
        if piece and len(written([*piece, token])) > most_characters:
            yield piece
            piece = []
        piece.append(token if piece else token._replace(after_space=False))
    yield piece


def entries(sentence: Sentence) -> list[dict[str, Any]]:
    """The sentence as `stanza.Document` takes it."""
    rows: list[dict[str, Any]] = []
    position = 0
    for token in sentence:
        if len(token.words) > 1:
            rows.append({"id": (position + 1, position + len(token.words)), "text": token.text})
        for word in token.words:
            form, upos, head, relation, _, feats = word
            position += 1
            tags = {"lemma": known_lemma(word), "upos": upos, "feats": feats}
            rows.append({"id": position, "text": form, **tags, "head": head, "deprel": relation})
    return rows


def known_lemma(word: harness.Word) -> str:
    """Stanza's lemmatizer gives the form where it knows no lemma, so its parser trains on that."""
    return word.form if word.lemma == "_" else word.lemma
