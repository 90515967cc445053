"""The study file that runs a tuned model."""

from pathlib import Path
from typing import Any

import tomli_w

from ..base.paths import relative_to
from ..plugin.corpus import Corpus
from ..plugin.model import Model
from ..study.choices import Chosen
from ..study.files import STUDY_FORMAT
from ..study.matrix import choose_all
from ..study.settings import Study


def study_text(study: Study, corpus: Chosen[Corpus], tuned: Model, folder: Path) -> str:
    """The settings that the user gave, with the tuned model, as a TOML file in `folder`."""
    given = study.settings().items()
    document = {
        "format": STUDY_FORMAT,
        **{name: value for name, value in given if name in study.model_fields_set},
        "plugin": [relative_to(file, folder) for file in study.plugin],
        "corpus": [corpus.table(folder)],
        "model": [Chosen(f"{tuned.plugin_name}-tuned", tuned).table(folder)],
    }
    others = {
        "rearing": study.rearings,
        "parser": study.parser,
        "metric": study.metric,
        "reference": study.reference,
    }
    for setting, choices in others.items():
        document[setting] = [each.table(folder) for each in choose_all(setting, choices, study)]
    return tomli_w.dumps(_without_blanks(document))


def _without_blanks(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_blanks(each) for key, each in value.items() if each not in (None, [])}
    return [_without_blanks(each) for each in value] if isinstance(value, list) else value
