"""The paragraphs on the learners, and on how they were reared."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from ...base.prose import listed, spelt_count, spelt_number
from ...pipeline.rearing import REMOVED_SHARE
from ...runs.entries import STAGES, Entry, Trained
from ...study.coordinates import Coordinates, control_of, null_of
from .record import Record

_CELL = ("corpus", "words", "model")


def learners_paragraph(record: Record) -> Iterator[str]:
    ordinary = [entry for entry in record.trainings if not entry.at.rearing]
    by_model = defaultdict(list)
    for entry in ordinary:
        by_model[str(entry.at.model)].append(entry)
    for model, trainings in by_model.items():
        yield from _model(record, model, trainings)
    yield _stages(record, by_model)
    yield from _best_stages(record, by_model)
    yield from _hardware(record, ordinary)
    yield from _seeds(record, ordinary)
    yield from _missing(record, ordinary)


def rearings_paragraph(record: Record) -> Iterator[str]:
    if not record.labels["rearing"]:
        return
    yield (
        "A reared learner had the settings of an ordinary one, but was trained on a changed input."
    )
    every = [entry.at.without("parser") for entry in record.trainings if not entry.at.rearing]
    trained = {entry.at.rearing for entry in record.trainings}
    for label in record.labels["rearing"]:
        yield record.described("rearing", label)
        yield _removed(record, label)
        own = (entry.at for entry in record.trainings if entry.at.rearing == label)
        reared = {at.without("parser", "rearing") for at in own}
        if left_out := [at for at in every if at not in reared]:
            yield f"It was not done for {record.which(left_out, every, 'or')}."
        if trained & {control_of(label), null_of(label)}:
            yield _control(record, label)
    if any(null_of(label) in trained for label in record.labels["rearing"]):
        yield (
            "To show what chance alone gives, one more learner (the null) lost as many sentences "
            "at random and was trained with another seed."
        )


def _model(record: Record, model: str, trainings: list[Entry]) -> Iterator[str]:
    """A model may choose some of its options by its input. It is described at its largest."""
    trained = {entry.at: entry.trained for entry in trainings if entry.trained}
    largest = max(trained, key=lambda at: at.words or 0)
    yield record.described("model", model, trained[largest].methods)
    described = _chosen(trained[largest]) if trained[largest].methods else {}
    groups = defaultdict(list)
    for at, own in trained.items():
        differing = [
            f"“{name}” was {value}"
            for name, value in _chosen(own).items()
            if described.get(name) != value
        ]
        groups[listed(differing)].append(at)
    for other, places in groups.items():
        if other and len(groups) > 1:
            where = record.which(places, trained).removeprefix("the learners ")
            yield f"Some of its options follow from the input's size: {where}, {other}."
        elif other:
            yield f"By default, {other}."


def _chosen(trained: Trained) -> dict[str, object]:
    return dict(trained.facts.get("chosen", {}))


def _stages(record: Record, by_model: dict[str, list[Entry]]) -> str:
    groups = defaultdict(list)
    for model, trainings in by_model.items():
        *fewer, most = sorted({len(entry.stages) for entry in trainings})
        counts = [*map(spelt_number, fewer), spelt_count(most, "stage")]
        groups[listed(counts, "or")].append(record.names("model", model))
    if len(by_model) > 1 and len(groups) == 1:
        return f"We measured each learner at {next(iter(groups))}."
    each = [f"{listed(models)} at {count}" for count, models in groups.items()]
    return f"We measured {'; '.join(each)}." if each else ""


def _best_stages(record: Record, by_model: dict[str, list[Entry]]) -> Iterator[str]:
    by_loss, by_age, by_order = [], [], []
    for model, trainings in by_model.items():
        name, stages = record.names("model", model), max((e.stages for e in trainings), key=len)
        if len(stages) < 2:
            continue
        if stages[-1].age_months is not None:
            by_age.append(name)
        elif any(stage.loss is not None for stage in stages):
            by_loss.append(name)
        else:
            by_order.append(name)
    if by_loss:
        yield "A learner's best stage was the one with the lowest loss on the validation text."
    if by_order:
        yield f"With no validation loss, the best stage of {listed(by_order)} was the last."
    if by_age:
        yield f"Where one stage stands for {listed(by_age)}, it is the oldest age."


def _hardware(record: Record, trainings: list[Entry]) -> Iterator[str]:
    groups = defaultdict(list)
    for entry in trainings:
        facts = entry.trained.facts if entry.trained else {}
        if "hardware" in facts:
            groups[f"{facts['hardware']}, {spelt_count(facts['threads'], 'thread')}"].append(
                entry.at
            )
    for hardware, places in groups.items():
        device, _, details = hardware.partition(", ")
        learners = record.which(places, [entry.at for entry in trainings])
        yield f"Training of {learners} ran on {device.replace('cpu', 'a CPU')} ({details})."


def _seeds(record: Record, trainings: list[Entry]) -> Iterator[str]:
    seeds = defaultdict(set)
    for entry in trainings:
        seeds[entry.at.only(_CELL)].add(entry.at.seed or 0)
    groups = defaultdict(list)
    for cell, own in seeds.items():
        groups[f"{'seeds' if len(own) > 1 else 'seed'} {listed(sorted(own))}"].append(cell)
    if len(groups) > 1:
        each = (f"{named} for {record.which(cells, seeds)}" for named, cells in groups.items())
        yield f"We used {'; '.join(each)}."
    elif groups:
        times = "repeated" if len(next(iter(seeds.values()))) > 1 else "run once,"
        yield f"The experiment was {times} with {next(iter(groups))}."


def _missing(record: Record, trainings: list[Entry]) -> Iterator[str]:
    """Trainings that failed, and combinations that no run into the folder asked for."""
    attempts = {e.at.without("parser"): e for e in record.parts(STAGES) if not e.at.rearing}
    done = {entry.at.without("parser") for entry in trainings}
    if failed := [at for at in attempts if at not in done]:
        yield f"Training failed for {record.which(failed, attempts)}."
    tried = dict.fromkeys(at.only(_CELL) for at in [*attempts, *done])
    inputs = dict.fromkeys(at.without("model") for at in tried)
    models = dict.fromkeys(at.model for at in tried)
    every: list[Coordinates] = [at.at(model=model) for at, model in product(inputs, models)]
    if untried := [at for at in every if at not in tried]:
        yield f"We did not run {record.which(untried, every, 'or')}."


def _removed_shares(record: Record, label: str) -> list[float]:
    rows = (row for e in record.parts("rearing") if e.at.rearing == label for row in e.rows)
    return [row.result.value or 0 for row in rows if row.measure == REMOVED_SHARE]


def _removed(record: Record, label: str) -> str:
    shares = [f"{share:.1%}" for share in sorted(_removed_shares(record, label))]
    if not shares:
        return ""
    least, most = shares[0], shares[-1]
    amount = least if least == most else f"{least} to {most}"
    return f"This removed {amount} of the input's words."


def _control(record: Record, label: str) -> str:
    def places(rearing: str) -> list[Coordinates]:
        own = (entry.at for entry in record.trainings if entry.at.rearing == rearing)
        return [at.without("rearing") for at in own]

    every, controlled = places(label), places(control_of(label))
    if not controlled:
        return "Since that is so little, the ordinary learner served as the control."
    said = (
        "A control learner lost as many sentences of the same lengths, drawn at random from those "
        "that did not match"
    )
    if others := [at for at in every if at not in controlled]:
        return f"{said}, but for {record.which(others, every)} the ordinary learner served."
    return f"{said}."
