"""Readers, and the built-in demo."""

import harness

from .conllu import Conllu
from .demo import Demo
from .split import Split
from .text import Text


@harness.hookimpl
def harness_corpora() -> list[type[harness.Corpus]]:
    return [Conllu, Demo, Split, Text]
