"""The XML in which OPUS hands out OpenSubtitles and other corpora."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import harness
from harness.helpers.files import read_head

from .captions import TURN, spoken_part
from .tokens import detokenize
from .transcripts import Said

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class Opus(harness.FileCorpus):
    """OPUS XML, tokenized or raw, a sentence to each `<s>` element."""

    @classmethod
    def recognizes(cls, head: str) -> bool:
        return bool(re.match(r"\s*<(?!s>|doc )", head) and re.search(r"<s\s[^<>]*\bid\s*=", head))

    def read(self, file: harness.File) -> Iterator[Said]:
        is_film = bool(re.search(r"<time\s", read_head(file, self.encoding)))
        for document, element in self._sentence_elements(file):
            tokens = ["".join(word.itertext()).strip() for word in element.iterfind(".//{*}w")]
            text = " ".join(tokens or "".join(element.itertext()).split())
            spoken = spoken_part(text) if is_film else text
            if isinstance(spoken, str):
                for turn in (" ".join(turn.split()) for turn in spoken.split(TURN)):
                    yield harness.Utterance(detokenize(turn) if tokens else turn, document)
            else:
                yield spoken

    def _sentence_elements(self, file: harness.File) -> Iterator[tuple[int, "Element"]]:
        """Each `<s>`, after the number of its film or text."""
        from xml.etree.ElementTree import ParseError, iterparse

        open_elements: list[Any] = []
        document = 0
        with harness.open_text(file, self.encoding) as text:
            try:
                for event, element in iterparse(text, ("start", "end")):
                    if event == "start":
                        open_elements.append(element)
                        continue
                    open_elements.pop()
                    name = element.tag.rpartition("}")[2]
                    if name in ("document", "doc", "text"):
                        document += 1
                    elif name == "s" and open_elements:
                        yield document, element
                        open_elements[-1].remove(element)  # so that memory stays flat
            except ParseError as error:
                raise harness.HarnessError(
                    f"{file}, line {error.position[0]}: broken XML "
                    f"({str(error).partition(':')[0]}). Mend or remove the file."
                ) from None
