"""Reading someone else's model, and refusing one that will not do."""

from pathlib import Path
from typing import Any

import transformers
from safetensors import SafetensorError

import harness

from ..neural.causal import CausalNetwork, marks
from .sources import Source


def check_source(source: Source, trust_remote_code: bool) -> None:
    """All that can be told without the weights."""
    config = _read("AutoConfig", source.place, source.commit, trust_remote_code)
    if kind := _other_kind(config):
        raise harness.HarnessError(
            f"{source.place}: {kind} cannot write text from left to right. "
            "Give a causal model, such as distilbert/distilgpt2."
        )
    _tokenizer(source, trust_remote_code)


def load_source(source: Source, trust_remote_code: bool, dtype: str) -> CausalNetwork:
    where = (source.place, source.commit, trust_remote_code)
    model, report = _read("AutoModelForCausalLM", *where, dtype=dtype, output_loading_info=True)
    if missing := report["missing_keys"]:  # transformers fills them at random
        raise harness.HarnessError(
            f"{source.place}: the weights lack {min(missing)}. Save the whole causal model."
        )
    tokenizer, size = _tokenizer(source, trust_remote_code), model.get_input_embeddings().weight
    if tokenizer.vocab_size > len(size):
        raise harness.HarnessError(
            f"{source.place}: the model has {len(size):,} tokens, but the tokenizer "
            f"{tokenizer.vocab_size:,}. Give the folder of its own tokenizer as tokenizer=."
        )
    return CausalNetwork(model, tokenizer)


def _other_kind(config: Any) -> str | None:
    """transformers loads BERT as a causal model with no more than a warning."""
    says_masked = any(name.endswith("ForMaskedLM") for name in config.architectures or ())
    may_be_masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    if config.is_encoder_decoder:
        return "an encoder-decoder model"
    if says_masked or (may_be_masked and not getattr(config, "is_decoder", False)):
        return "a masked model"
    own_code = "AutoModelForCausalLM" in getattr(config, "auto_map", {})
    if not own_code and type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        return f"a model of type {config.model_type}"
    return None


def _tokenizer(source: Source, trust_remote_code: bool) -> Any:
    place, commit = (source.tokenizer, None) if source.tokenizer else (source.place, source.commit)
    remedy = "Give the tokenizer's folder as tokenizer=."
    tokenizer = _read("AutoTokenizer", place, commit, trust_remote_code, remedy)
    # With no files to read, transformers makes up a tokenizer that has only its marks.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise harness.HarnessError(f"{place}: no tokenizer. {remedy}")
    if not marks(tokenizer):
        raise harness.HarnessError(
            f"{place}: the tokenizer has no token to start a text with. "
            "Set bos_token or eos_token in its tokenizer_config.json."
        )
    return tokenizer


def _read(
    reader: str,
    place: Path | str,
    commit: str | None,
    trust_remote_code: bool,
    remedy: str = "Check the model's files, or download them again.",
    **more: Any,
) -> Any:
    try:
        return getattr(transformers, reader).from_pretrained(
            place, revision=commit, trust_remote_code=trust_remote_code, **more
        )
    except (OSError, ValueError, SafetensorError) as error:
        fault = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".: ")
        if "trust_remote_code" in str(error):
            fault, remedy = "it comes with code", "Read that, and add trust_remote_code=true."
        raise harness.HarnessError(f"{place}: {fault}. {remedy}") from None
