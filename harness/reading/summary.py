"""An account of reading a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..text.language import misses_words, words_run_together
from ..text.sentences import count_words

_NAMES_SHOWN = 3


@dataclass
class CorpusSummary:
    """What was read, what was left out and why, and the sizes. `str()` gives it as text."""

    reader: str = ""
    files: list[str] = field(default_factory=list)
    files_left_out: dict[str, str] = field(default_factory=dict)
    """The reason, by name."""
    left_out: Counter[str] = field(default_factory=Counter)
    """The number of lines, utterances or the like, by reason."""
    available: int = 0
    """The sentences in the whole corpus. The sizes below are the sample's, if one was drawn."""
    lengths: Counter[int] = field(default_factory=Counter)
    """The number of sentences, by their length in words."""
    characters: int = 0
    words_run_together: float = 0
    """About how many more words there are, in scripts that put no space between words."""

    @property
    def sentences(self) -> int:
        return self.lengths.total()

    @property
    def words(self) -> int:
        return sum(length * count for length, count in self.lengths.items())

    @property
    def is_unspaced(self) -> bool:
        """Whether the text has no spaces between its words, so that `words` means nothing."""
        return misses_words(self.words, self.words_run_together)

    def length_at(self, share: float) -> int:
        """The least length in words that this share of the sentences does not exceed."""
        remaining = share * self.sentences
        for length, count in sorted(self.lengths.items()):
            remaining -= count
            if remaining <= 0:
                return length
        return 0

    def measuring(self, sentences: Iterable[str]) -> Iterator[str]:
        """Pass the sentences on, and count their sizes."""
        for sentence in sentences:
            self.lengths[count_words(sentence)] += 1
            self.characters += len(sentence)
            self.words_run_together += words_run_together(sentence)
            yield sentence

    def __str__(self) -> str:
        files = f"{counted(len(self.files), 'file')} as " if self.files else ""
        lines = [f"Read {files}{self.reader}" + (f": {_some(self.files)}" if files else "")]
        by_reason = defaultdict(list)
        for name, reason in self.files_left_out.items():
            by_reason[reason].append(name)
        for reason, names in by_reason.items():
            lines.append(f"Left out {counted(len(names), 'file')} ({reason}): {_some(names)}")
        lines += [f"Left out {count:,}: {reason}" for reason, count in self.left_out.most_common()]
        is_sample = self.sentences < self.available
        sample = f", drawn from {self.available:,} sentences" if is_sample else ""
        lines.append(
            f"Size: {counted(self.sentences, 'sentence')}, {counted(self.words, 'word')}, "
            f"{counted(self.characters, 'character')}{sample}"
        )
        lines.append(
            f"Sentence length in words: mean {self.words / max(1, self.sentences):.1f}, "
            f"median {self.length_at(0.5)}, 95th percentile {self.length_at(0.95)}, "
            f"longest {self.length_at(1):,}"
        )
        if self.is_unspaced:
            lines.append(
                "The counts of words mean nothing here, since the text has no spaces between its "
                "words. A run has the parser's tokenizer find them: give it a parser for the "
                "language, or bring text with spaces."
            )
        return "\n".join(lines)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
