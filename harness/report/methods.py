"""The methods paragraph, from a run's actual settings."""

from collections import defaultdict
from itertools import starmap
from typing import Any

from ..base.labels import short
from ..catenae.rules import Rules
from ..plugin.registry import PLURALS
from ..runs.results import SAMPLE, Run, Stored
from ..study.settings import Study
from .panels import Panel

PAPER = (
    "Pannitto, L., & Herbelot, A. (2020). Recurrent babbling: Evaluating the acquisition of "
    "grammar from limited input data. Proceedings of CoNLL 2020, 165–176."
)


_SHARED_SETTINGS = (*Rules.model_fields, "split_seed", "tokenize", "overlong")


def methods_paragraphs(run: Run, panels: list[Panel]) -> list[str]:
    """One paragraph, or one for each set of settings if runs into the folder differed."""
    groups: dict[str, list[Panel]] = defaultdict(list)
    for panel in panels:
        groups[str([_study_of(run, panel)[name] for name in _SHARED_SETTINGS])].append(panel)
    return [_paragraph(run, group) for group in groups.values()]


def citations(run: Run) -> list[str]:
    used = _plugins(run, run.entries, *PLURALS)
    return sorted({PAPER, *(citation for plugin in used for citation in plugin["citations"])})


def differences_from_paper(run: Run, panels: list[Panel]) -> list[str]:
    paper = {**Rules().model_dump(mode="json"), **Study.presets["paper"]}
    differences = [
        f"{name.replace('_', '-')} is {'all' if study[name] is None else study[name]}, "
        f"where the paper has {value}."
        for study in (_study_of(run, panel) for panel in panels)
        for name, value in paper.items()
        if study[name] != value
    ]
    differences += [plugin["departure"] for plugin in _plugins(run, run.entries, *PLURALS)]
    return [
        *filter(None, dict.fromkeys(differences)),
        "Catenae are counted exactly; the authors' program prunes batch by batch.",
        "The three controls are ours. The corpora and the parser's model may differ too.",
    ]


def _study_of(run: Run, panel: Panel) -> dict[str, Any]:
    return dict(run.run_with("corpus", panel.labels["corpus"])["study"])


def _plugins(run: Run, entries: list[Stored], *kinds: str) -> list[dict[str, Any]]:
    used = ((kind, e.labels[kind]) for kind in kinds for e in entries if kind in e.labels)
    return [*filter(None, starmap(run.plugin, dict.fromkeys(used)))]


def _paragraph(run: Run, panels: list[Panel]) -> str:
    study, entries = _study_of(run, panels[0]), [e for panel in panels for e in panel.entries]

    def said(kind: str) -> list[str]:
        return [plugin["methods"] for plugin in _plugins(run, entries, kind)]

    version = run.runs[-1]["versions"]["langacq-harness"]
    sentences = [f"We followed Pannitto and Herbelot (2020), using harness {version}."]
    sentences += [*said("corpus"), *map(_sizes, panels)]
    if not all(corpus["comes_split"] for corpus in _plugins(run, entries, "corpus")):
        sentences.append(
            f"Sentences were split 80/10/10 at random, with seed {study['split_seed']}."
        )
    if study["tokenize"]:
        sentences.append("Models saw the text as the parser tokenizes it.")
    seeds = sorted({entry.labels["seed"] for entry in entries if "seed" in entry.labels})
    sentences += [*said("model"), *_trainings(run, entries)]
    sentences.append(
        f"Training used the seed{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))}."
    )
    sentences.append(
        "Babbled sentences were cut at the input's mean length plus two standard deviations."
        if study["overlong"] == "cut"
        else "Babbled sentences longer than any in the input were discarded."
    )
    sentences.append(
        "Three controls were measured like the babble: held-out text, training sentences drawn "
        "at random (parrot), and the same with their words shuffled."
    )
    sentences += [*said("parser"), _counting(study), *said("metric")]
    return " ".join(filter(None, dict.fromkeys(sentences)))


def _sizes(panel: Panel) -> str:
    words = {name: line[SAMPLE, "words"] for name, line in panel.references.items()}
    input, sample = (getattr(words[name], "mean", None) for name in ("input", "parrot"))
    if not (input and sample):
        return ""
    return (
        f"The input from {short(panel.labels['corpus'])} had {input:,.0f} words, and each babble "
        f"{sample:,.0f}."
    )


def _trainings(run: Run, shown: list[Stored]) -> list[str]:
    sentences = []
    for entry in run.stored("snapshots/*/*"):
        if not any(entry.labels.items() <= each.labels.items() for each in shown):
            continue
        facts = entry.record["training"]
        options = {**entry.record["model"], **facts.get("chosen", {})}
        listed = ", ".join(
            f"{name.replace('_', ' ')} {short(str(value))}"
            for name, value in options.items()
            if name not in ("plugin", "label") and value is not None
        )
        hardware = (
            f" ({facts['hardware']}, {facts['threads']} threads)" if "hardware" in facts else ""
        )
        model, corpus = (short(entry.labels[kind]) for kind in ("model", "corpus"))
        sentences += [f"On {corpus}, {model} had {listed}{hardware}."] * bool(listed)
    return sentences


def _counting(study: dict[str, Any]) -> str:
    rare = study["min_frequency"]
    return (
        f"Catenae of 2 to {study['catena_size']} words were counted exactly, by "
        f"{study['frequency']}, in sentences of up to {study['max_length']} words, leaving out "
        f"punctuation and the subtrees under {', '.join(study['dropped']) or 'no relation'}."
    ) + (f" Those with a frequency below {rare} were treated as absent." if rare > 1 else "")
