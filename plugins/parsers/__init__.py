"""Parsers."""

import harness

from .biaffine import Biaffine
from .stanza import Stanza
from .udpipe import UDPipe


@harness.hookimpl
def harness_parsers() -> list[type[harness.Parser]]:
    return [UDPipe, Stanza, Biaffine]
