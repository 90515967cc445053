"""Training a parser on a treebank."""

import shutil
from pathlib import Path
from typing import Any

from ..base.errors import HarnessError
from ..engine.graph import Graph
from ..engine.steps import Step
from ..pipeline.parser_calls import MODEL
from ..pipeline.parser_training import train_and_test_parser
from ..study.matrix import choose_all, chosen_for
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
    if len(study.parser) > 1:
        raise HarnessError("One parser is trained at a time. Give one --parser.")
    output.parent.mkdir(parents=True, exist_ok=True)
    chosen, threads = chosen_for("parser", study)[0].plugin, study.training_threads
    arguments = {
        "parser": chosen,
        "corpora": [each.plugin for each in chosen_for("corpus", study)],
        "test": choose_all("corpus", [test], study)[0].plugin if test else None,
        "quick": quick,
        "threads": threads,
    }
    training = Step(
        "train the parser",
        train_and_test_parser,
        arguments,
        seed=study.split_seed or 0,
        threads=threads,
        device=study.device,
    )
    with Graph.open(files=study.plugin) as graph:
        step = graph.add(training)
        graph.run()
        trained = graph.result(step)
        model = trained.path / MODEL
        if model.is_dir():
            shutil.copytree(model, output)
        else:
            shutil.copyfile(model, output)
        return {**trained.facts["scores"], "parser": chosen.plugin_name}
