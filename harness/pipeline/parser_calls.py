"""Calling a parser on sentences, and checking what it gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from ..base.errors import HarnessError
from ..engine.steps import Artifact, Step
from ..plugin.job import Job
from ..plugin.parser import Parser, Tree, Word
from ..plugin.returns import checked_tokens
from ..text.sentences import clean, space_words

if TYPE_CHECKING:
    from ..text.treebank import Treebank

MODEL = "model"
MAX_PARSED_CHARACTERS = 2_000
"""A longer line is no sentence, and would take some parsers minutes."""


@dataclass(frozen=True)
class Parsing:
    """A parser, and the training that gives it its model if a corpus does that."""

    parser: Parser
    trained: Step | Artifact | None = None

    def trees(self, sentences: Sequence[str], job: Job) -> "Treebank":
        return parse_sentences(self._with_model(), sentences, job)

    def words(self, sentences: Sequence[str], job: Job) -> list[list[str]]:
        tokens = checked_tokens(self._with_model(), sentences, job)
        return list(self.trees(sentences, job).split("form")) if tokens is None else tokens

    def _with_model(self) -> Parser:
        if isinstance(self.trained, Artifact):
            return self.parser.with_toy(self.trained.path / MODEL)
        return self.parser


@dataclass(frozen=True)
class Tokenizer:
    """Puts a space between each two of a parser's words."""

    parsing: Parsing
    parts_punctuation: bool
    """False for a script with no spaces, where only the words need parting."""

    def tokenized(self, sentences: Sequence[str], job: Job) -> list[str]:
        join = " ".join if self.parts_punctuation else space_words
        return [clean(join(words)) for words in self.parsing.words(sentences, job)]


def parse_sentences(parser: Parser, sentences: Sequence[str], job: Job) -> "Treebank":
    """One checked tree for each sentence."""
    import pyarrow as pa

    from ..text.conllu import parse_conllu

    short = [sentence for sentence in sentences if len(sentence) <= MAX_PARSED_CHARACTERS]
    trees: dict[str, Tree] = {}
    missing: Any = object()
    parses = parser.parse(short, job) if short else ()
    for number, (sentence, tree) in enumerate(zip_longest(short, parses, fillvalue=missing)):
        if sentence is missing or tree is missing:
            raise HarnessError(
                f"The parser {parser.plugin_name} did not give one tree for each sentence. "
                "It must neither split nor join them, and yield None for a failure."
            )
        trees[sentence] = tree
        job.progress(number, len(short))
    rows = "\n\n".join(_rows(sentence, trees.get(sentence)) for sentence in sentences)
    treebank = parse_conllu(rows, f"The output of the parser {parser.plugin_name}")
    if len(treebank) != len(sentences):
        raise HarnessError(f"The parser {parser.plugin_name} split a sentence. It must not.")
    texts = pa.array(sentences, pa.string())
    return replace(treebank, sentences=treebank.sentences.set_column(0, "text", texts))


def _rows(sentence: str, tree: Tree) -> str:
    from ..text.treebank import UNPARSED

    if tree and isinstance(tree, str):
        return tree.strip("\n")
    if not tree:  # every word hangs from the first
        first, *others = sentence.split(" ")
        tree = [Word(first, "X", 0, UNPARSED), *(Word(form, "X", 1, UNPARSED) for form in others)]
    return "\n".join(Word(*word).row(position) for position, word in enumerate(tree, 1))
