"""Writing CoNLL-U."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from .conllu_parsing import FIELDS
from .treebank import Treebank

_SENTENCES_AT_ONCE = 20_000


def conllu_blocks(treebank: Treebank) -> Iterator[str]:
    """Each sentence as CoNLL-U, with its closing empty line."""
    for first in range(0, len(treebank), _SENTENCES_AT_ONCE):
        part = treebank[first : first + _SENTENCES_AT_ONCE]
        form, lemma, upos, xpos, feats, relation, misc = (
            part.words[name].cast(pa.string()) for name in FIELDS
        )
        head = part.words["head"].cast(pa.string())
        columns = (form, lemma, upos, xpos, feats, head, relation, "_", misc)
        rows = iter(pc.binary_join_element_wise(*columns, "\t").to_pylist())
        tokens = iter(part.words["multiword"].cast(pa.string()).to_pylist())
        for number, (text, length) in enumerate(zip(part.texts, part.lengths, strict=True)):
            lines = [f"# sent_id = {first + number + 1}"]
            if text:
                lines.append(f"# text = {text}")
            for position in range(1, length + 1):
                if token := next(tokens):
                    last, written, spacing = token.split("\t")
                    lines.append("\t".join([f"{position}-{last}", written, *"_" * 7, spacing]))
                lines.append(f"{position}\t{next(rows)}")
            yield "\n".join(lines) + "\n\n"
