"""`harness parse` from an empty cache: `udpipe` and `stanza` beside plain uses of their libraries,
and `biaffine` beside `udpipe`. For the last alone:

python benchmarks/parsing.py --text childes.txt.gz --udpipe MODEL --biaffine MODEL
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness_plugins.parsers import Biaffine, Stanza, UDPipe
from loky import cpu_count
from measuring import Row, run_module, timed

import harness
from harness.helpers.text import count_words, write_sentences

Plain = Callable[[Namespace, list[str]], str]


def with_udpipe(given: Namespace, sentences: list[str]) -> str:
    from ufal.udpipe import Model, Pipeline

    model = Model.load(str(UDPipe(model=given.udpipe).ready().model))
    pipeline = Pipeline(model, "tokenizer=presegmented", "", "", "conllu")
    return "".join(pipeline.process(sentence) for sentence in sentences)


def with_stanza(given: Namespace, sentences: list[str]) -> str:
    import stanza
    import torch

    torch.set_num_threads(given.cores)
    parser = Stanza(model=given.stanza).ready()
    pipeline = stanza.Pipeline(
        parser.language,
        dir=str(parser.model),
        processors="tokenize,pos,lemma,depparse",
        tokenize_no_ssplit=True,
        download_method=None,
        logging_level="ERROR",
        device=given.device,
    )
    return "\n\n".join(f"{each:c}" for each in pipeline.bulk_process(sentences))


def trees(treebank: harness.Treebank) -> Iterator[tuple]:
    return zip(*map(treebank.split, ("form", "upos", "head", "relation")), strict=True)


def with_harness(
    given: Namespace, parser: Biaffine | Stanza | UDPipe, sentences: list[str]
) -> tuple[harness.Treebank, float]:
    """The trees, and the seconds that the whole command took."""
    choice = f"{parser.plugin_name}:model={parser.ready().model}"
    with TemporaryDirectory() as folder:
        text, output = Path(folder, "text.txt"), Path(folder, "trees.conllu")
        write_sentences(text, sentences)
        flags = ["--parser", choice, "--device", given.device, "--jobs", given.cores]
        used = run_module("harness", "parse", text, *flags, "-o", output)
        return harness.read_conllu(output), used.seconds


def compare(given: Namespace, parser: UDPipe | Stanza, plain: Plain, words: int) -> Row:
    sentences, name = list(harness.read_corpus(given.text, words)), parser.plugin_name
    ours, our_seconds = with_harness(given, parser, sentences)
    theirs, seconds = timed(lambda: plain(given, sentences))
    pairs = zip(trees(ours), trees(harness.parse_conllu(theirs)), strict=True)
    differing = sum(a != b for a, b in pairs)
    check = f"{differing:,} of {len(sentences):,} trees differ"
    step = f"Parsing {words:,} words, `{name}`, against one process"
    return Row(step, words / our_seconds, words / seconds, "words/s", 2, check, not differing)


def biaffine_against_udpipe(given: Namespace) -> Row:
    import torch
    from harness_plugins.models.neural.hardware import Hardware

    sentences = list(harness.read_corpus(given.text))
    words = sum(map(count_words, sentences))
    ours, our_seconds = with_harness(given, Biaffine(model=given.biaffine), sentences)
    theirs, seconds = with_harness(given, UDPipe(model=given.udpipe), sentences)
    alike = sum(a == b for a, b in zip(trees(ours), trees(theirs), strict=True))
    check = f"{alike / len(sentences):.0%} of {len(sentences):,} trees are the same"
    processor = Hardware.set_up(harness.Job(folder=Path(), scratch=Path(), device="cpu"))
    target = 5 if processor.dtype == torch.bfloat16 else 3
    step = f"Parsing {words:,} words, `biaffine`, against `udpipe`"
    return Row(step, words / our_seconds, words / seconds, "words/s", target, check)


def rows(given: Namespace) -> Iterator[Row]:
    yield compare(given, UDPipe(model=given.udpipe), with_udpipe, 1_000_000)
    yield compare(given, Stanza(model=given.stanza), with_stanza, 200_000)
    yield biaffine_against_udpipe(given)


if __name__ == "__main__":
    arguments = ArgumentParser(description="Time `biaffine` beside `udpipe` on a whole corpus.")
    arguments.add_argument("--text", type=Path, required=True)
    arguments.add_argument("--udpipe", type=Path, help="a model; by default the English one")
    arguments.add_argument("--biaffine", type=Path, help="a model; by default the English one")
    arguments.add_argument("--cores", type=int, default=cpu_count())
    arguments.add_argument("--device", default="cpu")
    row = biaffine_against_udpipe(arguments.parse_args())
    print(row)
    raise SystemExit(not row.is_met)
