"""The transformer, with a vocabulary learnt from the input."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import GPTNeoXConfig, GPTNeoXForCausalLM, PreTrainedTokenizerFast

from ..neural.causal import CausalNetwork

_END, _UNKNOWN = "</s>", "<unk>"
_WITHIN_WHICH_TO_MERGE = r" ?\w+| ?[^\w\s]"
_SPACED_WORD = re.compile(" *[^ ]+| +")


class SmallTransformer(CausalNetwork):
    """Its tokenizer is our own, so the general and much slower wrapper can be passed by."""

    is_replayable = True

    def encode(self, sentences: Sequence[str]) -> Iterator[list[int]]:
        """No token reaches across a space, so each distinct word is encoded once."""
        tokenizer, known = self.tokenizer.backend_tokenizer, self._words
        tokenizer.encode_special_tokens = True
        for sentence in sentences:
            tokens = []
            for word in _SPACED_WORD.findall(sentence):
                if word not in known:
                    known[word] = tokenizer.encode(word, add_special_tokens=False).ids
                tokens += known[word]
            yield tokens

    def decode(self, tokens: list[int]) -> str:
        pieces = self._pieces
        return "".join([pieces[token] for token in tokens])

    @cached_property
    def _words(self) -> dict[str, list[int]]:
        return {}

    @cached_property
    def _pieces(self) -> dict[int, str]:
        return {token: piece for piece, token in self.tokenizer.get_vocab().items()}


def new_network(
    sentences: Sequence[str],
    vocabulary: int | None,
    hidden: int,
    layers: int,
    heads: int,
    dropout: float,
    context: int,
) -> SmallTransformer:
    """With no `vocabulary`, the tokens are characters."""
    tokenizer = _learn_tokenizer(sentences, vocabulary or 0)
    config = GPTNeoXConfig(
        vocab_size=len(tokenizer),
        hidden_size=hidden,
        intermediate_size=4 * hidden,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        hidden_dropout=dropout,
        max_position_embeddings=context,
        bos_token_id=tokenizer.eos_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    model = GPTNeoXForCausalLM(config)
    model.set_attn_implementation("eager")  # quicker on short rows; snapshots do not record it
    return SmallTransformer(model, tokenizer)


def _learn_tokenizer(sentences: Sequence[str], size: int) -> PreTrainedTokenizerFast:
    """Every character of the input is a token, and merged pairs fill what room is left."""
    tokenizer = Tokenizer(models.BPE(unk_token=_UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WITHIN_WHICH_TO_MERGE), "isolated")
    tokenizer.decoder = decoders.Fuse()
    trainer = trainers.BpeTrainer(
        vocab_size=size, min_frequency=2, special_tokens=[_END, _UNKNOWN], show_progress=False
    )
    tokenizer.train_from_iterator(sentences, trainer)
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token=_END, unk_token=_UNKNOWN)
