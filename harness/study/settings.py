"""A study: what to run, from flags, a TOML file, a run's manifest or Python."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, PlainValidator, PositiveInt

from ..base.options import Options
from ..catenae.rules import Rules
from ..plugin.model import Model
from ..plugin.parser import Parser
from .choices import KINDS, Choice, as_list
from .coordinates import AXES
from .files import read_study, singular_keys

Group = TypeVar("Group", bound=Options)

_SEEDS = 2**32
_TRAINING_THREADS = 4  # small networks gain little from more, and other cores can parse meanwhile


def _size(given: Any) -> int | str:
    if given in ("held-out", "training"):
        return str(given)
    if not str(given).isdecimal() or int(given) < 1:
        raise ValueError("it should be a number of words, held-out or training")
    return int(given)


class Repeats:
    """Marks a setting that may be given several times."""


_ONE_OR_MORE = BeforeValidator(as_list)
Choices = Annotated[
    list[Annotated[Choice, PlainValidator(lambda given: Choice.read(given))]],
    _ONE_OR_MORE,
    Repeats(),
]
Seed = Annotated[int, Field(ge=0, lt=_SEEDS)]


class Splitting(Options):
    """How a corpus becomes training, validation and test text."""

    split_by: Literal["sentence", "document"] = "sentence"
    """What is drawn and split. `document` keeps each transcript on one side, and in its order."""
    split_seed: Seed | None = None
    """One seed for drawing and splitting, and for the controls. By default seed N uses N − 1."""
    tokenize: bool = False
    """Let the model see the text as the parser tokenizes it, not as written."""


class Sampling(Options):
    """How the babble and the controls are sized."""

    babble_words: Annotated[int | str, PlainValidator(_size)] = "held-out"
    """The size of each babble and control: a number of words, `held-out` or `training`."""
    overlong: Literal["discard", "cut"] = "discard"
    """Discard babble longer than any training sentence, or cut it at mean + 2 SD characters."""


class Axes(Options):
    """Every combination of these is run."""

    corpus: Choices = []
    """A file, or a corpus plugin."""
    rearing: Choices = []
    """A change to what the learners hear. The ordinary learners run too."""
    model: Choices = []
    """A learner."""
    parser: Choices = []
    """What gives the input, the controls and the babble their trees."""
    metric: Choices = []
    """What to measure."""
    reference: Choices = []
    """Another corpus to measure every sample against, such as the children's own speech."""
    words: Annotated[list[PositiveInt], _ONE_OR_MORE, Repeats()] = []
    """Draw this many words from each corpus instead of using all of it."""
    seed: Annotated[list[Seed], _ONE_OR_MORE, Repeats()] = [1]
    """Each seed repeats the experiment: the split, the training and the babble."""


LEARNER_AXES = [
    axis
    for axis in Axes.model_fields
    if axis in AXES and axis not in ("corpus", "model", "parser", "reference")
]
"""Those that tell one model's trainings apart, on one corpus."""


class Study(Rules, Sampling, Splitting, Axes):
    """What to run, and how its samples are made."""

    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {
            "words": [3_000_000],
            "tokenize": True,
            "babble_words": "training",
            "overlong": "cut",
            "frequency": "instances",
            "min_frequency": 21,
        }
    }

    without: Annotated[list[str | Path], _ONE_OR_MORE, Repeats()] = []
    """Rear learners without the sentences that match this request or construction."""
    plugin: Annotated[list[Path], _ONE_OR_MORE, Repeats()] = []
    """A Python file that defines plugins."""
    preset: Literal["paper"] | None = None
    """`paper` gives the choices of Pannitto & Herbelot (2020) to every option left unset."""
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
        base: dict[str, Any] = {}
        if isinstance(source, Study):
            base = {name: getattr(source, name) for name in source.model_fields_set}
        elif source:
            base = read_study(Path(source))
            cls.checked(base, str(source))
        given = {**base, **singular_keys(settings)}
        return cls.checked({**cls.presets.get(str(given.get("preset")), {}), **given}, "The study")

    def only(self, group: type[Group]) -> Group:
        """One group of its settings, for a step that depends on no others."""
        return group(**{name: getattr(self, name) for name in group.model_fields})

    @property
    def rearings(self) -> list[Choice]:
        """With `without` written out."""
        return [*self.rearing, *map(Choice.without, self.without)]

    @property
    def seeds(self) -> list[int]:
        return list(dict.fromkeys(self.seed)) or [1]

    @property
    def sizes(self) -> list[int | None]:
        """From the smallest. None stands for the whole corpus."""
        return [*sorted(set(self.words))] if self.words else [None]

    def split_seed_for(self, seed: int) -> int:
        return (seed - 1) % _SEEDS if self.split_seed is None else self.split_seed

    def device_for(self, plugin: Model | Parser) -> str | None:
        return self.device if plugin.uses_device else None

    @property
    def training_threads(self) -> int:
        from loky import cpu_count

        return self.threads or min(int(cpu_count()), _TRAINING_THREADS)

    def settings(self) -> dict[str, Any]:
        """Everything but the plugins and the cluster, as JSON data."""
        others = {*KINDS, "without", "plugin", "scheduler", "slurm"}
        written = self.model_dump(mode="json", exclude=others)
        return {**written, "seed": self.seeds, "threads": self.training_threads}
