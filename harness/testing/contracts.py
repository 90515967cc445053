"""What the core relies on in each kind of plugin."""

import math
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from ..api.studies import run
from ..base.errors import HarnessError, Undefined
from ..pipeline.parser_calls import parse_sentences
from ..plugin.component import Component
from ..plugin.corpus import Corpus
from ..plugin.declarations import check_declarations, check_methods
from ..plugin.job import Job
from ..plugin.metric import Metric
from ..plugin.model import Babbling, Model, Training
from ..plugin.parser import Parser
from ..plugin.rearing import Rearing
from ..plugin.records import clean_utterances
from ..plugin.returns import checked_heard, checked_pairs, checked_targets
from ..plugin.sample import Sample
from ..text.sentences import clean, count_words, has_word
from ..text.storage import load_sentences, save_text, table_of, with_positions
from .toys import ToyCorpus, ToyModel, ToyParser, ToyRearing

C = TypeVar("C", bound=Component)
J = TypeVar("J", bound=Job)

_AWKWARD = ("she can't jump", "one. two! three?", "# 1 _ @obj", "où est le bébé ?", "a")


def check_corpus(corpus: Corpus) -> None:
    """It gives sentences, the same each time, and as many trees if it has any."""
    corpus = _declared(corpus)
    first, second = (list(corpus.sentences()) for _ in range(2))
    assert all(isinstance(each, str) for each in first), "sentences() must give strings"
    assert any(map(has_word, first)), "sentences() gave no sentence with a word"
    assert first == second, "sentences() must give the same sentences each time"
    trees = corpus.trees()
    assert trees is None or len(trees) == len(first), "trees() must have one for each sentence"


def check_model(model: Model, corpus: Corpus | None = None) -> None:
    """Its snapshots stand alone, its seed fixes its babble, and its scores ignore the batch."""
    model, corpus = _declared(model), corpus or ToyCorpus()
    sentences = [clean(sentence) for sentence in corpus.sentences()]
    texts = {"sentences": sentences[50:], "validation": sentences[:50]}
    about = {"words": sum(map(count_words, sentences[50:])), "corpus": corpus, "babble_words": 100}

    def babble(snapshot: Path, seed: int) -> list[str]:
        with _job(Babbling, seed, words=100, max_characters=200) as babbling:
            return list(islice(model.babble(snapshot, babbling), 20))

    with TemporaryDirectory() as elsewhere:
        copies = [Path(elsewhere, "first"), Path(elsewhere, "second")]
        for copy in copies:
            with _job(Training, 1, **texts, **about) as training:
                snapshots = list(model.learn(training))
                assert snapshots, "learn() yielded no snapshot"
                losses = [each.loss for each in snapshots if each.loss is not None]
                assert all(map(math.isfinite, losses)), "a loss is not a finite number"
                shutil.copytree(snapshots[-1].folder, copy)
        if model.defines("babble"):
            said = babble(copies[0], 1)
            assert len(said) == 20, "babble() must go on until the core has enough"
            assert all(isinstance(each, str) for each in said), "babble() must yield strings"
            assert said == babble(copies[0], 1), "the same seed must give the same babble"
            assert said != babble(copies[0], 2), "another seed must give other babble"
            assert said == babble(copies[1], 1), "the same seed must give the same training"
        _check_scores(model, copies[0], [*sentences[:3], *_AWKWARD, " ".join(sentences[:4])])


def check_parser(parser: Parser) -> None:
    """It gives one valid tree for each sentence, whatever the sentence's neighbours."""
    parser, sentences = _declared(parser), [*ToyCorpus(size=5).sentences(), *_AWKWARD]

    def trees(batch: Sequence[str]) -> list[Any]:
        with _job(Job, 0) as job:
            treebank = parse_sentences(parser, batch, job)
        return [treebank.take([number]).words.to_pylist() for number in range(len(batch))]

    together = trees(sentences)
    assert together == [trees([each])[0] for each in sentences], "a tree depends on its batch"
    with _job(Job, 0) as job:
        quick = parser.tokenize(sentences, job)
        forms = [[word["form"] for word in tree] for tree in together]
        assert quick is None or [*map(list, quick)] == forms, "tokenize() differs from parse()"


def check_metric(metric: Metric, corpus: Any = None, model: Any = None, parser: Any = None) -> None:
    """It runs in a small study without failing, and gives numbers or reasons."""
    study: dict[str, Any] = {
        "corpus": corpus or ToyCorpus,
        "model": model or ToyModel,
        "parser": parser or ToyParser,
        "rearing": ToyRearing if metric.defines("measure_rearing") else None,
    }
    with TemporaryDirectory() as folder:
        results = run(**study, metric=_declared(metric), out=folder, jobs=1, quiet=True)
        assert not results.failures, results.failures[0]
        assert any(row["metric"] != "sample" for row in results.rows), "it gave no number"


def check_rearing(
    rearing: Rearing, corpus: Corpus | None = None, parser: Parser | None = None
) -> None:
    """It changes the text, its seed fixes how, and it withholds nothing but its targets."""
    rearing, utterances = _declared(rearing), clean_utterances(corpus or ToyCorpus())
    placed = list(with_positions(utterances))
    with _job(Job, 0) as storing:
        folders = {"text": storing.folder}
        order = storing.rng.permutation(len(placed))
        save_text(storing.folder, table_of([placed[index] for index in order]))
        sentences = load_sentences(storing.folder)
        if "treebank" in rearing.needs:
            treebank = parse_sentences((parser or ToyParser()).ready(), sentences, storing)
            treebank.save(storing.scratch)
            folders["treebank"] = storing.scratch

        def ask(checked: Callable[[Rearing, Sample], list[Any]]) -> list[Any]:
            with _job(Job, 1) as job:
                try:
                    return checked(rearing, Sample(job=job, folders=folders))
                except HarnessError as error:
                    raise AssertionError(str(error)) from None

        heard = ask(checked_heard)
        assert heard == ask(checked_heard), "the same seed must give the same text"
        as_text = [each if isinstance(each, str) else sentences[each] for each in heard]
        assert as_text, "rear() left nothing"
        assert as_text != sentences, "rear() changed nothing"
        if rearing.defines("targets"):
            left_out = set(range(len(sentences))).difference(heard)
            assert left_out <= set(ask(checked_targets)), "rear() must drop only targets, by index"
            ask(checked_pairs)


def _check_scores(model: Model, snapshot: Path, sentences: list[str]) -> None:
    with _job(Job, 0) as job:
        try:
            together = model.score(snapshot, sentences, job)
        except Undefined:
            return
        alone = [model.score(snapshot, [sentence], job)[0] for sentence in sentences]
    assert len(together) == len(sentences), "score() must give one number for each sentence"
    assert all(-math.inf < each <= 0 for each in together), "scores must be log probabilities"
    same = (math.isclose(a, b, abs_tol=1e-3) for a, b in zip(together, alone, strict=True))
    assert all(same), "a score depends on its batch"


def _declared(plugin: C) -> C:
    """The plugin, ready, once it is seen to be documented and to survive a run's manifest."""
    try:
        check_methods(type(plugin))
        check_declarations(plugin)
    except HarnessError as error:
        raise AssertionError(str(error)) from None
    assert plugin.summary(), "the class needs a docstring, which `harness plugins` shows"
    for name, field in type(plugin).model_fields.items():
        assert field.description, f"the option {name} needs a docstring below it"
    written = plugin.model_dump(mode="json")
    assert plugin.model_validate(written).model_dump(mode="json") == written, "options must be data"
    return plugin.ready()


@contextmanager
def _job(cls: type[J], seed: int, **more: Any) -> Iterator[J]:
    with TemporaryDirectory() as folder, TemporaryDirectory() as scratch:
        job = cls(folder=Path(folder), scratch=Path(scratch), seed=seed, **more)
        job.seed_global_generators()
        yield job
