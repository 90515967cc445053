"""Calling plugins directly."""

from itertools import islice

import harness
from harness.helpers.commands import load_registry
from harness.helpers.text import count_words


def training_in(folder, sentences, seed=1):
    folder.mkdir(exist_ok=True)
    texts = {"sentences": sentences, "validation": sentences[:40]}
    words = sum(map(count_words, sentences))
    return harness.Training(folder=folder, scratch=folder, seed=seed, words=words, **texts)


def babble(model, snapshot, count, max_characters=60, seed=0):
    where = {"folder": snapshot, "scratch": snapshot}
    job = harness.Babbling(**where, seed=seed, words=20_000, max_characters=max_characters)
    return list(islice(model.babble(snapshot, job), count))


def score(model, snapshot, sentences):
    return model.score(snapshot, sentences, harness.Job(folder=snapshot, scratch=snapshot))


def built_in(kind, choice):
    from harness.study.choosing import choose

    return choose(kind, choice, load_registry()).plugin
