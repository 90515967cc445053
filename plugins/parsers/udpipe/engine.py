"""Running a UDPipe model."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from ufal import udpipe

import harness


class Engine:
    """Holds the native model, which must outlive every tokenizer made from it."""

    def __init__(self, path: Path) -> None:
        self.path, self.model = path, udpipe.Model.load(str(path))
        if self.model is None:
            raise harness.HarnessError(
                f"{path}: not a UDPipe model. Give a whole .udpipe file, "
                "or make one with `harness train-parser`."
            )
        self.tokenizer = self.model.newTokenizer("presegmented;normalized_spaces")
        if self.tokenizer is None:
            raise harness.HarnessError(f"{path}: the model has no tokenizer. Give one that has.")

    def tokenize(self, sentences: Sequence[str]) -> Iterator[list[str]]:
        for text in sentences:
            sentence = self._tokenized(text)
            yield [word.form for word in sentence.words][1:]  # the first is an artificial root

    def parse(self, sentences: Sequence[str], options: str) -> Iterator[str | None]:
        writer, error = udpipe.OutputFormat.newConlluOutputFormat(), udpipe.ProcessingError()
        for text in sentences:
            sentence = self._tokenized(text)
            if not (
                self.model.tag(sentence, "", error) and self.model.parse(sentence, options, error)
            ):
                raise harness.HarnessError(
                    f"{self.path}: {error.message} Give a model with a tagger and a parser."
                )
            yield None if sentence.empty() else writer.writeSentence(sentence)

    def _tokenized(self, text: str) -> udpipe.Sentence:
        sentence = udpipe.Sentence()
        self.tokenizer.setText(f"{text}\n")
        self.tokenizer.nextSentence(sentence)
        return sentence


def load(path: Path) -> Engine:
    """A worker keeps its last model, since loading one takes as long as parsing 5,000 words."""
    status = path.stat()
    return _load(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1)
def _load(path: Path, size: int, modified: int) -> Engine:
    return Engine(path)
