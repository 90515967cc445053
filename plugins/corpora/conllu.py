"""Treebanks."""

import re

import harness


class Conllu(harness.FileCorpus):
    """A Universal Dependencies treebank in CoNLL-U."""

    suffixes = (".conllu", ".conll")

    @classmethod
    def recognizes(cls, head: str) -> bool:
        first_word = r"(1|1-\d+|0\.1)(\t[^\t\n]*){9}$"
        return bool(re.match(rf"(#.*\n|\s)*+(?m:{first_word})|\s*# (sent_id|text) = ", head))

    def read(self, file: harness.File) -> list[str]:
        return harness.read_conllu(file, self.encoding).written()

    def trees(self) -> "harness.Treebank":
        parts = [harness.read_conllu(file, self.encoding) for file in self.files()]
        return parts[0] if len(parts) == 1 else harness.Treebank.join(parts)
