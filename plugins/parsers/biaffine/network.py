"""The network: a bidirectional LSTM under a tagger and the scorers of Dozat and Manning (2017)."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .vocabulary import Vocabulary

IMPOSSIBLE = -1e4
_FARTHEST = 12
"""Arcs longer than this count as equally long."""


@dataclass(frozen=True)
class Size:
    embedding: int
    hidden: int
    """For each direction."""
    layers: int
    role: int


class Roles(NamedTuple):
    """Vectors for the parts that each word may play. Each is [sentence, word, role]."""

    tagged: Tensor
    arc_dependent: Tensor
    arc_head: Tensor
    relation_dependent: Tensor
    relation_head: Tensor


class Network(nn.Module):
    bundle_costs: Tensor
    """[upos, bundle]: `IMPOSSIBLE` where the treebank never has the two together, else 0."""

    def __init__(self, size: Size, vocabulary: Vocabulary, dropout: float = 0) -> None:
        super().__init__()
        self.size, self.dropout = size, dropout
        self.clues = nn.EmbeddingBag(len(vocabulary.clues), size.embedding, mode="sum")
        nn.init.normal_(self.clues.weight, std=0.05)
        widths = [size.embedding] + [2 * size.hidden] * (size.layers - 1)
        self.layers = nn.ModuleList(
            nn.LSTM(width, size.hidden, batch_first=True, bidirectional=True) for width in widths
        )
        self.roles = nn.Linear(2 * size.hidden, len(Roles._fields) * size.role)
        self.upos = nn.Linear(size.role, len(vocabulary.upos))
        self.bundles = nn.Linear(size.role, len(vocabulary.bundles))
        self.sought_head = nn.Linear(size.role, size.role)
        nn.init.zeros_(self.sought_head.weight)
        self.distances = nn.Linear(size.role, 2 * _FARTHEST + 1)
        self.relations = nn.Linear(3 * size.role, len(vocabulary.relations))
        costs = torch.zeros(len(vocabulary.upos), len(vocabulary.bundles))
        self.register_buffer("bundle_costs", costs)

    def forward(self, vectors: Tensor) -> Roles:
        """`vectors` is [sentence, word, embedding], from `self.clues`."""
        states = functional.layer_norm(vectors, vectors.shape[-1:])
        for depth, layer in enumerate(self.layers):
            output, _ = layer(self._dropped(states))
            states = output + states if depth else output
        roles = functional.leaky_relu(self.roles(self._dropped(states)), 0.1)
        return Roles(*self._dropped(roles, 0.5).chunk(len(Roles._fields), dim=-1))

    def bundle_scores(self, roles: Roles, upos: Tensor) -> Tensor:
        return self.bundles(roles.tagged) + self.bundle_costs[upos]  # type: ignore[no-any-return]

    def arc_scores(self, roles: Roles) -> Tensor:
        """[sentence, word, head]. A word that is its own head is the root."""
        scores = self.sought_head(roles.arc_dependent) @ roles.arc_head.mT
        places = torch.arange(scores.shape[1], device=scores.device)
        distance = (places - places[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        by_distance = self.distances(roles.arc_dependent).gather(2, distance.expand_as(scores))
        return scores + by_distance  # type: ignore[no-any-return]

    def relation_scores(self, roles: Roles, heads: Tensor) -> Tensor:
        dependent = roles.relation_dependent
        head = roles.relation_head.gather(1, heads[..., None].expand_as(dependent))
        pair = torch.cat([dependent, head, dependent * head], dim=-1)
        return self.relations(pair)  # type: ignore[no-any-return]

    def _dropped(self, states: Tensor, strength: float = 1) -> Tensor:
        """Dropout of the same units throughout a sentence."""
        if not self.training:
            return states
        mask = states.new_ones(len(states), 1, states.shape[2])
        return states * functional.dropout(mask, self.dropout * strength)
