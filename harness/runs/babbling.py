"""More text from a stored snapshot."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..base.errors import HarnessError
from ..pipeline.learning import collect_babble, stage_folder
from ..plugin.job import Job
from ..plugin.registry import load_registry
from ..study.settings import Study
from .results import Run, Stored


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
) -> list[str]:
    """Sentences from one stage of a run, by default the best.

    `corpus`, `model`, `model_seed` and `parser` pick a model where the run holds several. A model
    from a plugin file needs that file in `plugin`: opening a run never runs code that it names.
    """
    run = run if isinstance(run, Run) else Run(run)
    wanted = {"corpus": corpus, "model": model, "seed": model_seed, "parser": parser}
    stored = _one_model(run, {key: value for key, value in wanted.items() if value is not None})
    stages = stored.record["training"]["stages"]
    if stage is None:
        stage = next(each["stage"] for each in stages if each["best"])
    if not 1 <= stage <= len(stages):
        raise HarnessError(f"{run.folder} has no stage {stage}. Choose from 1 to {len(stages)}.")
    study = Study.create(plugin=plugin, device=device, seed=seed)
    # Not through `choose`, which wants the files that the options name. A snapshot needs none.
    options = {key: value for key, value in stored.record["model"].items() if key != "label"}
    cls = load_registry(study.plugin).find("model", options.pop("plugin"))
    learner: Any = cls.checked(options, f"The model {cls.plugin_name}")
    with TemporaryDirectory() as scratch:
        job = Job(folder=Path(scratch), scratch=Path(scratch), seed=seed, device=study.device)
        job.seed_global_generators()
        snapshot = stored.folder / stage_folder(stage)
        sentences, facts = collect_babble(job, learner, snapshot, words, **stored.record["limits"])
    if "undefined" in facts:
        raise HarnessError(
            f"Stage {stage}: {facts['undefined']}. Ask for fewer words, or another stage."
        )
    return sentences


def _one_model(run: Run, wanted: dict[str, object]) -> Stored:
    every = list(run.stored("snapshots/*/*"))
    if not every:
        raise HarnessError(f"{run.folder} holds no trained model. Mend the run, and run it again.")
    matching = [each for each in every if wanted.items() <= each.labels.items()]
    if not matching:  # a model may be named without its options
        named = ({**each.labels, "model": each.record["model"]["plugin"]} for each in every)
        matching = [
            e for e, labels in zip(every, named, strict=True) if wanted.items() <= labels.items()
        ]
    if len(matching) == 1:
        return matching[0]
    candidates = matching or every
    flags = {"corpus": "corpus", "model": "model", "seed": "model-seed", "parser": "parser"}
    choices = []
    for key, flag in flags.items():
        values = list(dict.fromkeys(str(each.labels.get(key)) for each in candidates))
        if len(values) > 1 or (not matching and key in wanted):
            choices.append(f"--{flag} {' or '.join(values)}")
    trouble = "several models" if matching else "no such model"
    raise HarnessError(f"{run.folder} holds {trouble}. Choose with {'; '.join(choices)}.")
