"""The step that trains a parser on a user's treebank, and scores it."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from ..base.errors import HarnessError
from ..engine.steps import action
from ..plugin.corpus import Corpus
from ..plugin.job import Job
from ..plugin.parser import Parser
from ..plugin.records import name_of, trees_for_parser
from ..text.sentences import clean
from .parser_calls import MODEL, parse_sentences

if TYPE_CHECKING:
    from ..text.treebank import Treebank


@action(1, "numpy")
def train_and_test_parser(
    job: Job, parser: Parser, corpora: list[Corpus], test: Corpus | None, quick: bool, threads: int
) -> None:
    from ..text.treebank import Treebank

    trees = Treebank.join([trees_for_parser(corpus) for corpus in corpora])
    if len(trees) < 10:
        raise HarnessError(f"{name_of(corpora[0])}: too few trees to train on. Bring 10 or more.")
    if test:
        gold = trees_for_parser(test)
    else:
        order, tenth = job.rng.permutation(len(trees)), len(trees) // 10
        trees, gold = trees.take(sorted(order[tenth:])), trees.take(order[:tenth])
    parser.train(trees, job.folder / MODEL, job, quick)
    sentences = [clean(sentence) for sentence in gold.written()]
    parsed = parse_sentences(parser.with_model(job.folder / MODEL), sentences, job)
    job.facts["scores"] = accuracy(parsed, gold)


def accuracy(parsed: "Treebank", gold: "Treebank") -> dict[str, float]:
    """F1 over the words that both tokenize alike. LAS ignores subtypes, as CoNLL 2018 does."""
    right: Counter[str] = Counter(dict.fromkeys(("upos", "uas", "las"), 0))
    for ours, theirs in zip(_words(parsed), _words(gold), strict=True):
        a_forms, b_forms = ([word[0] for word in words] for words in (ours, theirs))
        blocks = SequenceMatcher(None, a_forms, b_forms, autojunk=False).get_matching_blocks()
        aligned = {a + i: b + i for a, b, size in blocks for i in range(1, size + 1)}
        for position, gold_position in aligned.items():
            _, upos, head, relation = ours[position - 1]
            _, gold_upos, gold_head, gold_relation = theirs[gold_position - 1]
            attached = (aligned.get(head) if head else 0) == gold_head
            right["upos"] += upos == gold_upos
            right["uas"] += attached
            right["las"] += attached and relation == gold_relation
    words = len(parsed.words) + len(gold.words)
    return {
        **{name: 200 * count / words for name, count in right.items()},
        "words": len(gold.words),
    }


def _words(treebank: "Treebank") -> Iterator[list[tuple[str, str, int, str]]]:
    for columns in zip(*map(treebank.split, ("form", "upos", "head", "relation")), strict=True):
        yield [
            (form.lower(), upos, head, relation.partition(":")[0])
            for form, upos, head, relation in zip(*columns, strict=True)
        ]
