"""The 13 parameters, and grammars. A grammar is an int: its 13 values read as a binary number."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import harness

Values = Mapping[str, int]
"""Values, 0 or 1, for some parameters, by name. The others are open."""


class Parameter(NamedTuple):
    name: str
    title: str
    meanings: tuple[str, str]
    """Of 0 and of 1."""
    explanation: str


PARAMETERS = (
    Parameter("SP", "Subject position", ("initial", "final"),
              "Whether the subject comes before or after the rest of its clause."),
    Parameter("HIP", "Headedness in IP", ("initial", "final"),
              "Whether Aux, Not, Verb and P come before or after what they govern."),
    Parameter("HCP", "Headedness in CP", ("initial", "final"),
              "Whether ka, or an inverted Aux or Verb, comes before or after the clause."),
    Parameter("OPT", "Optional topic", ("obligatory", "optional"),
              "Whether a declarative or a wh-question can do without a fronted topic."),
    Parameter("NS", "Null subject", ("no", "allowed"),
              "Whether a subject that is not the topic can be left unsaid."),
    Parameter("NT", "Null topic", ("no", "allowed"),
              "Whether the topic can be left unsaid."),
    Parameter("WHM", "Wh-movement", ("not required", "obligatory"),
              "Whether the wh-phrase has to move to the front."),
    Parameter("PI", "Preposition stranding", ("pied piping", "stranding"),
              "Whether a fronted O3 takes its preposition along or leaves it behind."),
    Parameter("TM", "Topic marking", ("no", "obligatory"),
              "Whether an audible topic carries the marker [+WA]."),
    Parameter("VtoI", "V-to-I movement", ("no", "yes"),
              "Whether a finite main verb rises to I, past negation."),
    Parameter("ItoC", "I-to-C movement", ("no", "yes"),
              "Whether the finite word rises to C in every declarative and question."),
    Parameter("AH", "Affix hopping", ("no", "yes"),
              "Whether the main verb can be finite where it stands."),
    Parameter("QInv", "Question inversion", ("no", "yes"),
              "Whether the finite word rises to C in questions."),
)  # fmt: skip
BIT = {parameter.name: 1 << place for place, parameter in enumerate(reversed(PARAMETERS))}
"""What each parameter's value 1 adds to a grammar's id."""
NAMES = tuple(parameter.name for parameter in PARAMETERS)

CONSTRAINTS: dict[str, Values] = {
    "a null subject needs an optional topic": {"NS": 1, "OPT": 0},
    "a null topic needs an obligatory topic": {"NT": 1, "OPT": 1},
    "a verb cannot both rise to I and take a hopped affix": {"VtoI": 1, "AH": 1},
}
"""Each constraint, and the combination that it forbids."""
# This follows from the first two, but they do not catch it while OPT is open.
_IMPLIED: dict[str, Values] = {
    "a null subject needs an optional topic, and a null topic an obligatory one": {"NS": 1, "NT": 1}
}

NAMED_GRAMMARS = {"english": 611, "french": 584, "german": 2253, "japanese": 3856}


def as_bits(values: Values) -> tuple[int, int]:
    """The bits of the parameters that are set, and the bits of those that are 1."""
    mask = sum(BIT[name] for name in values)
    ones = sum(BIT[name] for name in values if values[name])
    return mask, ones


def values_of(grammar: int, mask: int = -1) -> dict[str, int]:
    """A grammar's values, or only those whose bits are in `mask`."""
    return {name: 1 if grammar & BIT[name] else 0 for name in NAMES if mask & BIT[name]}


_FORBIDDEN = [as_bits(values) for values in CONSTRAINTS.values()]


def _is_valid(grammar: int) -> bool:
    return all((grammar & mask) != ones for mask, ones in _FORBIDDEN)


GRAMMARS = tuple(filter(_is_valid, range(1 << len(NAMES))))
"""The 3,072 valid ids, in rising order."""


def differences(values: Values, other: Values) -> dict[str, int]:
    """Those of the values that the other does not have."""
    return {name: value for name, value in values.items() if other.get(name) != value}


def write_values(values: Values) -> str:
    """As in `NS=1,OPT=1`."""
    return ",".join(f"{name}={values[name]}" for name in NAMES if name in values)


def write_bits(values: Values) -> str:
    """As in `000.....0.0..`, with a dot for an open parameter."""
    return "".join(str(values.get(name, ".")) for name in NAMES)


def grammar_name(grammar: int) -> str:
    """As in `611 (english)`, or just the id."""
    names = [name for name, named in NAMED_GRAMMARS.items() if named == grammar]
    return f"{grammar} ({names[0]})" if names else str(grammar)


def parameter_name(text: str) -> str:
    """The parameter's own spelling of a name in any letter case."""
    for name in NAMES:
        if name.lower() == text.strip().lower():
            return name
    raise harness.HarnessError(f"There is no parameter {text!r}. They are {', '.join(NAMES)}.")


def checked_values(values: Mapping[str, int | str], owner: str = "No grammar") -> dict[str, int]:
    """The values with their names put right. Raises `HarnessError` if no grammar has them."""
    checked = {}
    for name, value in values.items():
        if value not in (0, 1, "0", "1"):
            raise harness.HarnessError(f"{parameter_name(name)} is {value!r}. Give it 0 or 1.")
        checked[parameter_name(name)] = int(value)
    for constraint, forbidden in (CONSTRAINTS | _IMPLIED).items():
        if forbidden.items() <= checked.items():
            both = " with ".join(f"{name}={value}" for name, value in forbidden.items())
            raise harness.HarnessError(f"{owner} has {both}: {constraint}. Change one of the two.")
    return checked


def read_values(text: int | str) -> dict[str, int]:
    """From an id, a name, 13 digits or dots, `all`, or `NS=1,OPT=1`, which may follow the others.

    So `english,WHM=0` is English with one value changed. `+` or a space may stand for a comma.
    """
    compact = re.sub(r"\s*=\s*", "=", str(text).strip()).strip(",")
    parts = re.split(r"[,+\s]+", compact)
    base = {} if "=" in parts[0] else _read_whole(parts.pop(0))
    changes: dict[str, int | str] = {}
    for name, _, value in (part.partition("=") for part in parts):
        if changes.setdefault(parameter_name(name), value) != value:
            raise harness.HarnessError(f"{name} is given two values. Keep one.")
    owner = f"{text} is no valid grammar, since it" if len(base) == len(NAMES) else "No grammar"
    return checked_values({**base, **changes}, owner)


def read_grammar(text: int | str) -> int:
    """The one grammar that `read_values` finds in the text."""
    values = read_values(text)
    if len(values) == len(NAMES):  # an export asks for every grammar, so spare the search
        return as_bits(values)[1]
    grammars = grammars_with(values)
    if len(grammars) > 1:
        left = ", ".join(name for name in NAMES if name not in values)
        raise harness.HarnessError(
            f"{text} fits {len(grammars):,} grammars, and one is needed. Set {left} too, "
            "or start from a name or an id, as in english,WHM=0."
        )
    return grammars[0]


def grammars_with(values: Values) -> list[int]:
    mask, ones = as_bits(checked_values(values))
    return [grammar for grammar in GRAMMARS if (grammar & mask) == ones]


def _read_whole(text: str) -> dict[str, int]:
    if text.lower() == "all":
        return {}
    if re.fullmatch(r"[01.]{13}", text):
        return {name: int(digit) for name, digit in zip(NAMES, text, strict=True) if digit != "."}
    if text.lower() in NAMED_GRAMMARS:
        return values_of(NAMED_GRAMMARS[text.lower()])
    if re.fullmatch(r"[0-9]{1,4}", text) and int(text) < 1 << len(NAMES):
        return values_of(int(text))
    raise harness.HarnessError(
        f"There is no grammar {text!r}. Give one of {', '.join(NAMED_GRAMMARS)}, an id from 0 to "
        "8191, 13 binary digits, or values such as WHM=1,PI=0."
    )
