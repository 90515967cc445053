"""From a corpus's records to clean utterances in numbered documents."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ..base.errors import HarnessError
from ..reading.notes import FileNote, LeftOut, Record
from ..reading.summary import CorpusSummary
from ..text.sentences import clean, has_word
from ..text.utterances import Utterance
from .corpus import Corpus

if TYPE_CHECKING:
    from ..text.treebank import Treebank


def name_of(corpus: Corpus) -> str:
    """What to call a corpus in an error."""
    return str(getattr(corpus, "path", corpus.plugin_name))


def trees_for_parser(corpus: Corpus) -> "Treebank":
    """A corpus's trees, to train or score a parser on."""
    return require_trees(corpus.parser_trees(), corpus)


def require_trees(trees: "Treebank | None", corpus: Corpus) -> "Treebank":
    if trees is None:
        raise HarnessError(f"{name_of(corpus)} holds no trees. Give a CoNLL-U file.")
    return trees


def clean_utterances(corpus: Corpus, summary: CorpusSummary | None = None) -> Iterator[Utterance]:
    """A corpus's utterances in order. It is an error if there are none. Notes go to `summary`."""
    summary = summary or CorpusSummary()
    summary.reader = corpus.plugin_name
    yield from cleaned(corpus.records(), summary)
    if summary.available:
        return
    remedy = "Give a file with text"
    if summary.left_out:
        reasons = "; ".join(f"{n:,}: {reason}" for reason, n in summary.left_out.most_common(3))
        remedy = (
            f"All were left out ({reasons}). See `harness plugins {summary.reader}` for options"
        )
    raise HarnessError(f"{name_of(corpus)}: no sentences. {remedy}.")


def cleaned(records: Iterable[Record], summary: CorpusSummary | None = None) -> Iterator[Utterance]:
    """The records that hold a word, cleaned, with their documents numbered from 0."""
    summary = summary or CorpusSummary()
    documents: dict[tuple[int, int | str], int] = {}
    file, number = 0, 0
    document: int | str | None = None
    for record in records:
        if isinstance(record, str):
            record = Utterance(record)
        if isinstance(record, Utterance):
            text = clean(record.text)
            if not has_word(text):
                if text:
                    summary.left_out["no word"] += 1
                continue
            summary.available += 1
            if record.document != document:
                document = record.document
                number = documents.setdefault((file, document), len(documents))
            if text == record.text and number == document:  # making another takes time
                yield record
            else:
                yield Utterance(text, number, record.speaker, record.age_months)
        elif isinstance(record, LeftOut):
            summary.left_out[record.reason] += 1
        elif isinstance(record, FileNote):
            file, document = file + 1, None
            if record.left_out_as:
                summary.files_left_out[record.name] = record.left_out_as
            else:
                summary.files.append(record.name)
        else:
            raise HarnessError(
                f"The corpus {summary.reader} gave a {type(record).__name__} as a sentence. "
                "Give strings or Utterances."
            )
