"""The shipped requests, and users' files of them."""

import re

import pytest
from harness_plugins.metrics.constructions import Constructions, sets

import harness

# Each tree is FORM/UPOS/HEAD/RELATION, with all the English constructions that it holds.
TREES = {
    "The/DET/3/det big/ADJ/3/amod ball/NOUN/4/nsubj fell/VERB/0/root": (
        "determiner adjective-before-noun adjective-in-subject"
    ),
    "Give/VERB/0/root me/PRON/1/iobj MY/PRON/5/nmod:poss red/ADJ/5/amod ball/NOUN/1/obj": (
        "double-object possessive-pronoun adjective-before-noun"
    ),
    "Give/VERB/0/root it/PRON/1/obj to/ADP/4/case me/PRON/1/obl": (
        "prepositional-dative prepositional-phrase"
    ),
    "Bring/VERB/0/root it/PRON/1/obj to/ADP/4/case school/NOUN/1/obl": "prepositional-phrase",
    "It/PRON/6/nsubj is/AUX/6/cop not/PART/6/advmod Daddy/PROPN/6/nmod:poss ’s/PART/4/case "
    "ball/NOUN/0/root": "copula negation possessive-s",
    "There/PRON/2/expl 's/VERB/0/root milk/NOUN/2/nsubj and/CCONJ/5/cc tea/NOUN/3/conj": (
        "existential coordination"
    ),
    "Can/AUX/3/aux you/PRON/3/nsubj pick/VERB/0/root it/PRON/3/obj up/ADP/3/compound:prt "
    "?/PUNCT/3/punct": "modal inversion yes-no-question transitive particle-verb",
    "Why/ADV/6/advmod is/AUX/6/aux n't/PART/6/advmod the/DET/5/det dog/NOUN/6/nsubj "
    "eating/VERB/0/root ?/PUNCT/6/punct": (
        "wh-question inversion inversion-after-long-subject progressive negation determiner"
    ),
    "It/PRON/4/nsubj:pass has/AUX/4/aux been/AUX/4/aux:pass eaten/VERB/0/root": "perfect passive",
    "It/PRON/2/nsubj fell/VERB/0/root did/AUX/2/parataxis n't/PART/3/advmod it/PRON/3/nsubj "
    "?/PUNCT/2/punct": "tag-question",
    "Wan/VERB/0/root na/PART/3/mark go/VERB/1/xcomp": "want-to to-infinitive",
    "I/PRON/3/nsubj 'm/AUX/3/aux going/VERB/0/root to/PART/5/mark go/VERB/3/xcomp": "to-infinitive",
    "Know/VERB/0/root what/PRON/3/nsubj fell/VERB/1/ccomp ?/PUNCT/1/punct": "complement-clause",
    "When/ADV/3/advmod it/PRON/3/nsubj fell/VERB/5/advcl you/PRON/5/nsubj cried/VERB/0/root "
    "?/PUNCT/5/punct": "adverbial-clause",
    "Towers/NOUN/0/root you/PRON/3/nsubj built/VERB/1/acl:relcl": "relative-clause",
}
WANT = "pattern { W [form=want]; W -[xcomp]-> V }"


@pytest.fixture(scope="module")
def trees():
    """With no lemmas, XPOS or features, of which a request would be refused."""
    blocks = []
    for tree in TREES:
        words = (word.split("/") for word in tree.split())
        rows = [harness.Word(form, upos, int(head), label) for form, upos, head, label in words]
        blocks.append("".join(f"{word.row(place)}\n" for place, word in enumerate(rows, 1)))
    return harness.parse_conllu("\n".join(blocks))


def sentences_with(name, trees):
    return harness.Request.read(name).search(trees).sentences.tolist()


@pytest.mark.parametrize("name", [each.name for each in sets.shipped(sets.ENGLISH)])
def test_an_english_request_finds_its_construction_and_no_other(name, trees):
    expected = [place for place, held in enumerate(TREES.values()) if name in held.split()]
    assert expected
    assert sentences_with(name, trees) == expected


def test_the_universal_requests_find_relations_whatever_their_subtypes(trees):
    relations = "nsubj obj iobj amod case aux cop xcomp ccomp advcl acl conj".split()  # noqa: SIM905
    for construction, relation in zip(sets.shipped(sets.UNIVERSAL), relations, strict=True):
        wanted = r"ADP/\d/case" if relation == "case" else rf"/{relation}\b"
        expected = [place for place, tree in enumerate(TREES) if re.search(wanted, tree)]
        assert sentences_with(construction.name, trees) == expected


@pytest.mark.parametrize(
    ("name", "caught", "spared"),
    [
        ("want-to", "Wanna go?", "I want toast."),
        ("want-to", "you wan na go ?", "I want it."),
        ("double-object", "Gimme the ball.", "Give it to the baby."),
        ("tag-question", "It's hot, isn’t it?", "Isn't it hot?"),
        ("inversion-after-long-subject", "What does the cow say?", "What does it say?"),
    ],
)
def test_a_surface_pattern_needs_no_parser(name, caught, spared):
    surface = harness.Request.read(name).construction.surface
    assert re.search(surface, caught)
    assert not re.search(surface, spared)


def test_a_file_may_hold_lines_tables_catenae_and_shipped_names(tmp_path):
    lines = [
        "format = '1'",
        f"want = '{WANT}'",
        "dative = 'double-object'",
        "'the noun' = '[the _NOUN]'",
        "[want-verb]",
        f"request = '{WANT}'",
        "slot = 'V'",
        "language = 'EN'",
        "swap = ['W', 'V']",
    ]
    (tmp_path / "mine.toml").write_text("\r\n".join(lines), "utf-8-sig", newline="")
    found = sets.read_set(tmp_path / "mine.toml")
    assert [(each.name, each.slot, each.swap, each.language) for each in found] == [
        ("want", "W", None, ""),
        ("dative", "V", ("R", "O"), "en"),
        ("the noun", "W1", None, ""),
        ("want-verb", "V", ("W", "V"), "en"),
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "holds no construction"),
        (f"format = 2\nwant = '{WANT}'", "Upgrade"),
        (f"want = {WANT}", "line 1"),
        (f"want = '{WANT}'\nwant = '{WANT}'", "each name once"),
        ("want = 'pattern { W [form=want }'", "construction want"),
        ("want = 'pattern { }'", "names no word"),
        ("want = 3", "not text"),
        ("want = 'want-too'", "Did you mean want-to?"),
        ("want = 'mine.req'", "construction want"),
        ("[want]\nslot = 'V'", "has no request"),
        (f"[want]\nrequest = '{WANT}'\nslot = 'X'", "no node X"),
        (f"[want]\nrequest = '{WANT}'\nswap = ['V']", "two nodes"),
        (f"[want]\nrequest = '{WANT}'\nneed = '{WANT}'", "above the first [heading]"),
        (f"language = 'English'\nwant = '{WANT}'", "two letters"),
        (f"'=1+1' = '{WANT}'", "will not do as a name"),
        ("\n".join(f"c{n} = '{WANT}'" for n in range(101)), "over 100"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_file_is_refused_by_name_before_anything_runs(tmp_path, text, complaint):
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    with pytest.raises(harness.HarnessError) as error:
        Constructions(file=tmp_path / "mine.toml").ready()
    assert "mine.toml" in str(error.value)
    assert complaint in str(error.value)
