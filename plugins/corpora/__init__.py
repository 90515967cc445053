"""Readers, and the built-in demo."""

import harness

from .demo import Demo
from .readers.babylm import Babylm
from .readers.chat import Chat
from .readers.conllu import Conllu
from .readers.elan import Elan
from .readers.opus import Opus
from .readers.prose import Prose
from .readers.subtitles import Subtitles
from .readers.table import Table
from .readers.text import Text
from .readers.wikiextractor import Wikiextractor
from .split import Split


@harness.hookimpl
def harness_corpora() -> list[type[harness.Corpus]]:
    return [
        Babylm,
        Chat,
        Conllu,
        Demo,
        Elan,
        Opus,
        Prose,
        Split,
        Subtitles,
        Table,
        Text,
        Wikiextractor,
    ]
