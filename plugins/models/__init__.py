"""Learners."""

import harness

from .char_lstm import CharLstm
from .children import Children
from .texts import Texts


@harness.hookimpl
def harness_models() -> list[type[harness.Model]]:
    return [CharLstm, Children, Texts]
