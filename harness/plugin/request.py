"""A request as users give it: Grew's text, a catena, a file, or a construction's name."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import core_schema

from ..base.errors import HarnessError
from ..base.opening import open_text
from ..base.options import did_you_mean
from ..catenae.rules import Rules
from ..search.clauses import Query
from ..search.constructions import Construction
from ..search.swaps import check_swap
from .registry import Registry, load_registry

if TYPE_CHECKING:
    from ..search.matches import Matches
    from ..text.treebank import Treebank

LONGEST_REQUEST = 50_000


@dataclass(frozen=True)
class Request:
    """A checked request. Make one with `Request.read`. It can be pickled, hashed and shared.

    A plugin may declare an option as `request: harness.Request`. What the user gives is then read
    when the plugin is chosen. The cache key and the manifest get the request's text, and the whole
    record of a construction, so an edit to either is seen, and workers need neither file nor name.
    """

    text: str
    """The request itself, in Grew's syntax or as a catena in brackets."""
    construction: Construction | None = None
    """Set if the request was read from a construction or its name."""
    file: Path | None = field(default=None, compare=False, repr=False)
    """Set if it was read from a file."""

    def __post_init__(self) -> None:
        nodes = self.nodes  # which checks the text
        if self.construction is None:
            return
        slot, swap = self.construction.slot, self.construction.swap
        if slot and slot not in nodes:
            raise HarnessError(
                f"{self._source}: its pattern has no node {slot}. "
                f"Choose its slot from {', '.join(nodes)}."
            )
        if swap:
            check_swap(swap, nodes, self._source)

    @classmethod
    def read(
        cls, given: "str | Path | Construction | Request", plugins: Iterable[Path | str] = ()
    ) -> "Request":
        """From Grew's text, a catena in brackets, a file that holds either, or a construction.

        A construction may be given by name. `plugins` are files that may offer further names.
        """
        return read_request(given, [Path(each) for each in plugins])

    @property
    def nodes(self) -> tuple[str, ...]:
        """The names in the pattern, in order. A catena's are W1, W2 and so on."""
        return tuple(_query(self.text, self._source).pattern.nodes)

    def nodes_to_swap(self, given: Sequence[str] = ()) -> tuple[str, ...]:
        """The two given, or else its construction's own. Raises an error if they will not do."""
        own = self.construction.swap if self.construction else None
        swap = tuple(given or own or ())
        check_swap(swap, self.nodes, self._source)
        return swap

    def search(self, treebank: "Treebank", rules: Rules | None = None) -> "Matches":
        """Its matches. A catena is found where `rules`, or else the default ones, would count it.

        Requests on one treebank share their preparation, and may come from several threads.
        """
        from ..search.matches import Matches
        from ..search.matching import find_matches
        from ..search.nodes import Nodes

        query, nodes = _query(self.text, self._source), Nodes.of(treebank)
        return Matches(find_matches(query, nodes, rules or Rules()), query.pattern, nodes)

    def likely_slips(self, treebank: "Treebank") -> list[str]:
        """A message for each test whose values no word has, such as `upos=Verb`."""
        from ..search.nodes import Nodes
        from ..search.slips import likely_slips

        return list(likely_slips(_query(self.text, self._source), Nodes.of(treebank)))

    @property
    def _source(self) -> str:
        """What errors call it."""
        if self.construction:
            return f"The construction {self.construction.name}"
        return str(self.file or "The request")

    def __str__(self) -> str:
        return self.construction.name if self.construction else self.text

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        written = core_schema.plain_serializer_function_ser_schema(_as_option)
        return core_schema.no_info_plain_validator_function(read_request, serialization=written)


def read_request(
    given: Any, plugins: Registry | Iterable[Path] = (), base: Path = Path()
) -> Request:
    """As `Request.read`, and also from a construction's table. Paths start from `base`."""
    if isinstance(given, Request):
        return given
    if isinstance(given, dict):
        given = _construction_from(given)
    if isinstance(given, Construction):
        return Request(given.request.strip(), given)
    if not isinstance(given, str | Path):
        raise HarnessError(f"A {type(given).__name__} will not do as a request. Give a string.")
    # os.path, unlike Path, answers False for a request that is too long to be a file's name.
    path = base / os.path.expanduser(given)  # noqa: PTH111
    is_file = os.path.isfile(path)  # noqa: PTH113
    if isinstance(given, str):
        if not is_file and re.search(r"[{}\[]|->", given):
            return Request(given.strip())
        registry = plugins if isinstance(plugins, Registry) else load_registry(plugins)
        known = constructions_in(registry)
        if given in known:
            return read_request(known[given])
        if not is_file:
            raise HarnessError(
                f"There is no construction or file {given!r}.{did_you_mean(given, list(known))} "
                "`harness search --list` gives the names. A request looks like "
                "'pattern { X [upos=VERB] }' or '[the _NOUN]', and one word like '[give]'."
            )
    with open_text(path) as file:
        text = file.read(LONGEST_REQUEST + 1)  # enough to be refused, if it is a corpus
    return Request(text.rstrip() if len(text) <= LONGEST_REQUEST else text, file=path)


def constructions_in(registry: Registry) -> dict[str, Construction]:
    """Those that its plugins offer, by name."""
    known: dict[str, Construction] = {}
    # pluggy calls the last plugin first.
    for offered in reversed(registry.manager.hook.harness_constructions()):
        for each in offered:
            if not isinstance(each, Construction):
                raise HarnessError(f"harness_constructions gave {each!r}. Return Constructions.")
            if known.setdefault(each.name, each) != each:
                raise HarnessError(f"Two constructions are named {each.name!r}. Rename one.")
    return known


@lru_cache(maxsize=256)
def _query(text: str, source: str) -> Query:
    from ..search.brackets import read_catena
    from ..search.grew import read_grew

    if not text.strip():
        raise HarnessError(f"{source} is empty. Write one like pattern {{ X [upos=VERB] }}.")
    if len(text) > LONGEST_REQUEST:
        raise HarnessError(
            f"{source}: longer than {LONGEST_REQUEST:,} characters. Give the request first and "
            "the corpus second, or shorten it."
        )
    if undecoded := re.search("[\ud800-\udfff]", text):  # as a terminal's stray bytes arrive
        raise HarnessError(f"{source}: character {undecoded.end()} is not text. Use UTF-8.")
    text = unicodedata.normalize("NFC", text)  # as the words of a treebank are
    if text.lstrip().startswith("["):
        return read_catena(text.strip(), source)
    return read_grew(text, source)


def _as_option(request: Request) -> str | dict[str, Any]:
    if request.construction is None:
        return request.text
    return {name: value for name, value in asdict(request.construction).items() if value}


def _construction_from(table: dict[str, Any]) -> Construction:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Construction).validate_python(table)
    except ValidationError as error:
        fault = error.errors()[0]
        raise HarnessError(f"A construction's {fault['loc'][0]}: {fault['msg']}.") from None
