"""What `hf` and `masked` share: where each stage's model lies. This module imports no torch."""

from pathlib import Path
from typing import Self

from pydantic import NonNegativeInt, model_validator

import harness

from .sources import Source, checkpoint_sources, commit_of, folder_source


class Pretrained(harness.Model):
    name: Path | str | None = None
    """A model's folder, or its name on the hub, such as distilbert/distilgpt2."""
    checkpoints: Path | None = None
    """Instead of `name`, a folder with a model's folder for each stage. They sort by number."""
    revisions: tuple[str, ...] = ()
    """Branches, tags or commits on the hub, one for each stage. By default, main."""
    commits: tuple[str, ...] = ()
    """The commit of each revision. Filled in and recorded, so that a run can be repeated."""
    words_seen: tuple[NonNegativeInt, ...] = ()
    """The words that the model had seen at each stage, such as 10000,100000."""
    tokenizer: Path | None = None
    """The tokenizer's folder, if it was not saved with the model."""
    trained_on_input: bool = False
    """Declare that the model learnt from the corpus's training file and nothing else."""
    trust_remote_code: bool = False
    """Run the Python code that comes with the model. Read it first."""

    _named_by_user: bool = False

    @model_validator(mode="after")
    def _names_its_stages(self) -> Self:
        if (self.name is None) == (self.checkpoints is None):
            raise ValueError(
                f"give either name or checkpoints, as in {self.plugin_name}:name=FOLDER"
            )
        if self.revisions and not isinstance(self.name, str):
            raise ValueError("revisions are for a model on the hub. For folders, give checkpoints")
        if self.commits and len(self.commits) != max(1, len(self.revisions)):
            raise ValueError("give one of commits for each revision, or leave them out")
        return self

    def ready(self) -> Self:
        labels = [source.label for source in self._sources()]
        needs_words_seen = bool(self.words_seen) or len(labels) > 1
        if needs_words_seen and len(self.words_seen) != len(labels):
            raise harness.HarnessError(
                f"{self.name or self.checkpoints}: words_seen has {len(self.words_seen)} numbers. "
                f"Give one for each stage, in this order: {', '.join(labels)}."
            )
        commits = self.commits
        if isinstance(self.name, str) and not commits:
            commits = tuple(commit_of(self.name, revision) for revision in labels)
        pinned = self.model_copy(update={"commits": commits})
        pinned._named_by_user = True
        return pinned

    def input_is_known(self) -> bool:
        return self.trained_on_input

    def can_be_reared(self) -> bool:
        return False

    @property
    def _public_name(self) -> str:
        """With its commits, and without folders."""
        place = self.name or self.checkpoints
        model = place.name if isinstance(place, Path) else str(place)
        if self.commits:
            return f"{model} (commit {', '.join(commit[:7] for commit in self.commits)})"
        return model

    @property
    def _origin(self) -> str:
        """For the methods of a model that is used as it is."""
        text = "this input alone" if self.trained_on_input else "other text"
        stages = ", with its checkpoints as stages" if len(self.words_seen) > 1 else ""
        return f"which had been trained elsewhere on {text}, and was used as it was{stages}"

    def _sources(self) -> list[Source]:
        if self.checkpoints:
            return checkpoint_sources(self.checkpoints, self.tokenizer)
        if isinstance(self.name, Path):
            return [folder_source(self.name, self.tokenizer)]
        revisions = self.revisions or ("main",)
        pins = zip(revisions, self.commits or revisions, strict=True)
        return [Source(str(self.name), label, self.tokenizer, commit) for label, commit in pins]

    def _snapshot(self, folder: Path, number: int, loss: float | None = None) -> harness.Snapshot:
        """Of the source with this index."""
        sources = self._sources()
        seen = self.words_seen[number] if self.words_seen else None
        label = sources[number].label if len(sources) > 1 else ""
        return harness.Snapshot(folder, seen, loss, label=label)

    def _runs_own_code(self, snapshot: Path) -> bool:
        from .loading import has_own_code

        runs_code = self.trust_remote_code and has_own_code(snapshot)
        # Options that were only read back from a run's folder are not the user's consent.
        if runs_code and not self._named_by_user:
            raise harness.HarnessError(
                f"{snapshot}: opening a run never runs a model's own code. Read it, and give "
                "`harness score` --trust-remote-code. For more text, give trust_remote_code=true "
                "to `harness run` with --babble-words."
            )
        return runs_code
