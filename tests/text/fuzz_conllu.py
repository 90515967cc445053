"""Fuzz the CoNLL-U reader: any bytes must give a sound treebank or a one-line error.

    python tests/text/fuzz_conllu.py -max_total_time=600

Needs atheris. The flags are libFuzzer's.
"""

import sys
import tempfile
from pathlib import Path

import atheris
import pyarrow.compute
import pyarrow.parquet  # noqa: F401

with atheris.instrument_imports(include=["harness"]):
    from harness import HarnessError, conllu_blocks, parse_conllu, read_conllu
    from harness.text import conllu

SEED = (
    "# sent_id = 1\n# text = don't push\n1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tdo\tdo\tAUX\t_\t_\t3\taux\t_\t_\n2\tn't\tnot\tPART\t_\t_\t3\tadvmod\t_\t_\n"
    "3\tpush\tpush\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No\n\n"
    "0.1\twant\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tçà\t_\tADJ\t_\t_\t2\tamod\t_\t_\n2\t#\t_\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
)


def check(path: Path, data: bytes) -> None:
    path.write_bytes(data)
    # Small blocks, so that short inputs cross the reader's block boundaries too.
    conllu._BLOCK_CHARACTERS = 64 if len(data) % 2 else 1 << 22
    try:
        trees = read_conllu(path)
    except HarnessError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error), error
        return
    assert len(trees.written()) == len(trees) > 0
    written = "".join(conllu_blocks(trees))
    again = parse_conllu(written)
    assert again.words.to_pydict() == trees.words.to_pydict()
    assert again.sentences.to_pydict() == trees.sentences.to_pydict()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Path(scratch, "inputs")
        inputs.mkdir()
        (inputs / "seed").write_text(SEED, "utf-8")
        path = Path(scratch, "fuzzed.conllu")
        atheris.Setup([*sys.argv, "-max_len=1024", str(inputs)], lambda data: check(path, data))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
