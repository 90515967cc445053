"""Planning the steps from a text to its trees and catenae."""

import math
from dataclasses import dataclass, field
from typing import Any

from ..engine.graph import Graph
from ..engine.steps import Part, Step
from ..plugin.corpus import Corpus
from ..plugin.metric import OF_TEXT, Metric
from ..plugin.parser import Parser
from ..plugin.records import name_of
from ..study.choices import Chosen
from ..study.matrix import trained_on
from ..study.settings import Study
from . import parsing

_WORDS_PER_SHARE = 40_000
_MOST_SHARES = 96


@dataclass(eq=False)
class Text:
    """A planned text."""

    title: str
    """For progress lines."""
    source: Step | Part
    words: int
    """Its size, roughly."""
    overlaps: list["Text"] = field(default_factory=list)
    """Texts that are parsed anyway, and whose trees this one may reuse."""
    treebank: Step | None = None
    constructicon: Step | None = None


class Annotator:
    def __init__(self, graph: Graph, parser: Chosen[Parser] | None, corpus: Corpus, study: Study):
        """`parser` may be None if every text brings its treebank."""
        self.graph, self.parser, self.corpus, self.rules = graph, parser, corpus, study.rules
        self.device = study.device if parser and parser.plugin.uses_device else None

    def checks(self, text: Step | Part) -> list[Step]:
        """Steps that fail at once if the parser is unusable, or plainly not for this text."""
        if not self.parser or trained_on(self.corpus, self.parser.plugin):
            return []
        parser = self.parser.plugin
        steps = [
            Step("check the parser", parsing.check_parser, {"parser": parser}, device=self.device)
        ]
        if self.parser.assumed_language:
            names = {"corpus": name_of(self.corpus), "parser": parser.plugin_name}
            arguments = {"text": text, "language": self.parser.assumed_language, **names}
            steps.append(Step("check the language", parsing.check_language, arguments))
        return [self.graph.add(step) for step in steps]

    def parser_arguments(self) -> dict[str, Any]:
        assert self.parser
        parser, trained = self.parser.plugin, None
        if trained_on(self.corpus, parser):
            label = f"train {parser.plugin_name} on {self.corpus.plugin_name}"
            arguments = {"parser": parser, "corpus": self.corpus}
            trained = self.graph.add(
                Step(label, parsing.train_parser, arguments, device=self.device)
            )
        return {"parser": parser, "trained": trained}

    def tokenized(self, split: Step, label: str) -> Step:
        arguments = {**self.parser_arguments(), "split": split}
        return self.graph.add(Step(label, parsing.tokenize, arguments, device=self.device))

    def treebank(self, text: Text) -> Step:
        if not text.treebank:
            sources = [self.treebank(other) for other in text.overlaps]
            shares = min(math.ceil(text.words / _WORDS_PER_SHARE), _MOST_SHARES)
            known = [other.source for other in text.overlaps]
            common = {**self.parser_arguments(), "text": text.source, "known": known}
            label = f"parse {text.title}"
            for share in range(shares):
                arguments = {**common, "share": share, "shares": shares}
                step = Step(label, parsing.parse, arguments, device=self.device)
                sources.append(self.graph.add(step))
            arguments = {"text": text.source, "sources": sources}
            text.treebank = self.graph.add(Step(label, parsing.gather_trees, arguments))
        return text.treebank

    def constructicon(self, text: Text) -> Step:
        if not text.constructicon:
            arguments = {"treebank": self.treebank(text), "rules": self.rules}
            step = Step(f"count {text.title}", parsing.count_catenae, arguments)
            text.constructicon = self.graph.add(step)
        return text.constructicon

    def folders(self, text: Text, metric: Metric) -> dict[str, Step | Part]:
        """What the metric needs of a text."""
        folders: dict[str, Step | Part] = {}
        if OF_TEXT & set(metric.needs):
            folders["text"] = text.source
        if "treebank" in metric.needs:
            folders["treebank"] = self.treebank(text)
        if "constructicon" in metric.needs:
            folders["constructicon"] = self.constructicon(text)
        return folders
