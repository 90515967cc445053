"""Steps that make texts from a corpus: the split, smaller inputs and the controls."""

import gc
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from ..base.errors import HarnessError
from ..engine.steps import Artifact, action
from ..plugin.corpus import Corpus
from ..plugin.job import Job
from ..plugin.records import clean_utterances, cleaned, name_of
from ..study.settings import Sampling, Splitting
from ..text import sampling
from ..text.sentences import count_words
from ..text.storage import (
    PARTS,
    Placed,
    TextFacts,
    load_sentences,
    load_table,
    rows_of,
    save_text,
    table_of,
    with_positions,
    with_sentences,
)
from ..text.utterances import Utterance
from .parser_calls import Tokenizer

if TYPE_CHECKING:
    import pyarrow as pa

TRAINING_SHARE = 0.8
_FEWEST_SENTENCES = 10
_SEGMENTED_AT_ONCE = 20_000


class Drawing(Splitting):
    words: int | None
    """The study's largest size."""


def sample_size(babble_words: int | str, split: Artifact) -> int:
    """The words in each babble and control."""
    training, validation, test = (TextFacts.load(split.path / part).words for part in PARTS)
    if babble_words == "held-out":
        return validation + test
    return training if babble_words == "training" else int(babble_words)


@action(3)
def read_corpus(job: Job, corpus: Corpus) -> None:
    placed = list(with_positions(clean_utterances(corpus)))
    save_text(job.folder, table_of(placed), is_shuffled=False)


@action(3, "numpy")
def split_corpus(job: Job, corpus: Corpus, drawing: Drawing, segmenter: Tokenizer | None) -> None:
    """`segmenter` finds the words of a script that has no spaces, so that they can be counted."""
    # A few objects that outlive a corpus's sentences among them keep all their memory in use.
    # So an empty text loads the libraries before, and Python's spare tuples are freed after.
    save_text(job.scratch / "empty", table_of([]))
    _save_split(job, corpus, drawing, segmenter)
    gc.collect()


def _save_split(job: Job, corpus: Corpus, drawing: Drawing, segmenter: Tokenizer | None) -> None:
    def placed(utterances: Iterable[Utterance]) -> Iterator[Placed]:
        return with_positions(_segmented(utterances, segmenter, job) if segmenter else utterances)

    if given := corpus.splits():
        parts = [list(placed(cleaned(records))) for records in given]
        _check_own_split(corpus, parts, drawing.words)
    elif drawing.split_by == "document":
        parts = _split_by_document(placed(clean_utterances(corpus)), corpus, drawing.words, job)
    else:
        parts = _split_by_sentence(placed(clean_utterances(corpus)), corpus, drawing.words, job)
    is_shuffled = not given and drawing.split_by == "sentence"
    for name, part in zip(PARTS, parts, strict=True):
        if name == "training":
            save_text(job.folder / name, table_of(part), is_shuffled)
        else:  # a model may validate on the first sentences only, so those must be a fair sample
            mixed = part if is_shuffled else list(sampling.in_random_order(part, job.rng))
            save_text(job.folder / name, table_of(mixed))


@action(1)
def smaller_input(job: Job, written: Artifact, training: Artifact, words: int) -> None:
    """The start of the training text, sized as `written`, which is that text before tokenizing."""
    sentences, room = 0, TRAINING_SHARE * words
    for sentence in load_sentences(written.path):
        room -= count_words(sentence)
        if room < 0:
            break
        sentences += 1
    if not sentences:
        raise HarnessError(f"No sentence fits in --words {words}. Raise it.")
    if room >= 0:
        most = int(TextFacts.load(written.path).words / TRAINING_SHARE)
        raise HarnessError(
            f"--words {words} takes the whole input, as the largest size does. "
            f"Give smaller sizes below {most}."
        )
    is_shuffled = TextFacts.load(training.path).is_shuffled
    save_text(job.folder, load_table(training.path).slice(0, sentences), is_shuffled)


@action(1)
def whole_held_out(job: Job, split: Artifact) -> None:
    save_text(job.folder, _held_out_table(split))


@action(2, "numpy")
def draw_control(job: Job, name: str, input: Artifact, split: Artifact, sizing: Sampling) -> None:
    size, passes = sample_size(sizing.babble_words, split), 1
    if name == "held-out":
        source = _held_out_table(split)
    else:
        source, words = load_table(input.path), TextFacts.load(input.path).words
        if words < size:  # a learner that copies a small input must repeat itself
            passes = size // words + 2
    sentences = source["text"].to_pylist()
    order = chain.from_iterable(job.rng.permutation(len(sentences)) for _ in range(passes))
    rows = sampling.take_words(order, size, lambda row: count_words(sentences[row]))
    control = rows_of(source, rows)
    if name == "shuffled":
        shuffled = [sampling.shuffle_words(sentences[row], job.rng) for row in rows]
        control = with_sentences(control, shuffled)
    save_text(job.folder, control)


@action(2)
def cut_text(job: Job, text: Artifact, split: Artifact) -> None:
    """A sample at the size of the held-out text."""
    sentences, size = load_sentences(text.path), sample_size("held-out", split)
    rows = sampling.take_words(range(len(sentences)), size, lambda row: count_words(sentences[row]))
    undefined = TextFacts.load(text.path).undefined
    save_text(job.folder, rows_of(load_table(text.path), rows), undefined=undefined)


def _held_out_table(split: Artifact) -> "pa.Table":
    import pyarrow as pa

    return pa.concat_tables(load_table(split.path / part) for part in PARTS[1:])


def _segmented(
    utterances: Iterable[Utterance], segmenter: Tokenizer, job: Job
) -> Iterator[Utterance]:
    source = iter(utterances)
    while batch := list(islice(source, _SEGMENTED_AT_ONCE)):
        spaced = segmenter.tokenized([each.text for each in batch], job)
        yield from (each._replace(text=text) for each, text in zip(batch, spaced, strict=True))


def _words_in(placed: Placed) -> int:
    return count_words(placed[0].text)


def _document_of(placed: Placed) -> int:
    return int(placed[0].document)


def _check_own_split(corpus: Corpus, parts: list[list[Placed]], words: int | None) -> None:
    for name, part in zip(PARTS, parts, strict=True):
        if not part:
            raise HarnessError(f"{name_of(corpus)}: no sentences in the {name} text. Give it some.")
    # A model trained on this file elsewhere would seem to invent whatever was left out.
    if words and words < (size := sum(map(_words_in, parts[0]))):
        raise HarnessError(
            f"{name_of(corpus)}: a corpus that comes split is used whole. Give --words "
            f"{size} or none, or cut its training file with `harness corpus --words`."
        )


def _split_by_sentence(
    placed: Iterable[Placed], corpus: Corpus, words: int | None, job: Job
) -> list[list[Placed]]:
    drawn = sampling.draw(placed, words, sampling.lots_by_sentence(job.rng), _words_in)
    if len(drawn) < _FEWEST_SENTENCES:
        remedy = "Raise --words, or bring more text" if words else "Bring more text"
        raise HarnessError(
            f"{name_of(corpus)}: too small to split, at {len(drawn)} of the "
            f"{_FEWEST_SENTENCES} sentences needed. {remedy}, with a sentence a line."
        )
    return _parts(drawn, *sampling.cuts_between_sentences(len(drawn)))


def _split_by_document(
    placed: Iterable[Placed], corpus: Corpus, words: int | None, job: Job
) -> list[list[Placed]]:
    lots = sampling.lots_by_document(job.rng, _document_of)
    drawn = sampling.draw(placed, words, lots, _words_in)
    documents = [_document_of(each) for each in drawn]
    if len(set(documents)) < len(PARTS):
        remedy = "Raise --words, or leave" if words else "Leave"
        raise HarnessError(
            f"{name_of(corpus)}: too few documents to split by, at {len(set(documents))} of the "
            f"{len(PARTS)} needed. {remedy} an empty line or start a new file after each."
        )
    lengths = [_words_in(each) for each in drawn]
    return _parts(drawn, *sampling.cuts_between_documents(documents, lengths))


def _parts(drawn: list[Placed], validation_end: int, test_end: int) -> list[list[Placed]]:
    return [drawn[test_end:], drawn[:validation_end], drawn[validation_end:test_end]]
