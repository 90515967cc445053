"""TalkBank's CHAT transcripts."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

import harness

from .signs import has_headers, starts_with_tiers
from .speakers import HasAges, Speaker
from .speech import UNINTELLIGIBLE, as_spoken, is_unintelligible

_STRAY_LINE = re.compile(r"^(?:[^*%@\s]|\*(?![^\s:]+:))", re.MULTILINE)
_CONTINUATION = re.compile(r"\n\s*(?<=[ \t])(?!\*\w+:|%\w+:|@[A-Z])")
# pylangacq would put the transcriber's replacement in the place of what was said.
_REPLACEMENT = re.compile(r"\[::? [^\[\]]*\]")


class _Utterance(NamedTuple):
    spoken: str | harness.LeftOut
    speaker: Speaker
    name: str
    child_months: float | None


class Chat(HasAges):
    """CHAT transcripts, as in CHILDES. The adults' speech, unless `speakers` says otherwise."""

    suffixes = (".cha",)
    libraries = ("pylangacq", "rustling")

    @classmethod
    def recognizes(cls, head: str) -> bool:
        return has_headers(head) or (starts_with_tiers(head) and "= = = " not in head)

    def read(self, file: harness.File) -> Iterator[str | harness.LeftOut]:
        for each in self._utterances(file):
            unwanted = self.why_not_age(each.child_months) or self.why_not_speaker(each.speaker)
            yield unwanted or each.spoken

    def child_speech(self) -> Iterator[harness.ChildUtterance]:
        for file in self.files():
            for spoken, speaker, name, _ in self._utterances(file):
                wanted = speaker.is_target and not self.why_not_age(speaker.age_months)
                if wanted and isinstance(spoken, str):
                    yield harness.ChildUtterance(spoken, name, speaker.age_months)

    def _utterances(self, file: harness.File) -> Iterator[_Utterance]:
        from pylangacq import CHAT

        text = harness.read_whole(file, self.encoding).replace("\ufeff", "")
        if stray := _STRAY_LINE.search(text):
            line = text.count("\n", 0, stray.start()) + 1
            raise harness.HarnessError(
                f"{file}, line {line}: not CHAT. Start each line with *CODE:, % or @, "
                "or with a tab if it continues the one above."
            )
        text = _REPLACEMENT.sub("", _CONTINUATION.sub(" ", text))
        # Editors turn the tab after a tier's name into spaces.
        text = re.sub(r"(?m)^[ \t]*([*%@][^:\n]*:)[ \t]*", "\\1\t", text)
        # Transcripts that were joined end to end each have their own participants.
        for transcript in re.split(r"(?m)^(?=@Begin\b)", text):
            parsed = CHAT.from_strs(
                [transcript], parallel=False, strict=False, mor_tier=None, gra_tier=None
            )
            yield from _transcribed(parsed, file)


def _transcribed(parsed: Any, file: harness.File) -> Iterator[_Utterance]:
    speakers, names = {}, {}
    for person in parsed.participants():
        months = person.age.in_months() if person.age else None
        speakers[person.code] = Speaker.create(person.code, person.role, months)
        names[person.code] = "/".join(filter(None, [person.corpus, person.name or _label(file)]))
    child_months = next((each.age_months for each in speakers.values() if each.is_target), None)
    for utterance in parsed.utterances():
        if code := utterance.participant:
            unclear = is_unintelligible(utterance.tiers[code])
            spoken = UNINTELLIGIBLE if unclear else as_spoken([t.word for t in utterance.tokens])
            speaker = speakers.get(code) or Speaker.create(code)
            yield _Utterance(spoken, speaker, names.get(code) or _label(file), child_months)


def _label(file: harness.File) -> str:
    """For a child with no name. CHILDES names files after the child, or by age in its folder."""
    stem = file.name.partition(".")[0]
    return PurePath(str(file)).parent.name if stem[:1].isdigit() else stem
