"""The CoLAG domain in Python. The commands and the web pages do their work through it.

    from harness_plugins.colag import api as colag

    questions = colag.select("english", forces="Q", having="PP").sentences
    questions[0].triggers, questions[0].grammars, len(questions), questions[50:100]
    colag.select("french", not_in="english").sentences
    colag.as_svg(colag.get_sentence("Q Aux S Verb").derivations)
    colag.relations("english").supersets
    file.writelines(colag.export(colag.select(values={"WHM": 1}), "languages"))
    colag.simulate(["tla", "stl-random"], "english", trials=1000).summary()

A grammar is its id. Bad input raises `harness.HarnessError`, whose message is one line for the
user. Everything may be called from several threads.
"""

from .comparison import Comparison, compare
from .domain import (
    Derivation,
    Items,
    Relations,
    Sentence,
    find_sentences,
    get_derivation,
    get_sentence,
    language,
    relations,
)
from .drawing import as_brackets, as_pdf, as_qtree, as_svg, as_text
from .export import COLUMNS, Note, columns_of, export
from .generator.loading import load_domain
from .learning.learner import Learner
from .learning.outcomes import Outcome, shown_outcomes
from .learning.results import Results, Trials
from .learning.simulation import Step, Trace, simulate, trace
from .parameters import (
    CONSTRAINTS,
    GRAMMARS,
    NAMED_GRAMMARS,
    PARAMETERS,
    Parameter,
    Values,
    checked_values,
    differences,
    grammar_name,
    grammars_with,
    read_grammar,
    read_values,
    values_of,
    write_bits,
    write_values,
)
from .rules import context_free_rules
from .selection import Selection, select
from .tokens import FEATURES, FORCES, SPELLINGS, TOKENS
from .tree import NOTATION, Node
from .tree_formats import TREE_FILES

__all__ = [
    "COLUMNS",
    "CONSTRAINTS",
    "FEATURES",
    "FORCES",
    "GRAMMARS",
    "NAMED_GRAMMARS",
    "NOTATION",
    "PARAMETERS",
    "SPELLINGS",
    "TOKENS",
    "TREE_FILES",
    "Comparison",
    "Derivation",
    "Items",
    "Learner",
    "Node",
    "Note",
    "Outcome",
    "Parameter",
    "Relations",
    "Results",
    "Selection",
    "Sentence",
    "Step",
    "Trace",
    "Trials",
    "Values",
    "as_brackets",
    "as_pdf",
    "as_qtree",
    "as_svg",
    "as_text",
    "checked_values",
    "columns_of",
    "compare",
    "context_free_rules",
    "differences",
    "export",
    "find_sentences",
    "get_derivation",
    "get_sentence",
    "grammar_name",
    "grammars_with",
    "language",
    "load_domain",
    "read_grammar",
    "read_values",
    "relations",
    "select",
    "shown_outcomes",
    "simulate",
    "trace",
    "values_of",
    "write_bits",
    "write_values",
]
