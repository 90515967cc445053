"""An untrained transformer, with a vocabulary learnt from the input."""

from collections.abc import Sequence

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import GPTNeoXConfig, GPTNeoXForCausalLM, PreTrainedTokenizerFast

from ..neural.causal import CausalNetwork

_END, _UNKNOWN = "</s>", "<unk>"
_WITHIN_WHICH_TO_MERGE = r" ?\w+| ?[^\w\s]"


def new_network(
    sentences: Sequence[str],
    vocabulary: int | None,
    hidden: int,
    layers: int,
    heads: int,
    dropout: float,
    context: int,
) -> CausalNetwork:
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
    return CausalNetwork(model, tokenizer)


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
