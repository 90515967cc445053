"""Reading a study's settings from a TOML file or from a run's manifest."""

import logging
import tomllib
from pathlib import Path
from typing import Any

from ..base.errors import HarnessError
from ..base.files import read_versioned
from ..base.folders import MANIFEST, content_digest, is_run_folder
from ..base.opening import open_text
from ..plugin.registry import PLURALS
from .choices import KINDS, Choice, as_list

STUDY_FORMAT = 1
RUN_FORMAT = 2


def read_study(path: Path) -> dict[str, Any]:
    """The settings, with paths that start from the file's own folder."""
    if path.name == MANIFEST:
        settings = _latest_study(path.parent)
    elif path.suffix.lower() == ".toml":
        settings = _read_toml(path)
    else:
        raise HarnessError(
            f"{path}: not a .toml study or a {MANIFEST}. For a corpus, use --corpus."
        )
    for name in KINDS.keys() & settings.keys():
        try:
            settings[name] = [Choice.read(each, path.parent) for each in as_list(settings[name])]
        except ValueError as error:
            raise HarnessError(f"{path}: {name} will not do: {error}.") from None
    if requests := as_list(settings.pop("without", None)):
        written_out = [Choice.without(str(each), path.parent) for each in requests]
        settings["rearing"] = [*settings.get("rearing", []), *written_out]
    settings["plugin"] = [path.parent / str(each) for each in as_list(settings.get("plugin"))]
    return settings


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest of a folder that holds at least one finished run."""
    # Read first, so that a damaged or later one is reported as such.
    manifest = read_versioned(folder / MANIFEST, RUN_FORMAT) if (folder / MANIFEST).exists() else {}
    if not is_run_folder(folder):
        raise HarnessError(f"{folder}: not a run's folder. Give the one that `run` printed.")
    if not manifest["runs"]:
        raise HarnessError(f"{folder}: the run has not finished. Run its command again.")
    return manifest


def singular_keys(settings: dict[str, Any]) -> dict[str, Any]:
    """Keys as the flags spell them, in any letter case, or in the plural."""
    aliases = {plural: kind for kind, plural in PLURALS.items()}
    aliases |= {"seeds": "seed", "plugins": "plugin", "references": "reference"}
    singular = {}
    for key, value in settings.items():
        name = key.lower().replace("-", "_")
        singular[aliases.get(name, name)] = value
    return singular


def _latest_study(folder: Path) -> dict[str, Any]:
    latest = read_manifest(folder)["runs"][-1]
    for name, expected in latest["inputs"].items():
        if (folder / name).exists() and content_digest(folder / name) != expected:
            logging.getLogger("harness").warning(f"{name} has changed since that run.")
    return dict(latest["study"])


def _read_toml(path: Path) -> dict[str, Any]:
    with open_text(path) as file:
        text = file.read()
    try:
        settings = singular_keys(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise HarnessError(
            f"{path}: {error}. Write lines like model = ['char-lstm'], with straight quotes."
        ) from None
    except RecursionError:
        settings = None
    if settings is None or _is_too_deep(settings):
        raise HarnessError(f"{path}: nested too deeply. Write lines like model = ['char-lstm'].")
    if not settings:
        raise HarnessError(f"{path}: no settings. Write lines like corpus = ['mine.txt'].")
    if settings.pop("format", STUDY_FORMAT) != STUDY_FORMAT:
        raise HarnessError(f"{path}: this harness reads format = {STUDY_FORMAT}. Upgrade it.")
    return settings


def _is_too_deep(value: Any, levels_left: int = 20) -> bool:
    """Dotted keys nest without end too, and the TOML reader lets those pass."""
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels_left == 0 or any(_is_too_deep(each, levels_left - 1) for each in inner)
