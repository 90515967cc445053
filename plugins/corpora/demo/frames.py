"""Verbs with the kinds of subject and complement they select, from common to rare.

An entry is `subject verb complement...`. A complement is a noun class (the object), `+up` (a
particle), `@home` (an adverb), `in:box` (a preposition and its noun class) or `>to:person` (a
recipient, which may also be an indirect object). A final `?` makes it optional.
"""

from typing import Literal, NamedTuple

from .lexicon import ANIMATE, zipfian


class Complement(NamedTuple):
    role: Literal["object", "particle", "adverb", "oblique", "recipient"]
    marker: str
    noun_class: str
    optional: bool


class Frame(NamedTuple):
    subject: str
    lemma: str
    complements: tuple[Complement, ...]

    @property
    def object_class(self) -> str | None:
        return next((each.noun_class for each in self.complements if each.role == "object"), None)


def _complement(entry: str) -> Complement:
    optional, entry = entry.endswith("?"), entry.rstrip("?")
    if entry[0] in "+@":
        return Complement("particle" if entry[0] == "+" else "adverb", entry[1:], "", optional)
    marker, _, noun_class = entry.lstrip(">").rpartition(":")
    if entry[0] == ">":
        return Complement("recipient", marker, noun_class, optional)
    return Complement("oblique" if marker else "object", marker, noun_class, optional)


def _frames(table: str) -> tuple[Frame, ...]:
    entries = [entry.split() for entry in table.split(",")]
    return zipfian([Frame(e[0], e[1], tuple(map(_complement, e[2:]))) for e in entries])


# Done on purpose, so they can be ordered, suggested and wanted.
ACTIONS = _frames("""
    person put thing in:container, being eat food, person get thing, person give gift >to:person,
    person go to:place, person play with:toy, person read book >to:person?, person look at:sight,
    person put clothes +on, person put thing on:furniture, person make building,
    being sit on:seat, person pick thing +up, being drink drink, person find thing,
    person take clothes +off, being come @here, person show toy >to:person, person draw picture,
    person open opening, person help person, person hold thing, person wash body,
    being sit +down, person put toy +away, person build building, person bring gift >to:person,
    being play in:area, being go @home, person push vehicle, person close opening,
    being sleep in:room?, person sing song >to:person?, person turn device +off, person feed pet,
    being jump on:seat, person make meal >for:person, person wear clothes, being go @outside,
    person take thing from:container, person turn device +on, person try food,
    person look for:thing, being run in:outdoors?, person brush teeth, person hug person,
    being hide behind:seat, person play game with:person?, person fix toy, person wipe body,
    person cut fruit +up, being stand +up, person throw toy, person finish meal,
    person buy gift >for:person, person pull vehicle, person talk to:person, being swim in:water,
    person clean room +up, person cook meal, person pour drink, person kiss person,
    being climb on:seat, person dance with:person?, person carry container, person pet pet,
    flier fly @away, person walk to:place, person share snack with:person, being wait for:person,
    person hide toy behind:seat, person peel fruit, person paint picture, person tickle person,
    person knock building +down, person call person, person dry body, person wash dish,
    animal chase pet, person give thing +back, being go @upstairs, person watch animal,
    person wave at:person, person drive to:place, person color picture, person stir meal,
    person fill container +up, person touch body, being splash in:water, person taste food,
    person hang clothes +up, being crawl on:seat, person listen to:song, person clap,
    person hand dish >to:person, person move toy, person visit person, person fold clothes,
    person point to:sight, person smile at:person, being hop, person shake container,
    person choose book, person wipe surface +off, person use dish, being rest on:seat
""")

# Accidents, which are reported and warned of.
MISHAPS = _frames("""
    person drop thing on:surface?, being fall +down, person spill drink on:furniture?,
    person lose thing, person break toy, person forget clothes, person leave thing in:area,
    toy fall off:furniture, being wake +up, person bump into:furniture, building fall +over,
    person trip over:toy, person cry, being slip, person sneeze, person knock dish +over
""")

# These resist the progressive and the imperative.
STATES = _frames("""
    person want gift, person see sight, person have thing, being like food, person need item,
    person like sight, person love person, person hear animal, toy belong in:container,
    being want food, person remember book, person know song, animal live in:outdoors,
    person miss person, thing fit in:container
""")

TRANSITIVE_ACTIONS = tuple(
    frame
    for frame in ACTIONS
    if frame.object_class not in (None, "body", "teeth", "device", "room", *ANIMATE)
)
