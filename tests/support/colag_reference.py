"""The CoLAG learners in plain Python, straight from their definitions, to check the fast ones.

It takes only languages and trees from the product, and those are checked against published data.
"""

import random
from collections import defaultdict
from functools import cache
from itertools import pairwise

from harness_plugins.colag import api

NAMES = [parameter.name for parameter in api.PARAMETERS]
BIT = {name: 4096 >> place for place, name in enumerate(NAMES)}
GRAMMARS = api.GRAMMARS
VALID = set(GRAMMARS)
NEIGHBOURS = {g: [g ^ bit for bit in BIT.values() if g ^ bit in VALID] for g in GRAMMARS}


@cache
def languages():
    sentences = [(each.force, each.pattern) for each in api.select().sentences]
    return {g: frozenset(sentences[id] for id in api.language(g).ids.tolist()) for g in GRAMMARS}


def shared_by(grammars):
    values = {name: {int(g & bit > 0) for g in grammars} for name, bit in BIT.items()}
    return {name: min(seen) for name, seen in values.items() if len(seen) == 1}


def adopt(grammar, values):
    for name, value in values.items():
        grammar = grammar | BIT[name] if value else grammar & ~BIT[name]
    return grammar


@cache
def trees(sentence):
    """Each tree of the sentence, with its signature."""
    derivations = api.get_sentence(" ".join(sentence)).derivations
    return [(each.tree, shared_by(each.grammars)) for each in derivations]


def leaves(node, above=()):
    """Each leaf, with the nodes above it."""
    if not node.children:
        return [(node, above)]
    return [each for child in node.children for each in leaves(child, (*above, id(node)))]


def movements(tree):
    return sum("SLASH" in leaf.label for leaf, _ in leaves(tree))


def attachments(tree):
    above = [set(nodes) for leaf, nodes in leaves(tree) if "NULL" not in leaf.label]
    return [len(before - after) for before, after in pairwise(above)]


def best_parses(sentence, rank):
    inverted = sentence[0] == "Q" and "ka" not in sentence[1].split()
    extras = [{"ItoC": 1}, {"QInv": 1}] if inverted else [{}]
    best = min(rank(tree) for tree, _ in trees(sentence))
    return [
        signature | extra
        for tree, signature in trees(sentence)
        for extra in extras
        if rank(tree) == best
    ]


def common_values(sentence):
    first, *others = (signature.items() for _, signature in trees(sentence))
    return [dict(set(first).intersection(*others))]


ADOPTABLE = {
    "stl-strong": cache(common_values),
    "stl-waiting": cache(lambda s: [trees(s)[0][1] if len(trees(s)) == 1 else {}]),
    "stl-random": cache(lambda s: best_parses(s, lambda tree: 0)),
    "stl-minimal-chain": cache(lambda s: best_parses(s, movements)),
    "stl-local-attachment": cache(lambda s: best_parses(s, attachments)),
}
LEARNERS = ("edbg", "tla", "tla-no-greediness", "tla-no-svc", *ADOPTABLE)


def candidates(learner, grammar, sentence):
    """What a learner chooses among, evenly, when its grammar fails on the sentence."""
    if learner in ("edbg", "tla-no-svc"):
        return GRAMMARS
    if learner in ("tla", "tla-no-greediness"):
        return NEIGHBOURS[grammar]
    return [adopt(grammar, values) for values in ADOPTABLE[learner](sentence)]


def after_error(learner, grammar, sentence, rng):
    candidate = rng.choice(candidates(learner, grammar, sentence))
    if learner in ("tla", "tla-no-svc") and sentence not in languages()[candidate]:
        return grammar
    return candidate


@cache
def endings(learner, target):
    """The outcome of each grammar that ends a trial."""
    language = languages()
    goal = language[target]
    ends = {
        g: "converged" if language[g] == goal else "superset"
        for g in GRAMMARS
        if goal <= language[g]
    }
    if learner in ("edbg", "tla-no-greediness", "tla-no-svc"):
        return ends
    sources = defaultdict(set)
    for g in GRAMMARS:
        errors = goal - language[g]
        if learner == "tla":
            reached = (h for h in NEIGHBOURS[g] if not errors.isdisjoint(language[h]))
        else:
            options = set().union(*(distinct_options(learner, s) for s in errors))
            reached = (g & ~mask | ones for mask, ones in options)
        for h in reached:
            sources[h].add(g)
    hopeful, newest = set(ends), set(ends)
    while newest := set().union(*(sources[h] for h in newest)) - hopeful:
        hopeful |= newest
    return ends | dict.fromkeys(VALID - hopeful, "stuck")


@cache
def distinct_options(learner, sentence):
    options = ADOPTABLE[learner](sentence)
    return {(sum(map(BIT.get, values)), adopt(0, values)) for values in options}


def race(learner, target, trials, seed=0):
    """The outcome and the cost of each trial."""
    rng, language, ends = random.Random(seed), languages(), endings(learner, target)
    sentences, results = sorted(language[target]), []
    for _ in range(trials):
        grammar, cost = rng.choice(GRAMMARS), 0
        while grammar not in ends:
            sentence = rng.choice(sentences)
            cost += 1
            if sentence not in language[grammar]:
                grammar = after_error(learner, grammar, sentence, rng)
        results.append((ends[grammar], cost))
    return results


def race_variational(
    target, trials, rate, threshold, limit, penalty=False, skip_irrelevant=False, undecided=""
):
    rng, language = random.Random(0), languages()
    sentences, results = sorted(language[target]), []
    marks = {s: api.get_sentence(" ".join(s)).irrelevance for s in sentences}
    for _ in range(trials):
        weights, cost, outcome = dict.fromkeys(NAMES, 0.5), 0, "cut off"
        while cost < limit and outcome == "cut off":
            sentence, cost, grammar = rng.choice(sentences), cost + 1, None
            while grammar not in VALID:
                grammar = sum(BIT[name] for name in NAMES if rng.random() < weights[name])
            parsed = sentence in language[grammar]
            for name, mark in zip(NAMES, marks[sentence], strict=True):
                if (parsed or penalty) and not (skip_irrelevant and mark == "~"):
                    weights[name] += rate * ((bool(grammar & BIT[name]) == parsed) - weights[name])
            awaited = (weights[name] for name in NAMES if name not in undecided.split(","))
            if all(min(weight, 1 - weight) < threshold for weight in awaited):
                reached = sum(BIT[name] for name in NAMES if weights[name] > 0.5)
                outcome = endings("edbg", target).get(reached, "wrong")
        results.append((outcome, cost))
    return results


def no_defaults_step(weights, force, pattern, aggressive, conservative):
    """Change the weights as the No-Defaults learner does on one sentence."""
    full = pattern.split()
    words = [word.split("[")[0] for word in full]
    at, dec, wh = words.index, force == "DEC", "[+WH]" in pattern

    def move(rate=aggressive, **values):
        for name, value in values.items():
            weights[name] += rate * (value - weights[name])

    def low(*names):
        return all(weights[name] < 0.5 for name in names)

    def high(*names):
        return all(weights[name] > 0.5 for name in names)

    def has(*tokens, among=words):
        return set(tokens) <= set(among)

    def run(*tokens):
        return any(tuple(words[i : i + len(tokens)]) == tokens for i in range(len(words)))

    displaced = has("O1", "O2", "P", "O3") and not (
        at("O1") < at("O2") < at("P") == at("O3") - 1
        or at("O3") + 1 == at("P") < at("O2") < at("O1")
    )
    if dec and has("S", "O1", among=full):
        if 0 < at("O1") < at("S"):
            move(SP=1)
        elif 0 < at("S") < at("O1"):
            move(SP=0)
    if has("P", "O3", among=full):
        if at("O3") > 0 and run("O3", "P"):
            move(HIP=1)
        elif at("O3") > 0 and run("P", "O3"):
            move(HIP=0)
    elif force == "IMP" and run("O1", "Verb"):
        move(HIP=1)
    elif force == "IMP" and run("Verb", "O1"):
        move(HIP=0)
    head = "ka" if has("ka") else "Aux"
    if force == "Q" and words[-1] == head:
        move(HCP=1)
    elif force == "Q" and words[0] == head:
        move(HCP=0)
    if low("NT") and high("TM") and (dec or wh) and "[+WA]" not in pattern:
        move(OPT=1)
    elif low("NT"):
        if dec and words[0] in ("Verb", "Aux", "Not", "Never"):
            move(OPT=1)
        if wh and words[0] in ("Verb", "Aux", "Not", "Never", "ka"):
            move(OPT=1)
        elif displaced:
            move(conservative, OPT=0)
    if dec and displaced:
        move(conservative, NS=0) if has("S") else move(NS=1, OPT=1)
    if dec and has("O2") and not has("O1"):
        move(NT=1, OPT=0)
    if dec and has("S", "O1", "O2", "O3", "Adv"):
        move(conservative, NT=0)
    if wh and ("[+WH]" in full[0] or (words[0], full[1]) == ("P", "O3[+WH]")):
        move(conservative, WHM=1)
    elif wh:
        move(WHM=0)
    if has("P", "O3") and abs(at("P") - at("O3")) > 1:
        move(PI=1)
    elif has("P", "O3", among=words[:2]):
        move(conservative, PI=0)
    if "[+WA]" in pattern:
        move(TM=1)
    elif has("O1", "O2", among=full) and abs(at("O1") - at("O2")) > 1:
        move(TM=0)
    if dec and has("O1") and not has("Aux") and at("O1") and abs(at("O1") - at("Verb")) > 1:
        move(VtoI=1, AH=0)
    if has("Aux"):
        move(conservative, VtoI=0)
    if dec and has("S", among=full) and has("Aux"):
        gaps = ((), ("Not",), ("Never",))
        if low("SP", "HIP"):
            stays = run("S", "Aux") and at("S") > 0
            rises = (low("HCP") and at("Aux") < at("S")) or (high("HCP") and words[-1] == "Aux")
        elif high("SP", "HIP"):
            stays = run("Aux", "S") and at("Aux") > 0
            rises = high("HCP") and words[-2:] == ["S", "Aux"]
            rises |= low("HCP") and at("Aux") < at("Verb")
        elif high("SP", "HCP") and low("HIP"):
            stays, rises = any(run("Aux", *gap, "Verb") for gap in gaps), True
        elif low("SP", "HCP") and high("HIP"):
            stays, rises = any(run("Verb", *gap, "Aux") for gap in gaps), True
        else:
            start, end = sorted((at("Aux"), at("Verb")))
            stays, rises = False, any(word in ("S", "O1", "O2") for word in full[start:end])
        if stays:
            move(ItoC=0)
        elif rises:
            move(ItoC=1, AH=0)
    elif dec and has("Never", "O1") and not has("Aux"):
        if low("HIP") and run("Never", "Verb", "O1"):
            move(ItoC=0)
        if high("HIP") and run("O1", "Verb", "Never") and at("O1") > 0:
            move(ItoC=0)
    elif has("Never", "Aux") and (
        (high("SP") and low("HIP", "HCP")) or (low("SP") and high("HIP", "HCP"))
    ):
        move(conservative, ItoC=1)
    for no in ("Not", "Never") if dec and not has("Aux") and low("ItoC") else ():
        if (low("HIP") and run(no, "Verb", "O1")) or (high("HIP") and run("O1", "Verb", no)):
            move(AH=1, VtoI=0)
    if has("Aux"):
        move(conservative, AH=0)
    if has("ka"):
        move(QInv=0, ItoC=0)
    elif force == "Q" and not wh:
        move(QInv=1)
