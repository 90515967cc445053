"""Reading a masked model, with its tokenizer as it was trained."""

import json
from pathlib import Path
from typing import Any

import transformers
from transformers.utils.hub import cached_file

import harness

from .loading import is_masked, read_config, read_model, read_tokenizer, require_same_vocabulary
from .sources import Source

_READER = "AutoModelForMaskedLM"


def check_source(source: Source, trust_remote_code: bool) -> None:
    """All that can be told without the weights."""
    config = read_config(source, trust_remote_code)
    has_own_code = _READER in getattr(config, "auto_map", {})
    if config.is_encoder_decoder or not (has_own_code or is_masked(config)):
        raise harness.HarnessError(
            f"{source.place}: a model of type {config.model_type} is not a masked one. "
            "Give a causal model to --model hf."
        )
    _tokenizer(source, trust_remote_code)


def load_source(
    source: Source, trust_remote_code: bool, dtype: str, prefix_space: bool | None
) -> tuple[Any, Any]:
    """The model and its tokenizer."""
    if prefix_space is None and _was_trained_with_prefix_space(source):
        prefix_space = True
    options = {} if prefix_space is None else {"add_prefix_space": prefix_space}
    model = read_model(_READER, source, trust_remote_code, dtype)
    tokenizer = _tokenizer(source, trust_remote_code, **options)
    require_same_vocabulary(source, model, tokenizer)
    return model, tokenizer


def load_snapshot(folder: Path, trust_remote_code: bool) -> tuple[Any, Any]:
    if trust_remote_code:
        source = Source(folder, "", None)
        return read_model(_READER, source, True, "float32"), _tokenizer(source, True)
    how: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    model = transformers.AutoModelForMaskedLM.from_pretrained(
        folder, dtype="float32", use_safetensors=True, **how
    )
    return model, transformers.AutoTokenizer.from_pretrained(folder, **how)


def _tokenizer(source: Source, trust_remote_code: bool, **options: Any) -> Any:
    tokenizer = read_tokenizer(source, trust_remote_code, **options)
    place = source.tokenizer or source.place
    if tokenizer.mask_token_id is None:
        raise harness.HarnessError(
            f"{place}: the tokenizer has no mask. Set mask_token in its tokenizer_config.json."
        )
    if not tokenizer.is_fast:
        raise harness.HarnessError(
            f"{place}: the tokenizer does not tell which pieces make a word. "
            "Give the folder of one with a tokenizer.json as tokenizer=."
        )
    return tokenizer


def _was_trained_with_prefix_space(source: Source) -> bool:
    """transformers builds RoBERTa's tokenizer anew, without what its own file says of this."""
    if "babyberta" in str(source.place).lower():  # whose authors ask for it
        return True
    place, commit = source.tokenizer_place
    try:
        file = cached_file(place, "tokenizer.json", revision=commit)
    except OSError:
        return False
    splitter = json.loads(Path(file).read_bytes()).get("pre_tokenizer") if file else None
    return bool(splitter and splitter["type"] == "ByteLevel" and splitter["add_prefix_space"])
