"""Steps that train a model."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial

from ..base.errors import HarnessError
from ..engine.steps import Artifact, Source, action
from ..plugin.corpus import Corpus
from ..plugin.job import Job, job_fields
from ..plugin.model import AsBabble, Babbling, Model, Snapshot, Stage, Training
from ..plugin.returns import checked_snapshots
from ..study.settings import Sampling
from ..text.sentences import clean
from ..text.storage import TextFacts, load_sentences
from .babbling import Limits
from .parser_calls import Tokenizer
from .texts import sample_size


@dataclass(frozen=True)
class Surroundings:
    """What a model may ask to know of the study, beyond its own input."""

    corpus: Corpus
    split: Source | Artifact
    sizing: Sampling
    tokenizer: Tokenizer | None
    """Set if the input is tokenized and the model brings text of its own."""

    @property
    def babble_words(self) -> int:
        assert isinstance(self.split, Artifact)
        return sample_size(self.sizing.babble_words, self.split)

    @property
    def limits(self) -> Limits:
        assert isinstance(self.split, Artifact)
        return Limits.of(self.split, self.sizing)

    def as_babble(self, job: Job) -> AsBabble:
        return partial(_as_babble, job=job, limits=self.limits, tokenizer=self.tokenizer)


@dataclass(frozen=True)
class Upbringing:
    """What a reared learner is told beside its text."""

    usual_words: int
    in_order: bool


def stage_folder(stage: int) -> str:
    return f"stage-{stage}"


def stages_of(trained: Artifact) -> list[Stage]:
    return [Stage(**each) for each in trained.facts["stages"]]


def training_for(job: Job, input: Artifact, validation: Artifact) -> Training:
    return Training(
        **job_fields(job),
        sentences=load_sentences(input.path),
        validation=load_sentences(validation.path),
        words=TextFacts.load(input.path).words,
        stored=input.path,
    )


@action(2)
def check_model(job: Job, model: Model, surroundings: Surroundings) -> None:
    babbling = Babbling(
        **job_fields(job),
        words=surroundings.babble_words,
        max_characters=surroundings.limits.max_characters,
        as_babble=surroundings.as_babble(job),
    )
    model.check(surroundings.corpus, babbling)


@action(2)
def train(
    job: Job,
    model: Model,
    input: Artifact,
    validation: Artifact,
    threads: int,
    surroundings: Surroundings | None,
    upbringing: Upbringing | None = None,
) -> None:
    training = training_for(job, input, validation)
    if upbringing:
        training.words, training.in_order = upbringing.usual_words, upbringing.in_order
    if surroundings:
        training.corpus, training.babble_words = surroundings.corpus, surroundings.babble_words
        training.as_babble = surroundings.as_babble(job)
    snapshots = list(checked_snapshots(model, training))
    if not snapshots:
        raise HarnessError(f"{model.plugin_name} yielded no snapshot. Its `learn` must yield one.")
    if all(snapshot.words_seen is not None for snapshot in snapshots):
        snapshots.sort(key=lambda snapshot: snapshot.words_seen or 0)
    best = _best_stage(snapshots)
    job.facts["threads"] = threads
    job.facts["stages"] = []
    for number, snapshot in enumerate(snapshots, 1):
        shutil.copytree(snapshot.folder, job.folder / stage_folder(number))
        stage = Stage(
            number=number,
            words_seen=None if snapshot.words_seen is None else int(snapshot.words_seen),
            loss=None if snapshot.loss is None else float(snapshot.loss),
            best=number == best,
            label=snapshot.label,
            note=snapshot.note,
            age_months=None if snapshot.age_months is None else float(snapshot.age_months),
        )
        job.facts["stages"].append(asdict(stage))


def _best_stage(snapshots: list[Snapshot]) -> int | None:
    """The last of those with the lowest loss."""
    if any(snapshot.age_months is not None for snapshot in snapshots):
        return None
    losses = [math.inf if each.loss is None else float(each.loss) for each in snapshots]
    return max(number for number, loss in enumerate(losses, 1) if loss == min(losses))


def _as_babble(
    sentences: Sequence[str], job: Job, limits: Limits, tokenizer: Tokenizer | None
) -> list[str]:
    cleaned = [clean(sentence) for sentence in sentences]
    if tokenizer:
        cleaned = tokenizer.tokenized(cleaned, job)
    return [limits.fitted(sentence, len(sentence)) for sentence in cleaned]
