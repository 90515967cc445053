"""The syntax of Grew's requests, and what to say when a text breaks it."""

import re
from dataclasses import replace
from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from .places import Place

_GRAMMAR = r"""
start: block+
block: KIND "{" (clause | ";")* "}"

?clause: NAME features ("|" features)*                  -> node
    | end arrow end                                     -> edge
    | NAME ":" end arrow end                            -> named_edge
    | NAME "->>" NAME                                   -> dominance
    | NAME OPERATOR NAME                                -> order
    | NAME "." NAME OPERATOR NAME "." NAME              -> agreement
    | NAME "." NAME OPERATOR value{NAME}                -> constant
    | NAME "(" NAME "," NAME ")" OPERATOR NUMBER        -> distance

features: "[" (test ("," test)* ","?)? "]"
test: NAME OPERATOR value{NAME} -> compared
    | NAME                      -> present
    | "!" NAME                  -> absent

?end: NAME | STAR
arrow: "->"                                    -> any_label
    | "-[" value{LABEL} "]->"                  -> label
    | "-[" "^" value{LABEL} "]->"              -> other_label
    | "-[" part ("," part)* "]->"              -> label_parts
part: LABEL OPERATOR value{LABEL} -> compared
    | "!" LABEL                   -> absent

value{word}: (word | STRING) ("|" (word | STRING))* | OCAML_REGEX | PERL_REGEX | STAR

KIND: /(pattern|without|with)\b/
NAME: /\w+([-']\w+)*\$?/
LABEL: /\w+([-:@.]\w+)*/
OPERATOR: /<<|>>|<>|><|<=|>=|<|>|=/
NUMBER: /-?[0-9]{1,6}\b/
STAR: "*"
STRING: /"([^"\\\n]|\\.)*"/
OCAML_REGEX.2: /re"([^"\\\n]|\\.)*"/
PERL_REGEX: /\/([^\/\\\n]|\\.)+\/i?/

%ignore /\s+/
%ignore /%[^\n]*/
"""

_MEANINGS = {
    "KIND": "`pattern {`, `with {` or `without {`",
    "NAME": "a name",
    "LABEL": "a label",
    "OPERATOR": "a comparison",
    "NUMBER": "a whole number",
    "STRING": "a text in quotes",
    "OCAML_REGEX": "a regular expression",
    "PERL_REGEX": "a regular expression",
}
# What the text at a fault may start with, and the reason to give then.
_KNOWN_FAULTS = {
    r"global\b": "`global` is not covered. Say it of the words, in a `with` or `without`.",
    r"(rule|commands|package|strat)\b": "rules are not covered. Give the request alone.",
    "[“”„‘’«»']": 'this is not a plain quote. Write a text as "dog" or "\'s".',  # noqa: RUF001
    '"[^"]*$': "this quote is never closed. Close it on the same line.",
    "[–—→]": "this is not a plain arrow. Write -> or -[obj]->.",
}


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def blocks_of(start: Place) -> list[Tree[Token]]:
    """The syntax tree of each block in a request's text."""
    try:
        return [each for each in _parser().parse(start.text).children if isinstance(each, Tree)]
    except UnexpectedInput as error:
        fault = _fault(error, start)
        raise fault.error(_reason(error, fault)) from None


def _fault(error: UnexpectedInput, start: Place) -> Place:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return replace(start, offset=len(start.text.rstrip()))
    return replace(start, offset=error.pos_in_stream or 0)


def _reason(error: UnexpectedInput, fault: Place) -> str:
    rest = fault.text[fault.offset :].partition("\n")[0]
    for beginning, reason in _KNOWN_FAULTS.items():
        if re.match(beginning, rest):
            return reason
    expected = error.interactive_parser.accepts() - {"$END"}
    meanings = {_MEANINGS.get(each) or f"`{_spelling(each)}`" for each in expected}
    return f"this is not Grew's syntax. Here it expects {' or '.join(sorted(meanings))}."


def _spelling(terminal: str) -> str:
    return _parser().get_terminal(terminal).pattern.value
