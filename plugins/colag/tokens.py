"""Forces and tokens, and how a user writes them."""

import re

import harness

FORCES = {"DEC": "declarative", "IMP": "imperative", "Q": "question"}
MARKS = {"DEC": ".", "IMP": "!", "Q": "?"}
"""The final punctuation that stands for each force in running text."""

TOKENS = {
    "S": "subject",
    "O1": "direct object",
    "O2": "indirect object",
    "P": "preposition",
    "O3": "object of the preposition",
    "Adv": "adverb",
    "Verb": "main verb",
    "Aux": "auxiliary",
    "Not": "negation",
    "Never": "negative adverb",
    "ka": "question particle",
}
WH, WA = "[+WH]", "[+WA]"
FEATURES = {WH: "wh-word", WA: "topic marker"}
CAN_BE_WH = ("S", "O1", "O2", "O3", "Adv")

SPELLINGS = (
    *TOKENS,
    *(token + features for token in CAN_BE_WH for features in (WH, WA, WH + WA)),
    "P" + WA,
)
"""Every token with every set of features that it can have in a pattern."""

_FORCE_OF_MARK = {mark: force for force, mark in MARKS.items()}


def bare(spelling: str) -> str:
    """A token or a node's label without its features."""
    return spelling.partition("[")[0]


def read_force(text: str) -> str:
    for force, name in FORCES.items():
        if text.lower() in (force.lower(), name):
            return force
    raise harness.HarnessError(f"There is no sentence type {text!r}. They are {', '.join(FORCES)}.")


def spellings_like(text: str) -> list[str]:
    """The spellings that have at least what the text has, such as `O1`, `O1[+WH]` or `+WH`.

    The first has no more than that. `PP` stands for `P`.
    """
    token, *features = re.split(r"\[?\+", text.strip().replace("]", "").upper())
    if token == "PP":
        token = "P"
    any_token = features and not token
    found = [
        spelling
        for spelling in SPELLINGS
        if (any_token or bare(spelling).upper() == token)
        and all(f"[+{feature}]" in spelling for feature in features)
    ]
    if not found:
        raise _unknown(text)
    return found


def split_force(text: str) -> tuple[str | None, str]:
    """The force that a sentence's final punctuation shows, if any, and the rest."""
    force = _FORCE_OF_MARK.get(text[-1:])
    return force, text[:-1] if force else text


def split_tokens(text: str) -> list[str]:
    """A sentence's words, and its final mark if it has one."""
    force, rest = split_force(text)
    return [*rest.split(), MARKS[force]] if force else rest.split()


def read_sentence(text: str) -> tuple[str | None, str]:
    """The force, if given, and the pattern of `Q Aux S Verb` or `Aux S Verb?`."""
    force, rest = split_force(text.strip())
    words = rest.split()
    if words and words[0].upper() in FORCES:
        named = words.pop(0).upper()
        if force not in (None, named):
            raise harness.HarnessError(
                f"The sentence begins with {named}, but its end marks {force}. Keep one of the two."
            )
        force = named
    if not words:
        raise harness.HarnessError("The sentence is empty. Write one such as 'Q Aux S Verb'.")
    for word in words:
        if word[0] in "[+":
            raise _unknown(word)
        if word.upper().startswith("PP"):
            raise harness.HarnessError(
                "PP is a phrase, and a sentence is written word by word. Write P O3, or O3 P."
            )
    return force, " ".join(spellings_like(word)[0] for word in words)


def _unknown(text: str) -> harness.HarnessError:
    return harness.HarnessError(
        f"There is no token {text!r}. The tokens are {', '.join(TOKENS)}. "
        f"{', '.join(CAN_BE_WH)} may be followed by {WH} and {WA}, and P by {WA}."
    )
