"""The compiled learners. They share one file because numba's cache misses edits to other files.

A trial's n-th random number is a function of its seed and of n alone (SplitMix64). Its high half
picks the sentence and its low half serves the learner. So no thread can change a trial, and a
trial that was raced can be followed again, sentence by sentence.
"""

from typing import NamedTuple

import numpy as np

from harness.helpers.compiling import cached_njit, inlined_njit

from ..generator.grammar_sets import Array

compiled = cached_njit(nogil=True)

# A switching learner's kind is a sum of these. With none it is the error-driven blind guesser.
SINGLE_VALUE = 1  # the candidate is a neighbour
TREELETS = 2  # the candidate is the grammar with one of the sentence's treelets
GREEDY = 4  # a candidate must have the sentence
RESTLESS = 8  # it switches even if its grammar has the sentence

# The columns of `Weighing.moves`. The first four hold the bits of the weights that must be so.
MOVE_COLUMNS = 7
_LOW, _HIGH, _NOT_LOW, _NOT_HIGH, _WEIGHT, _VALUE, _RATE = range(MOVE_COLUMNS)

_BLOCK = 64  # how many random numbers are drawn at once
_PARAMETERS = 13
_ALL_BITS = (1 << _PARAMETERS) - 1
_NEGLIGIBLE = 1e-30  # weights stay clear of subnormal numbers, which are slow on some processors


class Switching(NamedTuple):
    """A learner that holds one grammar."""

    sets: Array
    """The domain's sets of grammars, as rows of bits."""
    rows: Array
    """For each sentence, the row of `sets` with the grammars that have it."""
    place: Array
    """For each id, its bit in such a row, or -1 if it is invalid."""
    grammars: Array
    """Those that the learner may hold."""
    free_bits: Array
    """One for each parameter that it may change."""
    kind: int
    starts: Array
    """Where each sentence's treelets begin in `masks` and `ones`."""
    masks: Array
    ones: Array


class Weighing(NamedTuple):
    """A learner that holds a weight for each parameter. Weight i goes with bit i of an id."""

    sets: Array
    rows: Array
    place: Array
    """These three are as in `Switching`."""
    first: Array
    """The weights to start from."""
    movable: Array
    """For each sentence, the bits whose weights it may move."""
    rates: Array
    penalty: bool = False
    threshold: float = -1.0
    """How near all weights must be to 0 or 1 to end a trial. Below 0 they never do."""
    undecided: int = 0
    """The bits of the weights that need not come so near."""
    starts: Array = np.zeros(0, np.int64)
    """Where each sentence's rows begin in `moves`. Empty for a learner that parses."""
    moves: Array = np.zeros((0, MOVE_COLUMNS), np.int16)
    """A row for each move that a sentence's cues call for."""


@inlined_njit
def _chance(seed: int, count: int) -> int:
    """The `count`-th random number of 64 bits."""
    z = np.uint64(seed) + np.uint64(count) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))  # type: ignore[return-value]


# Indices are unsigned, so that numba leaves out its test for negative ones.
@inlined_njit
def _pick(chance: int, count: int) -> np.uint64:
    """A number below `count`, from the low half."""
    return (np.uint64(chance) & np.uint64(0xFFFFFFFF)) * np.uint64(count) >> np.uint64(32)


@inlined_njit
def _sentence(chance: int, count: int) -> np.uint64:
    """A number below `count`, from the high half."""
    return (np.uint64(chance) >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)


@inlined_njit
def _bit(bits: int, index: int) -> int:
    return (bits >> index) & 1


@inlined_njit
def _has(rule: Switching | Weighing, row: int, grammar: int) -> bool:
    """Whether the grammar has the sentences of this row of `sets`."""
    place = np.uint16(rule.place[np.uint16(grammar)])
    byte = rule.sets[np.uint32(row), place >> np.uint8(3)]
    return bool(_bit(byte, place & 7))


@inlined_njit
def _span(starts: Array, sentence: int) -> tuple[int, int]:
    return starts[sentence], starts[sentence + np.uint64(1)]


@compiled
def heard(seed: int, sentences: int, start: int, stop: int) -> Array:
    """The indices of a trial's sentences, from the one after `start` to number `stop`."""
    indices = np.empty(stop - start, np.int64)
    for count in range(start + 1, stop + 1):
        indices[count - start - 1] = _sentence(_chance(seed, count), sentences)
    return indices


@inlined_njit
def _any_grammar(rule: Switching, chance: int) -> int:
    return int(rule.grammars[_pick(chance, len(rule.grammars))])


@inlined_njit
def _neighbour(rule: Switching, grammar: int, chance: int) -> int:
    """Flip bits at random until the result is valid."""
    count = len(rule.free_bits)
    while True:
        # One flip in seven is invalid, too many for a processor to predict, so two are drawn.
        first = grammar ^ rule.free_bits[_pick(chance, count)]
        second = grammar ^ rule.free_bits[_pick(np.uint64(chance) * np.uint64(count), count)]
        neighbour = first if rule.place[np.uint16(first)] >= 0 else second
        if rule.place[np.uint16(neighbour)] >= 0:
            return int(neighbour)
        chance = _chance(chance, 1)


@inlined_njit
def _adopt(grammar: int, mask: int, ones: int) -> int:
    return (grammar & ~mask) | ones


@inlined_njit
def _switch(rule: Switching, kind: int, grammar: int, sentence: int, chance: int) -> int:
    """The grammar after one sentence."""
    row = rule.rows[sentence]
    if kind & SINGLE_VALUE:
        candidate = _neighbour(rule, grammar, chance)
    elif kind & TREELETS:
        start, end = _span(rule.starts, sentence)
        treelet = start + np.int64(_pick(chance, end - start))
        candidate = _adopt(grammar, rule.masks[treelet], rule.ones[treelet])
    else:
        candidate = _any_grammar(rule, chance)
    if kind & GREEDY and not _has(rule, row, candidate):
        return grammar
    if not kind & RESTLESS and _has(rule, row, grammar):
        return grammar
    return int(candidate)


@inlined_njit
def _trial(
    rule: Switching, kind: int, endings: Array, seed: int, limit: int, chances: Array
) -> tuple[int, int]:
    grammar = _any_grammar(rule, _chance(seed, 0))
    # A restless learner has no hypothesis before its first sentence.
    if endings[grammar] and not kind & RESTLESS:
        return endings[grammar], 0
    for done in range(0, limit, _BLOCK):
        for step in range(_BLOCK):  # a loop of its own, which compiles to vector instructions
            chances[step] = _chance(seed, done + step + 1)
        for step in range(min(_BLOCK, limit - done)):
            chance = chances[step]
            grammar = _switch(rule, kind, grammar, _sentence(chance, len(rule.rows)), chance)
            if endings[np.uint16(grammar)]:
                return endings[grammar], done + step + 1
    return np.int8(0), limit  # type: ignore[return-value]


@compiled
def race_switching(
    rule: Switching, endings: Array, seeds: Array, limit: int
) -> tuple[Array, Array]:
    """Each trial's ending, which is 0 if it was cut off, and its cost."""
    outcomes, costs = np.zeros(len(seeds), np.int8), np.zeros(len(seeds), np.int32)
    chances = np.empty(_BLOCK, np.uint64)
    for trial, seed in enumerate(seeds):
        # The kinds that take longest are named as constants, so that each gets a loop to itself.
        if rule.kind == 0:
            end = _trial(rule, 0, endings, seed, limit, chances)
        elif rule.kind == GREEDY:
            end = _trial(rule, GREEDY, endings, seed, limit, chances)
        elif rule.kind == SINGLE_VALUE:
            end = _trial(rule, SINGLE_VALUE, endings, seed, limit, chances)
        else:
            end = _trial(rule, rule.kind, endings, seed, limit, chances)
        outcomes[trial], costs[trial] = end
    return outcomes, costs


@compiled
def follow_switching(rule: Switching, sentences: Array, seed: int) -> Array:
    """The first grammar, and the one after each sentence."""
    path = np.empty(len(sentences) + 1, np.int16)
    path[0] = grammar = _any_grammar(rule, _chance(seed, 0))
    for count, sentence in enumerate(sentences, 1):
        chance = _chance(seed, count)
        path[count] = grammar = _switch(rule, rule.kind, grammar, np.uint64(sentence), chance)
    return path


@compiled
def climbable(rule: Switching, endings: Array) -> Array:
    """The grammars from which greedy steps to neighbours can lead to an ending."""
    rows, marked = np.unique(rule.rows), endings > 0
    waiting = [np.int64(grammar) for grammar in rule.grammars if marked[grammar]]
    while waiting:
        better = waiting.pop()
        for bit in rule.free_bits:
            grammar = better ^ bit
            if rule.place[grammar] >= 0 and not marked[grammar]:
                for row in rows:
                    if _has(rule, row, better) and not _has(rule, row, grammar):
                        marked[grammar] = True
                        waiting.append(grammar)
                        break
    return marked


@compiled
def adoptable(rule: Switching, endings: Array, rows: Array, masks: Array, ones: Array) -> Array:
    """The grammars from which these treelets, each with its sentence's set, lead to an ending."""
    marked, changed = endings > 0, True
    while changed:
        changed = False
        for grammar in rule.grammars:
            if marked[grammar]:
                continue
            for each in range(len(rows)):
                adopted = _adopt(grammar, masks[each], ones[each])
                if marked[np.uint16(adopted)] and not _has(rule, rows[each], grammar):
                    marked[grammar] = changed = True
                    break
    return marked


@inlined_njit
def _move(weights: Array, index: int, value: int, rate: float) -> None:
    weights[index] = max(weights[index] + rate * (value - weights[index]), _NEGLIGIBLE)


@inlined_njit
def _beyond(weights: Array, low: float, high: float) -> tuple[int, int]:
    """The bits of the weights below `low`, and of those above `high`."""
    below = above = 0
    for index in range(_PARAMETERS):
        below |= (weights[index] < low) << index
        above |= (weights[index] > high) << index
    return below, above


@inlined_njit
def _draw_grammar(rule: Weighing, weights: Array, chance: int) -> int:
    """Each bit is 1 as often as its weight says. An invalid grammar is drawn anew."""
    draws = 0
    while True:
        grammar = 0
        for index in range(_PARAMETERS):
            draws += 1
            is_one = np.uint32(_chance(chance, draws)) < weights[index] * 2.0**32
            grammar |= is_one << index
        if rule.place[grammar] >= 0:
            return grammar


@inlined_njit
def _parse_and_weigh(rule: Weighing, weights: Array, sentence: int, chance: int) -> None:
    grammar = _draw_grammar(rule, weights, chance)
    parsed = _has(rule, rule.rows[sentence], grammar)
    if parsed or rule.penalty:
        towards = grammar if parsed else ~grammar
        for index in range(_PARAMETERS):
            rate = rule.rates[0] if _bit(rule.movable[sentence], index) else 0.0
            _move(weights, index, _bit(towards, index), rate)


@inlined_njit
def _applies(moves: Array, row: int, weights: Array) -> bool:
    """Whether the weights meet a move's conditions."""
    if not moves[row, _LOW] | moves[row, _HIGH] | moves[row, _NOT_LOW] | moves[row, _NOT_HIGH]:
        return True
    low, high = _beyond(weights, 0.5, 0.5)
    if moves[row, _LOW] & ~low or moves[row, _HIGH] & ~high:
        return False
    return not (moves[row, _NOT_LOW] & low or moves[row, _NOT_HIGH] & high)


@inlined_njit
def _heed_cues(rule: Weighing, weights: Array, sentence: int) -> None:
    moves = rule.moves
    start, end = _span(rule.starts, sentence)
    for row in range(start, end):
        index = moves[row, _WEIGHT]
        if _applies(moves, row, weights) and _bit(rule.movable[sentence], index):
            _move(weights, index, moves[row, _VALUE], rule.rates[moves[row, _RATE]])


@inlined_njit
def _weigh(rule: Weighing, weights: Array, sentence: int, chance: int) -> None:
    if len(rule.starts):
        _heed_cues(rule, weights, sentence)
    else:
        _parse_and_weigh(rule, weights, sentence, chance)


@compiled
def race_weighing(rule: Weighing, seeds: Array, limit: int) -> tuple[Array, Array, Array]:
    """Each trial's last weights, whether they had passed the threshold, and its cost."""
    last, settled = np.empty((len(seeds), _PARAMETERS)), np.zeros(len(seeds), np.bool_)
    costs = np.zeros(len(seeds), np.int32)
    for trial, seed in enumerate(seeds):
        weights, cost = rule.first.copy(), 0
        while not settled[trial] and cost < limit:
            cost += 1
            chance = _chance(seed, cost)
            _weigh(rule, weights, _sentence(chance, len(rule.rows)), chance)
            below, above = _beyond(weights, rule.threshold, 1 - rule.threshold)
            settled[trial] = (below | above | rule.undecided) == _ALL_BITS
        last[trial], costs[trial] = weights, cost
    return last, settled, costs


@compiled
def follow_weighing(rule: Weighing, sentences: Array, seed: int) -> Array:
    """The first weights, and those after each sentence."""
    path, weights = np.empty((len(sentences) + 1, _PARAMETERS)), rule.first.copy()
    path[0] = weights
    for count, sentence in enumerate(sentences, 1):
        _weigh(rule, weights, np.uint64(sentence), _chance(seed, count))
        path[count] = weights
    return path
