"""Steps that make texts from a corpus: the split and the controls."""

import statistics
from pathlib import Path
from typing import Any

from ..base.errors import HarnessError
from ..base.files import FACTS, write_json
from ..engine.steps import Artifact, action
from ..plugin.corpus import Corpus
from ..plugin.job import Job
from ..plugin.records import clean_utterances, cleaned, name_of
from ..text.sentences import TEXT, count_words, read_sentences, write_sentences

PARTS = ("training", "validation", "test")
_EXAMPLES = 40
_FEWEST_SENTENCES = 10


def load_text(text: Artifact) -> list[str]:
    return read_sentences(text.path / TEXT)


def save_text(folder: Path, sentences: list[str], **more: Any) -> None:
    """Store a text with its description."""
    folder.mkdir(exist_ok=True)
    write_sentences(folder / TEXT, sentences)
    lengths = [len(sentence) for sentence in sentences] or [0]
    facts = {
        "words": sum(map(count_words, sentences)),
        "sentences": len(sentences),
        "characters": sum(lengths),
        "longest": max(lengths),
        "character_sd": statistics.pstdev(lengths),
        "examples": sentences[:_EXAMPLES],
    }
    write_json(folder / FACTS, facts | more)


def sample_size(babble_words: int | str, split: Artifact) -> int:
    """The words in each babble and control."""
    training, validation, test = (int((split / part).facts["words"]) for part in PARTS)
    sizes: dict[int | str, int] = {"held-out": validation + test, "training": training}
    return sizes.get(babble_words) or int(babble_words)


@action(2)
def read_corpus(job: Job, corpus: Corpus) -> None:
    save_text(job.folder, [each.text for each in clean_utterances(corpus)])


@action(2, "numpy")
def split_corpus(job: Job, corpus: Corpus, words: int | None) -> None:
    from ..text.sampling import draw, split

    if given := corpus.splits():
        for name, own in zip(PARTS, given, strict=True):
            part = draw((each.text for each in cleaned(own)), None, job.rng)
            if not part:
                raise HarnessError(
                    f"{name_of(corpus)}: no sentences in the {name} text. Give it some."
                )
            # A model trained on this file elsewhere would seem to invent whatever was left out.
            if name == "training" and words and words < (size := sum(map(count_words, part))):
                raise HarnessError(
                    f"{name_of(corpus)}: a corpus that comes split is used whole. Give --words "
                    f"{size} or none, or cut its training file with `harness corpus --words`."
                )
            save_text(job.folder / name, part)
        return
    sentences = draw((each.text for each in clean_utterances(corpus)), words, job.rng)
    if len(sentences) < _FEWEST_SENTENCES:
        remedy = "Raise --words, or bring more text" if words else "Bring more text"
        raise HarnessError(
            f"{name_of(corpus)}: too small to split, at {len(sentences)} of the "
            f"{_FEWEST_SENTENCES} sentences needed. {remedy}, with a sentence a line."
        )
    for name, part in zip(PARTS, split(sentences), strict=True):
        save_text(job.folder / name, part)


@action(1, "numpy")
def draw_control(job: Job, name: str, split: Artifact, size: int | str) -> None:
    from ..text.sampling import in_random_order, shuffle_words, take_words

    if name == "held-out":
        source = load_text(split / "validation") + load_text(split / "test")
    else:
        source = load_text(split / "training")
    sentences = take_words(in_random_order(source, job.rng), sample_size(size, split))
    if name == "shuffled":
        sentences = [shuffle_words(sentence, job.rng) for sentence in sentences]
    save_text(job.folder, sentences)


@action(1)
def cut_text(job: Job, text: Artifact, split: Artifact) -> None:
    """A sample at the size of the held-out text."""
    from ..text.sampling import take_words

    sentences = take_words(load_text(text), sample_size("held-out", split))
    save_text(job.folder, sentences, undefined=text.facts.get("undefined"))
