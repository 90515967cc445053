"""More text from a stored snapshot."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..base.errors import HarnessError
from ..pipeline.babbling import collect_babble
from ..pipeline.learning import stage_folder
from ..plugin.job import Job
from ..plugin.registry import load_registry
from ..study.choices import Choice, choose
from ..study.settings import LEARNER_AXES, Study
from .choosing import choose_one, choose_stage
from .entries import Area
from .reading import Stored
from .results import Run

MOST_WORDS = 100_000_000


def babble(
    run: Run | Path | str,
    words: int = 200,
    stage: int | None = None,
    seed: int = 1,
    *,
    corpus: str | None = None,
    model: str | None = None,
    model_seed: int | None = None,
    parser: str | None = None,
    plugin: Sequence[Path | str] = (),
    device: str = "auto",
    **more: object,
) -> list[str]:
    """Sentences from one stage of a run, by default the best.

    `corpus`, `model`, `model_seed`, `model_words` and `parser` pick a model where the run holds
    several. A model from a plugin file needs that file in `plugin`: opening a run never runs code
    that it names.
    """
    if not 1 <= words <= MOST_WORDS:
        raise HarnessError(
            f"--words {words}: a babble has 1 to {MOST_WORDS:,} words. For more, repeat the "
            "command with another --seed."
        )
    run = run if isinstance(run, Run) else Run(run)
    wanted = {"corpus": corpus, "model": model, "parser": parser}
    stored = _one_model(run, {**wanted, "seed": model_seed, **_named_axes(more)})
    number = choose_stage(stored.entry.stages, stage, run.folder).number
    trained = stored.entry.trained
    assert trained
    study = Study.create(plugin=plugin, device=device, seed=seed)
    # A snapshot holds all that babbling needs, so the model's own files may have moved.
    choice, registry = Choice.read(trained.model, run.folder), load_registry(study.plugin)
    learner = choose("model", choice, registry, paths_must_exist=False).plugin
    with TemporaryDirectory() as scratch:
        job = Job(folder=Path(scratch), scratch=Path(scratch), seed=seed, device=study.device)
        job.seed_global_generators()
        snapshot = stored.folder / stage_folder(number)
        said = collect_babble(job, learner, snapshot, words, trained.limits)
    if said.undefined:
        raise HarnessError(
            f"Stage {number}: {said.undefined}. Ask for fewer words, or another stage."
        )
    return said.sentences


def _one_model(run: Run, named: dict[str, object]) -> Stored:
    """An outdated model can still babble, but is chosen only if no current one will do."""
    wanted = {axis: value for axis, value in named.items() if value is not None}

    def among(every: list[Stored]) -> Stored:
        by_place = {each.entry.at: each for each in every}
        places, rest = list(by_place), wanted
        if all(at.model != wanted.get("model") for at in places):
            # A model that has a label may be named by its plugin too.
            own = [each.entry.at for each in every if _plugin_of(each) == wanted.get("model")]
            if own:
                places, rest = own, {axis: wanted[axis] for axis in wanted if axis != "model"}
        return by_place[choose_one(places, rest, run.folder, "model", _flag)]

    every = run.stored(Area.SNAPSHOTS, outdated=True)
    if not every:
        raise HarnessError(f"{run.folder} holds no trained model. Mend the run, and run it again.")
    try:
        return among(run.stored(Area.SNAPSHOTS))
    except HarnessError:
        return among(every)


def _plugin_of(snapshots: Stored) -> object:
    return snapshots.entry.trained and snapshots.entry.trained.model["plugin"]


def _named_axes(keywords: dict[str, object]) -> dict[str, object]:
    axes = {f"model_{axis}": axis for axis in LEARNER_AXES}
    for keyword in keywords.keys() - axes.keys():
        raise TypeError(f"babble() got an unexpected keyword argument {keyword!r}")
    return {axes[keyword]: value for keyword, value in keywords.items()}


def _flag(axis: str) -> str:
    return f"--model-{axis} " if axis in LEARNER_AXES else f"--{axis} "
