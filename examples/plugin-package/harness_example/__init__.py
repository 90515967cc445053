import harness

from .backwards import Backwards
from .bigram import Bigram
from .questions import Questions


@harness.hookimpl
def harness_models():
    return [Bigram]


@harness.hookimpl
def harness_metrics():
    return [Questions]


@harness.hookimpl
def harness_rearings():
    return [Backwards]
