"""A folder of models as Stanza lays it out: an index, and LANGUAGE/PROCESSOR/NAME.pt."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import harness

INDEX = "resources.json"
PROCESSORS = ("tokenize", "pos", "lemma", "depparse")
"""Stanza adds `mwt` for a language that has multi-word tokens."""
OWN_LANGUAGE = "und"
"""ISO 639's "undetermined", for a model that we train: a treebank does not name its language."""
_OWN_NAME = "trained"
_NAMES_NOT_IN_INDEX = {"chinese": "zh", "mandarin": "zh"}
_REMEDY = "Give a whole folder from `harness train-parser` or `stanza.download`."


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    language: str
    package: str

    @classmethod
    def open(cls, path: Path, language: str | None, package: str) -> Self:
        """Checks all that can be checked without importing Stanza."""
        index = read_index(path)
        present = [code for code in index if parses(index, code) and (path / code).is_dir()]
        if not present:
            raise broken(path, "it holds no parser")
        is_obvious = language is None and len(present) == 1
        code = present[0] if is_obvious else language_code(index, language or "en")
        if code not in present:
            raise harness.HarnessError(
                f"{path}: no Stanza parser for {language or 'English'} here. "
                f"Give language={' or '.join(present)}."
            )
        if not parses(index, code, package):
            raise harness.HarnessError(f"{path}: no package {package} here. Leave package= out.")
        return cls(path, code, package)

    def stamp(self) -> tuple[tuple[int, int], ...]:
        """Changes when a file does."""
        files = sorted([self.path / INDEX, *(self.path / self.language).glob("*/*.pt")])
        return tuple((status.st_size, status.st_mtime_ns) for status in map(Path.stat, files))


def broken(path: Path, cause: str) -> harness.HarnessError:
    return harness.HarnessError(f"{path}: not a Stanza model ({cause}). {_REMEDY}")


def read_index(folder: Path) -> dict[str, dict[str, Any]]:
    """The entries for languages, and for their other names."""
    try:
        entries = json.loads((folder / INDEX).read_bytes()).items()
    except OSError:
        raise broken(folder, f"no {INDEX} in it" if folder.is_dir() else "not a folder") from None
    except (ValueError, AttributeError):
        raise broken(folder, f"its {INDEX} is damaged") from None
    return {name: entry for name, entry in entries if isinstance(entry, dict)}


def language_code(index: dict[str, dict[str, Any]], language: str) -> str:
    """`fr` for `fr` or `French`."""
    name = language.lower().replace(" ", "_")
    name = _NAMES_NOT_IN_INDEX.get(name, name)
    return str(index.get(name, {}).get("alias", name))


def parses(index: dict[str, dict[str, Any]], code: str, package: str = "default") -> bool:
    return "depparse" in index.get(code, {}).get("packages", {}).get(package, {})


def own_file(folder: Path, processor: str) -> Path:
    return folder / OWN_LANGUAGE / processor / f"{_OWN_NAME}.pt"


def write_own_index(folder: Path, processors: Sequence[str]) -> None:
    entry: dict[str, Any] = {processor: {_OWN_NAME: {}} for processor in processors}
    entry["packages"] = {"default": dict.fromkeys(processors, _OWN_NAME)}
    (folder / INDEX).write_text(json.dumps({OWN_LANGUAGE: entry}, indent=2) + "\n", "utf-8")
