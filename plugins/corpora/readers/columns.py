"""What a table's columns hold, decided from its first rows for all of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median
from typing import Any

import harness

from . import ages
from .labels import are_labelled
from .rows import Row
from .speakers import TARGET, Speaker, plain, role_named
from .speech import from_chat, from_writing, has_chat_codes, notation_of
from .transcripts import Notation

TEXT = ("text", "utterance", "gloss", "sentence")
ROLE = ("speaker_role", "participant_role", "role")
CODE = ("speaker_code", "speaker", "participant", "speaker_label", "who", "talker", "speaker_name")
CHILD = ("child", "child_name", "target_child_name", "target_child_id", "child_id")
CORPUS = ("corpus_name", "corpus")
DOCUMENT = (
    "transcript_id", "transcript", "doc_id", "document_id", "conversation_id", "dialogue_id",
    "filename", "file_name", "file",
)  # fmt: skip
SESSION = ("session_id", "session", "recording_id", "recording")
"""These may be numbered anew for each child."""
AGE = (
    *(f"age_{word}{unit}" for unit in ages.MONTHS_IN for word in ("", "in_")),
    "target_child_age",
    "child_age",
    "age",
)
BABY_BABEL = ("doc_id", "category", "data_source", "age_estimate")
_WORD_ORDER = ("token_order", "token_id", "token_index", "word_order", "word_id", "word_index")
KNOWN = frozenset(
    [*ROLE, *CODE, *CHILD, *CORPUS, *DOCUMENT, *SESSION, *AGE, *BABY_BABEL, *_WORD_ORDER, "type"]
)
_HEARER = ("address", "audience", "listener", "hearer", "direct", "recipient", "register", "to")
_MISSING = frozenset(["", "NA", "N/A", "#N/A", "NULL", "NaN", r"\N"])
_ROWS_JUDGED, _CHARACTERS_JUDGED = 2000, 1_000_000


def cell(row: dict[str, Any], names: Sequence[str]) -> str:
    """The first of these cells that holds a value."""
    for name in names:
        if (value := row.get(name)) is not None and (text := str(value).strip()) not in _MISSING:
            return text
    return ""


@dataclass
class Sheet:
    """One table: a file, or a sheet of a workbook."""

    file: harness.File
    rows: Callable[[], Iterator[Row]]
    """Reads them from the start."""
    text_column: Callable[[list[str]], str]
    """Chooses among the columns' names."""
    name: str = ""
    keys_vary: bool = False
    """In JSON Lines, any record may be the first to have a key."""

    @cached_property
    def first_rows(self) -> list[dict[str, Any]]:
        first, size = [], 0
        for _, row in islice(self.rows(), _ROWS_JUDGED):
            first.append(row)
            size += sum(len(value) for value in row.values() if isinstance(value, str))
            if size > _CHARACTERS_JUDGED:
                break
        return first

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.first_rows for name in row))

    @cached_property
    def text(self) -> str:
        return self.text_column(self.names)

    @cached_property
    def first_texts(self) -> list[str]:
        return [text for row in self.first_rows if (text := cell(row, (self.text,)))]

    def having(self, names: Sequence[str]) -> list[str]:
        """Those of these columns that a row may have."""
        return [n for n in names if (self.keys_vary or n in self.names) and n != self.text]

    @cached_property
    def codes(self) -> list[str]:
        """The columns that say who speaks, other than by role."""
        if any(name in self.names for name in ROLE + CODE):
            return self.having(CODE)
        return [*self.having(CODE), *filter(self._holds_speakers, self.names)]

    def _holds_speakers(self, name: str) -> bool:
        """Whatever it is called, as long as it is not called after who is spoken to."""
        if name in (self.text, *KNOWN) or any(word.startswith(_HEARER) for word in name.split("_")):
            return False
        values = [value for row in self.first_rows if (value := cell(row, (name,)))]
        roles = [role for value in values if len(value) < 30 and (role := role_named(value))]
        # With no adult among them, `boy` and `girl` only describe the children.
        are_adults = {Speaker(role=role).is_adult for role in set(roles)}
        return len(roles) > len(values) / 2 and are_adults == {True, False}

    @cached_property
    def has_speakers(self) -> bool:
        columns = [*ROLE, *self.codes]
        return any(name in self.names for name in columns)

    def has_speakers_anywhere(self) -> bool:
        if self.has_speakers or self.has_labels or self.has_documents:
            return True
        return self.keys_vary and any(name in row for _, row in self.rows() for name in ROLE + CODE)

    @cached_property
    def has_labels(self) -> bool:
        """Whether each cell starts with its speaker."""
        return not self.has_speakers and are_labelled(self.first_texts)

    @cached_property
    def has_documents(self) -> bool:
        """Whether each cell is a whole transcript or book, as in BabyBabelLM."""
        if self.has_speakers:
            return False
        if sum(name in self.names for name in BABY_BABEL) > 1 and "category" in self.names:
            return True
        return any("\n" in text and are_labelled(text.splitlines()) for text in self.first_texts)

    @cached_property
    def has_a_word_a_row(self) -> bool:
        single_words = sum(" " not in text for text in self.first_texts)
        is_numbered = any(name in self.names for name in _WORD_ORDER)
        return is_numbered and single_words > len(self.first_texts) / 2

    @cached_property
    def notation(self) -> Notation:
        if self.text == "gloss" or has_chat_codes(self.first_texts):
            return from_chat
        if self.has_speakers or self.has_labels:
            return notation_of(self.first_texts)
        return from_writing

    def speaker(self, code: str, role: str, child: str) -> Speaker:
        has_childs_name = code and plain(code) == plain(child) and not (role or role_named(code))
        if has_childs_name or (plain(role) == "child" and self._has_one_child):
            role = TARGET
        return Speaker.create(code, role)

    @cached_property
    def _has_one_child(self) -> bool:
        """Whether the role `child` can only mean the target."""
        people = {Speaker.create(cell(r, self.codes), cell(r, ROLE)) for r in self.first_rows}
        children = [each for each in people if each.is_target or plain(each.role) == "child"]
        return len(children) == 1 and not children[0].is_target

    def age_unit(self, column: str) -> ages.Unit | None:
        if column != "target_child_age":
            return ages.unit_in_name(column)
        # childes-db stores days, and its R package turns them into months under the same name.
        for rows in (self.first_rows, (row for _, row in self.rows())):
            written = {cell(row, (column,)) for row in rows}
            values = [value for value in map(ages.number_in, written) if value is not None]
            if values and median(values) > ages.ADULT_MONTHS:
                return "days"
        return "months"
