"""Requests that have names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Construction:
    """A named request. Plugins offer theirs through the hook `harness_constructions`."""

    name: str
    request: str
    """In Grew's syntax, or a catena in brackets."""
    description: str = ""
    slot: str = ""
    """The node whose different words are counted, such as the verb of a dative."""
    surface: str = ""
    """A regular expression for sentences that may hold it, whatever the parser says of them."""
    swap: tuple[str, str] | None = None
    """Two nodes which, if they change places, usually make the sentence ungrammatical."""
    language: str = ""
    """An ISO 639-1 code, or nothing for any language."""
