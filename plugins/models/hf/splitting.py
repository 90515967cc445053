"""Finding the sentences in running text."""

import re
from collections.abc import Iterator

_CLOSING = r"""["'”’»)\]]*"""
_POSSIBLE_END = re.compile(
    r"\n"
    rf"|[。！？।]+[」』]*{_CLOSING}(?=[^。！？।」』\"'”’»)\]])"  # noqa: RUF001
    rf"|(?P<stop>[.!?…؟]+)(?P<closing>{_CLOSING})[^\S\n]+(?=[^\w\n]*(?P<next>\w))"
)
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:[A-HJ-Z]|[^\W\d]\.[^\W\d]|Mrs?|Ms|Mme|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Rev|Lt|Col|Sgt"
    r"|Capt|Inc|Ltd|Co|Corp|vs?|cf|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)$"
)
_BEFORE_A_NUMBER = re.compile(r"\b(?:No|Fig|Vol|pp?)$")
_LONGEST_ABBREVIATION = 4


def sentence_starts(text: str) -> Iterator[int]:
    """Where each sentence begins, once the text shows that the one before it has ended.

    More text never takes a start back, so this can be asked while the text is being written.
    """
    yield 0
    for end in _POSSIBLE_END.finditer(text):
        if not end["stop"] or _ends_sentence(end):
            yield end.end()


def _ends_sentence(end: re.Match[str]) -> bool:
    # A small letter alone decides nothing: transcripts of speech begin their sentences with one.
    if end["next"].islower() and (end["closing"] or end["stop"].endswith(("..", "…"))):
        return False
    if end["stop"] != ".":
        return True
    before = (end.string, max(0, end.start() - _LONGEST_ABBREVIATION), end.start())
    numbered = end["next"].isdigit() and _BEFORE_A_NUMBER.search(*before)
    return not (numbered or _ABBREVIATION.search(*before))
