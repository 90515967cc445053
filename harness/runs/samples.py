"""The samples in a run's folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.errors import HarnessError, Undefined
from ..base.folders import MANIFEST
from ..catenae.rules import SpaceRules
from ..plugin.findings import NEIGHBOURS, SPACE
from ..plugin.job import Job
from ..plugin.model import Stage
from ..plugin.sample import Sample
from ..study.coordinates import INPUT, REFERENCE, Coordinates
from ..text.sentences import count_words, read_sentences
from ..text.storage import TextFacts
from .choosing import choose_one, choose_stage, given_coordinates
from .entries import Area, sample_folder
from .reading import Stored

if TYPE_CHECKING:
    from ..catenae.constructicon import Constructicon
    from ..catenae.neighbours import Neighbours
    from ..catenae.space import Space, Targets

_NEEDING = {"text": "babble", "treebank": "trees", "constructicon": "catenae"}


@dataclass(kw_only=True, repr=False)
class RunSample(Sample):
    """A sample as a run stored it. Nothing is parsed again, and the cache is not used."""

    at: Coordinates
    run_folder: Path
    stored: list[Stored]
    """The run's current entries."""

    def __repr__(self) -> str:
        return f"<Sample: {self.at.title()}>"

    @cached_property
    def sentences(self) -> list[str]:
        if "text" in self.folders:
            return super().sentences
        name = f"{sample_folder(self.at)}.txt"
        for each in self._entries_here(Area.BABBLE):
            if name in each.entry.files:  # format 1 has these files alone
                return read_sentences(each.folder / name)
        raise HarnessError(self._why_missing("text"))

    @cached_property
    def constructicon(self) -> "Constructicon":
        from ..catenae.constructicon import Constructicon

        return Constructicon.load(self._folder("constructicon"), self.job.threads, self.treebank)

    @cached_property
    def space(self) -> "Space":
        """Its catenae as vectors, over the same targets as the run's other samples.

        It is built when first asked for, which takes seconds.
        """
        from ..catenae.space import Space

        return Space.build(self.constructicon, self._targets())

    @cached_property
    def neighbours(self) -> "Neighbours | None":
        """The nearest catenae to each in its space, if one of the run's metrics stored them."""
        from ..catenae.neighbours import Neighbours

        names = [f"{sample_folder(self.at)}/{NEIGHBOURS}"]
        if self.at.model == INPUT:
            names.append(NEIGHBOURS)  # from a metric's `prepare`
        for each in self._entries_here(Area.METRICS):
            for name in names:
                if name in each.entry.files:
                    return Neighbours.load(each.folder / name)
        return None

    @property
    def item_metrics(self) -> list[str]:
        """The metrics whose items `run.items` has for it.

        Those of a rearing's experiment have no stage, and count as the best stage's.
        """
        names = {sample_folder(self.at), ""} if self.best else {sample_folder(self.at)}
        entries = (each.entry for each in self._entries_here(Area.METRICS))
        return [entry.metric for entry in entries if names & entry.items.keys()]

    def _targets(self) -> "Targets":
        """Those that a metric chose for the largest input, or else the default ones."""
        from ..catenae.space import Targets

        split = self.at.only(("corpus", "parser", "seed"))
        own = (each for each in self.stored if each.entry.area in (Area.METRICS, Area.SAMPLES))
        around = [each for each in own if each.entry.at.only(split.given()).covers(split)]
        for each in around:
            if (each.folder / SPACE).is_dir() and not each.entry.at.reference:
                return Targets.load(each.folder / SPACE)
        largest = max(each.entry.at.words or 0 for each in around) or None
        first_seed = around[0].entry.at.seed
        wanted = {"seed": first_seed, **split.given(), "words": largest, "model": INPUT}
        input = find_sample(self.run_folder, self.stored, wanted)
        share = sum(map(count_words, self.sentences)) / sum(map(count_words, input.sentences))
        return Targets.choose(input.constructicon, share, SpaceRules())

    def _entries_here(self, area: Area) -> list[Stored]:
        home = self.at if self.stage else self.at.without("model")
        own = (each for each in self.stored if each.entry.area is area)
        return [
            each for each in own if each.entry.at.model == home.model and each.entry.at.covers(home)
        ]

    def _why_missing(self, need: str) -> str:
        manifest = self.run_folder / MANIFEST
        rerun = f"harness run {manifest} --out {self.run_folder}"
        return (
            f"{self.run_folder} does not hold the {need} of {self.at.title()}. Run `{rerun}`, "
            f"and add a --metric that reads {_NEEDING.get(need, need)} if the study has none."
        )


def all_samples(folder: Path, stored: list[Stored]) -> list[RunSample]:
    stages, others = _places(stored)
    samples = [_open(folder, stored, at, stage) for at, own in stages.items() for stage in own]
    return samples + [_open(folder, stored, at, stage=None) for at in others]


def find_sample(folder: Path, stored: list[Stored], coordinates: dict[str, Any]) -> RunSample:
    wanted = given_coordinates(coordinates)
    number = wanted.pop("stage", None)
    stages, others = _places(stored)
    if "reference" in wanted:
        wanted.setdefault("model", REFERENCE)
    if wanted.get("model") == REFERENCE:
        wanted.pop("words", None)
    places = [*stages, *others] if "model" in wanted else list(stages)
    at = choose_one(places, wanted, folder, "sample", lambda axis: f"{axis}=")
    stage = choose_stage(stages[at], number, folder) if at in stages else None
    return _open(folder, stored, at, stage)


def _places(stored: list[Stored]) -> tuple[dict[Coordinates, list[Stage]], list[Coordinates]]:
    """Each learner with its stages, and the inputs, controls and references."""
    entries = [each.entry for each in stored if each.entry.area is Area.SAMPLES]
    stages = {entry.at: entry.stages for entry in entries if entry.stages}
    others = (row.at for entry in entries if not entry.at.model for row in entry.rows)
    return stages, list(dict.fromkeys(others))


def _open(folder: Path, stored: list[Stored], at: Coordinates, stage: Stage | None) -> RunSample:
    from loky import cpu_count

    if stage:
        at = at.at(stage=stage.number)
    sample = RunSample(
        job=Job(folder=folder, scratch=folder, threads=cpu_count()),
        folders={},
        name=str(at.stage or at.model),
        stage=stage,
        at=at,
        run_folder=folder,
        stored=stored,
    )
    for each in sample._entries_here(Area.SAMPLES):
        if (each.folder / sample_folder(at)).is_dir():
            sample.folders[each.entry.part] = each.folder / sample_folder(at)
    if "text" in sample.folders and (reason := TextFacts.load(sample.folders["text"]).undefined):
        sample.undefined = Undefined(reason)
    return sample
