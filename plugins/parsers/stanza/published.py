"""The published models, downloaded once. Stanza is imported only when something is missing."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

import harness
from harness.helpers.files import download_folder

from .folder import INDEX, PROCESSORS, language_code, parses, read_index

_COMPLETE = "published"

log = logging.getLogger("harness")


def fetch(language: str, package: str) -> Path:
    catalogue = _folder(INDEX)
    with FileLock(catalogue.with_suffix(".lock")):
        if not catalogue.exists():
            from stanza.resources.common import download_resources_json

            with _downloading(catalogue, language) as partial:
                download_resources_json(str(partial))
                read_index(partial)  # a hotel's login page must not be kept as the index
    index = read_index(catalogue)
    code = language_code(index, language)
    if not parses(index, code, package):
        known = ", ".join(sorted(each for each in index if parses(index, each, package)))
        raise harness.HarnessError(
            f"Stanza has no published parser for {language}. "
            f"Give model=FOLDER, or one of these languages: {known}."
        )
    folder = _folder(f"{code}/{package}")
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            import stanza

            log.info(f"Downloading Stanza's model for {code}. Its treebanks' licences apply.")
            with _downloading(folder, language) as partial:
                shutil.copy(catalogue / INDEX, partial)
                stanza.download(code, str(partial), package, PROCESSORS, download_json=False)
    return folder


def is_published(model: Path) -> bool:
    return model.name == _COMPLETE and model.with_suffix(".lock").exists()


def _folder(name: str) -> Path:
    """Each release of Stanza has models of its own."""
    return download_folder(f"stanza/{version('stanza')}/{name}") / _COMPLETE


@contextmanager
def _downloading(folder: Path, language: str) -> Iterator[Path]:
    """A folder that takes the name of `folder` once complete. Another try keeps its whole files."""
    from stanza.resources.common import logging_level_context

    partial = folder.with_name("partial")
    partial.mkdir(exist_ok=True)
    try:
        with logging_level_context("ERROR", None):
            yield partial
    except Exception as error:  # from requests, httpx or huggingface_hub, depending on the URL
        if status := getattr(getattr(error, "response", None), "status_code", None):
            cause = f"the server answered {status}"
        elif isinstance(error, harness.HarnessError) or "md5" in str(error):
            cause = "a file arrived damaged"
        else:
            cause = getattr(error, "strerror", None) or "no connection"
        raise harness.HarnessError(
            f"Could not download Stanza's model for {language} ({cause}). Make a folder with "
            f"stanza.download({language!r}, model_dir=FOLDER) where there is a connection, or with "
            "`harness train-parser`, and pass it as --parser stanza:model=FOLDER."
        ) from None
    partial.rename(folder)
