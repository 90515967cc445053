"""Steps that run a model: training and babbling."""

import math
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..base.errors import HarnessError, Undefined
from ..engine.steps import Artifact, action
from ..plugin.corpus import Corpus
from ..plugin.job import Job
from ..plugin.model import Babbling, Model, Snapshot, Training
from ..text.sentences import clean, count_words, has_word
from .texts import load_text, sample_size, save_text

_PATIENCE = 5  # times the characters needed


def stage_folder(stage: int) -> str:
    return f"stage-{stage}"


def training_for(job: Job, training: Artifact, validation: Artifact, **more: Any) -> Training:
    texts: dict[str, Any] = {"sentences": load_text(training), "validation": load_text(validation)}
    return Training(**_fields(job), **texts, **more, words=training.facts["words"])


def checked_snapshots(model: Model, training: Training) -> Iterator[Snapshot]:
    for snapshot in model.learn(training):
        if snapshot.loss is not None and not math.isfinite(snapshot.loss):
            raise HarnessError(
                f"{model.plugin_name} diverged: its loss is {snapshot.loss}. "
                "Lower its learning rate."
            )
        yield snapshot


@action(1)
def check_model(job: Job, model: Model, corpus: Corpus, babble_words: int, longest: int) -> None:
    model.check(corpus, Babbling(**_fields(job), words=babble_words, max_characters=longest))


@action(1)
def train(
    job: Job, model: Model, training: Artifact, validation: Artifact, threads: int, **more: Any
) -> None:
    snapshots = list(checked_snapshots(model, training_for(job, training, validation, **more)))
    if not snapshots:
        raise HarnessError(f"{model.plugin_name} yielded no snapshot. Its `learn` must yield one.")
    if all(snapshot.words_seen is not None for snapshot in snapshots):
        snapshots.sort(key=lambda snapshot: snapshot.words_seen or 0)
    losses = [math.inf if each.loss is None else float(each.loss) for each in snapshots]
    best = max(number for number, loss in enumerate(losses, 1) if loss == min(losses))
    job.facts["threads"] = threads
    job.facts["stages"] = []
    for number, (snapshot, loss) in enumerate(zip(snapshots, losses, strict=True), 1):
        shutil.copytree(snapshot.folder, job.folder / stage_folder(number))
        job.facts["stages"].append(
            {
                "stage": number,
                "words_seen": None if snapshot.words_seen is None else int(snapshot.words_seen),
                "loss": loss if math.isfinite(loss) else None,
                "best": number == best,
                "label": snapshot.label,
                "note": snapshot.note,
            }
        )


@action(1)
def babble(
    job: Job,
    model: Model,
    snapshot: Artifact,
    split: Artifact,
    size: int | str,
    overlong: str,
    draw: int,
) -> None:
    limits = babble_limits(split / "training", overlong)
    sentences, facts = collect_babble(
        job, model, snapshot.path, sample_size(size, split), **limits, draw=draw
    )
    save_text(job.folder, sentences, **facts)


def babble_limits(training: Artifact, overlong: str) -> dict[str, Any]:
    facts, cut = training.facts, overlong == "cut"
    typical = facts["characters"] / facts["sentences"] + 2 * facts["character_sd"]
    return {
        "max_characters": math.ceil(typical) if cut else facts["longest"],
        "cut": cut,
        "word_length": (facts["characters"] + facts["sentences"]) / facts["words"],
    }


def collect_babble(
    job: Job,
    model: Model,
    snapshot: Path,
    words: int,
    max_characters: int,
    cut: bool,
    word_length: float,
    draw: int = 1,
) -> tuple[list[str], dict[str, Any]]:
    """Exactly `words` words of babble, and what was discarded; or none, and why."""
    from ..text.sampling import take_words

    tally: Counter[str] = Counter()
    budget = _PATIENCE * (words * word_length + max_characters)

    def usable(raw: Iterable[str]) -> Iterator[str]:
        for written in raw:
            # Judged before cleaning, which could shrink one that was ended by force to the limit.
            sentence, length = clean(written), len(written.rstrip("\n"))
            tally["characters"] += min(length, max_characters) + 1
            if length > max_characters:
                tally["overlong"] += 1
                sentence = sentence[:max_characters].rstrip() if cut else ""
            if has_word(sentence):
                tally["words"] += count_words(sentence)
                job.progress(tally["words"], words)
                yield sentence
            if tally["characters"] > budget:
                return

    babbling = Babbling(**_fields(job), words=words, max_characters=max_characters, draw=draw)
    try:
        sentences = take_words(usable(model.babble(snapshot, babbling)), words)
    except Undefined as reason:
        return [], {"undefined": str(reason)}
    facts: dict[str, Any] = {"overlong": tally["overlong"]}
    if tally["words"] >= words:
        return sentences, facts
    end = "gave up" if tally["characters"] > budget else "ran out"
    return [], facts | {"undefined": f"babbling {end} at {tally['words']:,} of {words:,} words"}


def _fields(job: Job) -> dict[str, Any]:
    return {field.name: getattr(job, field.name) for field in fields(Job)}
