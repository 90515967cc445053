"""A treebank as examples to train a tokenizer, a tagger and a parser on."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import harness
from harness.helpers.text import attach_punctuation, clean

_SHARE_UNCAPITALISED = 0.4
_SHARE_WITH_COMMA = 0.1
_SHARE_SHUFFLED = 0.25


class Token(NamedTuple):
    """A piece of the written text, and its one or more words."""

    text: str
    after_space: bool
    words: list[harness.Word]


Sentence = list[Token]


def examples(trees: "harness.Treebank") -> list[Sentence]:
    """The trees, with some rewritten in ways that real text has and treebanks may lack."""
    sentences = list(_sentences(trees))
    inner = Counter(token.text for sentence in sentences for token in sentence[1:])
    for index, sentence in enumerate(sentences):
        first = sentence[0].text
        if inner[first.lower()] > inner[first] and random.random() < _SHARE_UNCAPITALISED:
            sentence = _uncapitalised(sentence)
        gaps = [position for position, token in enumerate(sentence) if token.after_space]
        if not inner[","] and gaps and random.random() < _SHARE_WITH_COMMA:
            sentence = _with_comma(sentence, random.choice(gaps))
        sentences[index] = sentence
    return sentences


def words_of(sentence: Sentence) -> list[harness.Word]:
    return [word for token in sentence for word in token.words]


def written(sentence: Sentence) -> str:
    return "".join(f" {token.text}" if token.after_space else token.text for token in sentence)


def sometimes_shuffled(sentence: Sentence) -> Sentence:
    """Text, no longer a tree. A tokenizer that always saw a final stop cuts `jump` as `jum p`."""
    if random.random() >= _SHARE_SHUFFLED:
        return sentence
    starts = [0, *(position for position, token in enumerate(sentence) if token.after_space)]
    runs = [sentence[start:end] for start, end in pairwise([*starts, len(sentence)])]
    random.shuffle(runs)
    return [
        token._replace(after_space=number > 0 and position == 0)
        for number, run in enumerate(runs)
        for position, token in enumerate(run)
    ]


def _sentences(trees: "harness.Treebank") -> Iterator[Sentence]:
    heads = iter(trees.words["head"].to_pylist())
    columns = map(trees.split, ("multiword", "form", "upos", "relation", "lemma", "feats"))
    for text, ranges, *fields in zip(trees.written(), *columns, strict=True):
        words = [
            harness.Word(form, upos, next(heads), relation, lemma, feats)
            for form, upos, relation, lemma, feats in zip(*fields, strict=True)
        ]
        if any("_" in (word.upos, word.relation) for word in words):
            raise harness.HarnessError(
                f"The tree of {text[:60]!r} lacks a part of speech or a relation. "
                "A parser trains on complete trees only: fill it in, or remove it."
            )
        if any(w.feats != "_" and f.count("=") != 1 for w in words for f in w.feats.split("|")):
            raise harness.HarnessError(
                f"The tree of {text[:60]!r} has features that are not Name=Value. Correct them."
            )
        if sentence := _aligned(list(_tokens(words, ranges)), clean(text)):
            yield sentence


def _tokens(words: Sequence[harness.Word], ranges: Sequence[str]) -> Iterator[Token]:
    rest = enumerate(words, 1)
    for position, word in rest:
        last, text = (ranges[position - 1] or f"{position}\t{word.form}").split("\t")[:2]
        others = [other for _, other in islice(rest, max(0, int(last) - position))]
        yield Token(clean(text) or "_", False, [word, *others])


def _aligned(tokens: Sequence[Token], text: str) -> Sentence:
    """The tokens, spaced as in the text, or as usual where the text does not match them."""
    sentence: Sentence = []
    for token in tokens:
        after_space, text = text.startswith(" "), text.lstrip()
        if not text.startswith(token.text):
            text, pair = "", f"a {token.text}"
            after_space = bool(sentence) and attach_punctuation(pair) == pair
        sentence.append(token._replace(after_space=after_space))
        text = text[len(token.text) :]
    return sentence


def _uncapitalised(sentence: Sentence) -> Sentence:
    """Transcripts such as CHILDES do not capitalise the first word, though their treebanks do."""
    first = sentence[0]
    words = [word._replace(form=word.form.lower()) for word in first.words]
    return [Token(first.text.lower(), False, words), *sentence[1:]]


def _with_comma(sentence: Sentence, gap: int) -> Sentence:
    """A tokenizer that has seen no comma takes one for a letter."""
    before = len(words_of(sentence[:gap]))
    shifted = [
        token._replace(words=[w._replace(head=w.head + (w.head > before)) for w in token.words])
        for token in sentence
    ]
    comma = Token(",", False, [harness.Word(",", "PUNCT", before, "punct")])
    return [*shifted[:gap], comma, *shifted[gap:]]
