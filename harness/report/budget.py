"""Choosing what the page holds, so that its size has a limit however large the study."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from loky import cpu_count

from .cells import Sheet
from .sections import Picture, Section

Item = Sheet | Picture

FIRST_ROWS = 100
"""Every list gets this many rows before any gets all of its own."""
_BYTES_OF_A_CELL = 20
_ITEMS_AT_ONCE = 16


@dataclass
class Contents:
    """What is on the page."""

    sections: set[Section] = field(default_factory=set)
    items: dict[str, str] = field(default_factory=dict)
    """The HTML of each table and figure, by its name."""


@dataclass
class Budget:
    room: int
    """In bytes."""
    section_html: Callable[[Section], str]
    """Gives a section with none of its items."""
    item_html: Callable[[Item], str]
    contents: Contents = field(default_factory=Contents)

    def fill(self, sections: list[Section]) -> Contents:
        """What sums up goes in first, then each learner's first seed, and then the rest."""
        summing_up = [each for each in sections if each.sums_up and not each.folded]
        details = [each for each in sections if not each.sums_up and not each.folded]
        for tier in (summing_up, details, [each for each in sections if each.folded]):
            self._add(tier)
        return self.contents

    def _add(self, sections: list[Section]) -> None:
        items = []
        for section in sections:
            if self._take(_size(self.section_html(section))):
                self.contents.sections.add(section)
                items += section.items
        whole = [each for each in items if isinstance(each, Sheet) and each.is_list]
        beginnings = [each.first(FIRST_ROWS) if each in whole else each for each in items]
        longer = [each for each in whole if len(each.rows) > FIRST_ROWS]
        ordered = [*sorted(beginnings, key=_weight), *sorted(longer, key=_weight)]
        for start in range(0, len(ordered), _ITEMS_AT_ONCE):
            self._add_items(ordered[start : start + _ITEMS_AT_ONCE])

    def _add_items(self, items: list[Item]) -> None:
        """They are rendered on threads, since pictures take long to compress."""
        wanted = list(filter(self._may_fit, items))
        with ThreadPoolExecutor(cpu_count()) as pool:
            for item, html in zip(wanted, pool.map(self.item_html, wanted), strict=True):
                earlier = self.contents.items.get(item.name, "")
                if self._take(_size(html) - _size(earlier)):
                    self.contents.items[item.name] = html

    def _may_fit(self, item: Item) -> bool:
        leeway = 4 if isinstance(item, Sheet) else 1  # a table's cells may be very short
        return _weight(item) <= leeway * self.room

    def _take(self, size: int) -> bool:
        if size > self.room:
            return False
        self.room -= size
        return True


def _weight(item: Item) -> int:
    """About its size, so that many small things go in before one large one."""
    if isinstance(item, Picture):
        return item.rough_size
    return _BYTES_OF_A_CELL * len(item.rows) * len(item.columns)


def _size(html: str) -> int:
    return len(html.encode())
