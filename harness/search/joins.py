"""One join in DuckDB: partial matches with the candidates for one more node.

The tables hold only numbers and the SQL only names of our own, so no user's text reaches either.
"""

from dataclasses import dataclass
from functools import cache

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .clauses import Agrees, Between, Connected, Crosses, Distance, Dominates, Edge, Link
from .nodes import Nodes, Numbers


@dataclass(frozen=True)
class Partial:
    """Partial matches, as columns."""

    sentence: Numbers
    origin: Numbers
    """In a `with` or `without`, the pattern's match that each extends."""
    bound: dict[str, Numbers]
    """The node for each name."""

    def __len__(self) -> int:
        return len(self.sentence)

    def take(self, rows: NDArray[np.integer]) -> "Partial":
        bound = {name: nodes.take(rows) for name, nodes in self.bound.items()}
        return Partial(self.sentence.take(rows), self.origin.take(rows), bound)


@cache
def _database() -> duckdb.DuckDBPyConnection:
    """It stays empty. Each join has a connection of its own, whose tables no other sees."""
    settings = {"threads": "1", "enable_external_access": "false", "temp_directory": ""}
    return duckdb.connect(config={**settings, "autoload_known_extensions": "false"})


class Join:
    """Gathers the columns that its conditions read, as it writes them."""

    def __init__(self, nodes: Nodes, partial: Partial) -> None:
        self.nodes, self.partial = nodes, partial
        self.tables = {"partial": {"row": np.arange(len(partial), dtype=np.int32)}}
        self._columns: dict[tuple[str, int], str] = {}
        self._kept_alive: list[Numbers | None] = []  # or another array could get the same `id`

    def kept(self, links: list[Link]) -> Partial:
        """The partial matches that satisfy links among the nodes that they have."""
        conditions = " AND ".join(map(self._condition, links))
        return self.partial.take(self._run(f"SELECT row FROM partial WHERE {conditions}")["row"])

    def extended(
        self, name: str, candidates: Numbers, key: Link | None, links: list[Link], limit: int
    ) -> Partial:
        """Each partial match with each candidate for `name` that suits it, up to `limit` of them.

        `key` is an equality on which to join. Without one, they are joined on the sentence.
        """
        self.tables["candidate"] = {"node": candidates}
        conditions = [self._condition(link) for link in links if link is not key]
        if key is None or isinstance(key, Distance):
            self.tables["partial"]["sentence"] = self.partial.sentence
            self.tables["candidate"]["sentence"] = self.nodes.sentence.take(candidates)
            conditions.append("partial.sentence = candidate.sentence")
        if key is not None:
            conditions.append(self._condition(key))
        if not name.endswith("$"):  # two names are two words, unless one ends so
            others = (other for other in self.partial.bound if not other.endswith("$"))
            conditions += [f"candidate.node <> {self._of(other)}" for other in others]
        found = self._run(
            f"SELECT row, node FROM partial, candidate WHERE {' AND '.join(conditions)} "
            f"LIMIT {limit}"
        )
        longer = self.partial.take(found["row"])
        longer.bound[name] = found["node"]
        return longer

    def _run(self, sql: str) -> dict[str, Numbers]:
        with _database().cursor() as connection:
            for name, columns in self.tables.items():
                connection.register(name, columns)
            found = connection.execute(sql).fetchnumpy()
        return {name: np.asarray(column) for name, column in found.items()}

    def _condition(self, link: Link) -> str:
        nodes, first, last = self.nodes, link.nodes[0], link.nodes[-1]
        match link:
            case Edge():
                return f"{self._of(first)} = {self._of(last, nodes.head)}"
            case Distance(is_signed=True):
                return f"{self._of(last)} {link.operator} {self._of(first)} + ({link.number})"
            case Distance():
                return f"abs({self._of(last)} - {self._of(first)}) {link.operator} {link.number}"
            case Dominates():
                later = f"{self._of(last, nodes.visit)} - {self._of(first, nodes.visit)}"
                return f"({later}) BETWEEN 1 AND {self._of(first, nodes.subtree_size)} - 1"
            case Between():
                left, right = self._span(link.nodes[1:])
                return f"{left} < {self._of(first)} AND {self._of(first)} < {right}"
            case Crosses():
                (a, b), (c, d) = self._span(link.nodes[:2]), self._span(link.nodes[2:])
                return f"({a}<{c} AND {c}<{b} AND {b}<{d} OR {c}<{a} AND {a}<{d} AND {d}<{b})"
            case Connected():  # all but one have their head among them
                members = ", ".join(map(self._of, link.nodes))
                inside = (f"({self._of(n, nodes.head)} IN ({members}))::INT" for n in link.nodes)
                return f"{' + '.join(inside)} = {len(link.nodes) - 1}"
        assert isinstance(link, Agrees)
        one, other = map(self._of, link.nodes, self._comparable(link))
        return f"least({one}, {other}) >= 0 AND {one} {'<>' if link.differs else '='} {other}"

    def _span(self, ends: tuple[str, ...]) -> tuple[str, str]:
        both = ", ".join(map(self._of, ends))
        return f"least({both})", f"greatest({both})"

    def _comparable(self, link: Agrees) -> list[Numbers]:
        """Both features of every node, numbered alike, with -1 where one is missing."""
        features = [self.nodes.values(feature) for feature in link.features]
        known = pa.concat_arrays([each.distinct for each in features]).drop_null()
        return [
            pc.index_in(each.distinct, known).fill_null(-1).to_numpy().take(each.codes)
            for each in features
        ]

    def _of(self, name: str, attribute: Numbers | None = None) -> str:
        """The column that holds a name's node or, given an array over all nodes, its value."""
        key = (name, id(attribute))
        if key not in self._columns:
            self._kept_alive.append(attribute)
            if name in self.partial.bound:
                table, nodes = "partial", self.partial.bound[name]
            else:
                table, nodes = "candidate", self.tables["candidate"]["node"]
            column = f"c{len(self._columns)}"
            self.tables[table][column] = nodes if attribute is None else attribute.take(nodes)
            self._columns[key] = f"{table}.{column}"
        return self._columns[key]
