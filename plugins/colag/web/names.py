"""What the pages call a grammar."""

from collections.abc import Mapping

import harness

from .. import api
from .notebook import BUILT_IN

_MOST_CHANGES = 3


def grammar_label(bits: str, named: Mapping[str, str]) -> str:
    """Its saved name, or else its values, or its id with the named language that it is near."""
    for name, saved in named.items():
        if saved == bits:
            return name
    try:
        values = api.read_values(bits)
    except harness.HarnessError:
        return bits  # what was typed, beside the error that it caused
    if not values:
        return "All grammars"
    if len(values) < len(api.PARAMETERS):
        return f"Grammars with {_listed(values)}"
    changes = {name: api.differences(values, api.read_values(name)) for name in BUILT_IN}
    nearest = min(changes, key=lambda name: len(changes[name]))
    label = f"Grammar {api.read_grammar(bits)}"
    if len(changes[nearest]) > _MOST_CHANGES:
        return label
    return f"{label} ({nearest} with {_listed(changes[nearest])})"


def _listed(values: api.Values) -> str:
    return api.write_values(values).replace(",", ", ")
