"""Masked models, such as BabyBERTa and LTG-BERT, as learners that only score."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import harness

from .pretrained import Pretrained


class Masked(Pretrained):
    """A masked model from the Hugging Face hub or a folder. It scores sentences, but cannot babble.

    Its score is a pseudo-log-likelihood, which ranks sentences but is not a probability.
    """

    gives_probabilities = False
    libraries = ("torch", "numpy", "transformers", "tokenizers")
    citations = (
        "Kauf, C., & Ivanova, A. A. (2023). A better way to do masked language model scoring. "
        "Proceedings of the 61st Annual Meeting of the Association for Computational Linguistics "
        "(Volume 2: Short Papers), 925–935.",
    )

    name: Path | str | None = None
    """A model's folder, or its name on the hub, such as phueb/BabyBERTa-1."""
    prefix_space: bool | None = None
    """Whether the first word has a space before it, as for BabyBERTa. By default, as trained."""

    def check(self, corpus: harness.Corpus, babbling: harness.Babbling) -> None:
        from .masked_loading import check_source

        if self.trained_on_input:
            corpus.require_own_split()
        for source in self._sources():
            check_source(source, self.trust_remote_code)

    def learn(self, training: harness.Training) -> Iterator[harness.Snapshot]:
        from .masked_loading import load_source

        sources = self._sources()
        for number, source in enumerate(sources):
            folder = training.new_folder()
            for part in load_source(source, self.trust_remote_code, "auto", self.prefix_space):
                part.save_pretrained(folder)
            yield self._snapshot(folder, number)
            training.progress(number + 1, len(sources))

    def score(self, snapshot: Path, sentences: Sequence[str], job: harness.Job) -> list[float]:
        from ..neural.hardware import Hardware
        from .masked_loading import load_snapshot
        from .pseudo_likelihood import pseudo_log_likelihoods

        device = Hardware.set_up(job, "fp32").device
        model, tokenizer = load_snapshot(snapshot, self._runs_own_code(snapshot))
        return pseudo_log_likelihoods(model.to(device).eval(), tokenizer, sentences, job.progress)

    def methods(self) -> str:
        return (
            f"The learner masked was the masked language model {self._public_name}, "
            f"{self._origin}. It scored sentences by pseudo-log-likelihood, with the later pieces "
            "of a word masked too (Kauf & Ivanova, 2023)."
        )
