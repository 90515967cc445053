"""Parsers."""

import harness

from .stanza import Stanza
from .udpipe import UDPipe


@harness.hookimpl
def harness_parsers() -> list[type[harness.Parser]]:
    return [UDPipe, Stanza]
