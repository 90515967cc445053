"""The compiled loops. They share one file because numba's cache misses edits to other files.

A *row* is one connected set: its sentence, then the type of each word in sentence order. Both walks
partition the rows position by position. A node of a walk is a catena's first elements, with the
rows that show them; those stay in sentence order, so a change of sentence is easy to count.
Plain loops stand for some of numpy's calls, such as `max`, which numba is slow to compile.
"""

import heapq
import math
from typing import Any, NamedTuple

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
u = np.uint64  # an unsigned index spares a test for negatives

# The columns of a tally, which has a row for each symbol. LAST_SENTENCE counts from 1.
# So does CURSOR: rows that no child wants are dealt to place 0, which spares a test for them.
INSTANCES, SENTENCES, LAST_SENTENCE, CURSOR = range(4)
BLOCK = 256
AHEAD = 48
_NUMBERED_AT_ONCE = 1 << 16
# Keeps ties, and catenae whose MI differs from the last one's only by rounding.
SLACK = 2e-9


class Goal(NamedTuple):
    """What a search among the catenae of one size is after."""

    top: int
    sign: int
    """A catena's score is its MI times this, so -1 finds the lowest."""
    fewest_forms: int
    most_forms: int
    unit: int
    """The tally's column that counts as frequency."""
    min_frequency: int
    base_bits: float
    """MI is f * (base_bits + log2 f - the log frequencies of the elements)."""
    limit: int
    """The search stops early past this many catenae."""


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
    parent: Array,
    sentence: Array,
    word_type: Array,
    start: int,
    end: int,
    group_of_type: Array,
    counts: Array,
    rows: Array,
    limit: int,
) -> None:
    """Count the sets among the words from `start` to `end`, in `counts[group, size]`.

    A set's group is that of its first word's type, and -1 leaves it out. If `rows` has room, each
    set of the largest size is written there, at its count, and the other counts mean nothing.
    Stops early when a count passes `limit`.

    A set grows from its first word. Each step takes one word from the frontier and gives up those
    before it, so each set is met once.
    """
    size = counts.shape[1] - 1
    # Words are numbered from `base`, the first of their sentence to start a set.
    base = sentence_end = start
    head, last_child, sibling = _scratch(end - start), _scratch(end - start), _scratch(end - start)
    frontier, reached_from = _scratch(end - start), _scratch(end - start)
    untried, frontier_end, members = _scratch(size), _scratch(size), _scratch(size)
    in_order, types_in_order = _scratch(size), _scratch(size)
    later_words = size - 1 if len(rows) else 0  # that a word needs, if it is to matter
    for index in range(start, end - later_words):
        group = group_of_type[u(word_type[u(index)])]
        if (group < 0) | (sentence[u(index + later_words)] != sentence[u(index)]):
            continue
        if index >= sentence_end:
            base = index
            sentence_end = _link(parent, sentence, base, end, head, last_child, sibling)
        first, depth = index - base, 0
        frontier[0], reached_from[0], untried[0], frontier_end[0] = first, first, 0, 1
        while depth >= 0:
            place, filled = untried[u(depth)], frontier_end[u(depth)]
            if place == filled:
                depth -= 1
                continue
            word, previous = frontier[u(place)], reached_from[u(place)]
            members[u(depth)], untried[u(depth)] = word, place + 1
            counts[u(group), u(depth + 1)] += 1

            frontier[u(filled)], reached_from[u(filled)] = head[u(word)], word
            filled += (head[u(word)] > first) & (head[u(word)] != previous)
            child = last_child[u(word)]
            while child > first:
                frontier[u(filled)], reached_from[u(filled)] = child, word
                filled += child != previous
                child = sibling[u(child)]
            if depth + 2 < size:
                depth += 1
                untried[u(depth)], frontier_end[u(depth)] = place + 1, filled
                continue

            # Each word that is left on the frontier completes a set.
            row = counts[u(group), u(size)]
            counts[u(group), u(size)] = row + filled - place - 1
            if max(row, counts[u(group), u(size - 1)]) > limit:
                return
            if len(rows) and filled > place + 1:
                for i in range(size - 1):
                    rank = 0
                    for j in range(size - 1):
                        rank += members[u(j)] < members[u(i)]
                    in_order[u(rank)] = members[u(i)]
                    types_in_order[u(rank)] = word_type[u(base + members[u(i)])]
                for last in range(place + 1, filled):
                    word, column = frontier[u(last)], 1
                    for i in range(size - 1):
                        is_later = in_order[u(i)] > word
                        rows[u(row), u(1 + i + is_later)] = types_in_order[u(i)]
                        column += not is_later
                    rows[u(row), u(column)] = word_type[u(base + word)]
                    rows[u(row), 0] = sentence[u(index)]
                    row += 1


@inner
def _scratch(words: int) -> Array:
    return np.empty(words + 1, np.int64)


@inner
def _link(
    parent: Array,
    sentence: Array,
    base: int,
    end: int,
    head: Array,
    last_child: Array,
    sibling: Array,
) -> int:
    """Write the links among a sentence's words from `base` on, and say where the sentence ends.

    `sibling` leads to the one before. A link to no such word is negative.
    """
    words = 0
    while base + words < end and sentence[u(base + words)] == sentence[u(base)]:
        last_child[u(words)] = -1
        words += 1
    for word in range(words):
        above = parent[u(base + word)] - base
        head[u(word)] = -1 if above == word else above
        if head[u(word)] >= 0:
            sibling[u(word)], last_child[u(above)] = last_child[u(above)], word
    return base + words


def new_order(rows: Array, first_depth: int) -> Array:
    """Where one walk keeps its nodes' rows, by depth. At its first depth they stand as they are.

    It has room for the worst case, but only the pages that get written take up memory. numpy asks
    for huge pages, which numba does not.
    """
    order = np.empty((rows.shape[1] - 1, 3 * len(rows) + 1), np.int32)
    for start in range(0, len(rows), _NUMBERED_AT_ONCE):
        end = min(start + _NUMBERED_AT_ONCE, len(rows))
        order[first_depth, start:end] = np.arange(start, end, dtype=np.int32)
    return order


@inner
def _gather(rows: Array, node: Array, start: int, depth: int, types: Array, block: Array) -> int:
    """Copy what some of a node's rows show next: three symbols, then the sentence. Say how many.

    A loop that both follows these look-ups and writes where they lead waits for each in turn.
    """
    size, address = min(len(block), len(node) - start), np.int64(rows.ctypes.data) + 8
    for i in range(size):
        # A node's rows lie far apart, so that in a large corpus each is a trip to main memory.
        ahead = u(min(start + i + AHEAD, len(node) - 1))
        _prefetch(address + node[ahead] * rows.strides[0])
        row = u(node[u(start + i)])
        word_type = u(rows[row, u(depth + 1)])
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
            row = node[u(start + i)]
            form, tag, relation = block[i, 0], block[i, 1], block[i, 2]
            a, b, c = tally[form, CURSOR], tally[tag, CURSOR], tally[relation, CURSOR]
            out[u(a)] = out[u(b)] = out[u(c)] = row
            tally[form, CURSOR] = a + (a != 0)
            tally[tag, CURSOR] = b + (b != 0)
            tally[relation, CURSOR] = c + (c != 0)


@inner
def _clear(tally: Array, seen: Array, distinct: int) -> None:
    for i in range(distinct):
        for column in range(4):
            tally[seen[i], column] = 0


@inner
def _share_out(tally: Array, seen: Array, distinct: int, load: Array, thread: int) -> None:
    """Give each symbol to the least loaded thread, and forget those that others get.

    Every thread decides alike.
    """
    for i in range(distinct):
        symbol, chosen = seen[i], 0
        for other in range(len(load)):
            if load[other] < load[chosen]:
                chosen = other
        load[chosen] += tally[symbol, INSTANCES]
        if chosen != thread:
            tally[symbol, INSTANCES] = tally[symbol, SENTENCES] = 0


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


@inner
def _promise(goal: Goal, frequency: int, bits: float, missing: int, commonest: float) -> float:
    """The best that a catena which extends a node could score."""
    if goal.sign > 0:
        return float(_bound(frequency, bits, missing if goal.unit == SENTENCES else 0))
    # -MI is at most f * (the commonest symbol's bits for each gap - bits - log2 f).
    return float(_bound(frequency, missing * commonest - bits, 2))


@inner
def _floor(heap: list[float]) -> float:
    """The least score that may still be among the best."""
    return heap[0] - SLACK * (1 + abs(heap[0]))


@compiled
def search(
    rows: Array,
    firsts: Array,
    offsets: Array,
    types: Array,
    log_frequency: Array,
    is_form: Array,
    goal: Goal,
    best: Array,
    order: Array,
    thread: int,
    threads: int,
) -> Array:
    """The catenae of one size that could be among the best, each followed by its frequency.

    Only those are tried that start with one of the symbols `firsts`, whose rows lie between
    `offsets`. `best` holds, in rising order, the highest scores so far, after minus infinity if
    they are too few. Threads share out the second elements.
    """
    size = rows.shape[1] - 1
    tally, seen = np.zeros((len(is_form), 4), np.int32), np.empty(len(is_form), np.int32)
    path, load = np.zeros(size + 1, np.int32), np.zeros(threads, np.int64)
    heap = [score for score in best]  # noqa: C416 - numba types this faster than list()
    commonest = 0.0
    for each in log_frequency:
        commonest = max(commonest, each)
    found = [np.int32(0) for _ in range(0)]
    stack: list[Any] = [(0, 0, 0, 0, 0, 0.0) for _ in range(0)]
    for i in range(len(firsts) - 1, -1, -1):
        symbol, start, end = firsts[i], offsets[i], offsets[i + 1]
        bits = goal.base_bits - log_frequency[symbol]
        if _floor(heap) <= _promise(goal, end - start, bits, size - 1, commonest):
            stack.append((1, symbol, start, end, is_form[symbol], bits))
    while stack and len(found) <= goal.limit * (size + 1):
        depth, path[depth], start, end, forms_so_far, bits = stack.pop()
        node, missing, dealt = order[depth, start:end], size - depth - 1, 1
        distinct = _count(rows, node, depth, types, tally, seen)
        if depth == 1:
            _share_out(tally, seen, distinct, load, thread)
        floor, least = _floor(heap), float(goal.min_frequency)
        if goal.sign > 0 and goal.unit == SENTENCES and bits > 0:
            # No element is rarer than its catena, so MI is at most frequency * bits. Most end here.
            least = max(least, floor / bits)
        # The first symbols seen tend to be frequent; popping them first raises the floor early.
        for i in range(distinct - 1, -1, -1):
            symbol = np.int64(seen[i])
            frequency, instances = np.int64(tally[symbol, goal.unit]), tally[symbol, INSTANCES]
            if frequency < least:
                continue
            now_forms, now_bits = forms_so_far + is_form[symbol], bits - log_frequency[symbol]
            if not goal.fewest_forms - missing <= now_forms <= goal.most_forms:
                continue
            if missing == 0:
                score = goal.sign * frequency * (now_bits + math.log2(frequency))
                if score >= floor:
                    for position in range(1, size):
                        found.append(path[position])
                    found.append(np.int32(symbol))
                    found.append(np.int32(frequency))
                    if len(heap) < goal.top:
                        heapq.heappush(heap, score)
                    else:
                        heapq.heappushpop(heap, score)
            elif floor <= _promise(goal, frequency, now_bits, missing, commonest):
                tally[symbol, CURSOR] = dealt
                stack.append((depth + 1, symbol, dealt, dealt + instances, now_forms, now_bits))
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
    offsets: Array,
    occurrences: Array,
    order: Array,
) -> Array:
    """The tally of each catena in `wanted`, which are sorted and distinct.

    If `occurrences` has room, each catena's rows are written there too, from 1 + its offset.
    """
    size = rows.shape[1] - 1
    tally, seen = np.zeros((symbols, 4), np.int32), np.empty(symbols, np.int32)
    counts = np.zeros((len(wanted), CURSOR), np.int64)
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
            if instances == 0:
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
    return counts
