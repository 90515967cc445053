"""Text that was made elsewhere, standing in for babble."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

from pydantic import PositiveInt

import harness
from harness.helpers.files import by_number
from harness.helpers.text import count_words, read_sentences, write_sentences


class Texts(harness.Model):
    """Babble that you made elsewhere: a folder with a file for each stage, or a single file."""

    brings_text = True
    libraries = ("langacq-harness",)  # for its readers

    path: Path
    """The file or folder. Files sort by the numbers in their names."""
    words_seen: tuple[PositiveInt, ...] = ()
    """The words that the model had seen at each stage, such as 10000,100000."""
    trained_on_input: bool = False
    """Declare that the model learnt from the corpus's training file and nothing else."""

    def ready(self) -> Self:
        files = self._files()
        if not files:
            raise harness.HarnessError(f"{self.path}: no files. Put one there for each stage.")
        if self.words_seen and len(self.words_seen) != len(files):
            raise harness.HarnessError(
                f"{self.path}: {len(files)} files, but {len(self.words_seen)} numbers in "
                "words_seen. Give one for each file."
            )
        return self

    def check(self, corpus: harness.Corpus, babbling: harness.Babbling) -> None:
        if self.trained_on_input:
            corpus.require_own_split()
        sizes = {
            file: sum(map(count_words, babbling.as_babble(list(harness.read_corpus(file)))))
            for file in self._files()
        }
        smallest = min(sizes, key=sizes.__getitem__)
        if sizes[smallest] < babbling.words:
            raise harness.HarnessError(
                f"{smallest}: too few words for a sample of {babbling.words:,}. "
                f"Use --babble-words {sizes[smallest]} or less."
            )

    def input_is_known(self) -> bool:
        return self.trained_on_input

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        for number, file in enumerate(self._files()):
            seen = self.words_seen[number] if self.words_seen else None
            folder = training.new_folder()
            sentences = training.as_babble(list(harness.read_corpus(file)))
            write_sentences(folder / "text.txt", filter(None, sentences))
            label = file.name.partition(".")[0] if self.path.is_dir() else ""
            yield harness.Snapshot(folder, seen, label=label)

    def babble(self, snapshot: Path, babbling: harness.Babbling) -> Iterator[str]:
        return harness.recite(read_sentences(snapshot / "text.txt"), babbling)

    def methods(self) -> str:
        text = "this input alone" if self.trained_on_input else "text that need not be this input"
        return (
            f"The learner texts had been trained elsewhere, on {text}. Its samples were drawn at "
            f"random from its output in {self.path.name}, with each file as a stage."
        )

    def _files(self) -> list[Path]:
        files = self.path.iterdir() if self.path.is_dir() else [self.path]
        visible = (file for file in files if file.is_file() and not file.name.startswith("."))
        return sorted(visible, key=by_number)
