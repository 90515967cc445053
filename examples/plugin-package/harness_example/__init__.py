import harness

from .bigram import Bigram
from .questions import Questions


@harness.hookimpl
def harness_models():
    return [Bigram]


@harness.hookimpl
def harness_metrics():
    return [Questions]
