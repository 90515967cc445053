"""`harness parse` from an empty cache, beside a plain UDPipe loop and a plain Stanza pipeline."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness_plugins.parsers import Stanza, UDPipe
from measuring import Row, run_module, timed

import harness
from harness.helpers.text import write_sentences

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


def compare(given: Namespace, parser: UDPipe | Stanza, plain: Plain, words: int) -> Row:
    sentences, name = list(harness.read_corpus(given.text, words)), parser.plugin_name
    with TemporaryDirectory() as folder:
        text, output = Path(folder, "text.txt"), Path(folder, "trees.conllu")
        write_sentences(text, sentences)
        flags = ["--parser", f"{name}:model={parser.ready().model}", "--device", given.device]
        used = run_module("harness", "parse", text, *flags, "--jobs", given.cores, "-o", output)
        ours = harness.read_conllu(output)
    theirs, seconds = timed(lambda: plain(given, sentences))
    pairs = zip(trees(ours), trees(harness.parse_conllu(theirs)), strict=True)
    differing = sum(a != b for a, b in pairs)
    check = f"{differing:,} of {len(sentences):,} trees differ"
    step = f"Parsing {words:,} words, `{name}`, against one process"
    return Row(step, words / used.seconds, words / seconds, "words/s", 2, check, not differing)


def rows(given: Namespace) -> Iterator[Row]:
    yield compare(given, UDPipe(model=given.udpipe), with_udpipe, 1_000_000)
    yield compare(given, Stanza(model=given.stanza), with_stanza, 200_000)
