"""Contract tests for plugins. Call one from your own tests; it raises AssertionError on a breach.

def test_my_model():
    harness.testing.check_model(MyModel())
"""

from .contracts import check_corpus, check_metric, check_model, check_parser, check_rearing
from .toys import ToyCorpus, ToyModel, ToyParser, ToyRearing

__all__ = [
    "ToyCorpus",
    "ToyModel",
    "ToyParser",
    "ToyRearing",
    "check_corpus",
    "check_metric",
    "check_model",
    "check_parser",
    "check_rearing",
]
