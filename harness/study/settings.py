"""A study: what to run, from flags, a TOML file, a run's manifest or Python."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, PositiveInt

from ..base.errors import HarnessError
from ..base.folders import MANIFEST
from ..base.opening import open_text
from ..catenae.rules import Rules
from ..plugin.registry import PLURALS
from .choices import Choice

STUDY_FORMAT = 1
RUN_FORMAT = 1


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple | range) else [given]


def _size(given: Any) -> int | str:
    if given in ("held-out", "training"):
        return str(given)
    if not str(given).isdecimal() or int(given) < 1:
        raise ValueError("it should be a number of words, held-out or training")
    return int(given)


Choices = Annotated[
    list[Annotated[Choice, PlainValidator(lambda given: Choice.read(given))]],
    BeforeValidator(_as_list),
]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Study(Rules):
    """The matrix of corpus × model × seed × parser × metric, and how its samples are made."""

    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {
            "words": 3_000_000,
            "tokenize": True,
            "babble_words": "training",
            "overlong": "cut",
            "frequency": "instances",
            "min_frequency": 21,
        }
    }

    corpus: Choices = []
    """A file, or a corpus plugin."""
    model: Choices = []
    """A learner."""
    parser: Choices = []
    """What gives the input, the controls and the babble their trees."""
    metric: Choices = []
    """What to measure."""
    seed: Annotated[list[Seed], BeforeValidator(_as_list)] = [1]
    """A seed for training and babbling."""
    plugin: Annotated[list[Path], BeforeValidator(_as_list)] = []
    """A Python file that defines plugins."""
    preset: Literal["paper"] | None = None
    """`paper` gives the choices of Pannitto & Herbelot (2020) to every option left unset."""
    words: PositiveInt | None = None
    """Draw this many words from each corpus instead of using all of it."""
    babble_words: Annotated[int | str, PlainValidator(_size)] = "held-out"
    """The size of each babble and control: a number of words, `held-out` or `training`."""
    split_seed: Seed = 0
    """The seed for drawing and splitting the corpus, and for the controls."""
    tokenize: bool = False
    """Let the model see the text as the parser tokenizes it, not as written."""
    overlong: Literal["discard", "cut"] = "discard"
    """Discard babble longer than any training sentence, or cut it at mean + 2 SD characters."""
    threads: PositiveInt | None = None
    """Threads for each training; by default the cores, up to 4. Numbers repeat for one count."""
    device: str = Field(default="auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    """Where neural models run: auto, cpu, cuda, cuda:N or mps."""
    scheduler: str | None = None
    """The address of a Dask scheduler to run on. The cache must be on a shared file system."""
    slurm: dict[str, Any] | None = None
    """Settings for a cluster of Slurm jobs, in a study file."""

    @classmethod
    def create(cls, source: "Study | Path | str | None" = None, **settings: Any) -> Self:
        """From a study or its file, with `settings` in place of its own, and the preset applied."""
        if isinstance(source, Study):
            base = {name: getattr(source, name) for name in source.model_fields_set}
        else:
            base = _read(Path(source)) if source else {}
            cls.checked(base, str(source))
        given = {**base, **_singular(settings)}
        return cls.checked({**cls.presets.get(str(given.get("preset")), {}), **given}, "The study")

    @property
    def rules(self) -> Rules:
        return Rules(**{name: getattr(self, name) for name in Rules.model_fields})

    @property
    def training_threads(self) -> int:
        from loky import cpu_count

        # Small networks gain little from more, and the other cores can parse meanwhile.
        return self.threads or min(int(cpu_count()), 4)

    def settings(self) -> dict[str, Any]:
        """Everything but the plugins and the cluster, as JSON data."""
        written = self.model_dump(mode="json", exclude={*PLURALS, "plugin", "scheduler", "slurm"})
        return {**written, "threads": self.training_threads}


def _singular(settings: dict[str, Any]) -> dict[str, Any]:
    """Keys as the flags spell them, in any letter case, or in the plural."""
    aliases = {plural: kind for kind, plural in PLURALS.items()}
    aliases |= {"seeds": "seed", "plugins": "plugin"}
    keys = (key.lower().replace("-", "_") for key in settings)
    return dict(zip((aliases.get(key, key) for key in keys), settings.values(), strict=True))


def _read(path: Path) -> dict[str, Any]:
    if path.name == MANIFEST:
        from ..runs.results import Run

        settings = Run(path.parent).study_to_repeat()
    elif path.suffix.lower() != ".toml":
        raise HarnessError(
            f"{path}: not a .toml study or a {MANIFEST}. For a corpus, use --corpus."
        )
    else:
        with open_text(path) as file:
            text = file.read()
        try:
            settings = _singular(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise HarnessError(
                f"{path}: {error}. Write lines like model = ['char-lstm'], with straight quotes."
            ) from None
        if not settings:
            raise HarnessError(f"{path}: no settings. Write lines like corpus = ['mine.txt'].")
        if settings.pop("format", STUDY_FORMAT) != STUDY_FORMAT:
            raise HarnessError(f"{path}: this harness reads format = {STUDY_FORMAT}. Upgrade it.")
    for kind in PLURALS.keys() & settings.keys():
        try:
            settings[kind] = [Choice.read(each, path.parent) for each in _as_list(settings[kind])]
        except ValueError as error:
            raise HarnessError(f"{path}: {kind} will not do: {error}.") from None
    settings["plugin"] = [path.parent / str(each) for each in _as_list(settings.get("plugin", []))]
    return settings
