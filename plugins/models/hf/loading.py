"""Reading someone else's model, and refusing one that will not do."""

import json
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import transformers
from safetensors import SafetensorError

import harness

from ..neural.causal import CausalNetwork, marks
from ..neural.hardware import Hardware
from ..neural.inference import weight_of
from .own_code import load_with_own_code
from .sources import Source

_MASKED = "a masked model"


def check_source(source: Source, trust_remote_code: bool) -> None:
    """All that can be told without the weights."""
    if kind := _other_kind(read_config(source, trust_remote_code)):
        remedy = "Give a causal model, such as distilbert/distilgpt2"
        if kind == _MASKED:
            remedy = "Give it to --model masked, which only scores"
        raise harness.HarnessError(
            f"{source.place}: {kind} cannot write text from left to right. {remedy}."
        )
    _tokenizer(source, trust_remote_code)


def load_source(source: Source, trust_remote_code: bool, dtype: str) -> CausalNetwork:
    model = read_model("AutoModelForCausalLM", source, trust_remote_code, dtype)
    tokenizer = _tokenizer(source, trust_remote_code)
    require_same_vocabulary(source, model, tokenizer)
    return CausalNetwork(model, tokenizer)


def load_snapshot(folder: Path, hardware: Hardware, trust_remote_code: bool) -> CausalNetwork:
    if not trust_remote_code:
        return CausalNetwork.load(folder, hardware)
    return load_source(Source(folder, "", None), True, "float32").for_inference(hardware)


def has_own_code(folder: Path) -> bool:
    files = [folder / "config.json", folder / "tokenizer_config.json"]
    return any("auto_map" in json.loads(file.read_bytes()) for file in files if file.exists())


def read_config(source: Source, trust_remote_code: bool) -> Any:
    return _read("AutoConfig", source.place, source.commit, trust_remote_code)


def read_model(reader: str, source: Source, trust_remote_code: bool, dtype: str) -> Any:
    """`reader` names a class of transformers, such as `AutoModelForCausalLM`."""
    model, report = _model(reader, source, trust_remote_code, dtype)
    if missing := report["missing_keys"]:  # transformers fills them at random
        raise harness.HarnessError(
            f"{source.place}: the weights lack {min(missing)}. Save the whole model, with the "
            "layer that predicts words."
        )
    return model


def read_tokenizer(source: Source, trust_remote_code: bool, **options: Any) -> Any:
    place, commit = source.tokenizer_place
    remedy = "Give the tokenizer's folder as tokenizer=."
    tokenizer = _read("AutoTokenizer", place, commit, trust_remote_code, remedy, **options)
    # With no files to read, transformers makes up a tokenizer that has only its marks.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise harness.HarnessError(f"{place}: no tokenizer. {remedy}")
    return tokenizer


def require_same_vocabulary(source: Source, model: Any, tokenizer: Any) -> None:
    size = len(weight_of(model.get_input_embeddings()))
    if tokenizer.vocab_size > size:
        raise harness.HarnessError(
            f"{source.place}: the model has {size:,} tokens, but the tokenizer "
            f"{tokenizer.vocab_size:,}. Give the folder of its own tokenizer as tokenizer=."
        )


def is_masked(config: Any) -> bool:
    """transformers loads BERT as a causal model with no more than a warning."""
    if any(name.endswith("ForMaskedLM") for name in config.architectures or ()):
        return True
    may_be_masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    return may_be_masked and not getattr(config, "is_decoder", False)


def _model(reader: str, source: Source, trust_remote_code: bool, dtype: str) -> tuple[Any, Any]:
    """With transformers' report on the weights."""

    def load() -> tuple[Any, Any]:
        where = (source.place, source.commit, trust_remote_code)
        model, report = _read(reader, *where, dtype=dtype, output_loading_info=True)
        return model, report

    if not trust_remote_code:
        return load()
    try:
        return load_with_own_code(load)
    except (AttributeError, ImportError, KeyError, RuntimeError, TypeError) as error:
        raise harness.HarnessError(
            f"{source.place}: its code fails with transformers {transformers.__version__} "
            f"({_first_sentence(error)}). Update the code. A causal model can also write text "
            "elsewhere, if you give that to the model `texts`."
        ) from None


def _other_kind(config: Any) -> str | None:
    if config.is_encoder_decoder:
        return "an encoder-decoder model"
    if is_masked(config):
        return _MASKED
    own_code = "AutoModelForCausalLM" in getattr(config, "auto_map", {})
    if not own_code and type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        return f"a model of type {config.model_type}"
    return None


def _tokenizer(source: Source, trust_remote_code: bool) -> Any:
    tokenizer = read_tokenizer(source, trust_remote_code)
    if not marks(tokenizer):
        raise harness.HarnessError(
            f"{source.tokenizer or source.place}: the tokenizer has no token to start a text with. "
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
    except (OSError, ValueError, SafetensorError, UnpicklingError) as error:
        fault = _first_sentence(error)
        if "trust_remote_code" in str(error):
            fault, remedy = "it comes with code", "Read that, and add trust_remote_code=true."
        raise harness.HarnessError(f"{place}: {fault}. {remedy}") from None


def _first_sentence(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".: ")
