"""Finding a search among those in a database of trials."""

import math
from collections.abc import Callable
from pathlib import Path

import optuna
from optuna.trial import FrozenTrial, TrialState

from ..base.errors import HarnessError
from .space import Range

FORMAT = 2
_UNPRUNED_SNAPSHOTS = 4  # early losses favour whatever starts fastest


def open_search(
    record: Path, identity: str, space: dict[str, Range], repeat: Callable[[FrozenTrial], float]
) -> optuna.Study:
    """The search with this identity, or a new one. `repeat` gives a trial's loss as it is now.

    Format 1 knew a search by a digest that no later version can make. So one of those is taken up
    if it has the same ranges, and its best trial still gives the same loss.
    """
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    storage = optuna.storages.RDBStorage(f"sqlite:///{record}")
    pruner = optuna.pruners.MedianPruner(2, n_warmup_steps=_UNPRUNED_SNAPSHOTS)
    searches = [
        optuna.load_study(study_name=name, storage=storage, pruner=pruner)
        for name in optuna.get_all_study_names(storage)
    ]
    for search in searches:
        if search.user_attrs.get("format", 1) > FORMAT:
            raise HarnessError(f"{record}: a later harness wrote this. Upgrade harness to open it.")
        if search.user_attrs.get("identity") == identity:
            return search
    unclaimed = (search for search in searches if "identity" not in search.user_attrs)
    found = next((search for search in unclaimed if _is_the_same(search, space, repeat)), None)
    if found is None:
        found = optuna.create_study(
            study_name=identity, storage=storage, pruner=pruner, load_if_exists=True
        )
    found.set_user_attr("format", FORMAT)
    found.set_user_attr("identity", identity)
    return found


def _is_the_same(
    search: optuna.Study, space: dict[str, Range], repeat: Callable[[FrozenTrial], float]
) -> bool:
    if not search.get_trials(states=[TrialState.COMPLETE]):
        return False
    # The first trial leaves out an option whose given value is outside its range.
    ranges = {name: each for trial in search.trials for name, each in trial.distributions.items()}
    if not all(space.get(name) == each for name, each in ranges.items()):
        return False
    if len(search.trials) > 1 and ranges.keys() != space.keys():
        return False
    return math.isclose(repeat(search.best_trial), search.best_value, rel_tol=1e-6)
