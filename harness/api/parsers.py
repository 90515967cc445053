"""Training a parser on a treebank."""

import shutil
from pathlib import Path
from typing import Any

from ..base.errors import HarnessError
from ..engine.graph import Graph
from ..engine.steps import Step
from ..pipeline.parser_training import train_and_test_parser
from ..pipeline.parsing import MODEL
from ..plugin.registry import load_registry
from ..study.matrix import choose_all
from ..study.settings import Study


def train_parser(
    treebanks: Any,
    output: Path | str,
    parser: Any = None,
    *,
    test: Any = None,
    quick: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Train a parser's model, write it to `output`, and return `upos`, `uas`, `las` and `words`.

    The scores are percentages (F1 over aligned words), from the raw text of `test` or else of a
    tenth of the treebank that is kept out of training.
    """
    output = Path(output)
    if output.exists():
        raise HarnessError(f"{output} exists already. Remove it, or give another name.")
    study = Study.create(corpus=treebanks, parser=parser or [], **settings)
    registry = load_registry(study.plugin)
    output.parent.mkdir(parents=True, exist_ok=True)
    chosen = choose_all("parser", study.parser, study, registry)[0].plugin
    arguments = {
        "parser": chosen,
        "corpora": [each.plugin for each in choose_all("corpus", study.corpus, study, registry)],
        "test": choose_all("corpus", [test], study, registry)[0].plugin if test else None,
        "quick": quick,
        "threads": study.training_threads,
    }
    with Graph.open(files=study.plugin) as graph:
        how = (study.split_seed, study.training_threads, study.device)
        step = graph.add(Step("train the parser", train_and_test_parser, arguments, *how))
        graph.run()
        trained = graph.result(step)
        model = trained.path / MODEL
        (shutil.copytree if model.is_dir() else shutil.copyfile)(model, output)
        return {**trained.facts["scores"], "parser": chosen.plugin_name}
