"""The compiled learners. They share one file because numba's cache misses edits to other files.

A trial's n-th random number is a function of its seed and of n alone (SplitMix64). Its high half
picks the sentence and its low half serves the learner. So no thread can change a trial, and a
trial that was raced can be followed again, sentence by sentence.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from harness.helpers.compiling import cached_njit

from ..generator.grammar_sets import Array

compiled = cached_njit(nogil=True)
# These allocate nothing, so they can do without reference counts, which take 20 times the work.
inlined = njit(forceinline=True, _nrt=False)

# A switching learner's kind is a sum of these. With none it is the error-driven blind guesser.
SINGLE_VALUE = 1  # the candidate is a neighbour
TREELETS = 2  # the candidate is the grammar with one of the sentence's treelets
GREEDY = 4  # a candidate must have the sentence
RESTLESS = 8  # it switches even if its grammar has the sentence

_BLOCK = 64
_SIZE = 13
_NEGLIGIBLE = 1e-30  # weights stay clear of subnormal numbers, which are slow on some processors


class Switching(NamedTuple):
    """A learner that holds one grammar."""

    sets: Array
    rows: Array
    place: Array
    grammars: Array
    free_bits: Array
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
    first: Array
    """The weights to start from."""
    movable: Array
    """For each sentence, the bits whose weights it may move."""
    rates: Array
    penalty: bool
    threshold: float
    """How near all weights must be to 0 or 1 to end a trial. Below 0 they never do."""
    undecided: int
    """The bits of the weights that need not come so near."""
    starts: Array
    """Where each sentence's rows begin in `moves`. Empty for a learner that parses."""
    moves: Array
    """Rows of: bits that must be low, high, not low, not high; then weight, value and rate."""


@inlined
def _chance(seed: int, count: int) -> int:
    z = np.uint64(seed) + np.uint64(count) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))  # type: ignore[return-value]


# Indices are unsigned, so that numba leaves out its test for negative ones.
@inlined
def _pick(chance: int, count: int) -> np.uint64:
    """A number below `count`, from the low half."""
    return (np.uint64(chance) & np.uint64(0xFFFFFFFF)) * np.uint64(count) >> np.uint64(32)


@inlined
def _sentence(chance: int, count: int) -> np.uint64:
    return (np.uint64(chance) >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)


@inlined
def _has(rule: Switching | Weighing, row: int, grammar: int) -> bool:
    place = np.uint16(rule.place[np.uint16(grammar)])
    return bool(rule.sets[np.uint32(row), place >> np.uint8(3)] >> (place & 7) & 1)


@compiled
def heard(seed: int, sentences: int, start: int, stop: int) -> Array:
    """The indices of a trial's sentences, from the one after `start` to number `stop`."""
    indices = np.empty(stop - start, np.int64)
    for count in range(start + 1, stop + 1):
        indices[count - start - 1] = _sentence(_chance(seed, count), sentences)
    return indices


@inlined
def _any_grammar(rule: Switching, chance: int) -> int:
    return int(rule.grammars[_pick(chance, len(rule.grammars))])


@inlined
def _neighbour(rule: Switching, grammar: int, chance: int) -> int:
    """Flip bits at random until the result is valid."""
    count = len(rule.free_bits)
    while True:
        # One flip in seven is invalid, too many to predict, so a second is at hand with no branch.
        first = grammar ^ rule.free_bits[_pick(chance, count)]
        second = grammar ^ rule.free_bits[_pick(np.uint64(chance) * np.uint64(count), count)]
        neighbour = first ^ (first ^ second) & (rule.place[np.uint16(first)] >> 15)
        if rule.place[np.uint16(neighbour)] >= 0:
            return int(neighbour)
        chance = _chance(chance, 1)


@inlined
def _switch(rule: Switching, kind: int, grammar: int, sentence: int, chance: int) -> int:
    row = rule.rows[sentence]
    if kind & SINGLE_VALUE:
        candidate = _neighbour(rule, grammar, chance)
    elif kind & TREELETS:
        first, end = rule.starts[sentence], rule.starts[1:][sentence]
        treelets = first + np.int64(_pick(chance, end - first))
        candidate = grammar & ~rule.masks[treelets] | rule.ones[treelets]
    else:
        candidate = _any_grammar(rule, chance)
    if kind & GREEDY and not _has(rule, row, candidate):
        return grammar
    if not kind & RESTLESS and _has(rule, row, grammar):
        return grammar
    return int(candidate)


@inlined
def _trial(
    rule: Switching, kind: int, endings: Array, seed: int, limit: int, chances: Array
) -> tuple[int, int]:
    grammar = _any_grammar(rule, _chance(seed, 0))
    if endings[grammar] and not kind & RESTLESS:  # which holds no hypothesis until it hears one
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
            for each in range(0 if marked[grammar] else len(rows)):
                adopted = grammar & ~masks[each] | ones[each]
                if marked[np.uint16(adopted)] and not _has(rule, rows[each], grammar):
                    marked[grammar] = changed = True
                    break
    return marked


@inlined
def _move(weights: Array, index: int, value: int, rate: float) -> None:
    weights[index] = max(weights[index] + rate * (value - weights[index]), _NEGLIGIBLE)


@inlined
def _beyond(weights: Array, low: float, high: float) -> tuple[int, int]:
    """The bits of the weights below `low`, and of those above `high`."""
    below = above = 0
    for index in range(_SIZE):
        below |= (weights[index] < low) << index
        above |= (weights[index] > high) << index
    return below, above


@inlined
def _parse_and_weigh(rule: Weighing, weights: Array, sentence: int, chance: int) -> None:
    grammar = draws = 0
    while not draws or rule.place[grammar] < 0:
        grammar = 0
        for index in range(_SIZE):
            draws += 1
            grammar |= (np.uint32(_chance(chance, draws)) < weights[index] * 2.0**32) << index
    parsed = _has(rule, rule.rows[sentence], grammar)
    if parsed or rule.penalty:
        towards = grammar if parsed else ~grammar
        for index in range(_SIZE):
            rate = rule.rates[0] * (rule.movable[sentence] >> index & 1)
            _move(weights, index, towards >> index & 1, rate)


@inlined
def _heed_cues(rule: Weighing, weights: Array, sentence: int) -> None:
    moves = rule.moves
    for row in range(rule.starts[sentence], rule.starts[1:][sentence]):
        if moves[row, 0] | moves[row, 1] | moves[row, 2] | moves[row, 3]:
            low, high = _beyond(weights, 0.5, 0.5)
            if moves[row, 0] & ~low or moves[row, 1] & ~high:
                continue
            if moves[row, 2] & low or moves[row, 3] & high:
                continue
        if rule.movable[sentence] >> moves[row, 4] & 1:
            _move(weights, moves[row, 4], moves[row, 5], rule.rates[moves[row, 6]])


@inlined
def _weigh(rule: Weighing, weights: Array, sentence: int, chance: int) -> None:
    if len(rule.starts):
        _heed_cues(rule, weights, sentence)
    else:
        _parse_and_weigh(rule, weights, sentence, chance)


@compiled
def race_weighing(rule: Weighing, seeds: Array, limit: int) -> tuple[Array, Array, Array]:
    """Each trial's last weights, whether they had passed the threshold, and its cost."""
    last, settled = np.empty((len(seeds), _SIZE)), np.zeros(len(seeds), np.bool_)
    costs = np.zeros(len(seeds), np.int32)
    for trial, seed in enumerate(seeds):
        weights, cost = rule.first.copy(), 0
        while not settled[trial] and cost < limit:
            cost += 1
            chance = _chance(seed, cost)
            _weigh(rule, weights, _sentence(chance, len(rule.rows)), chance)
            below, above = _beyond(weights, rule.threshold, 1 - rule.threshold)
            settled[trial] = below | above | rule.undecided == (1 << _SIZE) - 1
        last[trial], costs[trial] = weights, cost
    return last, settled, costs


@compiled
def follow_weighing(rule: Weighing, sentences: Array, seed: int) -> Array:
    """The first weights, and those after each sentence."""
    path, weights = np.empty((len(sentences) + 1, _SIZE)), rule.first.copy()
    path[0] = weights
    for count, sentence in enumerate(sentences, 1):
        _weigh(rule, weights, np.uint64(sentence), _chance(seed, count))
        path[count] = weights
    return path
