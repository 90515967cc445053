"""Which reader a path needs, and which of a folder's files are that reader's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from ..base.errors import HarnessError
from ..base.opening import File, read_head
from .containers import Member, members
from .foreign import foreign_format, remedy_for
from .repeats import repeated_files
from .strays import why_stray


class Reader(Protocol):
    """What choosing needs of a reader's class."""

    @property
    def plugin_name(self) -> str: ...

    @property
    def is_default(self) -> bool: ...

    def claims(self, path: File) -> bool: ...

    def recognizes(self, head: str) -> bool: ...


# Files that only their names tie to another reader are notes on the corpus, if they are this small.
_NOTES_BYTES, _NOTES_SHARE = 10_000, 0.1


class Match(NamedTuple):
    readers: list[Reader]
    """Those that suit the file best."""
    by_content: bool = False
    foreign: str = ""
    """What the file is, if no reader suits it and it is not text."""


@dataclass
class Selection:
    files: dict[str, File] = field(default_factory=dict)
    """The files to read, by name."""
    repeats: dict[str, str] = field(default_factory=dict)
    """By the name of each file that repeats an earlier one, the name of that one."""
    strays: dict[str, str] = field(default_factory=dict)
    """By name, why each file that is plainly no part of the corpus was left out."""
    unread: dict[str, str] = field(default_factory=dict)
    """By name, why each of the other files was left out."""


def reader_for(path: Path, readers: Sequence[Reader], encoding: str) -> Reader:
    """The one reader for a file, or for the bulk of a folder or zip."""
    inside = members(path)
    if inside is None:
        found = _match(path, readers, encoding)
        _refuse_foreign(path, found)
        candidates = found.readers
    else:
        candidates = _contenders(path, inside, readers, encoding)
    candidates = candidates or [reader for reader in readers if reader.is_default]
    if len(candidates) != 1:
        names = ", ".join(reader.plugin_name for reader in candidates or readers)
        raise HarnessError(f"{path}: say which reader to use ({names}) as NAME:path=…")
    return candidates[0]


def select(path: File, reader: Reader, readers: Sequence[Reader], encoding: str) -> Selection:
    """The files under `path` that `reader` is to read."""
    inside = members(path)
    if inside is None:
        _refuse_foreign(path, _match(path, readers, encoding))
        return Selection({path.name: path})
    matches = dict(_matches(inside, readers, encoding))
    text = {member: found for member, found in matches.items() if not found.foreign}
    own = (
        {member for member, found in text.items() if reader in found.readers}
        # A reader that the user named may be meant for files that look like plain text.
        or {member for member, found in text.items() if any(r.is_default for r in found.readers)}
        or {member for member, found in text.items() if not found.readers}
    )
    selection = Selection()
    for member in inside:
        if member in own:
            selection.files[member.name] = member.file
        elif member.is_output:
            selection.strays[f"{member.name}/"] = "a run, an export or the cache of harness"
        elif found := matches.get(member):
            selection.unread[member.name] = _why_unread(found)
        else:
            selection.strays[member.name] = why_stray(member.name) or "empty"
    if not selection.files:
        name, why = next(iter((selection.unread or selection.strays).items()), ("", ""))
        example = f" ({name}: {why})" if name else ""
        raise HarnessError(
            f"{path}: no file here can be read as {reader.plugin_name}{example}. "
            "Give the corpus's own files, with any tar archives, or zips within zips, unpacked."
        )
    names = list(selection.files)
    for repeat, original in sorted(repeated_files(list(selection.files.values())).items()):
        selection.repeats[names[repeat]] = names[original]
        del selection.files[names[repeat]]
    return selection


def _why_unread(found: Match) -> str:
    if found.readers:
        return f"for the reader {found.readers[0].plugin_name}"
    return found.foreign or "of no known format"


def _match(file: File, readers: Sequence[Reader], encoding: str) -> Match:
    """Content counts for more than the name, and the default reader comes last."""
    head = read_head(file, encoding)
    recognizing = [reader for reader in readers if reader.recognizes(head)]
    claiming = [reader for reader in readers if reader.claims(file)]
    if recognizing:
        return Match([each for each in recognizing if each in claiming] or recognizing, True)
    if particular := [reader for reader in claiming if not reader.is_default]:
        return Match(particular)
    foreign = foreign_format(file, head)
    return Match([] if foreign else claiming, foreign=foreign)


def _matches(
    inside: list[Member], readers: Sequence[Reader], encoding: str
) -> Iterator[tuple[Member, Match]]:
    for member in inside:
        # Some files are strays whatever they hold, and are not even opened.
        if member.size and not why_stray(member.name, has_data_format=True):
            found = _match(member.file, readers, encoding)
            if not why_stray(member.name, any(not each.is_default for each in found.readers)):
                yield member, found


def _contenders(
    path: Path, inside: list[Member], readers: Sequence[Reader], encoding: str
) -> list[Reader]:
    """The readers for the bulk of a folder. Another format of any weight is an error."""
    sizes: Counter[tuple[Reader, ...]] = Counter()
    names, certain = defaultdict(list), set()
    for member, found in _matches(inside, readers, encoding):
        if kind := tuple(found.readers):
            sizes[kind] += member.size
            names[kind].append(member.name)
            if found.by_content:
                certain.add(kind)
    weighty = max(_NOTES_BYTES, _NOTES_SHARE * sizes.total())
    leading = [kind for kind, size in sizes.most_common() if kind in certain or size > weighty]
    if len(leading) > 1:
        listed = ", ".join(
            f"{len(names[kind]):,} for {kind[0].plugin_name} (such as {names[kind][0]})"
            for kind in leading
        )
        raise HarnessError(
            f"{path}: files of several formats: {listed}. Choose one, as in "
            f"{leading[0][0].plugin_name}:path={path}, or give each a folder of its own."
        )
    if leading:
        return list(leading[0])
    return list(max(sizes, key=lambda kind: sizes[kind], default=()))


def _refuse_foreign(file: File, found: Match) -> None:
    if found.foreign:
        remedy = remedy_for(found.foreign)
        raise HarnessError(f"{file}: this is {found.foreign}, which no reader reads. {remedy}.")
