"""TalkBank's CHAT transcripts."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import harness

from .signs import has_headers, starts_with_tiers
from .speakers import Speaker
from .speech import from_chat, parse_chat
from .transcripts import Transcripts, Turn, stem_of

_STRAY_LINE = re.compile(r"^(?:[^*%@\s]|\*(?![^\s:]+:))", re.MULTILINE)
_HEADER_NAMES = {name.lower(): name for name in ("@Begin", "@Participants", "@ID", "@End")}
_HEADER_NAME = re.compile(rf"(?im)^(?a:{'|'.join(_HEADER_NAMES)})\b")
_CONTINUATION = re.compile(r"\n\s*(?<=[ \t])(?!\*\w+:|%\w+:|@[A-Z])")


class Chat(Transcripts):
    """CHAT transcripts, as in CHILDES. The adults' speech, unless `speakers` says otherwise."""

    suffixes = (".cha",)

    @classmethod
    def recognizes(cls, head: str) -> bool:
        is_from_babylm = "= = = " in head
        return has_headers(head) or (starts_with_tiers(head) and not is_from_babylm)

    def turns(self, file: harness.File) -> Iterator[Turn]:
        text = harness.read_whole(file, self.encoding).replace("\ufeff", "")
        if stray := _STRAY_LINE.search(text):
            line = text.count("\n", 0, stray.start()) + 1
            raise harness.HarnessError(
                f"{file}, line {line}: not CHAT. Start each line with *CODE:, % or @, "
                "or with a tab if it continues the one above."
            )
        text = _CONTINUATION.sub(" ", text)
        text = _HEADER_NAME.sub(lambda name: _HEADER_NAMES[name[0].lower()], text)
        # Editors and spreadsheets turn the tab after a tier's name into something else.
        text = re.sub(r"(?m)^[ \t]*([*%@][^:\n]*:)[ \t;,|]*", "\\1\t", text)
        # Transcripts that were joined end to end each have their own participants.
        for document, transcript in enumerate(re.split(r"(?m)^(?=@Begin\b)", text)):
            yield from _transcribed(parse_chat(transcript), document, _label(file))


def _transcribed(parsed: Any, document: int, unnamed: str) -> Iterator[Turn]:
    speakers, names = {}, {}
    for person in parsed.participants():
        months = person.age.in_months() if person.age else None
        speakers[person.code] = Speaker.create(person.code, person.role, months)
        names[person.code] = "/".join(filter(None, [person.corpus, person.name or unnamed]))
    child_months = _age_of_recording([each for each in speakers.values() if each.is_target])
    for utterance in parsed.utterances():
        if code := utterance.participant:
            if code not in speakers:
                speakers[code] = Speaker.create(code)
            speaker = speakers[code]
            months = speaker.age_months if speaker.is_target else child_months
            written, name = utterance.tiers[code], names.get(code) or unnamed
            yield Turn(written, from_chat, speaker, document, months, name)


def _age_of_recording(targets: list[Speaker]) -> float | None:
    """Where brothers and sisters are targets too, that of `CHI`, or else of the youngest."""
    ages = {each.code: each.age_months for each in targets if each.age_months is not None}
    return ages.get("CHI", min(ages.values(), default=None))


def _label(file: harness.File) -> str:
    """For a child with no name. CHILDES names files after the child, or by age in its folder."""
    stem = stem_of(file)
    return PurePath(str(file)).parent.name if stem[:1].isdigit() else stem
