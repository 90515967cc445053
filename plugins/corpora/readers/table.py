"""Tables with a column of sentences, such as those of childes-db."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, islice
from statistics import median
from typing import Any

import harness
from harness.helpers.files import format_suffix, read_head

from . import ages, rows
from .layout import CHARACTERS_JUDGED, are_paragraphs
from .sentences import ENDS_SENTENCE, SplitsSentences
from .signs import is_wiki_json
from .speakers import HasAges, Speaker
from .speech import line_as_spoken

_TEXT = ("text", "utterance", "gloss", "sentence")
_ROLE = ("speaker_role", "role")
_CODE = ("speaker_code", "speaker", "participant")
_CHILD = ("child", "child_name", "target_child_name", "target_child_id", "child_id")
_CORPUS = ("corpus_name", "corpus")
_AGE = (
    *(f"age_{word}{unit}" for unit in ages.MONTHS_IN for word in ("", "in_")),
    *("target_child_age", "child_age", "age"),
)
_MISSING = frozenset(["", "NA", "N/A", "#N/A", "NULL", "NaN", r"\N"])
_OLDEST_CHILD_MONTHS = 18 * 12
_ROWS_JUDGED, _LINES_JUDGED = 200, 20


class Table(HasAges, SplitsSentences):
    """CSV, TSV, JSON Lines or Parquet with a column of sentences, such as a childes-db export."""

    suffixes = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".parquet")

    column: str | None = None
    """The sentences' column. By default, the one named text, utterance, gloss or sentence."""
    header: bool = True
    """Whether a row names the columns. If none does, they are called 1, 2 and so on."""
    age_column: str | None = None
    """The column with the child's age. By default, one such as age_months or target_child_age."""
    age_unit: ages.Unit | None = None
    """The ages' unit, where the column's name does not give it."""
    prose: bool | None = None
    """Whether to split each cell into sentences. By default, cells with paragraphs are an error."""

    @classmethod
    def recognizes(cls, head: str) -> bool:
        if head.startswith(rows.PARQUET_START + "\x15"):
            return True
        if re.match(r'\s*\{\s*"[^\n]*(\}[ \t]*(\n|$)|$)', head):
            return not is_wiki_json(head)
        lines = [line for line in head.split("\n") if line.strip()]
        header = rows.find_header(lines[:3], _TEXT.__contains__)
        if header and len(header.names) > 1:
            below = lines[header.line : header.line + 1]
            return all(line.count(header.delimiter) >= len(header.names) - 1 for line in below)
        # A transcript's lines have a tab each too.
        return rows.have_columns(lines[:_LINES_JUDGED]) and not head.lstrip().startswith(
            tuple("@*")
        )

    def read(self, file: harness.File) -> Iterator[str | harness.LeftOut]:
        said = self._said(file)
        if self.prose:
            return self.split(said)
        first = list(islice(said, _ROWS_JUDGED))
        if self.prose is None and are_paragraphs([each for each in first if isinstance(each, str)]):
            raise harness.HarnessError(
                f"{file}: the cells are mostly paragraphs, not a sentence each. Use "
                f"table:path={self.path},prose=true to split them, or prose=false to keep them."
            )
        return chain(first, said)

    def child_speech(self) -> Iterator[harness.ChildUtterance]:
        for file in self.files():
            # A table that names no speakers, but gives ages, holds the children's own speech.
            months_of, only_children = self._age_reader(file), not self._names_speakers(file)
            for number, row, speaker, text in self._utterances(file):
                if (only_children or speaker.is_target) and isinstance(text, str):
                    months = months_of(number, row)
                    if not self.why_not_age(months):
                        name = _cell(row, _CHILD) or file.name.partition(".")[0]
                        child = "/".join(filter(None, [_cell(row, _CORPUS), name]))
                        yield harness.ChildUtterance(text, child, months)

    def _said(self, file: harness.File) -> Iterator[str | harness.LeftOut]:
        if self.speakers not in (("adults",), ("all",)) and not self._names_speakers(file):
            raise harness.HarnessError(
                f"{file}: no column says who speaks. Name one speaker_role or speaker_code, "
                "or leave out the option speakers."
            )
        months_of = self._age_reader(file)
        for number, row, speaker, text in self._utterances(file):
            wrong_age = self.why_not_age(months_of(number, row)) if self.limits_age else None
            yield wrong_age or self.why_not_speaker(speaker) or text

    def _names_speakers(self, file: harness.File) -> bool:
        """In JSON Lines, any record may be the first to have the key."""
        return any(name in row for _, row in self._rows(file) for name in _ROLE + _CODE)

    def _utterances(
        self, file: harness.File
    ) -> Iterator[tuple[int, dict[str, Any], Speaker, str | harness.LeftOut]]:
        column, speaker_for = "", cache(Speaker.create)
        for number, row in self._rows(file):
            column = column or self._text_column(list(row), file)
            if isinstance(row.get(column), list | dict | bytes):
                raise harness.HarnessError(
                    f"{file}, row {number}: {column} is not text. Choose another with column=NAME."
                )
            speaker = speaker_for(_cell(row, _CODE), _cell(row, _ROLE))
            text = _cell(row, (column,))
            if not text:
                yield number, row, speaker, harness.LeftOut("empty cell")
            elif column == "gloss" or speaker.role:
                yield number, row, speaker, _transcribed(text, _cell(row, ("type",)))
            else:
                yield number, row, speaker, text

    def _rows(self, file: harness.File) -> Iterator[rows.Row]:
        head = read_head(file, self.encoding)
        if head.startswith(rows.PARQUET_START) or format_suffix(file) == ".parquet":
            known = {*_ROLE, *_CODE, *_CHILD, *_CORPUS, *self._age_names(), "type"}
            yield from rows.parquet_rows(file, lambda name: name in known or self._is_text(name))
            return
        with harness.open_text(file, self.encoding) as rest:
            first = rest.readlines(CHARACTERS_JUDGED)
            lines, filled = chain(first, rest), next(filter(str.strip, first), "")
            if filled.lstrip().startswith(("{", "[")):
                yield from rows.json_rows(lines, file)
            elif filled:
                numbered = None if self.header else rows.numbered_columns(filled)
                header = numbered or rows.find_header(first, self._is_text)
                if not header:
                    raise self._no_column(file, f"the first line is {filled.strip()[:80]!r}")
                self._text_column(header.names, file)  # here, two of one name can still be seen
                yield from rows.delimited_rows(lines, header, file)

    def _is_text(self, name: str) -> bool:
        return name == rows.plain_name(self.column) if self.column else name in _TEXT

    def _text_column(self, names: list[str], file: harness.File) -> str:
        found = [name for name in names if self._is_text(name)]
        if not found:
            raise self._no_column(file, f"the columns are {', '.join(names[:30])}")
        if len(found) > 1:
            raise harness.HarnessError(
                f"{file}: the columns {' and '.join(found)} may each hold the sentences. "
                "Choose one with column=NAME, or rename the others."
            )
        return found[0]

    def _no_column(self, file: harness.File, seen: str) -> harness.HarnessError:
        return harness.HarnessError(
            f"{file}: no column named {self.column or 'text, utterance, gloss or sentence'} "
            f"({seen}). Use table:path={self.path},column=NAME, or header=false,column=NUMBER, "
            "or text:path=… for whole lines."
        )

    def _age_names(self) -> tuple[str, ...]:
        return (rows.plain_name(self.age_column),) if self.age_column else _AGE

    def _age_reader(self, file: harness.File) -> Callable[[int, dict[str, Any]], float | None]:
        """A function from a row to the child's age in months."""
        names, unit_of = self._age_names(), cache(lambda column: self._unit(column, file))

        def months_of(number: int, row: dict[str, Any]) -> float | None:
            column = next((name for name in names if name in row), "")
            written = _cell(row, (column,))
            if written.lower() in ("", "nan", "none", "null", "-", "?", "n/a"):
                return None
            if (months := ages.months_in_chat_age(written)) is not None:
                return months
            if (value := ages.number_in(written)) is None:
                raise harness.HarnessError(
                    f"{file}, line {number}: the age is {written!r}. Write it as 30.5 or 2;6.15."
                )
            return value * ages.MONTHS_IN[unit_of(column)]

        return months_of

    def _unit(self, column: str, file: harness.File) -> ages.Unit:
        if unit := self.age_unit or ages.unit_in_name(column):
            return unit
        if column != "target_child_age":
            raise harness.HarnessError(
                f"{file}: the unit of {column} is not given. Rename the column age_months, "
                "age_days or age_years, or add age_unit=months."
            )
        # childes-db stores days, and its R package turns them into months under the same name.
        values = {ages.number_in(_cell(row, (column,))) for _, row in self._rows(file)}
        typical = median(value for value in values if value is not None)
        return "days" if typical > _OLDEST_CHILD_MONTHS else "months"


def _cell(row: dict[str, Any], names: tuple[str, ...]) -> str:
    """The first of these cells that holds a value."""
    for name in names:
        if (value := row.get(name)) is not None and (text := str(value).strip()) not in _MISSING:
            return text
    return ""


def _transcribed(text: str, kind: str) -> str | harness.LeftOut:
    """childes-db records an utterance's last mark as its type."""
    if kind and not ENDS_SENTENCE.search(text):
        text += " ?" if "question" in kind.lower() else " !" if "emphatic" in kind.lower() else " ."
    return line_as_spoken(text)
