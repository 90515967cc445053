"""The compiled loops. They share one file because numba's cache misses edits to other files.

A *row* is one connected set: its sentence, then the type of each word in sentence order. Both walks
partition the rows position by position. A node of a walk is a catena's first elements, with the
rows that show them; those stay in sentence order, so a change of sentence is easy to count.
Plain loops stand for some of numpy's calls, such as `max`, which numba is slow to compile.
"""

import heapq
import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types as numba_types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ..base.compiling import cached_njit

Array = NDArray[Any]
compiled = cached_njit(nogil=True)
# Only other loops call these, so they need no way in from Python, which takes long to compile.
inner = cached_njit(no_cpython_wrapper=True)

# The columns of a tally, which has a row for each symbol. LAST_SENTENCE counts from 1.
# So does CURSOR: rows that no child wants are dealt to place 0, which spares a test for them.
INSTANCES, SENTENCES, LAST_SENTENCE, CURSOR = range(4)
BLOCK = 256
AHEAD = 48
# Keeps ties, and catenae whose MI differs from the last one's only by rounding.
SLACK = 2e-9


@intrinsic
def _prefetch(typing_context: Any, address: Any) -> Any:
    """Ask the processor to start loading an address, which numba has no function for."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        to_read, keep_near, data = number(0), number(3), number(1)
        builder.call(function, [builder.inttoptr(arguments[0], pointer), to_read, keep_near, data])

    return numba_types.void(numba_types.int64), generate


@compiled
def connected_sets(
    parent: Array, sentence: Array, word_type: Array, rows: Array, limit: int
) -> Array:
    """Count the sets of each size up to a row's, and write the largest to `rows` if it has room.

    A set grows downwards from its top word. Each step takes one word from the frontier and gives
    up those before it, so each set is met once. Stops early when a count passes `limit`.
    """
    words, size = len(parent), rows.shape[1] - 1
    first_child, sibling = np.empty(words, np.int32), np.empty(words, np.int32)
    for word in range(words):
        first_child[word] = sibling[word] = -1
    for word in range(words):
        if parent[word] != word:
            sibling[word] = first_child[parent[word]]
            first_child[parent[word]] = word
    counts = np.zeros(size + 1, np.int64)
    frontier, members = np.empty(words + 1, np.int32), np.empty(size, np.int32)
    start, end = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for top in range(words):
        frontier[0], start[0], end[0], depth = top, 0, 1, 0
        while depth >= 0:
            if start[depth] == end[depth]:
                depth -= 1
                continue
            word = members[depth] = frontier[start[depth]]
            start[depth] += 1
            counts[depth + 1] += 1
            if counts[depth + 1] > limit:
                return counts
            if depth + 1 < size:
                depth += 1
                start[depth], end[depth] = start[depth - 1], end[depth - 1]
                child = first_child[word]
                while child >= 0:
                    frontier[end[depth]] = child
                    end[depth] += 1
                    child = sibling[child]
            elif len(rows):
                row = counts[size] - 1
                rows[row, 0] = sentence[top]
                for i in range(size):
                    place = 1
                    for j in range(size):
                        place += members[j] < members[i]
                    rows[row, place] = word_type[members[i]]
    return counts


def new_order(rows: Array) -> Array:
    """Where one walk keeps its nodes' rows, by depth. The root has them all.

    It has room for the worst case, but only the pages that get written take up memory. numpy asks
    for huge pages, which numba does not.
    """
    order = np.empty((rows.shape[1] - 1, 3 * len(rows) + 1), np.int32)
    order[0, : len(rows)] = np.arange(len(rows), dtype=np.int32)
    return order


@inner
def _gather(rows: Array, node: Array, start: int, depth: int, types: Array, block: Array) -> int:
    """Copy what some of a node's rows show next: three symbols, then the sentence. Say how many.

    A loop that both follows these look-ups and writes where they lead waits for each in turn.
    """
    size, address = min(len(block), len(node) - start), np.int64(rows.ctypes.data) + 8
    for i in range(size):
        # A node's rows lie far apart, so that in a large corpus each is a trip to main memory.
        ahead = np.uint32(min(start + i + AHEAD, len(node) - 1))
        _prefetch(address + node[ahead] * rows.strides[0])
        row = np.uint32(node[np.uint32(start + i)])  # unsigned indices spare a test for negatives
        word_type = np.uint32(rows[row, np.uint32(depth + 1)])
        for level in range(3):
            block[i, level] = types[word_type, level]
        block[i, 3] = rows[row, 0] + 1
    return size


@inner
def _count(rows: Array, node: Array, depth: int, types: Array, tally: Array, seen: Array) -> int:
    """Tally the symbols that a node's rows show next, list them in `seen`, and say how many."""
    distinct, block = 0, np.empty((BLOCK, 4), np.uint32)
    for start in range(0, len(node), BLOCK):
        for i in range(_gather(rows, node, start, depth, types, block)):
            sentence = np.int32(block[i, 3])
            for symbol in (block[i, 0], block[i, 1], block[i, 2]):
                instances, last = tally[symbol, INSTANCES], tally[symbol, LAST_SENTENCE]
                if instances == 0:
                    seen[distinct] = symbol
                    distinct += 1
                tally[symbol, INSTANCES] = instances + 1
                tally[symbol, SENTENCES] += last != sentence
                tally[symbol, LAST_SENTENCE] = sentence
    return distinct


@inner
def _deal(rows: Array, node: Array, depth: int, types: Array, tally: Array, out: Array) -> None:
    """Deal a node's rows to the children that were given a cursor into `out`."""
    block = np.empty((BLOCK, 4), np.uint32)
    for start in range(0, len(node), BLOCK):
        for i in range(_gather(rows, node, start, depth, types, block)):
            row = node[np.uint32(start + i)]
            form, tag, relation = block[i, 0], block[i, 1], block[i, 2]
            a, b, c = tally[form, CURSOR], tally[tag, CURSOR], tally[relation, CURSOR]
            out[np.uint32(a)] = out[np.uint32(b)] = out[np.uint32(c)] = row
            tally[form, CURSOR] = a + (a != 0)
            tally[tag, CURSOR] = b + (b != 0)
            tally[relation, CURSOR] = c + (c != 0)


@inner
def _clear(tally: Array, seen: Array, distinct: int) -> None:
    for i in range(distinct):
        for column in range(4):
            tally[seen[i], column] = 0


@inner
def _is_mine(load: Array, rows: int, thread: int) -> bool:
    """Give a branch of the root to the least loaded thread. Every thread decides alike."""
    chosen = 0
    for other in range(len(load)):
        if load[other] < load[chosen]:
            chosen = other
    load[chosen] += rows
    return bool(chosen == thread)


@inner
def _bound(frequency: int, bits: float, missing: int) -> float:
    """An upper bound on the MI of a catena that extends a node.

    MI is f * (bits + log2 f - the log frequencies of the missing elements), with f at most the
    node's. When sentences are counted, no element is rarer than f, which leaves
    f * (bits - (missing - 1) * log2 f) to be maximised. Otherwise pass 0 for `missing`.
    """
    log_f = math.log2(frequency)
    if missing > 1:
        peak = bits / (missing - 1) - 1 / math.log(2)
        if peak < log_f:
            return float(2.0**peak * (missing - 1) / math.log(2))
    return max(0.0, frequency * (bits - (missing - 1) * log_f))


@compiled
def search(
    rows: Array,
    types: Array,
    log_frequency: Array,
    is_form: Array,
    forms: tuple[int, int],
    base_bits: float,
    unit: int,
    min_frequency: int,
    sign: int,
    best: Array,
    top: int,
    limit: int,
    order: Array,
    thread: int,
    threads: int,
) -> Array:
    """The catenae of one size that could be among the `top`, each followed by its frequency.

    `best` holds, in rising order, the highest MIs found so far, after minus infinity if too few.
    `unit` is the tally's column that counts as frequency. With `sign` -1, MI is negated, and so the
    lowest are found. Stops early past `limit` catenae.
    """
    size = rows.shape[1] - 1
    tally, seen = np.zeros((len(is_form), 4), np.int32), np.empty(len(is_form), np.int32)
    path, load = np.zeros(size + 1, np.int32), np.zeros(threads, np.int64)
    heap = [mi for mi in best]  # noqa: C416 - numba types this faster than list()
    commonest = 0.0
    for each in log_frequency:
        commonest = max(commonest, each)
    found = [np.int32(0) for _ in range(0)]
    stack = [(0, 0, 0, len(rows), 0, base_bits)]
    while stack and len(found) <= limit * (size + 1):
        depth, path[depth], start, end, forms_so_far, bits = stack.pop()
        node, missing, dealt = order[depth, start:end], size - depth - 1, 1
        distinct = _count(rows, node, depth, types, tally, seen)
        floor = heap[0] - SLACK * (1 + abs(heap[0]))
        # No element is rarer than its catena, so MI is at most frequency * bits. Most end here.
        least = max(
            min_frequency, floor / bits if sign > 0 and unit == SENTENCES and bits > 0 else 0
        )
        # The first symbols seen tend to be frequent; popping them first raises the floor early.
        for i in range(distinct - 1, -1, -1):
            symbol = seen[i]
            frequency, instances = tally[symbol, unit], tally[symbol, INSTANCES]
            if frequency < least:
                continue
            now_forms, now_bits = forms_so_far + is_form[symbol], bits - log_frequency[symbol]
            if not forms[0] - missing <= now_forms <= forms[1]:
                continue
            if missing == 0:
                mi = sign * frequency * (now_bits + math.log2(frequency))
                if mi >= floor:
                    for position in range(1, size):
                        found.append(path[position])
                    found.append(symbol)
                    found.append(frequency)
                    if len(heap) < top:
                        heapq.heappush(heap, mi)
                    else:
                        heapq.heappushpop(heap, mi)
                continue
            if sign > 0:
                bound = _bound(frequency, now_bits, missing if unit == SENTENCES else 0)
            else:  # -MI is at most f * (the commonest symbol's bits for each gap - bits - log2 f)
                bound = _bound(frequency, missing * commonest - now_bits, 2)
            if (depth > 0 or _is_mine(load, instances, thread)) and floor <= bound:
                tally[symbol, CURSOR] = dealt
                stack.append((depth + 1, symbol + 0, dealt, dealt + instances, now_forms, now_bits))
                dealt += instances
        if dealt > 1:
            _deal(rows, node, depth, types, tally, order[depth + 1])
        _clear(tally, seen, distinct)
    return np.array(found, np.int32).reshape(-1, size + 1)


@compiled
def look_up(
    rows: Array,
    types: Array,
    symbols: int,
    wanted: Array,
    counts: Array,
    offsets: Array,
    occurrences: Array,
    order: Array,
    thread: int,
    threads: int,
) -> None:
    """Write the tally of each catena in `wanted` (sorted, distinct) to `counts`.

    If `occurrences` has room, each catena's rows are written there too, from 1 + its offset.
    """
    size = rows.shape[1] - 1
    tally, seen = np.zeros((symbols, 4), np.int32), np.empty(symbols, np.int32)
    load = np.zeros(threads, np.int64)
    stack = [(0, 0, len(rows), 0, len(wanted))]
    while stack:
        depth, start, end, following, last = stack.pop()
        node, is_leaf, dealt = order[depth, start:end], depth == size - 1, 1
        distinct = _count(rows, node, depth, types, tally, seen)
        while following < last:
            first, symbol = following, wanted[following, depth]
            while following < last and wanted[following, depth] == symbol:
                following += 1
            instances = tally[symbol, INSTANCES]
            if instances == 0 or (depth == 0 and not _is_mine(load, instances, thread)):
                continue
            if is_leaf:
                for column in range(CURSOR):
                    counts[first, column] = tally[symbol, column]
                tally[symbol, CURSOR] = offsets[first] + 1
            else:
                tally[symbol, CURSOR] = dealt
                stack.append((depth + 1, dealt, dealt + instances, first, following))
                dealt += instances
        if dealt > 1:
            _deal(rows, node, depth, types, tally, order[depth + 1])
        elif is_leaf and len(occurrences):
            _deal(rows, node, depth, types, tally, occurrences)
        _clear(tally, seen, distinct)
