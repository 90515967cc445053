"""Each language's treebank from Universal Dependencies, downloaded and trained on once."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

import harness
from harness.helpers.files import download_folder, replacing

from ..downloads import why_not_downloaded

SOURCE = "https://raw.githubusercontent.com/UniversalDependencies"
RELEASE = "2.16"
"""The first with English-CHILDES. Each repository has it as the tag `r2.16`."""

log = logging.getLogger("harness")


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    treebanks: tuple[str, ...]

    @property
    def model_name(self) -> str:
        return f"{self.name}-{'-'.join(self.treebanks)}-ud-{RELEASE}.biaffine".lower()

    def repository(self, treebank: str) -> str:
        return f"UD_{self.name}-{treebank}"

    def file_name(self, treebank: str, part: str) -> str:
        return f"{self.code}_{treebank.lower()}-ud-{part}.conllu"


LANGUAGES = (
    Language("zh", "Chinese", ("GSDSimp", "GSD")),  # simplified and traditional characters
    Language("da", "Danish", ("DDT",)),
    Language("nl", "Dutch", ("Alpino",)),
    Language("en", "English", ("CHILDES", "EWT")),
    Language("fi", "Finnish", ("TDT",)),
    Language("fr", "French", ("GSD",)),
    Language("de", "German", ("GSD",)),
    Language("it", "Italian", ("ISDT",)),
    Language("ja", "Japanese", ("GSD",)),
    Language("ko", "Korean", ("GSD",)),
    Language("pt", "Portuguese", ("Bosque",)),
    Language("ru", "Russian", ("GSD",)),
    Language("es", "Spanish", ("GSD",)),
    Language("sv", "Swedish", ("Talbanken",)),
)


def find_language(given: str) -> Language:
    for language in LANGUAGES:
        if given.lower() in (language.code, language.name.lower()):
            return language
    codes = ", ".join(sorted(language.code for language in LANGUAGES))
    raise harness.HarnessError(
        f"biaffine knows no treebank for {given}. Give language= one of {codes}, "
        "or train on a treebank of your own with `harness train-parser`."
    )


def describe(model: Path) -> str:
    """For the methods paragraph."""
    for language in LANGUAGES:
        if model.name == language.model_name:
            names = " and ".join(map(language.repository, language.treebanks))
            return f"a model trained on {names} (Universal Dependencies {RELEASE})"
    return f"the model {model.name}"


def trained_model(language: Language, trainer: harness.Parser, mirror: str | None) -> Path:
    """The model's file in the cache. Each set of the trainer's options has its own."""
    source = (mirror or SOURCE).rstrip("/")
    key = f"biaffine/{source}/{language.model_name}"
    path = download_folder(f"{key}/{trainer.model_dump_json()}") / language.model_name
    if path.exists():
        return path
    lock = FileLock(download_folder(key) / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info(f"Waiting for another run, which is training the parser for {language.name}.")
        lock.acquire()
    try:
        if not path.exists():
            _train(language, trainer, _Repositories(source, download_folder(key)), path)
    finally:
        lock.release()
    return path


@dataclass(frozen=True)
class _Repositories:
    source: str
    folder: Path

    def fetch(self, repository: str, *names: str) -> Path:
        """The first of the named files that the repository has, downloaded once."""
        import pooch

        pooch.get_logger().setLevel(logging.WARNING)
        path = self.folder / repository / names[0]
        for name in names:
            url = f"{self.source}/{repository}/r{RELEASE}/{name}"
            try:
                return Path(pooch.retrieve(url, None, path.name, path.parent))
            except OSError as error:
                cause = why_not_downloaded(error)
        raise harness.HarnessError(
            f"Could not download {names[0]} of {repository} ({cause}). Try again, or get the "
            "treebank from https://universaldependencies.org and use `harness train-parser`."
        )

    def licence(self, repository: str) -> str:
        """As the release itself states it, since treebanks have changed theirs."""
        path = self.fetch(repository, "README.md", "README.txt")
        stated = re.findall(r"(?m)^License: *([ -~]+)", path.read_text("utf-8", "replace"))
        if not stated:
            path.unlink()
            raise _not_as_published(repository, "README")
        return str(stated[-1].strip())

    def trees(self, repository: str, name: str) -> Path:
        path = self.fetch(repository, name)
        try:
            harness.read_conllu(path)
        except harness.HarnessError:
            path.unlink()
            raise _not_as_published(repository, name) from None
        return path


def _not_as_published(repository: str, name: str) -> harness.HarnessError:
    return harness.HarnessError(
        f"What the server sent is not the {name} of {repository}. "
        "Check whether your network asks you to log in, and try again."
    )


def _train(language: Language, trainer: harness.Parser, online: _Repositories, path: Path) -> None:
    """Through `train_parser`, which shows progress and goes on after an interruption."""
    files = []
    for treebank in language.treebanks:
        repository = language.repository(treebank)
        log.info(f"Fetching {repository} {RELEASE}. Licence: {online.licence(repository)}.")
        files.append(online.trees(repository, language.file_name(treebank, "train")))
    first = language.treebanks[0]
    test = online.trees(language.repository(first), language.file_name(first, "dev"))
    log.info(f"Training the parser for {language.name}. This is done once, and takes minutes.")
    with replacing(path) as partial:
        scores = harness.train_parser(files, partial, trainer, test=test)
    log.info(f"Its LAS on {test.name} is {scores['las']:.1f}.")
