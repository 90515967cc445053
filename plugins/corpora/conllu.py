"""Treebanks."""

import harness


class Conllu(harness.FileCorpus):
    """A Universal Dependencies treebank in CoNLL-U."""

    suffixes = (".conllu", ".conll")

    def sentences(self) -> list[str]:
        return self.trees().written()

    def trees(self) -> "harness.Treebank":
        return harness.read_conllu(self.path)
