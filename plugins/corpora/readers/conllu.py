"""Treebanks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby, islice, tee
from typing import NamedTuple

import harness
from harness.helpers.text import Repeats, is_unspaced, space_words

from .ages import months_in_chat_age, number_in
from .speakers import TARGET, Speaker
from .transcripts import ADULTS, SAID_BY, Said, Transcripts, Turn

_MASKED = harness.LeftOut("its words are masked")
_ROLE = ("speaker_role", "role")
_CODE = ("speaker_code", "speaker", "speaker_id")
# In UD_English-CHILDES, speaker_age is the child's age in months, whoever speaks.
_AGE = ("child_age", "target_child_age", "age_months")
_KEPT = ("sent_id", *_ROLE, *_AGE, "speaker_age")
"""The comments that stay with the trees, for a search to write. None of them is a name."""
_COMMENTS = (*_KEPT, "newdoc", *_CODE, "child_name", "corpus_name")
_SENTENCES_JUDGED = 4_000


class _Run(NamedTuple):
    """Neighbouring trees of one speaker in one document."""

    first: Turn | harness.LeftOut
    later_texts: list[str]


class Conllu(Transcripts):
    """A Universal Dependencies treebank in CoNLL-U."""

    suffixes = (".conllu", ".conll", ".conllup")
    libraries = ()

    @classmethod
    def recognizes(cls, head: str) -> bool:
        first_word = r"(1|1-\d+|0\.1)(\t[^\t\n]*){9}$"
        comment = r"(?im)^# *(sent_id|text|global\.columns) *= "
        starts_with_a_word = re.match(rf"(#.*\n|\s)*+(?m:{first_word})", head)
        return bool(starts_with_a_word or re.search(comment, head[:1000]))

    def turns(self, file: harness.File) -> Iterator[Turn | harness.LeftOut]:
        for first, later_texts in _runs(_spaced(self._treebank(file))):
            yield first
            for text in later_texts:
                yield Turn(text, *first[1:]) if isinstance(first, Turn) else first

    def records(self) -> Iterator[harness.Record]:
        left_out: Counter[str] = Counter()
        for record in super().records():
            if isinstance(record, harness.LeftOut):
                left_out[record.reason] += 1
            yield record
        self._warn_of_speakers(left_out)

    def trees(self) -> "harness.Treebank":
        return self._chosen_trees(_spaced(self._treebank(file)) for file in self.files())

    def parser_trees(self) -> "harness.Treebank":
        # The parser is to parse children's speech and babble too, and to find words in writing.
        everyone = self.model_copy(update={"speakers": ("all",)})
        corpus = everyone if self.speakers == ADULTS else self
        return corpus._chosen_trees(map(self._treebank, self.files()))

    def _treebank(self, file: harness.File) -> "harness.Treebank":
        treebank = harness.read_conllu(file, self.encoding, comments=_COMMENTS)
        if all(all(_are_masked(part)) for part in treebank.parts()):
            raise harness.HarnessError(
                f"{file}: every word is masked as _, as in treebanks whose text has its own "
                "licence. Merge the text in, as the treebank's README says."
            )
        return treebank

    def _chosen_trees(self, treebanks: Iterable["harness.Treebank"]) -> "harness.Treebank":
        import numpy as np

        parts, repeats = [], Repeats()
        left_out: Counter[str] = Counter()
        for treebank in treebanks:
            is_kept = np.ones(len(treebank), bool)
            for place, each in enumerate(repeats.marked(self._said_in(treebank))):
                if isinstance(each, harness.LeftOut):
                    left_out[each.reason] += 1
                    is_kept[place] = False
            sentences = treebank.sentences.select(["text", "length", *_KEPT])
            bare = replace(treebank, sentences=sentences)
            if is_kept.any():
                parts.append(bare if is_kept.all() else bare.take(np.flatnonzero(is_kept)))
        reasons = "; ".join(f"{count:,}: {reason}" for reason, count in left_out.most_common(3))
        if not parts:
            raise harness.HarnessError(
                f"{self.path}: no trees. All were left out ({reasons}). "
                "See `harness plugins conllu` for options."
            )
        all_explained = self._warn_of_speakers(left_out)
        if left_out and not all_explained:
            self.warn(f"left out some trees ({reasons})")
        return parts[0] if len(parts) == 1 else harness.Treebank.join(parts)

    def _said_in(self, treebank: "harness.Treebank") -> Iterator[Said | str]:
        """One for each tree. A run is chosen as a whole, since a treebank may have millions."""
        runs, same_runs = tee(_runs(treebank))
        for run, said in zip(runs, self.chosen(run.first for run in same_runs), strict=True):
            yield said
            if isinstance(said, harness.LeftOut):
                yield from [said] * len(run.later_texts)
            else:
                yield from run.later_texts

    def _warn_of_speakers(self, left_out: Counter[str]) -> bool:
        """Few expect a treebank to have speakers, so leaving some out unasked is worth a word.

        Returns whether the warning covers all that was left out.
        """
        count = sum(n for reason, n in left_out.items() if reason.startswith(SAID_BY))
        if count and self.speakers == ADULTS:
            self.warn(f"left out what no adult said ({count:,} in all); speakers=all keeps it")
            return count == left_out.total()
        return False


def _spaced(treebank: "harness.Treebank") -> "harness.Treebank":
    """With spaces between the words of its sentences, if its script has none."""
    if not is_unspaced(treebank[:: 1 + len(treebank) // _SENTENCES_JUDGED].written()):
        return treebank
    texts = [space_words(forms) for forms in treebank.split("form")]
    place = treebank.sentences.column_names.index("text")
    return replace(treebank, sentences=treebank.sentences.set_column(place, "text", [texts]))


def _are_masked(treebank: "harness.Treebank") -> list[bool]:
    import numpy as np

    forms = treebank.column("form")
    is_masked = forms.where([form == "_" for form in forms.values])
    return list(np.logical_and.reduceat(is_masked, treebank.starts).tolist())


def _runs(treebank: "harness.Treebank") -> Iterator[_Run]:
    import pyarrow.compute as pc

    has_names = pc.any(pc.not_equal(treebank.sentences["child_name"], "")).as_py()
    age_keys = (*_AGE, "speaker_age") if has_names else _AGE
    keys = (_CODE, _ROLE, ("child_name",), ("corpus_name",), age_keys)
    recorded, documents = cache(_recorded), 0
    for part in treebank.parts():
        starts_document = part.sentences["newdoc"].is_valid().cast("int32")
        numbers = pc.cumulative_sum(starts_document, start=documents).to_pylist()
        documents, texts = numbers[-1], iter(part.written())
        about = zip(
            _are_masked(part), numbers, *(_comment(part, each) for each in keys), strict=True
        )
        for (is_masked, number, *notes), alike in groupby(about):
            text, *later_texts = islice(texts, len(list(alike)))
            speaker, months, child = recorded(*notes)
            # With no `# newdoc`, a child at one age is one recording.
            document = f"{child}/{months}" if child and not number else number
            first = _MASKED if is_masked else Turn(text, str, speaker, document, months, child)
            yield _Run(first, later_texts)


def _comment(treebank: "harness.Treebank", keys: tuple[str, ...]) -> list[str]:
    """For each sentence, its value for the first of the keys that it has."""
    import pyarrow.compute as pc

    first_given = pc.coalesce(*(treebank.sentences[key] for key in keys))
    if first_given.null_count == len(treebank):
        return [""] * len(treebank)
    return list(first_given.fill_null("").to_pylist())


def _recorded(
    code: str, role: str, name: str, corpus: str, age: str
) -> tuple[Speaker, float | None, str]:
    """The speaker, the child's age in months and the child, from a sentence's comments."""
    months = months_in_chat_age(age)
    speaker = Speaker.create(code, role or (TARGET if code and code == name else ""))
    child = f"{corpus}/{name}" if corpus and name else name
    return speaker, number_in(age) if months is None else months, child
