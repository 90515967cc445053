"""More text from a stored snapshot."""

from collections.abc import Sequence
from pathlib import Path

from ..base.errors import HarnessError
from ..pipeline.babbling import collect_babble
from ..pipeline.learning import stage_folder
from ..plugin.registry import load_registry
from ..study.coordinates import Coordinates
from ..study.settings import LEARNER_AXES, Study
from .choosing import choose_one, choose_stage
from .learners import find_learners, model_of, passing_job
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
    learner = model_of(stored, run, load_registry(study.plugin))
    with passing_job(study.device, seed) as job:
        snapshot = stored.folder / stage_folder(number)
        said = collect_babble(job, learner, snapshot, words, trained.limits)
    if said.undefined:
        raise HarnessError(
            f"Stage {number}: {said.undefined}. Ask for fewer words, or another stage."
        )
    return said.sentences


def _one_model(run: Run, named: dict[str, object]) -> Stored:
    def only_one(places: list[Coordinates], wanted: dict[str, object]) -> list[Coordinates]:
        return [choose_one(places, wanted, run.folder, "model", _flag)]

    given = {axis: value for axis, value in named.items() if value is not None}
    return find_learners(run, given, only_one)[0]


def _named_axes(keywords: dict[str, object]) -> dict[str, object]:
    axes = {f"model_{axis}": axis for axis in LEARNER_AXES}
    if unknown := keywords.keys() - axes.keys():
        raise TypeError(f"babble() got an unexpected keyword argument {min(unknown)!r}")
    return {axes[keyword]: value for keyword, value in keywords.items()}


def _flag(axis: str) -> str:
    return f"--model-{axis} " if axis in LEARNER_AXES else f"--{axis} "
