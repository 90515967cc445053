"""The methods paragraph, from a run's actual settings."""

from collections import defaultdict
from typing import Any

from ..base.labels import short
from ..catenae.rules import Rules
from ..runs.entries import SAMPLE, Area, Entry
from ..runs.manifest import PluginRecord
from ..runs.results import Run
from ..study.choices import KINDS
from ..study.coordinates import INPUT
from ..study.settings import Splitting, Study
from .document import Document
from .panels import Panel

PAPER = (
    "Pannitto, L., & Herbelot, A. (2020). Recurrent babbling: Evaluating the acquisition of "
    "grammar from limited input data. Proceedings of CoNLL 2020, 165–176."
)

_SHARED_SETTINGS = (*Rules.model_fields, *Splitting.model_fields, "overlong")

Settings = dict[str, Any]


def methods_paragraphs(document: Document) -> list[str]:
    """One paragraph, or one for each set of settings if runs into the folder differed."""
    run, groups = document.run, defaultdict(list)
    for panel in document.panels:
        groups[str([_study_of(run, panel)[name] for name in _SHARED_SETTINGS])].append(panel)
    paragraphs = (document.withholding(_paragraph(run, each)) for each in groups.values())
    return [document.names.paths.from_message(each) for each in paragraphs]


def citations(run: Run) -> list[str]:
    used = _plugins(run, [each.entry for each in run.entries], *KINDS)
    return sorted({PAPER, *(citation for plugin in used for citation in plugin.citations)})


def differences_from_paper(document: Document) -> list[str]:
    run = document.run
    paper = {**Rules().model_dump(mode="json"), **Study.presets["paper"]}
    differences = [
        f"{name.replace('_', '-')} is {_written(study[name])}, "
        f"where the paper has {_written(value)}."
        for study in (_study_of(run, panel) for panel in document.panels)
        for name, value in paper.items()
        if study[name] != value
    ]
    plugins = _plugins(run, [each.entry for each in run.entries], *KINDS)
    differences += [plugin.departure for plugin in plugins if plugin.departure]
    return [
        *dict.fromkeys(differences),
        "Catenae are counted exactly; the authors' program prunes batch by batch.",
        "The three controls are ours. The corpora and the parser's model may differ too.",
    ]


def _written(setting: Any) -> str:
    if isinstance(setting, list):
        return ", ".join(map(str, setting)) or "all"
    return str(setting)


def _study_of(run: Run, panel: Panel) -> Settings:
    return run.settings_on(str(panel.at.corpus))


def _plugins(run: Run, entries: list[Entry], *settings: str) -> list[PluginRecord]:
    used = []
    for setting in settings:
        labels = (e.metric if setting == "metric" else getattr(e.at, setting) for e in entries)
        used += [run.plugin(setting, label) for label in dict.fromkeys(labels) if label]
    return [plugin for plugin in used if plugin]


def _paragraph(run: Run, panels: list[Panel]) -> str:
    study = _study_of(run, panels[0])
    entries = [each.entry for panel in panels for each in panel.stored]

    def said(setting: str) -> list[str]:
        return [plugin.methods for plugin in _plugins(run, entries, setting)]

    version = run.runs[-1].versions["langacq-harness"]
    sentences = [f"We followed Pannitto and Herbelot (2020), using harness {version}."]
    sentences += [*said("corpus"), *map(_sizes, panels)]
    if not all(corpus.comes_split for corpus in _plugins(run, entries, "corpus")):
        sentences.append(_splitting(study))
    if len({panel.at.words for panel in panels}) > 1:
        sentences.append(
            "Each smaller input was a part of the next larger one. All sizes shared the largest's "
            "held-out text and sample size, and were compared with its input."
        )
    if study["tokenize"]:
        sentences.append("Models saw the text as the parser tokenizes it.")
    seeds = sorted(
        {entry.at.seed for entry in entries if entry.at.model and entry.at.seed is not None}
    )
    sentences += [*said("model"), *_trainings(run, entries)]
    noun = "seeds" if len(seeds) > 1 else "seed"
    sentences.append(f"Training used the {noun} {', '.join(map(str, seeds))}.")
    if any(entry.part == "text" and entry.at.model for entry in entries):
        sentences += _babbling(study)
    references = dict.fromkeys(panel.at.reference for panel in panels if panel.at.reference)
    sentences += [f"Samples were also measured against {short(each)}." for each in references]
    sentences += said("parser")
    if any(entry.part == "constructicon" for entry in entries):
        sentences.append(_counting(study))
    return " ".join(filter(None, dict.fromkeys([*sentences, *said("metric")])))


def _splitting(study: Settings) -> str:
    drawn = "drawn and split" if study["words"] else "split"
    opening = f"Sentences were {drawn} 80/10/10 at random"
    if study["split_by"] == "document":
        opening = f"Whole documents were {drawn} at random, as near to 80/10/10 as they allowed"
    if study["split_seed"] is None:
        return f"{opening}, anew for each seed."
    return f"{opening}, with seed {study['split_seed']}."


def _babbling(study: Settings) -> list[str]:
    return [
        "Babbled sentences were cut at the input's mean length plus two standard deviations."
        if study["overlong"] == "cut"
        else "Babbled sentences longer than any in the input were discarded.",
        "Three controls were measured like the babble: held-out text, training sentences drawn "
        "at random (parrot), and the same with their words shuffled.",
    ]


def _sizes(panel: Panel) -> str:
    input, sample = (panel.baselines[name][SAMPLE, "words"] for name in (INPUT, "parrot"))
    if not (input and input.mean):
        return ""
    said = (
        f"The input from {panel.names('corpus', str(panel.at.corpus))} had {input.mean:,.0f} words"
    )
    if sample and sample.mean:
        said += f", and each babble {sample.mean:,.0f}"
    return f"{said}, on average." if input.margin else f"{said}."


def _trainings(run: Run, shown: list[Entry]) -> list[str]:
    sentences = []
    for entry in (each.entry for each in run.stored(Area.SNAPSHOTS)):
        if not entry.trained or not any(entry.at.covers(each.at) for each in shown):
            continue
        facts = entry.trained.facts
        options = {**entry.trained.model, **facts.get("chosen", {})}
        listed = ", ".join(
            f"{name.replace('_', ' ')} {short(str(value))}"
            for name, value in options.items()
            if name not in ("plugin", "label") and value is not None
        )
        if not listed:
            continue
        if "hardware" in facts:
            listed += f" ({facts['hardware']}, {facts['threads']} threads)"
        place = entry.at.only(("corpus", "words")).title()
        sentences.append(f"On {place}, {short(str(entry.at.model))} had {listed}.")
    return sentences


def _counting(study: Settings) -> str:
    said = (
        f"Catenae of 2 to {study['catena_size']} words were counted exactly, by "
        f"{study['frequency']}, in sentences of up to {study['max_length']} words, leaving out "
        f"punctuation and the subtrees under {', '.join(study['dropped']) or 'no relation'}."
    )
    if study["min_frequency"] > 1:
        said += f" Those with a frequency below {study['min_frequency']} were treated as absent."
    return said
