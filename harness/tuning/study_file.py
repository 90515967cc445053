"""The study file that runs a tuned model."""

from typing import Any

import tomli_w

from ..plugin.corpus import Corpus
from ..plugin.model import Model
from ..plugin.registry import load_registry
from ..study.choices import Choice, Chosen, choose
from ..study.settings import STUDY_FORMAT, Study


def study_text(study: Study, corpus: Chosen[Corpus], tuned: Model) -> str:
    """The settings that the user gave, with the tuned model in place of theirs, as TOML."""
    given = study.settings().items()
    document = {
        "format": STUDY_FORMAT,
        **{name: value for name, value in given if name in study.model_fields_set},
        "plugin": [str(file.resolve()) for file in study.plugin],
        "corpus": [corpus.table()],
        "model": [Chosen(f"{tuned.plugin_name}-tuned", tuned).table()],
        **{kind: _tables(study, kind) for kind in ("parser", "metric")},
    }
    return tomli_w.dumps(_without_blanks(document))


def _tables(study: Study, kind: str) -> list[dict[str, Any]]:
    given: list[Choice] = getattr(study, kind)
    registry = load_registry(study.plugin)
    return [choose(kind, each, registry, study.preset).table() for each in given]


def _without_blanks(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {k: _without_blanks(v) for k, v in value.items() if v is not None and v != []}
    return [_without_blanks(each) for each in value] if isinstance(value, list) else value
