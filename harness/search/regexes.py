"""Grew's two kinds of regular expression, rewritten for RE2, whose time is linear in the text."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from .places import Place

_OCAML_PIECE = re.compile(r"\[\^?\]?[^\]]*\]?|\\.|.", re.DOTALL)
_OCAML_ESCAPES = {r"\(": "(", r"\)": ")", r"\|": "|", r"\b": r"\b"}
# OCaml takes these for plain characters, so they would find nothing, in silence.
_PERL_HABIT = re.compile(r"\||\([^(]*\)|\{\d|\\[^\W_b]")


def from_perl(written: str, place: Place) -> str:
    """From `/.*ing/`, or `/.*ing/i` to ignore case."""
    body, _, flags = written[1:].rpartition("/")
    return _for_whole_values(body, flags, place)


def from_ocaml(body: str, place: Place) -> str:
    r"""From the inside of `re"…"`, where groups and choices are written `\(a\|b\)`."""
    pieces = _OCAML_PIECE.findall(body)
    bare = (piece for piece in pieces if len(piece) == 1 or piece[1:].isalnum())
    if _PERL_HABIT.search("".join(bare)):
        raise place.error(
            'in re"…", Grew has no (a|b), {2} or \\w. Write the expression between slashes, '
            "as in /(a|b)+/, or write a plain | or ( as [|] or [(]."
        )
    return _for_whole_values("".join(map(_from_ocaml_piece, pieces)), "", place)


def _from_ocaml_piece(piece: str) -> str:
    if len(piece) == 1:
        return re.escape(piece) if piece in "(){}" else piece
    if piece.startswith("["):  # in which a backslash and a bracket are themselves
        return "[" + re.sub(r"[\\\[]", r"\\\g<0>", piece[1:])
    return _OCAML_ESCAPES.get(piece) or re.escape(piece[1])


def _for_whole_values(body: str, flags: str, place: Place) -> str:
    whole = f"^(?{flags}:{body})$"
    try:
        for regex in (body, whole):  # `a)|(b` is wrong, though it passes once it is wrapped
            pc.match_substring_regex(pa.array([""]), regex)
    except pa.ArrowInvalid as error:
        why = str(error).removeprefix("Invalid regular expression: ")[:80]
        raise place.error(
            f"this regular expression will not do ({why}). "
            "Mend it, with no look-around and no back-reference."
        ) from None
    return whole
