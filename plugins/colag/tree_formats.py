"""The formats that trees come in. Every `harness --help` imports this, so drawing loads late."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .domain import Derivation


class TreeFormat(NamedTuple):
    name: str
    suffix: str = ""
    """Without the dot. A format that has one has a media type and a label too."""
    media_type: str = ""
    label: str = ""
    is_picture: bool = False

    def draw(self, derivations: "Iterable[Derivation]") -> str | bytes:
        from . import drawing

        drawn: str | bytes = getattr(drawing, f"as_{self.name}")(derivations)
        return drawn


_FORMATS = (
    TreeFormat("text"),
    TreeFormat("brackets"),
    TreeFormat("svg", "svg", "image/svg+xml", "SVG", is_picture=True),
    TreeFormat("pdf", "pdf", "application/pdf", "PDF", is_picture=True),
    TreeFormat("qtree", "tex", "text/x-tex", "qtree"),
)
TREE_FORMATS = {each.name: each for each in _FORMATS}
TREE_FILES = {each.suffix: each for each in _FORMATS if each.suffix}
"""The formats that have a suffix, by that."""
