"""Files and documents that a corpus holds twice. Read twice, they would be input and test too."""

import codecs
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from ..base.limits import MEGABYTE
from ..base.opening import COMPRESSION_SUFFIXES, File, open_bytes
from ..text.utterances import Utterance
from .notes import LeftOut

REPEATED = LeftOut("in a document that repeats an earlier one")

Said: TypeAlias = str | Utterance | LeftOut

# Anything shorter may be alike by chance, as two recordings of "good night" are.
_SHORTEST_FILE_BYTES = 100
_SHORTEST_DOCUMENT_BYTES, _SHORTEST_DOCUMENT_SENTENCES = 150, 5
_OPENING_BYTES = 2048
_RECORDS_HELD = 5000


def repeated_files(files: Sequence[File]) -> dict[int, int]:
    """For the place of each file that repeats an earlier one, the place of that one.

    Compression, line ends and a byte-order mark make no difference.
    """
    alike = defaultdict(list)
    for place, file in enumerate(files):
        opening = _opening(file)
        is_short = len(opening) < _SHORTEST_FILE_BYTES
        alike[hash(opening), _unpacked_path(file) if is_short else ""].append(place)
    originals: dict[int, int] = {}
    for places in alike.values():
        if len(places) > 1:  # most files differ from the start, and need not be read through
            first_with: dict[bytes, int] = {}
            for place in places:
                original = first_with.setdefault(_digest(files[place]), place)
                if original != place:
                    originals[place] = original
    return originals


def _opening(file: File) -> bytes:
    with open_bytes(file) as stream:
        start = stream.read(2 * _OPENING_BYTES + len(codecs.BOM_UTF8))
    return _comparable(start)[:_OPENING_BYTES].rstrip(b"\n")


def _digest(file: File) -> bytes:
    digest = hashlib.sha256()
    with open_bytes(file) as stream:
        while block := stream.read(MEGABYTE):
            digest.update(_comparable(block))
    return digest.digest()


def _comparable(data: bytes) -> bytes:
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r", b"")


def _unpacked_path(file: File) -> str:
    path, dot, suffix = str(file).rpartition(".")
    return path if f"{dot}{suffix}".lower() in COMPRESSION_SUFFIXES else str(file)


class Repeats:
    """Remembers the documents of a corpus by their words, to know one that comes again.

    A long document is judged a part at a time, by all its words so far, so that little is held.
    """

    def __init__(self) -> None:
        self.sentences = 0
        """How many were found in repeated documents."""
        self._seen: set[bytes] = set()

    def marked(self, records: Iterable[Said]) -> Iterator[Said]:
        """One file's records, with `REPEATED` in the place of each repeated document's sentence."""
        so_far = hashlib.sha256()
        for part, starts_document in _parts(records):
            texts = [
                each if isinstance(each, str) else each.text
                for each in part
                if not isinstance(each, LeftOut)
            ]
            letters = "".join(texts).encode(errors="replace").translate(None, b" \t\n")
            if starts_document:
                # One script, gone through at two ages, makes two recordings.
                age = next((each.age_months for each in part if isinstance(each, Utterance)), None)
                so_far = hashlib.sha256(f"{age} ".encode())
            so_far.update(letters)
            is_short = (
                len(letters) < _SHORTEST_DOCUMENT_BYTES or len(texts) < _SHORTEST_DOCUMENT_SENTENCES
            )
            if starts_document and is_short:
                yield from part
            elif so_far.digest() in self._seen:
                self.sentences += len(texts)
                yield from (each if isinstance(each, LeftOut) else REPEATED for each in part)
            else:
                self._seen.add(so_far.digest())
                yield from part


def _parts(records: Iterable[Said]) -> Iterator[tuple[list[Said], bool]]:
    """Runs of records from one document, each with whether it is the document's first."""
    part: list[Said] = []
    document: int | str = 0
    starts_document = True
    for record in records:
        if isinstance(record, Utterance) and record.document != document:
            yield part, starts_document
            part, document, starts_document = [], record.document, True
        elif len(part) == _RECORDS_HELD:
            yield part, starts_document
            part, starts_document = [], False
        part.append(record)
    yield part, starts_document
