"""Real children, standing where a model would."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from pydantic import Field

import harness
from harness.helpers.text import clean, count_words, read_sentences, write_sentences

Band = list[harness.ChildUtterance]


class Children(harness.Model):
    """The children's own utterances, in age bands of equal size, as stages."""

    needs_corpus = True
    brings_text = True
    libraries = ("langacq-harness",)  # for its readers

    path: Path | None = None
    """Transcripts, or a table with ages. By default, the corpus's own transcripts."""
    child: str | None = None
    """Use only this child, by name. A wrong name is answered with some that there are."""
    names: bool = False
    """List each band's children by name in the report."""
    bands: int = Field(default=7, ge=1, le=100)
    """The most age bands. There are fewer if that many could not each fill a sample."""

    def check(self, corpus: harness.Corpus, babbling: harness.Babbling) -> None:
        self._bands(corpus, babbling.words, babbling.as_babble, babbling)

    def input_is_known(self) -> bool:
        return False

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        assert training.corpus and training.babble_words
        size = training.babble_words
        for band in self._bands(training.corpus, size, training.as_babble, training):
            # A run's folder gets no more of a child's speech than the sample that it shows anyway.
            sample = _drawn(band, size, training)
            folder = training.new_folder()
            write_sentences(folder / "text.txt", (each.text for each in sample))
            yield harness.Snapshot(
                folder,
                words_seen=None,
                label=f"{band[0].age_months:.0f}–{band[-1].age_months:.0f} mo",
                note=self._note(sample),
                age_months=fmean(each.age_months or 0 for each in sample),
            )

    def babble(self, snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
        return harness.recite(read_sentences(snapshot / "text.txt"), babbling)

    def methods(self) -> str:
        whose = "one real child" if self.child else "real children"
        source = self.path.name if self.path else "the corpus's transcripts"
        return (
            f"The learner children was no model, but the utterances of {whose} in {source}. They "
            "were sorted by age into bands with equally many words, which served as its stages, "
            "and its samples were drawn from these at random."
        )

    def _note(self, sample: Band) -> str:
        children = Counter(each.child for each in sample).most_common()
        if self.names:
            return "Utterances by child: " + ", ".join(f"{c} ({n:,})" for c, n in children)
        if len(children) == 1:
            return f"{len(sample):,} utterances of one child"
        return (
            f"{len(sample):,} utterances of {len(children):,} children, "
            f"{children[0][1] / len(sample):.0%} of them from one"
        )

    def _bands(
        self, corpus: harness.Corpus, size: int, as_babble: harness.AsBabble, job: harness.Job
    ) -> list[Band]:
        spoken = self._utterances(corpus)
        texts = as_babble([each.text for each in spoken])
        utterances = [
            each._replace(text=text) for each, text in zip(spoken, texts, strict=True) if text
        ]
        # One recording may straddle two bands; it should not be cut into its start and its end.
        shuffled = (utterances[index] for index in job.rng.permutation(len(utterances)))
        by_age = sorted(shuffled, key=lambda each: each.age_months or 0)
        lengths = [count_words(each.text) for each in by_age]
        # A band may be short of its share by the utterance at its edge.
        words, edge = sum(lengths), max(lengths, default=0)
        count = min(self.bands, words // (size + edge))
        if count < min(2, self.bands):
            raise harness.HarnessError(
                f"children: {words:,} words cannot fill age bands of {size:,}. "
                f"For {self.bands} bands, use --babble-words {max(1, words // self.bands - edge)}."
            )
        bands: list[Band] = [[] for _ in range(count)]
        before = 0
        for utterance, length in zip(by_age, lengths, strict=True):
            bands[before * count // words].append(utterance)
            before += length
        return bands

    def _utterances(self, corpus: harness.Corpus) -> Band:
        source = harness.open_corpus(self.path) if self.path else corpus
        cleaned = (each._replace(text=clean(each.text)) for each in source.child_speech() or ())
        aged = [e for e in cleaned if e.age_months is not None and count_words(e.text)]
        if not aged:
            raise harness.HarnessError(
                f"children: {self.path or 'the corpus'} holds no child's utterances with ages. "
                "Give children:path=FILE, with CHAT transcripts or a table that has an age column."
            )
        if self.child is None:
            return aged
        names = [name for name, _ in Counter(each.child for each in aged).most_common()]
        matching = [n for n in names if self.child.lower() in (n.lower(), n.lower().split("/")[-1])]
        if len(matching) != 1:
            trouble = "several children are" if matching else "no child is"
            raise harness.HarnessError(
                f"children: {trouble} called {self.child}. "
                f"Choose one such as {', '.join((matching or names)[:8])}."
            )
        return [each for each in aged if each.child == matching[0]]


def _drawn(band: Band, size: int, job: harness.Job) -> Band:
    """Utterances at random, with `size` words in all or, if none fills the last gap, a few more."""
    drawn, too_long = [], []
    for utterance in (band[index] for index in job.rng.permutation(len(band))):
        words = count_words(utterance.text)
        if words <= size:
            drawn.append(utterance)
            size -= words
        else:
            too_long.append(utterance)
        if size == 0:
            return drawn
    return drawn + too_long[:1]
