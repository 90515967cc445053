"""`harness colag`. Commands read their arguments, call the API and print."""

import click

from ..web.command import serve
from .grammars import grammars, parameters, relations, rules
from .sentences import export, sentences, trees, triggers
from .simulate import simulate

_QUERIES = (parameters, grammars, relations, rules, sentences, triggers, trees, export)


@click.group(commands=[*_QUERIES, simulate, serve])
def colag() -> None:
    """Query the 3,072 CoLAG languages, and race learners.

    A GRAMMAR is english, french, german, japanese, an id such as 611, 13 binary digits, or values
    such as english,WHM=0. Where parameters are left open, as in WHM=1,PI=0 or in all, it stands for
    every grammar that fits.

    A SENTENCE is written 'Q Aux S Verb' or 'Aux S Verb?', or given by its id.
    """
