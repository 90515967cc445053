"""Which options are searched, and over what range."""

from collections.abc import Sequence
from typing import Any

from optuna.distributions import FloatDistribution, IntDistribution

from ..base.errors import HarnessError
from ..base.options import Tune, parts_of
from ..plugin.model import Model

Range = FloatDistribution | IntDistribution


def search_space(model: Model, wanted: Sequence[str]) -> dict[str, Range]:
    """The model's declared ranges, or those of `wanted`, each `NAME` or `NAME=LOW..HIGH`."""
    declared: dict[str, Tune] = model.marked(Tune)
    if not (wanted or declared):
        raise HarnessError(f"{model.plugin_name} declares no range. Give --search NAME=LOW..HIGH.")
    space = {}
    for item in wanted or declared:
        name, _, bounds = (part.strip() for part in item.partition("="))
        number = _number_type(model, name)
        try:
            if bounds or name not in declared:
                low, high = map(number, bounds.split(".."))
                log = low > 0 and high >= 10 * low
            else:
                low, high, log = declared[name].low, declared[name].high, declared[name].log
            distribution = IntDistribution if number is int else FloatDistribution
            space[name] = distribution(low, high, log)
        except ValueError:
            raise HarnessError(f"--search {item}: give a range, as in {name}=1..10.") from None
    return space


def _number_type(model: Model, name: str) -> Any:
    numeric = {
        option: number
        for option, field in type(model).model_fields.items()
        for number in (int, float)
        if number in parts_of(field.annotation)
    }
    if name not in numeric:
        raise HarnessError(
            f"--search {name}: {model.plugin_name} has no such numeric option. "
            f"Choose from {', '.join(numeric)}."
        )
    return numeric[name]
