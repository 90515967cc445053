"""Grew's matching written as plainly as possible, and random requests to try it with.

A clause is its text and a function of the nodes that its names stand for, so nothing is parsed.
"""

import re
from dataclasses import dataclass, field
from itertools import combinations, product
from operator import eq, ge, gt, le, lt, ne

LABELS = ["obj", "aux", "aux:pass", "nsubj", "nsubj:pass"]
VALUES = {
    "form": ["a", "b", "ab", "É", "'); --"],
    "lemma": ["a", "b", "_"],
    "upos": ["NOUN", "VERB"],
    "Number": ["Sing", "Plur", "_"],
}


@dataclass(eq=False)
class Node:
    position: int
    features: dict
    label: str | None = None
    head: "Node | None" = None
    dependents: list = field(default_factory=list)

    def ancestors(self):
        return [self.head, *self.head.ancestors()] if self.head else []


def matches(tree, pattern, required=(), forbidden=()):
    """The positions of each match. A block is the names that it brings in, and its clauses."""
    return [
        tuple(found[name].position for name in pattern[0])
        for found in _extensions(tree, {}, *pattern)
        if all(_extensions(tree, found, *block) for block in required)
        and not any(_extensions(tree, found, *block) for block in forbidden)
    ]


def _extensions(tree, bound, names, clauses):
    found = []
    for nodes in product(tree, repeat=len(names)):
        at = {**bound, **dict(zip(names, nodes, strict=True))}
        distinct = [node for name, node in at.items() if not name.endswith("$")]
        is_injective = all(one is not other for one, other in combinations(distinct, 2))
        if is_injective and all(holds(at) for _, holds in clauses):
            found.append(at)
    return found


def random_tree(rng):
    """Its nodes, the anchor first. It need not be projective."""
    tree = [Node(0, {"form": "__0__"})]
    for position in range(1, rng.randint(1, 6) + 1):
        drawn = {name: rng.choice(values) for name, values in VALUES.items()}
        tree.append(Node(position, {name: v for name, v in drawn.items() if v != "_"}))
    attached = []
    for node in rng.sample(tree[1:], len(tree) - 1):
        node.head = rng.choice(attached) if attached else tree[0]
        node.label = rng.choice(LABELS) if attached else "root"
        node.head.dependents.append(node)
        attached.append(node)
    return tree


def as_conllu(tree):
    lines = []
    for node in tree[1:]:
        form, lemma, upos, number = (node.features.get(name, "_") for name in VALUES)
        feats = "_" if number == "_" else f"Case=Nom|Number={number}"
        cells = node.position, form, lemma, upos, "_", feats, node.head.position, node.label
        lines.append("\t".join(map(str, cells)) + "\t_\t_\n")
    return "".join(lines) + "\n"


def random_request(rng):
    """Its text, and its blocks as `matches` takes them."""
    names = rng.sample(["X", "Y", "Z", "W$"], rng.choice([0, 1, 2, 2, 2, 3, 3, 3]))
    pattern = _block(rng, [], names, "p")
    filters = {"with": [], "without": []}
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        own = rng.sample(["A", "B", "C$"], rng.choice([0, 1, 1, 2]) if names else 1)
        filters[rng.choice(list(filters))].append(_block(rng, names, own, "f"))
    written = [_written("pattern", pattern)]
    written += [_written(kind, block) for kind, blocks in filters.items() for block in blocks]
    rng.shuffle(written)
    return "\n".join(written), (pattern, filters["with"], filters["without"])


def _written(kind, block):
    names, clauses = block
    parts = [f"{name} []" for name in names] + [text for text, _ in clauses]
    return f"{kind} {{ {'; '.join(parts)} }}"


def _block(rng, outer, names, prefix):
    known, clauses, edges = outer + names, [], []
    for number in range(rng.randint(1, len(names) + 1) if known else 0):
        # A node is seldom linked to itself, but it may be.
        is_pair = len(known) > 1 and rng.random() < 0.95
        x, y = rng.sample(known, 2) if is_pair else [rng.choice(known)] * 2
        if is_pair and rng.random() < 0.45:
            edges.append((f"{prefix}{number}", x, y))
            clauses.append(_edge(rng, *edges[-1]))
        else:
            kinds = [_node, _loose_edge, _constant, _order, _distance, _dominance, _agreement]
            clauses.append(rng.choice(kinds if is_pair or x != known[0] else kinds[:3])(rng, x, y))
    if edges and rng.random() < 0.4:
        clauses.append(_about_edges(rng, edges[0], edges[-1], rng.choice(known)))
    rng.shuffle(clauses)
    return names, clauses


def _comparison(rng, name):
    """Such as `= "a"|"b"`, with a function of the value, which may be None."""
    chosen = rng.sample(VALUES[name], rng.randint(1, 2))
    text, agrees = rng.choice(
        [
            ("|".join(f'"{value}"' for value in chosen), lambda value: value in chosen),
            (r're"\(a\|S\|N\).*"', lambda value: value[0] in "aSN"),
            ('re"."', lambda value: len(value) == 1),
            ("/é|b|verb|plur/i", lambda value: value.lower() in ("é", "b", "verb", "plur")),
        ]
    )
    if rng.random() < 0.3:
        return f"<> {text}", lambda value: value is not None and not agrees(value)
    return f"= {text}", lambda value: value is not None and agrees(value)


def _test(rng):
    name = rng.choice(list(VALUES))
    text, holds = _comparison(rng, name)
    compared = (f"{name} {text}", lambda node: holds(node.features.get(name)))
    present = (rng.choice([name, f"{name}=*"]), lambda node: name in node.features)
    absent = (f"!{name}", lambda node: name not in node.features)
    return rng.choice([compared, compared, compared, present, absent])


def _node(rng, x, _):
    choices = [[_test(rng) for _ in range(rng.randint(1, 2))] for _ in range(rng.randint(1, 2))]
    text = "|".join(f"[{', '.join(text for text, _ in tests)}]" for tests in choices)
    return f"{x} {text}", lambda at: any(all(t(at[x]) for _, t in tests) for tests in choices)


def _constant(rng, x, _):
    name = rng.choice(list(VALUES))
    text, holds = _comparison(rng, name)
    return f"{x}.{name} {text}", lambda at: holds(at[x].features.get(name))


def _arrow(rng):
    """With the labels that it takes."""
    every = [*LABELS, "root"]
    some = rng.sample(every, 3)
    return rng.choice(
        [
            ("->", every),
            ("->", every),
            ("-[aux]->", ["aux"]),
            (f"-[{'|'.join(some)}]->", some),
            (f"-[^{'|'.join(some)}]->", set(every) - set(some)),
            ("-[1=aux]->", ["aux", "aux:pass"]),
            ("-[1=aux|nsubj, !2]->", ["aux", "nsubj"]),
            ("-[1<>aux, 2=*]->", ["nsubj:pass"]),
            ("-[!2]->", ["obj", "aux", "nsubj", "root"]),
            ('-[re".*j"]->', [label for label in every if re.fullmatch(".*j", label)]),
        ]
    )


def _edge(rng, name, x, y):
    arrow, labels = _arrow(rng)
    return f"{name}: {x} {arrow} {y}", lambda at: at[y].head is at[x] and at[y].label in labels


def _loose_edge(rng, x, _):
    arrow, labels = _arrow(rng)
    if rng.random() < 0.5:
        return f"* {arrow} {x}", lambda at: at[x].label in labels
    return f"{x} {arrow} *", lambda at: any(each.label in labels for each in at[x].dependents)


def _order(rng, x, y):
    text, holds = rng.choice(
        [
            (f"{x} < {y}", lambda a, b: a + 1 == b),
            (f"{x} > {y}", lambda a, b: a == b + 1),
            (f"{x} << {y}", lt),
            (f"{x} >> {y}", gt),
            (f"{x}.__id__ < {y}.__id__", lt),
        ]
    )
    return text, lambda at: holds(at[x].position, at[y].position)


def _distance(rng, x, y):
    sign, holds = rng.choice([("=", eq), ("=", eq), ("<", lt), ("<=", le), (">", gt), (">=", ge)])
    name, size, number = rng.choice(
        [("length", abs, rng.randint(1, 3)), ("delta", int, rng.randint(-3, 3))]
    )
    text = f"{name}({x}, {y}) {sign} {number}"
    return text, lambda at: holds(size(at[y].position - at[x].position), number)


def _dominance(_, x, y):
    return f"{x} ->> {y}", lambda at: at[x] in at[y].ancestors()


def _agreement(rng, x, y):
    first, second = rng.choice([("Number", "Number"), ("form", "lemma"), ("lemma", "lemma")])
    sign, holds = rng.choice([("=", eq), ("<>", ne)])

    def agree(at):
        values = at[x].features.get(first), at[y].features.get(second)
        return None not in values and holds(*values)

    return f"{x}.{first} {sign} {y}.{second}", agree


def _about_edges(rng, one, other, x):
    def span(at, edge):
        return sorted(at[name].position for name in edge[1:])

    def cross(at):
        (a, b), (c, d) = sorted([span(at, one), span(at, other)])
        return a < c < b < d

    def is_inside(at):
        left, right = span(at, one)
        return left < at[x].position < right

    def same_label(at):
        return at[one[2]].label == at[other[2]].label

    return rng.choice(
        [
            (f"{one[0]} >< {other[0]}", cross),
            (f"{x} << {one[0]}", is_inside),
            (f"{one[0]}.label = {other[0]}.label", same_label),
            (f"{one[0]}.label <> {other[0]}.label", lambda at: not same_label(at)),
        ]
    )
