"""A masked model's logits at one place in each row.

BERT, RoBERTa and DistilBERT share one kind of layer, which is written out here so that nothing
is computed that this place does not need. Any other model is run whole.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor, nn

from ..neural.products import Product, product_with

LogitsAt = Callable[[Tensor, Tensor], Tensor]
"""From tokens [rows, length] and a place for each row, to logits [rows, vocabulary]."""

_TYPICAL_ROWS = 2_048
_ROUNDING = 1e-2  # of a logit; a wrong layer is out by far more


@dataclass(frozen=True)
class _Anatomy:
    """What an architecture calls its parts."""

    layers: str
    attention: tuple[str, ...]
    """Within a layer: the query, the key, the value, the output and the norm."""
    feed_forward: tuple[str, ...]
    """The widening, the activation, the narrowing and the norm."""
    head: tuple[str, ...]


def _like_bert(head: str) -> _Anatomy:
    inputs = (f"attention.self.{name}" for name in ("query", "key", "value"))
    return _Anatomy(
        "encoder.layer",
        (*inputs, "attention.output.dense", "attention.output.LayerNorm"),
        (
            "intermediate.dense",
            "intermediate.intermediate_act_fn",
            "output.dense",
            "output.LayerNorm",
        ),
        (head,),
    )


_ANATOMIES = {
    "bert": _like_bert("cls"),
    **dict.fromkeys(("roberta", "xlm-roberta", "camembert"), _like_bert("lm_head")),
    "distilbert": _Anatomy(
        "transformer.layer",
        (*(f"attention.{name}_lin" for name in ("q", "k", "v", "out")), "sa_layer_norm"),
        ("ffn.lin1", "ffn.activation", "ffn.lin2", "output_layer_norm"),
        ("vocab_transform", "activation", "vocab_layer_norm", "vocab_projector"),
    ),
}


@torch.inference_mode()
def logits_at_for(model: Any, tokenizer: Any) -> tuple[LogitsAt, bool]:
    """Also whether it is the quick way, which must first agree with the model's own on a trial."""
    whole = partial(_from_whole_model, model)
    is_built_in = type(model).__module__.startswith("transformers.")
    if not is_built_in or model.config.model_type not in _ANATOMIES:
        return whole, False
    tokens = torch.tensor([tokenizer("a b c").input_ids], device=model.device)
    trial = tokens, torch.tensor([tokens.shape[1] // 2], device=model.device)
    try:
        quick = _Encoder(model, _ANATOMIES[model.config.model_type])
    except AttributeError:  # another version of transformers has other names
        return whole, False
    agrees = torch.allclose(quick(*trial), whole(*trial), rtol=0, atol=_ROUNDING)
    return (quick, True) if agrees else (whole, False)


def _from_whole_model(model: Any, tokens: Tensor, places: Tensor) -> Tensor:
    output = model(input_ids=tokens, attention_mask=torch.ones_like(tokens), return_dict=True)
    logits: Tensor = output.logits[torch.arange(len(tokens)), places]
    return logits


class _Encoder:
    def __init__(self, model: Any, anatomy: _Anatomy) -> None:
        self._embeddings = model.base_model.embeddings
        heads = model.config.num_attention_heads
        layers = attrgetter(anatomy.layers)(model.base_model)
        self._layers = [_Layer(layer, anatomy, heads) for layer in layers]
        self._head = [getattr(model, name) for name in anatomy.head]

    def __call__(self, tokens: Tensor, places: Tensor) -> Tensor:
        *earlier, last = self._layers
        states = self._embeddings(input_ids=tokens)  # [rows, length, width]
        for layer in earlier:
            if layer is earlier[0]:
                states = layer.everywhere(states, _once_for_each(layer.project, states, tokens))
            else:
                states = layer.everywhere(states, layer.project(states))
        result: Tensor = last.only_at(states, places)
        for part in self._head:
            result = part(result)
        return result


def _once_for_each(product: Product, states: Tensor, tokens: Tensor) -> Tensor:
    """Before any attention, a state depends only on its token and its place, and most recur."""
    length = tokens.shape[1]
    keys = tokens * length + torch.arange(length, device=tokens.device)
    distinct, index = keys.unique(return_inverse=True)
    own = states.new_empty(len(distinct), states.shape[2])
    own[index] = states
    return product(own)[index]


class _Layer:
    def __init__(self, layer: nn.Module, anatomy: _Anatomy, heads: int) -> None:
        query, key, value, output, self._first_norm = attrgetter(*anatomy.attention)(layer)
        widen, self._activation, narrow, self._second_norm = attrgetter(*anatomy.feed_forward)(
            layer
        )
        self._heads, self._query, self._key, self._value = heads, query, key, value
        self.project = _product(query, key, value)
        self._output, self._widen, self._narrow = map(_product, (output, widen, narrow))

    def everywhere(self, states: Tensor, projected: Tensor) -> Tensor:
        # Each is [rows, heads, length, head's width].
        query, key, value = projected.unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(query, key, value)
        return self._finished(states, attended.transpose(1, 2).flatten(2))

    def only_at(self, states: Tensor, places: Tensor) -> Tensor:
        """With one query to a row, it is cheaper to take it back through the keys' weights, and
        to mix the states before the values' weights, than to give every token a key and a value.
        """
        own = states[torch.arange(len(states)), places]  # [rows, width]
        query = self._query(own).unflatten(1, (self._heads, -1))  # [rows, heads, head's width]
        keys, values = (
            each.weight.unflatten(0, (self._heads, -1)) for each in (self._key, self._value)
        )
        sought = torch.einsum("rhd,hdw->rhw", query * query.shape[2] ** -0.5, keys)
        # The keys' bias would add the same to each score, which changes no weight.
        mixed = (sought @ states.mT).softmax(dim=2) @ states  # [rows, heads, width]
        attended = torch.einsum("rhw,hdw->rhd", mixed, values).flatten(1) + self._value.bias
        return self._finished(own, attended)

    def _finished(self, states: Tensor, attended: Tensor) -> Tensor:
        states = self._first_norm(self._output(attended).add_(states))
        changes = self._narrow(self._activation(self._widen(states)))
        result: Tensor = self._second_norm(changes.add_(states))
        return result


def _product(*layers: nn.Linear) -> Product:
    """Several linear layers on one input as one."""
    weight, bias = (
        torch.cat([getattr(each, part) for each in layers]) for part in ("weight", "bias")
    )
    return product_with(weight, bias, torch.float32, _TYPICAL_ROWS)
