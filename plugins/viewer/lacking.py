"""What a folder does not hold, and what to run to get it."""

import re
from dataclasses import dataclass
from pathlib import Path

from .settings import Entry


class Lacking(Exception):
    """A page says this in place of what it cannot show. It is no error."""

    def __init__(self, message: str, command: str = "", brief: str = "not in this run") -> None:
        super().__init__(message)
        self.message, self.command = message, command
        self.brief = brief
        """For a cell of a table."""


@dataclass(frozen=True)
class Remedies:
    folder: Path
    is_old: bool
    """Whether version 0.1 wrote it, which stored no samples but the babble."""

    def for_learners(self) -> Lacking:
        return Lacking(
            "No learner of this run has finished its training. Wait for the run to end or, if it "
            "was stopped or failed, repeat its command."
        )

    def for_text(self, entry: Entry) -> Lacking:
        if entry.is_null:
            return Lacking("A rearing’s null babbles only at its best stage.", brief="no babble")
        if entry.is_silent:
            message = (
                f"{entry.title} did not babble, since the run needed no more than the best stage "
                "of a reared learner. For every stage, run:"
            )
            return Lacking(message, f"{self._rerun} --metric novelty", brief="no babble")
        return self._adding(f"text of {entry.title}", "novelty")

    def for_trees(self, entry: Entry | None = None) -> Lacking:
        if entry and entry.is_reared_input:
            message = "A run keeps no trees of a reared input. You can search it for plain words."
            return Lacking(message, brief="no trees")
        return self._adding(f"trees of {entry.title}" if entry else "trees", "novelty")

    def for_catenae(self, entry: Entry | None = None) -> Lacking:
        what = f"catenae of {entry.title}" if entry else "catenae"
        return self._adding(what, "catenae-correlation")

    def for_neighbours(self) -> Lacking:
        return self._adding("nearest neighbours", "abstraction")

    def for_pairs(self, learner: str) -> Lacking:
        return self._adding(f"minimal pairs of catenae for {learner}", "abstraction")

    def for_items(self) -> Lacking:
        return self._adding("scores of single items", "loss")

    @property
    def _rerun(self) -> str:
        return f"harness run {_quoted(self.folder / 'manifest.json')} --out {_quoted(self.folder)}"

    def _adding(self, what: str, metric: str) -> Lacking:
        command = self._rerun
        if self.is_old:  # a run that named one metric would outdate the others
            return Lacking(
                f"This folder is from harness 0.1, and holds no {what}. "
                "To bring it up to date, run:",
                command,
            )
        return Lacking(
            f"This run holds no {what}. To add what is missing, run:",
            f"{command} --metric {metric}",
        )


def _quoted(path: Path) -> str:
    """Double quotes are the ones that Windows understands too."""
    return str(path) if re.fullmatch(r"[\w./\\:+-]+", str(path)) else f'"{path}"'
