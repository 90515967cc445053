"""Learners."""

import harness

from .char_lstm import CharLstm
from .children import Children
from .hf import HuggingFace
from .hf.masked import Masked
from .ngram import Ngram
from .texts import Texts
from .transformer import Transformer


@harness.hookimpl
def harness_models() -> list[type[harness.Model]]:
    return [CharLstm, Children, HuggingFace, Masked, Ngram, Texts, Transformer]
