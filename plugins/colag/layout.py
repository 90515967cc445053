"""Where a picture of a tree puts its text and lines. Units are points, and y grows downwards."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .tree import Node

INK, FEATURE_INK, SILENT_INK, WORD_INK = "#1a1a1a", "#555555", "#707070", "#005a9c"

_NAME_SIZE, _FEATURE_SIZE, _TITLE_SIZE = 12.0, 8.0, 11.0
_LEADING = 1.2
_CHARACTER_WIDTH = 0.66  # of the size: enough for any common sans-serif font
_GAP, _BRANCH, _MARGIN, _DESCENT = 10.0, 16.0, 10.0, 4.0


class Label(NamedTuple):
    x: float
    """Its middle."""
    y: float
    """Its baseline."""
    text: str
    size: float
    colour: str
    bold: bool = False


@dataclass
class Picture:
    width: float
    height: float = 0
    labels: list[Label] = field(default_factory=list)
    lines: list[tuple[float, float, float, float]] = field(default_factory=list)


def lay_out(tree: Node, title: str = "") -> Picture:
    picture = Picture(max(_width(tree), _text_width(title, _TITLE_SIZE)) + 2 * _MARGIN)
    top = _MARGIN
    if title:
        picture.labels.append(Label(picture.width / 2, top + _TITLE_SIZE, title, _TITLE_SIZE, INK))
        top += 2.4 * _TITLE_SIZE
    _place(tree, (picture.width - _width(tree)) / 2, top, picture)
    return picture


def _text_width(text: str, size: float) -> float:
    return len(text) * size * _CHARACTER_WIDTH


def _own_width(node: Node) -> float:
    features = (_text_width(feature, _FEATURE_SIZE) for feature in node.feature_list)
    return max([_text_width(node.name, _NAME_SIZE), *features]) + _GAP


def _width(node: Node) -> float:
    return max(_own_width(node), sum(map(_width, node.children)))


def _place(node: Node, left: float, top: float, picture: Picture) -> float:
    """Draw a subtree within a column of its own width, and return its root's x."""
    lines = range(1 + len(node.feature_list))  # its name, and each feature below that
    baselines = [top + _NAME_SIZE + line * _FEATURE_SIZE * _LEADING for line in lines]
    bottom, width = baselines[-1] + _DESCENT, _width(node)
    picture.height = max(picture.height, bottom + _MARGIN)

    children_at = []
    edge = left + (width - sum(map(_width, node.children))) / 2
    for child in node.children:
        children_at.append(_place(child, edge, bottom + _BRANCH, picture))
        edge += _width(child)

    # Midway between its children, as far as its own text stays within the column.
    x = (children_at[0] + children_at[-1]) / 2 if children_at else left + width / 2
    half = _own_width(node) / 2
    x = min(max(x, left + half), left + width - half)
    picture.lines += [(x, bottom, child_x, bottom + _BRANCH) for child_x in children_at]
    picture.labels.append(
        Label(x, baselines[0], node.name, _NAME_SIZE, _ink(node), node.is_audible)
    )
    for y, feature in zip(baselines[1:], node.feature_list, strict=True):
        picture.labels.append(Label(x, y, feature, _FEATURE_SIZE, FEATURE_INK))
    return x


def _ink(node: Node) -> str:
    if node.children:
        return INK
    return WORD_INK if node.is_audible else SILENT_INK
