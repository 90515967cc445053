"""Learners."""

import harness

from .char_lstm import CharLstm


@harness.hookimpl
def harness_models() -> list[type[harness.Model]]:
    return [CharLstm]
