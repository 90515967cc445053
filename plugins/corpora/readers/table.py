"""Tables with a column of sentences, such as those of childes-db, or of whole documents."""

import re
from collections.abc import Iterator
from functools import partial

import harness
from harness.helpers.files import format_suffix, read_head

from . import ages, columns, rows, workbooks
from .cells import Ages, document_turns, row_turns
from .columns import Sheet
from .elan_export import elan_separator
from .labels import are_labelled
from .layout import are_paragraphs, open_lines
from .sentences import SplitsSentences
from .signs import is_wiki_json
from .transcripts import Said, Transcripts, Turn

_ROWS_JUDGED, _LINES_JUDGED = 200, 20
# It is on one line, which may go on beyond the part of the file that was read.
_STARTS_WITH_JSON_RECORD = re.compile(r'\s*\{\s*"[^\n]*(\}[ \t]*(\n|$)|$)')


class Table(Transcripts, SplitsSentences):
    """CSV, TSV, Excel, JSON Lines or Parquet with a column of text, such as a childes-db export."""

    suffixes = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".parquet", *workbooks.SUFFIXES)
    libraries = ("python-calamine", *Transcripts.libraries, *SplitsSentences.libraries)

    column: str | None = None
    """The sentences' column. By default, the one named text, utterance, gloss or sentence."""
    header: bool = True
    """Whether a row names the columns. If none does, they are called 1, 2 and so on."""
    sheet: str | None = None
    """The sheet of a workbook. By default, every visible sheet that has the sentences' column."""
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
        if _STARTS_WITH_JSON_RECORD.match(head):
            return not is_wiki_json(head)
        lines = [line for line in head.split("\n") if line.strip()][:_LINES_JUDGED]
        header = rows.find_header(lines, columns.TEXT.__contains__)
        if header and columns.KNOWN.intersection(header.names):
            return True
        if header and len(header.names) > 1 and header.line <= 3:
            below = "".join(lines[header.line : header.line + 1])
            is_whole = below.count(header.delimiter) >= len(header.names) - 1
            return not below or is_whole or below.count('"') % 2 == 1  # a cell of several lines
        # The lines of transcripts and of ELAN's exports have tabs too.
        if head.lstrip().startswith(("@", "*")) or not rows.have_columns(lines):
            return False
        return not are_labelled(lines) and not elan_separator(head)

    def read(self, file: harness.File) -> Iterator[Said]:
        for sheet in self._sheets(file):
            if isinstance(sheet, harness.LeftOut):
                yield sheet
                continue
            self._check(sheet)
            said = self.chosen(self._turns(sheet, needs_ages=self.limits_age))
            splits = sheet.has_documents if self.prose is None else self.prose
            yield from self.split(said) if splits else said

    def turns(self, file: harness.File) -> Iterator[Turn | harness.LeftOut]:
        for sheet in self._sheets(file):
            if isinstance(sheet, Sheet):
                yield from self._turns(sheet, needs_ages=True)

    def child_turns(self, file: harness.File) -> Iterator[Turn]:
        sheets = [each for each in self._sheets(file) if isinstance(each, Sheet)]
        if any(sheet.has_speakers_anywhere() for sheet in sheets):
            yield from super().child_turns(file)
        else:  # a table that names no speakers, but gives ages, holds the children's own speech
            yield from (turn for turn in self.turns(file) if isinstance(turn, Turn))

    def _turns(self, sheet: Sheet, needs_ages: bool) -> Iterator[Turn | harness.LeftOut]:
        if sheet.has_a_word_a_row:
            raise harness.HarnessError(
                f"{sheet.file}: each row is a word, as childesr's get_tokens gives them. "
                "Give a table with an utterance a row, such as that of get_utterances."
            )
        if sheet.has_documents:
            return document_turns(sheet)
        names = (rows.plain_name(self.age_column),) if self.age_column else columns.AGE
        age = Ages(names, self.age_unit, are_needed=needs_ages)
        return row_turns(sheet, age, rows_are_documents=bool(self.prose))

    def _check(self, sheet: Sheet) -> None:
        if self.names_speakers and not sheet.has_speakers_anywhere():
            raise harness.HarnessError(
                f"{sheet.file}: no column says who speaks. Name one speaker_role or speaker_code, "
                "or leave out the option speakers."
            )
        is_undecided = self.prose is None and not sheet.has_documents
        if is_undecided and are_paragraphs(sheet.first_texts[:_ROWS_JUDGED]):
            raise harness.HarnessError(
                f"{sheet.file}: the cells are mostly paragraphs, not a sentence each. Use "
                f"table:path={self.path},prose=true to split them, or prose=false to keep them."
            )

    def _sheets(self, file: harness.File) -> list[Sheet | harness.LeftOut]:
        text_column, head = partial(self._text_column, file=file), read_head(file, self.encoding)
        if format_suffix(file) in workbooks.SUFFIXES and "\0" in head:
            return self._workbook_sheets(file)
        if head.startswith(rows.PARQUET_START) or format_suffix(file) == ".parquet":
            sheet = Sheet(file, partial(rows.parquet_rows, file, self._is_wanted), text_column)
        elif head.lstrip().startswith(("{", "[")):
            sheet = Sheet(file, partial(self._json_rows, file), text_column, keys_vary=True)
        else:
            sheet = Sheet(file, partial(self._delimited_rows, file), text_column)
        return [sheet] if sheet.first_rows else []

    def _workbook_sheets(self, file: harness.File) -> list[Sheet | harness.LeftOut]:
        found: list[Sheet | harness.LeftOut] = []
        names, text_column = [], partial(self._text_column, file=file)
        for name, cells in workbooks.sheets(file):
            names.append(name)
            if not cells or (self.sheet and self.sheet.casefold() != name.casefold()):
                continue
            if header := rows.sheet_header(cells, self._is_text if self.header else None):
                text_column(header.names)  # here, two of one name can still be seen
                found.append(
                    Sheet(file, partial(rows.sheet_rows, cells, header), text_column, name)
                )
            else:
                found.append(harness.LeftOut("a sheet with no column of sentences"))
        if not any(isinstance(sheet, Sheet) for sheet in found):
            where = f"in a sheet called {self.sheet}" if self.sheet else "in any sheet"
            raise self._no_column(file, f"{where}; the sheets are {', '.join(names)}")
        return [each for each in found if isinstance(each, harness.LeftOut) or each.first_rows]

    def _json_rows(self, file: harness.File) -> Iterator[rows.Row]:
        with harness.open_text(file, self.encoding) as lines:
            yield from rows.json_rows(lines, file)

    def _delimited_rows(self, file: harness.File) -> Iterator[rows.Row]:
        with open_lines(file, self.encoding) as (first, lines):
            if filled := next(filter(str.strip, first), ""):
                if self.header:
                    header = rows.find_header(first, self._is_text)
                else:
                    header = rows.numbered_columns(filled)
                if not header:
                    raise self._no_column(file, f"the first line is {filled.strip()[:80]!r}")
                self._text_column(header.names, file)  # here, two of one name can still be seen
                yield from rows.delimited_rows(lines, header, file)

    def _is_text(self, name: str) -> bool:
        return name == rows.plain_name(self.column) if self.column else name in columns.TEXT

    def _is_wanted(self, name: str) -> bool:
        is_age = name == rows.plain_name(self.age_column or "")
        return name in columns.KNOWN or "speaker" in name or is_age or self._is_text(name)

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
            "or text:path=…,check_lines=false for whole lines."
        )
