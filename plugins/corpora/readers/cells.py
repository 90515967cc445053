"""From a table's rows to utterances."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import harness

from . import ages, columns
from .columns import Sheet, cell
from .labels import are_labelled, label_in, labelled_turns
from .layout import are_wrapped, unwrapped
from .sentences import ENDS_SENTENCE
from .speakers import NOBODY
from .speech import from_writing
from .transcripts import Turn, stem_of

EMPTY = harness.LeftOut("empty cell")

_NO_AGE = ("", "nan", "none", "null", "-", "?", "n/a")


@dataclass(frozen=True)
class Ages:
    """Where a table has the child's age."""

    columns: Sequence[str]
    unit: ages.Unit | None
    are_needed: bool
    """If they are not, an age that cannot be read is no reason to stop."""


def row_turns(
    sheet: Sheet, age: Ages, rows_are_documents: bool
) -> Iterator[Turn | harness.LeftOut]:
    """For a table with an utterance a row."""
    roles, children, corpora = map(sheet.having, (columns.ROLE, columns.CHILD, columns.CORPUS))
    documents, sessions, kinds = map(sheet.having, (columns.DOCUMENT, columns.SESSION, ("type",)))
    age_columns, months_in = sheet.having(age.columns), _age_reader(sheet, age)
    speaker_columns, speaker_for = [*roles, *sheet.codes], cache(sheet.speaker)
    is_transcript = sheet.notation is not from_writing

    def document_of(number: int, row: dict[str, Any], child: str, months: float | None) -> str:
        if named := cell(row, documents):
            return named
        if rows_are_documents:
            return str(number)
        # With no session either, a child at one age is one recording.
        session = cell(row, sessions) or (months if child else "")
        return f"{child}/{session}"

    speaker, last_document = NOBODY, ""
    for number, row in sheet.rows():
        text, child, corpus = _text(sheet, number, row), cell(row, children), cell(row, corpora)
        try:
            months = months_in(*_age_cell(row, age_columns))
        except ValueError as error:
            raise harness.HarnessError(f"{sheet.file}, line {number}: {error}") from None
        document = f"{sheet.name}/{corpus}/{document_of(number, row, child, months)}"
        code, role = cell(row, sheet.codes), cell(row, roles)
        if sheet.has_labels:
            code, text = label_in(text)
        # People who type a table name a speaker once, and leave the cells below blank.
        is_blank = not (code or role) and all(row.get(n) == "" for n in speaker_columns)
        if not is_blank or document != last_document:
            speaker = speaker_for(code, role, child)
        last_document = document
        if not text:
            yield EMPTY
            continue
        if is_transcript and (kind := cell(row, kinds)):
            text = _with_final_mark(text, kind)
        if corpus:  # two corpora may each have an Adam
            child = f"{corpus}/{child or stem_of(sheet.file)}"
        yield Turn(text, sheet.notation, speaker, document, months, child)


def document_turns(sheet: Sheet) -> Iterator[Turn | harness.LeftOut]:
    """For a table with a whole transcript, book or article in each row."""
    for number, row in sheet.rows():
        lines = _text(sheet, number, row).splitlines()
        # BabyBabelLM's estimates are also ranges of years, which are no child's age.
        months = ages.months_in_chat_age(cell(row, ("age_estimate",)))
        document = f"{sheet.name}/{number}"
        if not lines:
            yield EMPTY
        elif are_labelled(lines):
            for turn in labelled_turns(lines, lines):
                if isinstance(turn, Turn):
                    turn = turn._replace(document=document, age_months=months)
                yield turn
        else:
            paragraphs = unwrapped(lines) if are_wrapped(lines[:200]) else lines
            for paragraph in filter(str.strip, paragraphs):
                yield Turn(paragraph, from_writing, NOBODY, document, months)


def _text(sheet: Sheet, number: int, row: dict[str, Any]) -> str:
    if isinstance(row.get(sheet.text), list | dict | bytes):
        raise harness.HarnessError(
            f"{sheet.file}, row {number}: {sheet.text} is not text. "
            "Choose another with column=NAME."
        )
    return cell(row, (sheet.text,))


def _age_cell(row: dict[str, Any], names: Sequence[str]) -> tuple[str, str]:
    for name in names:
        if name in row:
            return name, cell(row, (name,))
    return "", ""


def _age_reader(sheet: Sheet, age: Ages) -> Callable[[str, str], float | None]:
    """A function from a column and what a cell of it says to the child's age in months."""
    unit_of = cache(sheet.age_unit)

    @cache
    def months_in(column: str, written: str) -> float | None:
        if written.lower() in _NO_AGE:
            return None
        if (months := ages.months_in_chat_age(written)) is not None:
            return months
        value = ages.number_in(written)
        if value is not None and (unit := age.unit or unit_of(column)):
            return value * ages.MONTHS_IN[unit]
        if not age.are_needed:
            return None
        if value is None:
            raise ValueError(f"the age is {written!r}. Write it as 30.5 or 2;6.15.")
        raise ValueError(
            f"the unit of {column} is not given. Rename the column age_months, age_days or "
            "age_years, or add age_unit=months."
        )

    return months_in


def _with_final_mark(text: str, kind: str) -> str:
    """childes-db records an utterance's last mark as its type."""
    if ENDS_SENTENCE.search(text):
        return text
    if "question" in kind.lower():
        return f"{text} ?"
    return f"{text} !" if "emphatic" in kind.lower() else f"{text} ."
