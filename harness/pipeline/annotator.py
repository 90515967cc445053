"""Planning the steps that use one parser on the texts of one corpus."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..base.errors import HarnessError
from ..engine.graph import Graph
from ..engine.steps import Source, Step
from ..plugin.corpus import Corpus
from ..plugin.parser import Parser
from ..plugin.records import name_of
from ..study.choices import Chosen
from ..study.settings import Study
from ..text.storage import TextFacts
from . import parsing
from .parser_calls import Parsing, Tokenizer


@dataclass(eq=False)
class Annotator:
    """The parser is fetched, or trained, only when a step asks for it."""

    graph: Graph
    study: Study
    corpus: Corpus
    parser: Chosen[Parser]
    _parsing: Parsing | None = None

    @property
    def is_used(self) -> bool:
        return self._parsing is not None

    @property
    def parsing(self) -> Parsing:
        if self._parsing:
            return self._parsing
        if self._is_trained_on_corpus:
            parser = self.parser.plugin
            label = f"train {parser.plugin_name} on {self.corpus.plugin_name}"
            trained = self.add(label, parsing.train_parser, parser=parser, corpus=self.corpus)
            self._parsing = Parsing(parser, trained)
        else:
            self.parser = self.parser.ready()
            self._parsing = Parsing(self.parser.plugin)
        return self._parsing

    @property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.parsing, parts_punctuation=self.study.tokenize)

    def accept(self, text: Source, corpus: Corpus) -> None:
        """Stop the run if the parser is unusable, or its default model is plainly not for this."""
        if self._assumed_language:
            arguments = {
                "text": text,
                "language": self._assumed_language,
                "corpus": name_of(corpus),
                "parser": self.parser.plugin.plugin_name,
            }
            check = Step("check the language", parsing.check_language, arguments)
            self.graph.require([self.graph.add(check)])
        if not self._is_trained_on_corpus:
            check = self.add("check the parser", parsing.check_parser, parser=self.parsing.parser)
            self.graph.require([check])

    def require_words(self, text: Source, corpus: Corpus) -> None:
        """Stop the run if this tokenized text still has no spaces between its words."""
        if self.facts(text).is_unspaced:
            raise HarnessError(
                f"{name_of(corpus)}: its script has no spaces, and {self.parser.label} does not "
                "find its words. Give a parser for its language, a treebank, or text with spaces."
            )

    def add(self, label: str, work: Any, seed: int = 0, **arguments: Any) -> Step:
        """Plan a step that runs the parser."""
        device = self.study.device_for(self.parser.plugin)
        return self.graph.add(Step(label, work, arguments, seed=seed, device=device))

    def facts(self, text: Source) -> TextFacts:
        """Of a text whose step has run."""
        return TextFacts.load(self.graph.result(text).path)

    @cached_property
    def _is_trained_on_corpus(self) -> bool:
        return self.corpus.trains_parser and self.parser.plugin.wants_training()

    @cached_property
    def _assumed_language(self) -> str | None:
        """Cached, since a parser that is ready has a model and assumes nothing."""
        return None if self._is_trained_on_corpus else self.parser.plugin.assumed_language()
