"""Training a Stanza model.

Stanza's training programs run until a development score stalls, and report only to a log. This
drives their trainers for a known number of steps instead, with a learning rate that falls to zero.
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import Any

from stanza import Document
from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer
from stanza.models.depparse import data as parser_data
from stanza.models.depparse.trainer import GraphTrainer
from stanza.models.lemma import data as lemma_data
from stanza.models.lemma.trainer import Trainer as LemmaTrainer
from stanza.models.mwt import data as mwt_data
from stanza.models.mwt.trainer import Trainer as MwtTrainer
from stanza.models.mwt.utils import mwts_composed_of_words
from stanza.models.pos import data as tagger_data
from stanza.models.pos.trainer import Trainer as TaggerTrainer
from stanza.models.tokenization import data as tokenizer_data
from stanza.models.tokenization.trainer import Trainer as TokenizerTrainer

import harness

from ..examples import Sentence, examples, sometimes_shuffled, words_of, written
from .examples import entries, known_lemma, labels, pieces
from .folder import OWN_LANGUAGE, own_file, write_own_index
from .hardware import choose_device, repeatable
from .recipes import SMALL, TOY, Recipe

_TOY_PASSES = 4
_BATCH_WORDS = (500, 1_500)
"""The least and the most. Between them, a batch is a hundredth of the treebank."""
_WINDOW = 60
"""The characters that the tokenizer learns from at once. On a CPU, time grows with its square."""
_FEWEST_STEPS_A_PASS = 40
"""A tiny treebank is gone through more often, or the networks would learn nothing."""
_MOST_SPELLING_STEPS_A_PASS = 60
"""Tokens and their expansions are learnt long before trees are."""


def train(trees: "harness.Treebank", target: Path, job: harness.Job, passes: int | None) -> None:
    """`passes` is None for a toy."""
    if passes is None:
        job = replace(job, threads=1)  # on networks this small, threads only wait for each other
    job.seed_global_generators()
    sentences = examples(trees)
    recipe = SMALL if passes else TOY
    trainers = _Trainers(sentences, recipe, passes or _TOY_PASSES, choose_device(job), job.scratch)
    # Each part with roughly its share of the time.
    parts: dict[str, tuple[Callable[[], Any], int]] = {
        "tokenize": (trainers.tokenizer, 3),
        "mwt": (trainers.expander, 1),
        "lemma": (trainers.lemmatizer, 0),
        "pos": (trainers.tagger, 8),
        "depparse": (trainers.parser, 8),
    }
    if not trainers.expansions:
        del parts["mwt"]
    done, total = 0, sum(share for _, share in parts.values())
    with repeatable(job.seed):
        for processor, (learn, share) in parts.items():
            trainers.progress = _portion(job, done, share, total)
            file = own_file(target, processor)
            file.parent.mkdir(parents=True)
            learn().save(str(file))
            done += share
    write_own_index(target, list(parts))


def _portion(job: harness.Job, start: int, share: int, total: int) -> Callable[[float], None]:
    return lambda fraction: job.progress(start + share * fraction, total)


@dataclass
class _Trainers:
    """Each public method returns one of Stanza's trainers, trained."""

    sentences: list[Sentence]
    recipe: Recipe
    passes: int
    device: str
    scratch: Path
    progress: Callable[[float], None] = lambda fraction: None

    @cached_property
    def document(self) -> Any:
        return Document([entries(sentence) for sentence in self.sentences])

    @cached_property
    def expansions(self) -> list[list[str]]:
        """Each multi-word token, and its words with spaces between."""
        return list(self.document.get_mwt_expansions())

    def tokenizer(self) -> Any:
        texts = [sometimes_shuffled(sentence) for sentence in self.sentences]
        # Stanza leaves out what exceeds the window, which is harmless only while that is rare.
        if sum(len(written(text)) > _WINDOW for text in texts) > len(texts) / 10:
            texts = [piece for text in texts for piece in pieces(text, _WINDOW)]
        files = {"txt": self.scratch / "text.txt", "label": self.scratch / "labels.txt"}
        for file, spell in zip(files.values(), (written, labels), strict=True):
            file.write_text("\n\n".join(map(spell, texts)), "utf-8")
        options = self._options(tokenizer, "tokenize") | {
            "feat_funcs": tokenizer.DEFAULT_FEAT_FUNCS,
            "feat_dim": len(tokenizer.DEFAULT_FEAT_FUNCS),
            "use_mwt": bool(self.expansions),
            "max_seqlen": _WINDOW,
            "split_mwt_prob": 0,
        }
        data = tokenizer_data.DataLoader(options, input_files=files)
        options["vocab_size"] = len(data.vocab)
        trainer = TokenizerTrainer(options, data.vocab, device=self.device)
        batches = (data.next(unit_dropout=options["unit_dropout"]) for _ in count())
        return self._fit(trainer, [trainer.optimizer], batches, _MOST_SPELLING_STEPS_A_PASS)

    def expander(self) -> Any:
        """A dictionary, and a network for other tokens: it cuts them, or else respells them."""
        cuts = mwts_composed_of_words(self.document)
        options = self._options(mwt_expander, "mwt")
        options |= {"force_exact_pieces": cuts, "num_layers": 1}
        loader = mwt_data.BinaryDataLoader if cuts else mwt_data.DataLoader
        data = loader(self.document, options["batch_size"], options)
        options["vocab_size"] = data.vocab.size
        trainer = MwtTrainer(options, data.vocab, device=self.device)
        trainer.train_dict(self.expansions)
        if options["dict_only"]:
            return trainer
        batches = _in_rounds(data.to_loader())
        return self._fit(trainer, [trainer.optimizer], batches, _MOST_SPELLING_STEPS_A_PASS // 2)

    def lemmatizer(self) -> Any:
        """A dictionary alone: no catena holds a lemma, and a network would slow parsing."""
        words = [
            (w.form, w.upos, known_lemma(w)) for each in self.sentences for w in words_of(each)
        ]
        options = self._options(lemmatizer, "lemma") | {"dict_only": True}
        trainer = LemmaTrainer(options, lemma_data.build_vocab(words, OWN_LANGUAGE))
        trainer.train_dict(words)
        return trainer

    def tagger(self) -> Any:
        options = self._options(tagger, "pos")
        data = tagger_data.Dataset(self.document, options, None)
        # An empty column must be learnt as empty, or its classifier would give random values.
        data.has_xpos = data.has_feats = True
        size = math.ceil(len(self.sentences) / self._batch_count())
        batches = _in_rounds(data.to_loader(batch_size=size, shuffle=True))
        trainer = TaggerTrainer(options, data.vocab, device=self.device)
        return self._fit(trainer, trainer.optimizers.values(), batches, self._steps_a_pass())

    def parser(self) -> Any:
        options = self._options(parser, "depparse")
        # Its batch size counts a root for each sentence.
        size = math.ceil((self.document.num_words + len(self.sentences)) / self._batch_count())
        data = parser_data.DataLoader(self.document, size, options, None)
        trainer = GraphTrainer(options, data.vocab, device=self.device)
        optimizers = trainer.optimizer.values()
        return self._fit(trainer, optimizers, _in_rounds(data), self._steps_a_pass())

    def _options(self, program: Any, processor: str) -> dict[str, Any]:
        defaults = program.parse_args([])
        defaults = defaults if isinstance(defaults, dict) else vars(defaults)
        names = {"lang": OWN_LANGUAGE, "shorthand": f"{OWN_LANGUAGE}_own"}
        return {**defaults, **names, **self.recipe.get(processor, {})}

    def _batch_count(self) -> int:
        words, (least, most) = int(self.document.num_words), _BATCH_WORDS
        return math.ceil(words / min(max(least, words / 100), most))

    def _steps_a_pass(self) -> int:
        return max(_FEWEST_STEPS_A_PASS, self._batch_count())

    def _fit(
        self, trainer: Any, optimizers: Iterable[Any], batches: Iterator[Any], steps_a_pass: int
    ) -> Any:
        steps = self.passes * steps_a_pass
        rates = [(group, group["lr"]) for each in optimizers for group in each.param_groups]
        for step, batch in enumerate(islice(batches, steps)):
            for group, rate in rates:
                group["lr"] = rate * (1 - step / steps)
            trainer.update(batch)
            self.progress((step + 1) / steps)
        return trainer


def _in_rounds(loader: Iterable[Any]) -> Iterator[Any]:
    """The batches without end, in a new order each round. Stanza builds them slowly, so once."""
    batches = list(loader)
    while True:
        random.shuffle(batches)
        yield from batches
