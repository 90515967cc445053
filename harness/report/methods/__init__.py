"""The methods section of a paper. It says only what the run's current entries bear out."""

from ...base.prose import listed
from ...catenae.rules import Rules
from ...runs.results import Run
from ...study.settings import Sampling, Study
from ..document import Document
from .learners import learners_paragraph, rearings_paragraph
from .measuring import measures_paragraph, statistics_paragraph, trees_paragraph
from .record import Record
from .texts import corpus_paragraph, samples_paragraph

PAPER = (
    "Pannitto, L., & Herbelot, A. (2020). Recurrent babbling: Evaluating the acquisition of "
    "grammar from limited input data. Proceedings of CoNLL 2020, 165–176."
)

_PARAGRAPHS = (
    *(corpus_paragraph, learners_paragraph, rearings_paragraph, samples_paragraph),
    *(trees_paragraph, measures_paragraph, statistics_paragraph),
)


def methods_paragraphs(document: Document) -> list[str]:
    record = Record(document.run)
    written = (" ".join(filter(None, write(record))) for write in _PARAGRAPHS)
    return [document.names.paths.from_message(document.withholding(p)) for p in written if p]


def citations(run: Run) -> list[str]:
    return sorted({PAPER, *(each for plugin in Record(run).plugins for each in plugin.citations)})


def differences_from_paper(document: Document) -> list[str]:
    record = Record(document.run)
    paper = {**Rules().model_dump(mode="json"), **Study.presets["paper"]}
    differences = []
    for corpus in record.corpora:
        unused: list[str] = []
        if not record.parts("constructicon", corpus):
            unused += Rules.model_fields
        if not record.babble(corpus):
            unused += Sampling.model_fields
        settings = record.run.settings_on(corpus)
        differences += [
            f"--{name.replace('_', '-')} is {_written(settings[name])}, "
            f"where the paper has {_written(value)}."
            for name, value in paper.items()
            if settings[name] != value and name not in unused
        ]
    differences += [plugin.departure for plugin in record.plugins if plugin.departure]
    if record.parts("constructicon"):
        differences.append(
            "Catenae are counted exactly; the authors' program prunes batch by batch."
        )
    if record.babble():
        differences.append("The three controls are ours.")
    differences.append("The corpora and any parser's model may differ too.")
    return list(dict.fromkeys(differences))


def _written(setting: object) -> str:
    if isinstance(setting, bool):
        return "on" if setting else "off"
    if isinstance(setting, list):
        return listed(map(_written, setting)) or "not set"
    return f"{setting:,}" if isinstance(setting, int) else str(setting)
