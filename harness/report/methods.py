"""The methods paragraph, from a run's actual settings."""

from typing import Any

from ..files import short
from ..runs.results import SAMPLE, Run
from ..study import Study
from .panels import Panel

PAPER = (
    "Pannitto, L., & Herbelot, A. (2020). Recurrent babbling: Evaluating the acquisition of "
    "grammar from limited input data. Proceedings of CoNLL 2020, 165–176."
)


def methods_paragraph(run: Run, panels: list[Panel]) -> str:
    latest = run.runs[-1]
    version = latest["versions"]["langacq-harness"]
    study, said = latest["study"], latest["methods"]
    sentences = [f"We followed Pannitto and Herbelot (2020), using harness {version}."]
    sentences += [*said["corpus"], *dict.fromkeys(_sizes(panel) for panel in panels)]
    sentences.append(f"Sentences were drawn and split at random with seed {study['split_seed']}.")
    if study["tokenize"]:
        sentences.append("Models saw the text as the parser tokenizes it.")
    sentences += [*said["model"], *dict.fromkeys(_trainings(run))]
    seeds = ", ".join(map(str, study["seed"]))
    sentences.append(f"Training used the seed{'s' * (len(study['seed']) > 1)} {seeds}.")
    sentences.append(
        "Babbled sentences were cut at the input's mean length plus two standard deviations."
        if study["overlong"] == "cut"
        else "Babbled sentences longer than any in the input were discarded."
    )
    sentences.append(
        "Three controls were measured like the babble: held-out text, training sentences drawn "
        "at random (parrot), and the same with their words shuffled."
    )
    sentences += [*said["parser"], _counting(study), *said["metric"]]
    return " ".join(filter(None, sentences))


def citations(run: Run) -> list[str]:
    return sorted({PAPER, *run.runs[-1]["citations"]})


def differences_from_paper(run: Run) -> list[str]:
    study, differences = run.runs[-1]["study"], []
    paper = {**Study().rules.model_dump(mode="json"), **Study.presets["paper"]}
    for name, value in paper.items():
        if study[name] != value:
            ours = "all" if study[name] is None else study[name]
            differences.append(f"{name.replace('_', '-')} is {ours}, where the paper has {value}.")
    differences += run.runs[-1]["departures"]
    return [
        *differences,
        "Catenae are counted exactly; the authors' program prunes batch by batch.",
        "The three controls are ours. The corpora and the parser's model may differ too.",
    ]


def _sizes(panel: Panel) -> str:
    words = {name: line[SAMPLE, "words"] for name, line in panel.references.items()}
    input, sample = (getattr(words[name], "mean", None) for name in ("input", "parrot"))
    if not (input and sample):
        return ""
    return (
        f"The input from {short(panel.labels['corpus'])} had {input:,.0f} words, and each babble "
        f"{sample:,.0f}."
    )


def _trainings(run: Run) -> list[str]:
    sentences = []
    for entry in run.stored("snapshots/*/*"):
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
