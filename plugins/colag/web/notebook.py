"""One user's saved grammars and annotations. Nothing else reads or writes those tables."""

from dataclasses import dataclass

import harness
from harness.helpers.text import clean

from .. import api
from .database import Database
from .fields import check_length, digest

LONGEST_ANNOTATION, LONGEST_GRAMMAR_NAME = 5000, 80
PATTERN = -1
"""In place of a derivation's id, for an annotation on the sentence's pattern."""
BUILT_IN = {
    name.title(): api.write_bits(api.values_of(grammar))
    for name, grammar in api.NAMED_GRAMMARS.items()
}

Annotations = dict[tuple[int, int], str]
"""By the ids of the sentence and the derivation."""


@dataclass(frozen=True)
class Notebook:
    _database: Database
    _user: int | None
    """A visitor who is not logged in has an empty notebook."""

    def grammars(self) -> dict[str, str]:
        """The bits of each, by name, after the built-in ones."""
        query = "SELECT name, bits FROM grammars WHERE user = ? ORDER BY name COLLATE NOCASE"
        return BUILT_IN | dict(self._database.rows(query, self._user))

    def save_grammar(self, name: str, values: api.Values) -> None:
        name = check_length(clean(name), "The name", LONGEST_GRAMMAR_NAME, 1)
        row = (self._user, name, api.write_bits(values))
        insert = "INSERT INTO grammars VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        with self._database.changing() as connection:
            if name.title() in BUILT_IN or not connection.execute(insert, row).rowcount:
                raise harness.HarnessError(
                    f"You already have a grammar named “{name}”. Choose another name."
                )

    def delete_grammar(self, name: str) -> str | None:
        """The bits that it had, if there was one."""
        where, key = "FROM grammars WHERE user = ? AND name = ?", (self._user, name)
        with self._database.changing() as connection:
            found = connection.execute(f"SELECT bits {where}", key).fetchone()
            connection.execute(f"DELETE {where}", key)
        return found[0] if found else None

    def annotations(self, first_sentence: int = 0, last_sentence: int = 2**31) -> Annotations:
        rows = self._database.rows(
            "SELECT sentence, derivation, text FROM annotations "
            "WHERE user = ? AND sentence BETWEEN ? AND ? ORDER BY sentence, derivation",
            self._user,
            first_sentence,
            last_sentence,
        )
        return {(sentence, derivation): text for sentence, derivation, text in rows}

    def annotate(self, sentence: int, derivation: int, text: str, seen: str) -> None:
        """Replace the annotation whose digest was `seen`. Empty text deletes it."""
        text = text.replace("\r\n", "\n").strip()
        if digest(text) == seen:
            return
        key = (self._user, sentence, derivation)
        where = "FROM annotations WHERE user = ? AND sentence = ? AND derivation = ?"
        with self._database.changing() as connection:
            found = connection.execute(f"SELECT text {where}", key).fetchone()
            stored = found[0] if found else ""
            if digest(stored) != seen and stored not in (text, ""):
                raise harness.HarnessError(
                    f"In another window, this annotation was changed to “{stored}”. "
                    "Save again to replace that with the text below."
                )
            check_length(text, "The annotation", LONGEST_ANNOTATION)
            connection.execute(f"DELETE {where}", key)
            if text:
                connection.execute("INSERT INTO annotations VALUES (?, ?, ?, ?)", (*key, text))
