"""A run's samples, sorted into settings whose samples can stand in one chart."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import harness
from harness.helpers.commands import control_of, null_of
from harness.helpers.text import public_labels

INPUT, HELD_OUT, REFERENCE = "input", "held-out", "reference"
CONTROLS = (HELD_OUT, "parrot", "shuffled")
_SETTING_AXES = ("corpus", "words", "parser", "seed")
_OTHERS = (INPUT, *CONTROLS, REFERENCE)


@dataclass(frozen=True, eq=False)
class Entry:
    """A sample under the names that the pages give it, which hold no paths."""

    sample: harness.RunSample
    owner: str
    """Its learner, with any rearing, or else the name of a control, the input or a reference."""
    is_null: bool
    """Whether it is of a rearing's null, of which a run makes only what the experiment needs."""

    @property
    def name(self) -> str:
        """For a URL, and unlike any other in its setting."""
        stage = self.sample.stage
        return f"{self.owner}, stage {stage.number}" if stage else self.owner

    @property
    def title(self) -> str:
        return f"{self.owner}, {self.step}" if self.sample.stage else self.owner

    @property
    def step(self) -> str:
        """Such as `stage 3`, or a band of ages. Empty for what is not a stage."""
        stage = self.sample.stage
        if not stage:
            return ""
        if stage.age_months is not None and stage.label:
            return stage.label
        return f"stage {stage.number}" + (f" ({stage.label})" if stage.label else "")

    @property
    def is_silent(self) -> bool:
        """Whether it is one of a reared learner's stages that did not babble, as most need not."""
        return bool(self.sample.at.rearing and self.sample.stage) and not self.sample.folders

    @property
    def is_reared_input(self) -> bool:
        return bool(self.sample.at.rearing) and self.sample.at.model == INPUT

    @property
    def has_trees(self) -> bool:
        return "treebank" in self.sample.folders and not self.sample.undefined

    @property
    def has_catenae(self) -> bool:
        return self.has_trees and "constructicon" in self.sample.folders


@dataclass(frozen=True, eq=False)
class Setting:
    """One corpus, size, parser and seed, with all its learners and rearings."""

    name: str
    entries: list[Entry]
    input: Entry | None
    """What its samples are compared with: the whole input of the largest size."""

    @cached_property
    def learners(self) -> dict[str, list[Entry]]:
        """Each one's stages."""
        return by_learner(self.entries)

    @property
    def leading_stages(self) -> list[Entry]:
        """Each learner's best stage or, of children's ages, the oldest."""
        return [
            next((entry for entry in stages if entry.sample.best), stages[-1])
            for stages in self.learners.values()
        ]

    @property
    def others(self) -> list[Entry]:
        """The input, the controls and the references."""
        return [entry for entry in self.entries if not entry.sample.stage]

    def find(self, name: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.name == name), None)


def by_learner(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """The stages among them."""
    learners: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.sample.stage:
            learners.setdefault(entry.owner, []).append(entry)
    return learners


def settings_of(samples: list[harness.RunSample]) -> list[Setting]:
    """The largest size comes first."""
    names = _public_names(samples)
    rearings = _rearings(names.get("rearing", {}))
    nulls = set(map(null_of, rearings))
    entries = [
        Entry(sample, _owner(sample, names, rearings), sample.at.rearing in nulls)
        for sample in _in_order(samples, list(rearings))
        if sample.stage or sample.at.rearing not in nulls  # its input tells nothing
    ]
    places = list(dict.fromkeys(each.at.only(_SETTING_AXES) for each in samples if each.stage))
    places.sort(key=lambda place: -(place.words or 0))
    settings = []
    for place in places:
        if any(place != other and place.covers(other) for other in places):
            continue  # its samples serve those that name a parser
        own, inputs = [], []
        for entry in entries:
            at = entry.sample.at.only(_SETTING_AXES)
            if not at.without("words").covers(place.without("words")):
                continue
            if at.words == place.words or entry.sample.at.model == REFERENCE:
                own.append(entry)
            if entry.owner == INPUT:
                inputs.append(entry)
        largest = max(inputs, key=_rank_as_input, default=None)
        name = place.title(lambda axis, label: names[axis][label])
        settings.append(Setting(name, _distinct(own), largest))
    return settings


def _rearings(names: dict[str, str]) -> dict[str, str]:
    """What to call each rearing, its control and its null. Those two are not reared so."""
    beside = {*map(control_of, names), *map(null_of, names)}
    phrases = {}
    for label, name in names.items():
        if label not in beside:
            phrases[label] = f"reared {name}"
            phrases[control_of(label)] = f"control for “{name}”"
            phrases[null_of(label)] = f"null for “{name}”"
    # A run that is still going may have a null before its reared learner.
    return phrases | {label: name for label, name in names.items() if label not in phrases}


def _in_order(samples: list[harness.RunSample], rearings: list[str]) -> list[harness.RunSample]:
    """Each ordinary learner with its reared ones after it, and then the other samples."""
    ordinary_first = sorted(samples, key=lambda each: each.at.rearing is not None)
    learners = [each.at.model for each in ordinary_first if each.stage]
    models = list(dict.fromkeys([*learners, *_OTHERS, *(each.at.model for each in samples)]))
    conditions = [None, *rearings]
    return sorted(
        samples, key=lambda each: (models.index(each.at.model), conditions.index(each.at.rearing))
    )


def _rank_as_input(entry: Entry) -> tuple[int, bool]:
    return entry.sample.at.words or 0, entry.has_trees


def _distinct(entries: Iterable[Entry]) -> list[Entry]:
    """Two runs into a folder may each have stored a sample, and only one its trees."""
    by_name: dict[str, Entry] = {}
    for entry in entries:
        if entry.name not in by_name or entry.has_trees:
            by_name[entry.name] = entry
    return list(by_name.values())


def _public_names(samples: list[harness.RunSample]) -> dict[str, dict[str, str]]:
    """By axis and label."""
    labels: dict[str, list[str]] = {}
    for sample in samples:
        for axis, label in sample.at.given().items():
            if isinstance(label, str):
                labels.setdefault(axis, []).append(label)
    return {axis: public_labels(own) for axis, own in labels.items()}


def _owner(
    sample: harness.RunSample, names: dict[str, dict[str, str]], rearings: dict[str, str]
) -> str:
    at = sample.at
    owner = names["model"][str(at.model)]
    if at.reference:
        owner += f" {names['reference'][at.reference]}"
    if at.rearing:
        owner += f", {rearings[at.rearing]}"
    return owner
