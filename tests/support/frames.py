"""Frames, word by word and with no arrays, and trees that have few enough of them to repeat."""

from collections import defaultdict

from hypothesis import strategies as st

FORMS = ["a", "A", "b", "a b", "ab", "!", "É", "é"]
TAGS = ["NOUN", "NOUN", "VERB", "PUNCT"]
RELATIONS = ["obj", "obj", "obj", "obj:x", "punct", "discourse:emo", "vocative"]


@st.composite
def tree(draw, longest=4):
    order = draw(st.permutations(range(1, draw(st.integers(1, longest)) + 1)))
    rows = {}
    for done, position in enumerate(order):
        head = draw(st.sampled_from(order[:done])) if done else 0
        relation = draw(st.sampled_from(RELATIONS)) if done else "root"
        form, tag = draw(st.sampled_from(FORMS)), draw(st.sampled_from(TAGS))
        rows[position] = (form, tag, head, relation)
    return [rows[position] for position in sorted(rows)]


def words_of(tree):
    return tuple(form.lower() for form, *_ in tree if any(map(str.isalnum, form)))


def frames_of(tree):
    """By the position of their word."""
    found = {}
    for position, (_, tag, _, relation) in enumerate(tree, 1):
        parts = []
        for other, (_, its_tag, head, its_relation) in enumerate(tree, 1):
            is_left_out = its_relation.split(":")[0] in ("punct", "discourse", "vocative")
            if other == position:
                parts.append(tag)
            elif head == position and its_tag != "PUNCT" and not is_left_out:
                parts.append(its_relation)
        if len(parts) > 1:
            found[position] = f"{relation}: {' '.join(parts)}"
    return found


def known_frames(trees, known_from=3):
    sentences = defaultdict(set)
    for tree in trees:
        for frame in frames_of(tree).values():
            sentences[frame].add(words_of(tree))
    return {frame for frame, having in sentences.items() if len(having) >= known_from}


def written(sentence):
    """A tree from `You/PRON/2/nsubj go/VERB/0/root`."""
    words = (word.split("/") for word in sentence.split())
    return [(form, tag, int(head), relation) for form, tag, head, relation in words]
