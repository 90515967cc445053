"""Showing progress on standard error: bars on a terminal, plain lines elsewhere."""

import time
from dataclasses import dataclass

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn
from rich.table import Column

_SECONDS_BETWEEN_LINES = 30
_SECONDS_WORTH_A_LINE = 10


@dataclass
class _Activity:
    bar: TaskID
    began: float
    printed: float
    first_seen: tuple[float, float] | None = None
    """The first time and share above zero. Time left is reckoned from there, past any set-up."""


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


class Display:
    """Progress on standard error. Call `advance(label, share)`, and at the end `close()`."""

    def __init__(self, quiet: bool = False) -> None:
        self._console = Console(
            stderr=True, quiet=quiet, highlight=False, markup=False, emoji=False
        )
        name = Column(no_wrap=True, overflow="ellipsis", max_width=44)
        self._bars = Progress(
            TextColumn("{task.description}", markup=False, table_column=name),
            BarColumn(bar_width=14),
            TaskProgressColumn(),
            TextColumn("{task.fields[left]}"),
            console=self._console,
            transient=True,
            disable=quiet or not self._console.is_terminal,
            redirect_stdout=False,
        )
        self._whole = self._bars.add_task("steps planned so far", left="", visible=False)
        self._active: dict[str, _Activity] = {}

    def advance(self, label: str, share: float) -> None:
        now = time.monotonic()
        if label not in self._active:
            self._bars.start()
            self._active[label] = _Activity(self._bars.add_task(label, total=1, left=""), now, now)
        activity, left = self._active[label], ""
        if share and not activity.first_seen:
            activity.first_seen = (now, share)
        if activity.first_seen and share > activity.first_seen[1]:
            pace = (now - activity.first_seen[0]) / (share - activity.first_seen[1])
            left = f"{duration(pace * (1 - share))} left"
        self._bars.update(activity.bar, completed=share, left=left)
        if self._bars.disable and now - activity.printed > _SECONDS_BETWEEN_LINES:
            activity.printed = now
            self._line(f"{label}: " + (f"{share:.0%}, {left}" if left else "working"))

    def count(self, finished: int, planned: int) -> None:
        """A bar for the whole. It has no time left, since steps are added as trainings end."""
        self._bars.start()
        self._bars.update(
            self._whole,
            completed=finished,
            total=planned,
            left=f"{finished} of {planned}",
            visible=True,
        )

    def finish(self, label: str, failed: bool) -> None:
        if activity := self._active.pop(label, None):
            self._bars.remove_task(activity.bar)
            seconds = time.monotonic() - activity.began
            if seconds >= _SECONDS_WORTH_A_LINE and not failed:
                self._line(f"{label}: done in {duration(seconds)}")

    def close(self) -> None:
        if not self._bars.disable:
            self._bars.stop()

    def _line(self, text: str) -> None:
        self._console.print(text, style="dim", soft_wrap=True)
