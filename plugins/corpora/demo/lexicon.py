"""Nouns and adjectives by semantic class, each list running from common to rare."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar

from .morphology import with_s
from .tree import Word

T = TypeVar("T")

# "common" takes any determiner, "unique" only "the", "owned" mostly a possessive.
Reference = Literal["common", "unique", "owned"]


class Noun(NamedTuple):
    singular: Word | None
    plural: Word | None
    mass: bool


class NounClass(NamedTuple):
    reference: Reference
    nouns: tuple[Noun, ...]
    adjectives: tuple[Word, ...]


def zipfian(ranked: Sequence[T]) -> tuple[T, ...]:
    """Repeat each item about 1/rank as often as the first, so that a uniform draw is Zipfian."""
    top = 2 * len(ranked)
    return tuple(item for rank, item in enumerate(ranked, 1) for _ in range(round(top / rank)))


def weighted(*weights: tuple[T, int]) -> tuple[T, ...]:
    return tuple(item for item, weight in weights for _ in range(weight))


def _noun(entry: str) -> Noun:
    """Read `cup`, `mouse/mice`, `milk*` (mass) or `sock+` (used only in the plural)."""
    lemma, _, irregular = entry.rstrip("*+").partition("/")
    singular = Word(lemma, lemma, "NOUN", "Number=Sing")
    plural = Word(irregular or with_s(lemma), lemma, "NOUN", "Number=Plur", "3Plur")
    mass = entry.endswith("*")
    return Noun(None if entry.endswith("+") else singular, None if mass else plural, mass)


def _class(reference: Reference, nouns: str, adjectives: str) -> NounClass:
    return NounClass(
        reference,
        zipfian([_noun(entry) for entry in nouns.split()]),
        zipfian([Word(form, form, "ADJ", "Degree=Pos") for form in adjectives.split()]),
    )


CLASSES = {
    "person": _class(
        "common",
        "baby boy girl man/men lady kid child/children farmer doctor teacher clown king queen",
        "little happy nice silly tired sad hungry funny busy sleepy brave shy kind angry",
    ),
    "pet": _class(
        "common",
        """dog cat bunny puppy kitty horse duck cow pig bird pony lamb goat chicken hamster
        kitten donkey turtle""",
        "little big hungry cute sleepy brown white soft friendly noisy thirsty gentle",
    ),
    "wildlife": _class(
        "common",
        """bear monkey elephant lion frog mouse/mice tiger giraffe squirrel fox dinosaur zebra
        owl penguin wolf/wolves hippo kangaroo alligator panda""",
        "big little funny hungry scary fast tiny grumpy old quiet clever strong",
    ),
    "flier": _class(
        "common", "bird butterfly bee duck owl ladybug goose/geese parrot", "little pretty tiny big"
    ),
    "toy": _class(
        "common",
        """ball toy block doll car teddy truck train puzzle balloon boat puppet drum airplane
        robot rattle tractor bus kite whistle marble wagon""",
        "big little new red blue green yellow nice old purple orange broken shiny",
    ),
    "vehicle": _class(
        "common", "car truck train wagon tractor bus stroller cart", "big red little blue fast slow"
    ),
    "meal": _class(
        "common",
        """egg soup* noodle+ rice* chicken* pea+ carrot potato/potatoes pancake oatmeal* bean+
        pasta* broccoli* corn* pizza* waffle""",
        "good hot yummy warm cold delicious",
    ),
    "snack": _class(
        "common",
        """cookie cracker cheese* sandwich toast* cereal* bread* muffin yogurt* raisin+ cake*
        pretzel popcorn* cupcake""",
        "good yummy nice tasty delicious",
    ),
    "fruit": _class(
        "common",
        "apple banana orange grape+ strawberry pear peach plum blueberry+ cherry+ melon",
        "big sweet yummy juicy ripe sour",
    ),
    "drink": _class("common", "milk* juice* water* tea* cocoa* lemonade*", "cold good warm nice"),
    "book": _class("common", "book story letter card magazine poem", "new good nice funny long"),
    "picture": _class(
        "common",
        "picture circle flower star house heart rainbow square triangle face",
        "big pretty little nice beautiful blue pink perfect",
    ),
    "building": _class(
        "common", "tower house castle bridge tunnel road fort", "big little nice huge wonderful"
    ),
    "dish": _class(
        "common", "cup spoon bowl plate bottle fork pot pan", "big clean dirty little blue sticky"
    ),
    "item": _class(
        "common",
        "crayon blanket key towel pillow sticker brush pencil napkin umbrella marker sponge ribbon",
        "new red blue little green yellow pink purple",
    ),
    "container": _class(
        "common", "box bag basket bucket drawer backpack jar suitcase", "big little empty heavy"
    ),
    "clothes": _class(
        "owned",
        """shoe+ hat sock+ coat shirt pajama+ boot+ sweater mitten+ jacket bib dress
        scarf/scarves slipper+""",
        "new red blue wet warm dirty clean green dry muddy",
    ),
    "body": _class(
        "owned",
        "hand+ face foot/feet+ nose hair* finger+ toe+ ear+ tummy mouth knee+ chin arm+ leg+ neck",
        "dirty sticky wet cold clean",
    ),
    "teeth": _class("owned", "hair* tooth/teeth+", "clean"),
    "opening": _class("unique", "door box window drawer gate fridge cupboard", "big little"),
    "device": _class("unique", "light water* lamp radio fan music* television", ""),
    "surface": _class("unique", "table floor shelf/shelves counter tray desk", "dirty wet clean"),
    "seat": _class("unique", "chair couch bed rug bench stool step+", "big little soft"),
    "room": _class("unique", "kitchen bedroom house bathroom hall basement", "dark warm messy"),
    "outdoors": _class("unique", "garden yard grass* sandbox snow* mud* field forest", ""),
    "water": _class("unique", "water* bathtub pool pond lake river", "cold warm"),
    "place": _class(
        "unique", "park store zoo playground beach library farm market party museum", ""
    ),
    "song": _class("common", "song lullaby", "nice little new pretty"),
    "game": _class("common", "game", "new fun"),
}

# Repeating a member makes it more likely.
GROUPS = {
    "animal": ("pet", "pet", "wildlife"),
    "being": ("person", "person", "person", "pet", "wildlife"),
    "food": ("snack", "fruit", "meal"),
    "thing": ("toy", "toy", "toy", "item", "dish"),
    "gift": ("toy", "toy", "snack", "fruit", "drink", "item"),
    "sight": ("pet", "wildlife", "toy", "flier", "picture"),
    "topic": ("toy", "toy", "pet", "wildlife", "snack", "fruit", "item", "dish", "book"),
    "furniture": ("surface", "seat"),
    "area": ("room", "outdoors"),
} | {name: (name,) for name in CLASSES}

ANIMATE = frozenset(["person", "pet", "wildlife", "flier", "animal", "being"])

NAMES = zipfian(
    [
        Word(name, name, "PROPN", "Number=Sing")
        for name in ("Mommy", "Daddy", "Grandma", "Sam", "Grandpa", "Lucy", "Ben", "Nina", "Omar")
    ]
)
