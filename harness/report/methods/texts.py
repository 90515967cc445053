"""The paragraphs on the corpus, and on the babble and its controls."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from ...base.prose import listed, spelt_count
from ...study.coordinates import INPUT
from .record import Record, about


def corpus_paragraph(record: Record) -> Iterator[str]:
    runs = (record.run.run_with(kind, each) for kind, own in record.labels.items() for each in own)
    versions = dict.fromkeys(run.versions["langacq-harness"] for run in runs)
    yield (
        f"The study was run with harness {listed(versions)}, which builds on the method of "
        "Pannitto and Herbelot (2020)."
    )
    for corpus in record.corpora:
        yield record.described("corpus", corpus)
    yield from record.for_each_corpus(partial(_split, record))
    yield (
        "We call the training text the input, and the validation and test text together the "
        "held-out text."
    )
    for say in (_seed_of_split, _tokens, _input_size, _smaller_sizes):
        yield from record.for_each_corpus(partial(say, record))


def samples_paragraph(record: Record) -> Iterator[str]:
    if not record.babble():
        return
    every = [each.at.without("parser") for each in record.trainings if not each.at.rearing]
    sampled = {each.at.without("parser") for each in record.babble()}
    silent = [at for at in every if at not in sampled]
    if silent == every:
        yield "From the learners of a rearing we drew a sample, their babble, at their best stage."
    else:
        yield "At each stage we drew a sample of text, its babble."
        if silent:
            yield f"No babble was taken from {record.which(silent, every, 'or')}."
    yield _empty_stages(record)
    for say in (_sample_size, _overlong):
        yield from record.for_each_corpus(partial(say, record))
    yield (
        "Three controls were measured in the same way: sentences of the held-out text (held-out), "
        "sentences drawn at random from the input (parrot), and such sentences with their words "
        "in random order (shuffled)."
    )
    yield from record.for_each_corpus(partial(_control_size, record))


def _empty_stages(record: Record) -> str:
    empty = Counter(
        record.names("model", str(entry.at.model))
        for entry in record.babble()
        for sentences in entry.examples.values()
        if not sentences
    )
    each = (f"{spelt_count(count, 'sample')} of {name}" for name, count in empty.items())
    return f"For want of usable text, {listed(each)} could not be measured." if empty else ""


def _comes_split(record: Record, corpus: str) -> bool:
    plugin = record.run.plugin("corpus", corpus)
    return bool(plugin and plugin.comes_split)


def _split(record: Record, corpus: str) -> str:
    if _comes_split(record, corpus):
        return "The given training, validation and test text were used whole."
    settings = record.run.settings_on(corpus)
    units, shares = "Sentences", "80/10/10"
    if settings["split_by"] == "document":
        units, shares = "Whole documents", "as near to 80/10/10 as they allowed"
    parts = "training, validation and test text"
    if not settings["words"]:
        return f"{units} were split at random into {parts}, {shares}."
    return (
        f"{units} were drawn at random without replacement, up to {max(settings['words']):,} "
        f"words, and split into {parts}, {shares}."
    )


def _seed_of_split(record: Record, corpus: str) -> str:
    if _comes_split(record, corpus):
        return ""
    seed = record.run.settings_on(corpus)["split_seed"]
    has_several = len({e.at.seed for e in record.trainings if e.at.corpus == corpus}) > 1
    if seed is None:
        return "Each seed had a split of its own." if has_several else ""
    shared = ", and was the same for all the learners' seeds" if has_several else ""
    return f"The split was made with seed {seed}{shared}."


def _tokens(record: Record, corpus: str) -> str:
    """An ordinary learner belongs to a parser only if that gave it its words."""
    own = (each.at for each in record.trainings if each.at.corpus == corpus)
    if any(at.parser and not at.rearing for at in own):
        return "The learners saw the text as the parser had divided it into words."
    return ""


def _input_size(record: Record, corpus: str) -> str:
    sizes = record.sizes_of(INPUT, corpus)
    if not sizes:
        return ""
    if len(sizes) == 1:
        return f"The input had {about(*sizes.values())} words."
    each = (
        f"{about(sizes[size])} words at the size {size:,}" for size in sorted(filter(None, sizes))
    )
    return f"The input had {listed(each)}."


def _smaller_sizes(record: Record, corpus: str) -> str:
    sizes = {entry.at.words for entry in record.measured if entry.at.corpus == corpus}
    largest = max(record.run.settings_on(corpus)["words"], default=None)
    if sizes <= {largest, None} or _comes_split(record, corpus):
        return ""
    compared = ""
    if record.babble(corpus):
        compared = (
            ", and babble was compared with the whole of that input, except in measures of what a "
            "learner had itself heard"
        )
    return (
        f"A smaller size N took the first 0.8 N words of the input of size {largest:,}; all sizes "
        f"had the same held-out text{compared}."
    )


def _sample_size(record: Record, corpus: str) -> str:
    sizes = [each for own in record.sizes_of("parrot", corpus).values() for each in own]
    if not (sizes and record.babble(corpus)):
        return ""
    named = {"held-out": ", as many as the held-out text", "training": ", as many as the input"}
    size = named.get(record.run.settings_on(corpus)["babble_words"], "")
    if len(record.sizes_of("parrot", corpus)) > 1:
        size = size.replace("the input", "the largest input")
    return f"Every babble had {about(sizes)} words{size}."


def _overlong(record: Record, corpus: str) -> str:
    if not record.babble(corpus):
        return ""
    if record.run.settings_on(corpus)["overlong"] == "cut":
        return (
            "Babbled sentences were cut at the input's mean sentence length plus two standard "
            "deviations, in characters."
        )
    return "Sentences with more characters than any in the input were discarded."


def _control_size(record: Record, corpus: str) -> str:
    held_out, parrot = (
        [each for own in record.sizes_of(name, corpus).values() for each in own]
        for name in ("held-out", "parrot")
    )
    if not (held_out and parrot):
        return ""
    if sum(held_out) < sum(parrot):
        return (
            f"The held-out control had only {about(held_out)} words, so each sample was also "
            "measured when cut to that size."
        )
    return "Each control had as many words as a babble."
