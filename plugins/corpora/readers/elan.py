"""ELAN's annotation files, and the text that it exports from them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import harness

from .elan_export import elan_row, elan_separator
from .speakers import Speaker, role_named
from .speech import notation_of
from .transcripts import Transcripts, Turn

_ROOT_ELEMENT = re.compile(r"<ANNOTATION_DOCUMENT\b")
_SPEECH_WORD = re.compile(
    r"(?i)tx|txt|text|utt|utterances?|transcript(ion)?|trs|speech|orth\w*|default|tier"
)
_CODE = re.compile(r"[A-Z]{3}|[A-Z]{1,2}\d*")


class _Tier(NamedTuple):
    name: str
    participant: str
    has_parent: bool = False

    @property
    def _parts(self) -> list[str]:
        """Tiers are often named for what they hold and whose it is: `tx@MOT`, `MOT speech`."""
        return re.split(r"[@_ -]+", self.name.strip())

    @property
    def _whose(self) -> str:
        return " ".join(part for part in self._parts if not _SPEECH_WORD.fullmatch(part))

    @property
    def is_speech(self) -> bool:
        """Whether it is named after a speaker, or after speech, and after nothing else."""
        whose = self._whose
        is_person = role_named(whose) or _CODE.fullmatch(whose) or whose == self.participant
        if any(map(_SPEECH_WORD.fullmatch, self._parts)):
            return bool(is_person or not whose or "@" in self.name)
        return bool(is_person) and not self.has_parent

    def speaker(self) -> Speaker:
        named = [Speaker.create(name) for name in (self._whose, self.participant) if name]
        return max(named, key=lambda speaker: bool(speaker.role), default=Speaker())


class _Annotation(NamedTuple):
    tier: _Tier
    start: tuple[float, ...]
    text: str
    recording: str = ""


class Elan(Transcripts):
    """ELAN's `.eaf` files and tab-delimited exports: the speakers' tiers, in the order of time."""

    suffixes = (".eaf",)

    tiers: tuple[str, ...] = ()
    """The tiers that hold speech. By default, those named after a speaker, or like `tx@MOT`."""

    @classmethod
    def recognizes(cls, head: str) -> bool:
        return bool(_ROOT_ELEMENT.search(head[:2000]) or elan_separator(head))

    def turns(self, file: harness.File) -> Iterator[Turn | harness.LeftOut]:
        text = harness.read_whole(file, self.encoding)
        read = _in_eaf if text.lstrip().startswith("<") else _in_export
        annotations = [each for each in read(text, file) if each.text.strip()]
        speakers = self._speakers(list(dict.fromkeys(each.tier for each in annotations)), file)
        notation = notation_of([each.text for each in annotations if each.tier in speakers])
        for tier, _, said, recording in sorted(annotations, key=lambda a: (a.recording, a.start)):
            if tier in speakers:
                yield Turn(" ".join(said.split()), notation, speakers[tier], recording)
            else:
                yield harness.LeftOut("on a tier that is not among the tiers of speech")

    def _speakers(self, tiers: list[_Tier], file: harness.File) -> dict[_Tier, Speaker]:
        """For each tier of speech, whose it is."""
        if self.tiers:
            wanted = {name.casefold() for name in self.tiers}
            chosen = [tier for tier in tiers if tier.name.casefold() in wanted]
        else:
            chosen = [tier for tier in tiers if tier.is_speech or len(tiers) == 1]
        # Of a folder's files, only some need have the tiers that the user named.
        may_have_none = self.tiers and self.path != file
        if tiers and not chosen and not may_have_none:
            raise harness.HarnessError(
                f"{file}: which of the tiers {', '.join(tier.name for tier in tiers[:20])} hold "
                f"speech? Name them, as in elan:path={self.path},tiers={tiers[0].name}."
            )
        return {tier: tier.speaker() for tier in chosen}


def _in_eaf(text: str, file: harness.File) -> Iterator[_Annotation]:
    from rustling.elan import ELAN

    try:
        [tiers] = ELAN.from_strs([text.lstrip()], parallel=False).tiers()
    except ValueError as error:
        raise harness.HarnessError(f"{file}: broken ({error}). Save it again in ELAN.") from None
    if "</ANNOTATION_DOCUMENT>" not in text:  # the library reads as far as a file goes
        raise harness.HarnessError(f"{file}: not a whole ELAN file. Save it again in ELAN.")
    for each in tiers.values():
        tier, start = _Tier(each.id, each.participant, each.parent_id is not None), 0
        for annotation in each.annotations:
            if annotation.start_time is not None:  # one with no time follows the one before
                start = annotation.start_time
            yield _Annotation(tier, (start,), annotation.value)


def _in_export(text: str, file: harness.File) -> Iterator[_Annotation]:
    separator, has_begun = elan_separator(text[:30_000]), False
    if not separator:
        raise harness.HarnessError(f"{file}: not from ELAN. Give an .eaf file, or its export.")
    for number, line in enumerate(text.split("\n"), 1):
        if row := elan_row(line, separator):
            has_begun = True
            start = tuple(float(part) for part in row.start.replace(",", ".").split(":"))
            yield _Annotation(_Tier(row.tier, row.participant), start, row.text, row.recording)
        elif has_begun and line.strip(f"{separator} ") and not line.startswith(('"#', "#")):
            raise harness.HarnessError(
                f"{file}, line {number}: not a tier, times and an annotation. Give the .eaf file."
            )
