"""The parts of a report: chapters, their sections, and the figures in those."""

import base64
import io
from dataclasses import dataclass, field
from pathlib import Path

from .cells import Sheet
from .summary import Summary

_LIGHT_SVG = 100_000  # bytes
_MOST_PIXELS = (1280, 16_000)  # 200 to the inch in print, and about as tall as WebP allows


@dataclass
class Picture:
    name: str
    title: str
    caption: str
    stem: Path
    """Its files without their suffixes."""

    def file(self, format: str) -> Path:
        return self.stem.with_name(f"{self.stem.name}.{format}")

    @property
    def rough_size(self) -> int:
        """About the length of `data_url`, which takes long to make."""
        return min(self.file("svg").stat().st_size, _LIGHT_SVG) * 4 // 3

    @property
    def data_url(self) -> str:
        """For the page. A drawing of very many marks is smaller as pixels."""
        from PIL import Image

        kind, content = "svg+xml", self.file("svg").read_bytes()
        if len(content) > _LIGHT_SVG:
            pixels = io.BytesIO()
            with Image.open(self.file("png")) as stored:
                image = stored.convert("RGB")
            image.thumbnail(_MOST_PIXELS)
            image.save(pixels, "webp", quality=75, method=2)
            kind, content = "webp", pixels.getvalue()
        return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


@dataclass(eq=False)
class Section:
    title: str
    items: list[Sheet | Picture] = field(default_factory=list)
    folded: bool = False
    """Whether it repeats another for a seed, a size or a rearing, and so is closed at first."""
    statements: list[str] = field(default_factory=list)
    summary: Summary | None = None
    """Set if it is the first screen of a setting. Its items are then its table and its figure."""
    concludes: bool = False
    """Whether it is a metric's conclusion, which follows the summaries."""
    terms: dict[str, str] = field(default_factory=dict)
    """For a conclusion, those that a reader has not yet met."""
    sums_up: bool = False
    """Whether it spans all learners, and so has the first claim to room on the page."""
    folder: str = ""
    """Where its files are, within the run's folder, if they are in one place."""

    def __post_init__(self) -> None:
        self.sums_up = self.sums_up or self.is_first

    @property
    def is_first(self) -> bool:
        return self.concludes or self.summary is not None


@dataclass
class Chapter:
    """The sections that bear on one of the reader's questions."""

    title: str
    sections: list[Section] = field(default_factory=list)
    terms: dict[str, str] = field(default_factory=dict)
    legends: list[str] = field(default_factory=list)
    """Sentences on the headings of its tables and figures."""
