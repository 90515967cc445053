"""Where each stage's model lies. This module does not import torch."""

from dataclasses import dataclass
from pathlib import Path

import harness
from harness.helpers.files import by_number

_CONFIG = "config.json"
_TOKENIZER_FILES = ("tokenizer*", "vocab.*")


@dataclass(frozen=True)
class Source:
    place: Path | str
    """A folder, or a name on the hub."""
    label: str
    tokenizer: Path | None
    """Its folder, if it lies apart."""
    commit: str | None = None

    @property
    def tokenizer_place(self) -> tuple[Path | str, str | None]:
        """With its commit, if it is on the hub."""
        return (self.tokenizer, None) if self.tokenizer else (self.place, self.commit)


def folder_source(folder: Path, tokenizer: Path | None) -> Source:
    if not (folder / _CONFIG).is_file():
        raise harness.HarnessError(
            f"{folder}: no {_CONFIG}. Give a folder that save_pretrained wrote, "
            "or a folder of those as checkpoints=."
        )
    return Source(folder, folder.name, tokenizer)


def checkpoint_sources(parent: Path, tokenizer: Path | None) -> list[Source]:
    folders = sorted((file.parent for file in parent.glob(f"*/{_CONFIG}")), key=by_number)
    if not folders:
        raise harness.HarnessError(
            f"{parent}: no folder in it has a {_CONFIG}. For a single model, give name=."
        )
    # Training scripts often save the tokenizer once, beside the checkpoints.
    shared = parent if _has_tokenizer(parent) else None
    return [
        Source(folder, folder.name, tokenizer or (None if _has_tokenizer(folder) else shared))
        for folder in folders
    ]


def commit_of(name: str, revision: str) -> str:
    """The commit that was downloaded before, or else the hub's. So a rerun needs no network."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, _CONFIG, revision=revision)
        if not isinstance(config, str):
            config = hf_hub_download(name, _CONFIG, revision=revision)
    except errors.HFValidationError:
        fault = "no such folder, and not a name on the hub. Check the path"
    except errors.LocalEntryNotFoundError:
        fault = "no such folder, and the hub did not supply it. Check the name and the network"
    except errors.RevisionNotFoundError:
        fault = f"no revision {revision}. Give one of the model's branches, tags or commits"
    except (errors.EntryNotFoundError, errors.HfHubHTTPError):
        fault = "no such folder or model. Check the name, or for a closed one run `hf auth login`"
    else:
        return Path(config).parent.name
    raise harness.HarnessError(f"{name}: {fault}.")


def _has_tokenizer(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _TOKENIZER_FILES)
