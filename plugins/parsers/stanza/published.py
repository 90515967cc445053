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

from ..downloads import why_not_downloaded
from .folder import INDEX, PROCESSORS, broken, language_code, parses, read_index

_COMPLETE = "published"

log = logging.getLogger("harness")


def fetch(language: str, package: str) -> Path:
    catalogue = _folder(INDEX)
    with FileLock(catalogue.with_suffix(".lock")):
        if not catalogue.exists():
            with _downloading(catalogue, language) as partial:
                _download_index(partial)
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
                processors = _with_files(index[code]["packages"][package])
                stanza.download(code, str(partial), package, processors, download_json=False)
    return folder


def is_published(model: Path) -> bool:
    if model.name != _COMPLETE:
        return False
    downloads = _folder(INDEX).parents[1]
    return model.resolve().is_relative_to(downloads.resolve())


def _download_index(folder: Path) -> None:
    from stanza.resources.common import download_resources_json

    download_resources_json(str(folder))
    index = read_index(folder)  # a hotel's login page must not be kept as the index
    if not any(parses(index, code) for code in index):
        raise broken(folder, "it lists no parser")


def _with_files(models: dict[str, str]) -> list[str]:
    """Where the lemma is the form, as in Vietnamese, the lemmatizer has no file to ask for."""
    return [processor for processor in PROCESSORS if models.get(processor) != "identity"]


def _folder(name: str) -> Path:
    """Each release of Stanza has models of its own."""
    return download_folder(f"stanza/{version('stanza')}/{name}") / _COMPLETE


@contextmanager
def _downloading(folder: Path, language: str) -> Iterator[Path]:
    """A folder that takes the name of `folder` once complete. Another try keeps its whole files."""
    import stanza  # noqa: F401 - importing it sets its logger's level

    partial = folder.with_name("partial")
    partial.mkdir(exist_ok=True)
    stanzas_log = logging.getLogger("stanza")
    level = stanzas_log.level
    stanzas_log.setLevel(logging.ERROR)
    try:
        yield partial
    except Exception as error:  # from requests, httpx or huggingface_hub, depending on the URL
        is_damaged = isinstance(error, harness.HarnessError) or str(error).startswith("md5 ")
        cause = "a file arrived damaged" if is_damaged else why_not_downloaded(error)
        raise harness.HarnessError(
            f"Could not download Stanza's model for {language} ({cause}). Make a folder with "
            f"stanza.download({language!r}, model_dir=FOLDER) where there is a connection, or with "
            "`harness train-parser`, and pass it as --parser stanza:model=FOLDER."
        ) from None
    finally:
        stanzas_log.setLevel(level)
    partial.rename(folder)
