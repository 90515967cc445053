"""A sample in the plan. The input, controls, babble and outside texts all go down this path."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from ..base.labels import short
from ..catenae.rules import Rules
from ..engine.graph import Graph
from ..engine.steps import Part, Source, Step
from ..plugin.corpus import Corpus
from ..plugin.model import Model, Stage
from ..study.choices import Chosen
from ..study.coordinates import Coordinates
from . import parsing, texts
from .annotator import Annotator

_WORDS_PER_SHARD = 40_000
_MOST_SHARDS = 96
_LONGEST_MEAN_WORD = 8  # characters; past that, a text's spaces do not show all its words

SAMPLE_PARTS = ("text", "treebank", "constructicon")


class Role(Enum):
    INPUT = auto()
    CONTROL = auto()
    STAGE = auto()
    REFERENCE = auto()


@dataclass(eq=False, kw_only=True)
class PlannedSample:
    """Its text, treebank and constructicon are each planned when somebody first asks for them."""

    at: Coordinates
    role: Role
    title: str
    """For progress lines."""
    annotator: Annotator
    plan_text: Callable[[], Source]
    words_to_parse: int
    """Roughly. 0 if `known` holds all its sentences."""
    known: Sequence["PlannedSample"] = ()
    """Samples that are parsed anyway, and whose trees this one reuses."""
    stage: Stage | None = None
    model: Model | None = None
    snapshot: Part | None = None
    cut: "PlannedSample | None" = None
    """The same at the size of the held-out text, if it is larger."""
    planned: dict[str, Source] = field(default_factory=dict)
    """Which of `SAMPLE_PARTS` have been asked for."""

    @property
    def name(self) -> str:
        """A stage's number, or what stands in the column `model`."""
        return str(self.at.stage or self.at.model)

    @property
    def with_known(self) -> list["PlannedSample"]:
        """What a text that is drawn from this one knows."""
        return [*self.known, self]

    def part(self, name: str) -> Source:
        if name not in self.planned:
            plans: dict[str, Callable[[], Source]] = {
                "text": self.plan_text,
                "treebank": self._plan_treebank,
                "constructicon": self._plan_constructicon,
            }
            self.planned[name] = plans[name]()
        return self.planned[name]

    def with_text(
        self, plan_text: Callable[[], Source], words_to_parse: int = 0
    ) -> "PlannedSample":
        """A sample in the same place whose text overlaps this one's, and which reuses its trees."""
        return replace(
            self,
            plan_text=plan_text,
            words_to_parse=words_to_parse,
            known=self.with_known,
            cut=None,
            planned={},
        )

    @property
    def _graph(self) -> Graph:
        return self.annotator.graph

    def _plan_treebank(self) -> Step:
        parsed = [each._new_trees for each in self.with_known if each.words_to_parse]
        arguments = {"text": self.part("text"), "parsed": parsed}
        return self._graph.add(Step(f"parse {self.title}", parsing.gather_trees, arguments))

    def _plan_constructicon(self) -> Step:
        arguments = {"treebank": self.part("treebank"), "rules": self.annotator.study.only(Rules)}
        return self._graph.add(Step(f"count {self.title}", parsing.count_catenae, arguments))

    @cached_property
    def _new_sentences(self) -> Step:
        known = [each._new_sentences for each in self.known if each.words_to_parse]
        arguments = {"text": self.part("text"), "known": known}
        return self._graph.add(Step(f"parse {self.title}", parsing.find_new_sentences, arguments))

    @cached_property
    def _new_trees(self) -> Step:
        """The new sentences are parsed in shards, on all cores."""
        annotator, label = self.annotator, f"parse {self.title}"
        count = min(math.ceil(self.words_to_parse / _WORDS_PER_SHARD), _MOST_SHARDS)
        new, parser = self._new_sentences, annotator.parsing
        shards = [
            annotator.add(label, parsing.parse, parsing=parser, text=new, shard=n, shards=count)
            for n in range(count)
        ]
        if count == 1:
            return shards[0]
        return self._graph.add(Step(label, parsing.join_trees, {"shards": shards}))


def plan_reading(graph: Graph, corpus: Chosen[Corpus], own_trees: bool = False) -> Step:
    """Read a corpus whole, with its own trees if asked to."""
    work = parsing.read_trees if own_trees else texts.read_corpus
    return graph.add(Step(f"read {short(corpus.label)}", work, {"corpus": corpus.plugin}))


def whole_text(
    corpus: Chosen[Corpus], text: Step, at: Coordinates, annotator: Annotator, tokenize: bool
) -> PlannedSample:
    """A corpus that has been read into `text`, as one sample."""
    title = short(corpus.label)
    if tokenize:
        label = f"tokenize {title}"
        text = annotator.add(label, parsing.tokenize, tokenizer=annotator.tokenizer, text=text)
        annotator.graph.require([text])
        annotator.require_words(text, corpus.plugin)
    facts = annotator.facts(text)
    return PlannedSample(
        at=at,
        role=Role.REFERENCE,
        title=title,
        annotator=annotator,
        plan_text=lambda: text,
        words_to_parse=max(facts.words, facts.characters // _LONGEST_MEAN_WORD),
    )
