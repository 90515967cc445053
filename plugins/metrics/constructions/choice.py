"""Which constructions suit the input's language."""

from collections.abc import Sequence

import harness

from .sets import ENGLISH, UNIVERSAL, shipped

_NAME_IT = "constructions:language"


def set_for(language: str | None) -> tuple[Sequence[harness.Construction], str]:
    """One of the shipped sets, and a sentence that says why, unless it is the English one."""
    if language == "en":
        return shipped(ENGLISH), ""
    if language is None:
        why = "The input is too short to tell its language"
    else:
        why = f"The input's language is taken to be {language!r}"
    return shipped(UNIVERSAL), (
        f"{why}, so the constructions are those for any language in Universal Dependencies. "
        f"{_NAME_IT}=en gives the English ones."
    )


def require_language(constructions: Sequence[harness.Construction], language: str | None) -> None:
    for each in constructions:
        if each.language and each.language != language:
            found = f"is taken to be {language!r}" if language else "is too short to tell"
            raise harness.Undefined(
                f"{each.name} is written for the language {each.language!r}, and the input's "
                f"{found}; {_NAME_IT}={each.language} insists"
            )
