"""Steps that give texts their words and trees, and count the trees' catenae."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..catenae.rules import Rules
from ..engine.steps import Artifact, action
from ..plugin.corpus import Corpus
from ..plugin.findings import Findings
from ..plugin.job import Job
from ..plugin.parser import Parser
from ..plugin.records import require_trees, trees_for_parser
from ..text.language import require_language
from ..text.sentences import clean
from ..text.storage import (
    PARTS,
    TextFacts,
    load_sentences,
    load_table,
    save_text,
    table_of_sentences,
    with_sentences,
)
from .parser_calls import MODEL, Parsing, Tokenizer, parse_sentences

if TYPE_CHECKING:
    import pyarrow as pa

    from ..text.treebank import Treebank


@action(1)
def check_parser(job: Job, parser: Parser) -> None:
    parse_sentences(parser, ["a b."], job)


@action(2, "py3langid")
def check_language(job: Job, text: Artifact, language: str, corpus: str, parser: str) -> None:
    require_language(load_sentences(text.path), language, corpus, parser)


@action(1)
def train_parser(job: Job, parser: Parser, corpus: Corpus) -> None:
    parser.train(trees_for_parser(corpus), job.folder / MODEL, job, quick=True)


@action(2)
def tokenize_split(job: Job, tokenizer: Tokenizer, split: Artifact) -> None:
    for part in PARTS:
        tokenize(replace(job, folder=job.folder / part), tokenizer, split / part)


@action(2)
def tokenize(job: Job, tokenizer: Tokenizer, text: Artifact) -> None:
    tokenized = tokenizer.tokenized(load_sentences(text.path), job)
    is_shuffled = TextFacts.load(text.path).is_shuffled
    save_text(job.folder, with_sentences(load_table(text.path), tokenized), is_shuffled)


@action(1)
def find_new_sentences(job: Job, text: Artifact, known: list[Artifact]) -> None:
    """The distinct sentences that no `known` text holds."""
    import pyarrow.compute as pc

    new = load_table(text.path, ["text"])["text"].unique()
    for other in known:
        theirs = load_table(other.path, ["text"])["text"]
        shared = theirs.filter(pc.is_in(theirs, new))  # so that an input is not hashed each time
        new = new.filter(pc.invert(pc.is_in(new, shared)))
    save_text(job.folder, table_of_sentences(new.to_pylist()))


@action(2)
def parse(job: Job, parsing: Parsing, text: Artifact, shard: int, shards: int) -> None:
    sentences = load_table(text.path, ["text"])["text"][shard::shards].to_pylist()
    parsing.trees(sentences, job).save(job.folder)


@action(1)
def join_trees(job: Job, shards: list[Artifact]) -> None:
    from ..text.treebank import Treebank

    Treebank.join([Treebank.load(shard.path) for shard in shards]).save(job.folder)


@action(2)
def gather_trees(job: Job, text: Artifact, parsed: list[Artifact]) -> None:
    import pyarrow.compute as pc

    from ..text.treebank import Treebank

    wanted = load_table(text.path, ["text"])["text"]
    pool = Treebank.join([_trees_among(wanted, each) for each in parsed])
    treebank = pool.take(pc.index_in(wanted, value_set=pool.sentences["text"]).to_numpy())
    treebank.save(job.folder)
    unparsed = int((~treebank.parsed).sum())
    Findings({"share_unparsed": unparsed / max(1, len(treebank))}).save(job.folder)


@action(2)
def read_trees(job: Job, corpus: Corpus) -> None:
    treebank = require_trees(corpus.trees(), corpus)
    treebank.save(job.folder)
    sentences = treebank.written()
    save_text(job.folder, table_of_sentences([*map(clean, sentences)]), is_shuffled=False)


@action(2)
def count_catenae(job: Job, treebank: Artifact, rules: Rules) -> None:
    from ..catenae.constructicon import Constructicon
    from ..text.treebank import Treebank

    constructicon = Constructicon(Treebank.load(treebank.path), rules, job.threads)
    # The lists of the method are stored; a metric that asks for others has them counted then.
    constructicon.top(10_000)
    for kind in ("lexical", "partial", "abstract"):
        constructicon.top(1_000, kind)
    constructicon.save(job.folder)
    Findings({"share_counted": constructicon.forest.share_counted}).save(job.folder)


def _trees_among(sentences: "pa.ChunkedArray", parsed: Artifact) -> "Treebank":
    import pyarrow.compute as pc

    from ..text.treebank import Treebank

    treebank = Treebank.load(parsed.path)
    is_wanted = pc.is_in(treebank.sentences["text"], sentences).to_numpy()
    return treebank if is_wanted.all() else treebank.take(is_wanted.nonzero()[0])
