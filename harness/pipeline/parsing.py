"""Steps that give texts their trees, and count the trees' catenae."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from ..base.errors import HarnessError
from ..catenae.rules import Rules
from ..engine.steps import Artifact, action
from ..plugin.corpus import Corpus
from ..plugin.job import Job
from ..plugin.parser import Parser, Tree, Word
from ..plugin.records import name_of
from ..text.language import require_language
from ..text.sentences import clean
from .texts import PARTS, load_text, save_text

if TYPE_CHECKING:
    from ..text.treebank import Treebank

MODEL = "model"
MAX_PARSED_CHARACTERS = 2_000
"""A longer line is no sentence, and would take some parsers minutes."""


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
    flat = (Word(form, "X", min(i, 1), UNPARSED) for i, form in enumerate(sentence.split(" ")))
    return "\n".join(Word(*word).row(position) for position, word in enumerate(tree or flat, 1))


def _with_model(parser: Parser, trained: Artifact | None) -> Parser:
    return parser.with_model(trained.path / MODEL) if trained else parser


def trees_of(corpus: Corpus) -> "Treebank":
    trees = corpus.trees()
    if trees is None:
        raise HarnessError(f"{name_of(corpus)} holds no trees. Give a CoNLL-U file.")
    return trees


@action(1)
def check_parser(job: Job, parser: Parser) -> None:
    parse_sentences(parser, ["a b."], job)


@action(1, "py3langid")
def check_language(job: Job, text: Artifact, language: str, corpus: str, parser: str) -> None:
    require_language(load_text(text), language, corpus, parser)


@action(1)
def train_parser(job: Job, parser: Parser, corpus: Corpus) -> None:
    parser.train(trees_of(corpus), job.folder / MODEL, job, quick=True)


@action(1)
def tokenize(job: Job, parser: Parser, trained: Artifact | None, split: Artifact) -> None:
    parser = _with_model(parser, trained)
    for part in PARTS:
        sentences = load_text(split / part)
        words = parser.tokenize(sentences, job)
        if words is None:
            words = parse_sentences(parser, sentences, job).split("form")
        save_text(job.folder / part, [clean(" ".join(sentence)) for sentence in words])


@action(1)
def parse(
    job: Job,
    parser: Parser,
    trained: Artifact | None,
    text: Artifact,
    known: list[Artifact],
    share: int,
    shares: int,
) -> None:
    """One share of the distinct sentences that no `known` text holds."""
    parsed = {sentence for other in known for sentence in load_text(other)}
    new = [sentence for sentence in dict.fromkeys(load_text(text)) if sentence not in parsed]
    parse_sentences(_with_model(parser, trained), new[share::shares], job).save(job.folder)


@action(1)
def gather_trees(job: Job, text: Artifact, sources: list[Artifact]) -> None:
    import pyarrow as pa
    import pyarrow.compute as pc

    from ..text.treebank import Treebank

    pool = Treebank.join([Treebank.load(source.path) for source in sources])
    wanted = pa.array(load_text(text), pa.string())
    treebank = pool.take(pc.index_in(wanted, value_set=pool.sentences["text"]).to_numpy())
    treebank.save(job.folder)
    job.facts["share_unparsed"] = int((~treebank.parsed).sum()) / max(1, len(treebank))


@action(1)
def read_trees(job: Job, corpus: Corpus) -> None:
    treebank = trees_of(corpus)
    treebank.save(job.folder)
    save_text(job.folder, [clean(sentence) for sentence in treebank.written()])


@action(1)
def count_catenae(job: Job, treebank: Artifact, rules: Rules) -> None:
    from ..catenae.constructicon import Constructicon
    from ..text.treebank import Treebank

    constructicon = Constructicon(Treebank.load(treebank.path), rules, job.threads)
    # The lists of the method are stored; a metric that asks for others has them counted then.
    constructicon.top(10_000)
    for kind in ("lexical", "partial", "abstract"):
        constructicon.top(1_000, kind)
    constructicon.save(job.folder)
    job.facts["share_counted"] = constructicon.forest.share_counted
