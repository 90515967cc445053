"""Reading requests: Grew's rules, what is refused and where, and requests as options."""

import pickle
import re
import unicodedata

import pytest
from support import reference

import harness
from harness.testing import ToyCorpus, ToyModel, ToyParser

TREES = harness.parse_conllu(
    """\
1 Votre votre DET _ Number=Sing|Number[psor]=Plur 2 det _ _
2 café café NOUN _ Number=Sing 4 nsubj:pass _ Gloss=coffee
3 est être AUX _ Tense=Pres 4 aux:pass _ _
4 servi servir VERB _ _ 0 root _ _

1 a|b _ SYM _ _ 2 dep _ _
2 "\\ _ SYM _ _ 0 root _ _

1 café _ X _ _ 0 unparsed _ _
""".replace(" ", "\t")
)


def forms(request, treebank=TREES):
    return harness.search(request, treebank).values("X.form")


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("pattern { V -[aux]-> X }", []),
        ("pattern { V -[1=aux]-> X }", ["est"]),
        ("pattern { X [Number <> Plur] }", ["Votre", "café"]),
        ("pattern { X -[root]-> R }", ["__0__", "__0__"]),
        ("pattern { X [upos=NOUN] } without { Y [upos=NOUN] }", ["café"]),
        ("pattern { X [upos=NOUN] } without { Y$ [upos=NOUN] }", []),
        ("pattern { X [Number__psor=Plur] }", ["Votre"]),
        ("pattern { X [Gloss=coffee] }", ["café"]),
        ("pattern { X [Mood=Imp] }", []),
        ("pattern { X -> Y } % one\npattern { Y [upos=DET] } % pattern", ["café"]),
        ("pattern{V[upos=AUX];V<X}", ["servi"]),
        ('pattern { X [form=re"e"] }', []),
        (r'pattern { X [form=re"\(est\|caf.\)"] }', ["café", "est"]),
        ('pattern { X [form=re"a[|]b"] }', ["a|b"]),
        ("pattern { X [form=/votre|est/i] }", ["Votre", "est"]),
        (r'pattern { X [form="\"\\"] }', ['"\\']),
        (unicodedata.normalize("NFD", 'pattern { X [form="café"] }'), ["café"]),
        ('pattern { X [form="\' OR 1=1; --"] }', []),
    ],
)
def test_the_manuals_rules(request_, expected):
    assert forms(request_) == expected


def test_matches_give_their_words_sentences_and_clusters():
    found = harness.search("pattern { e: H -> D; D [upos=VERB|SYM] }", TREES)
    assert {name: each.tolist() for name, each in found.words.items()} == {
        "H": [-1, -1, 5],
        "D": [3, 5, 4],
    }
    assert (found.sentence_of.tolist(), found.sentences.tolist()) == ([0, 1, 1], [0, 1])
    assert list(found.cluster("e.label").items()) == [("root", 2), ("dep", 1)]
    assert list(found.cluster("D.lemma").items()) == [("__undefined__", 2), ("servir", 1)]
    assert found.cluster("H#D") == {"H << D": 2, "D << H": 1}
    assert [str(line) for line in found.concordance(1)] == ["Votre café est [servi]"]


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("pattern { X [] }\n▶global { is_tree }", "not covered"),
        ("pattern { X [] } ▶commands { del_node X }", "not covered"),
        ("pattern { X [upos=VERB ▶}", "expects `,` or `]` or `|`"),
        ("pattern { X []▶", "expects"),
        ("▶X -> Y", "`pattern {`"),
        ("pattern { X [form=▶“a”] }", "plain quote"),
        ('pattern { X [form=▶"a] }', "never closed"),
        ("pattern { X []; X << ▶Z }", "no node Z"),
        ("pattern { X []; X.lemma = ▶lexicon.noun }", "Lexicons"),
        ("pattern { X -[▶enhanced=yes]-> Y }", "not covered"),
        ("pattern { X [▶textform] }", "not covered"),
        ("pattern { X -> Y; X.Person ▶< Y.Person }", "not covered"),
        ("pattern { e: X -> Y; f: Y -> Z; e ▶<< f }", "only ><"),
        ("pattern { ▶* -> * }", "a name"),
        ('pattern { X [form=▶re"a|b"] }', "between slashes"),
        (r'pattern { X [form=▶re"\w+"] }', "between slashes"),
        (r"pattern { X [form=▶/(a)\1/] }", "back-reference"),
        ("pattern { X [form=▶/a)|(b/] }", "will not do"),
        ("[upos▶=VERB]", "catena"),
        ("[the _NOUN▶", "ends with ]"),
        ("pattern { X [] } without { X [▶xpos=NN] }", "no XPOS tags"),
        ("pattern { X [▶lema=be] }", "Did you mean lemma?"),
        ("pattern { X [▶deprel=obj] }", "-[obj]->"),
    ],
)
def test_a_refusal_marks_its_place(marked, reason):
    before = marked.partition("▶")[0].split("\n")
    with pytest.raises(harness.HarnessError, match=re.escape(reason)) as refusal:
        harness.search(marked.replace("▶", ""), TREES)
    assert f"line {len(before)}, column {len(before[-1]) + 1}," in str(refusal.value)
    assert f"{before[-1][-20:]}▶" in str(refusal.value)


@pytest.mark.parametrize("test", ["lemma=be", "!lemma", "xpos=EX", "Tense<>Past"])
def test_a_column_that_is_never_filled_is_an_error(test):
    bare = reference.treebank([[("be", "VERB", 0, "root")]])
    with pytest.raises(harness.HarnessError, match="these trees have no"):
        harness.search(f"pattern {{ X [{test}] }}", bare)


def test_a_regular_expression_that_would_backtrack_for_ever_ends():
    treebank = reference.treebank([[("a" * 5000 + "b", "X", 0, "root")]])
    assert forms("pattern { X [form=/(a+)+/] }", treebank) == []
    assert len(forms("pattern { X [form=/(a+)+b/] }", treebank)) == 1


def test_a_runaway_is_refused_but_a_deep_tree_is_searched():
    chain = [(f"w{number}", "X", number, "dep") for number in range(9000)]
    treebank = reference.treebank([chain])
    for request in ("pattern { A []; B []; C [] }", "pattern { A [] } with { B []; A << B }"):
        with pytest.raises(harness.HarnessError, match="too many ways to choose B"):
            harness.search(request, treebank)
    assert len(harness.search("pattern { A [form=w10]; A ->> B }", treebank)) == 8989


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ("pattern { " + "".join(f"N{n} [];" for n in range(21)) + "}", "more than 20 nodes"),
        ("pattern { X [" + "upos," * 600 + "] }", "more than 500"),
        ("pattern { X [] }" + " " * 50_000 + "%", "longer than 50,000"),
        ('pattern { X [form="\udce9"] }', "not text"),
        (harness.Construction("c", " "), "is empty"),
    ],
    ids=["nodes", "tests", "length", "bytes", "empty"],
)
def test_limits(request_, reason):
    with pytest.raises(harness.HarnessError, match=reason):
        harness.Request.read(request_)


def test_a_construction_is_checked_and_travels_whole():
    dative = harness.Construction("d", "pattern { V -> I; V -> O }", slot="V", swap=("I", "O"))
    request = pickle.loads(pickle.dumps(harness.Request.read(dative)))
    assert (request.construction, request.nodes) == (dative, ("V", "I", "O"))
    written = Matched(request=request).model_dump(mode="json")
    assert Matched(**written).request == request
    with pytest.raises(harness.HarnessError, match="construction d: its pattern has no node Z"):
        harness.Request.read(harness.Construction("d", "pattern { V [] }", slot="Z"))
    with pytest.raises(harness.HarnessError, match="construction d: swap=V,V will not do"):
        harness.Request.read(harness.Construction("d", "pattern { V -> O }", swap=("V", "V")))


class Matched(harness.Metric):
    """Matches in a sentence."""

    needs = ("treebank", "constructicon")
    request: harness.Request

    def measure(self, sample, input):
        return {"matches": len(sample.search(self.request)) / len(sample.treebank)}


def test_a_request_in_an_option_is_keyed_by_its_text_and_a_stored_sample_is_searched(tmp_path):
    file = tmp_path / "request.grew"
    cell = {"corpus": ToyCorpus, "model": ToyModel(stages=1), "parser": ToyParser, "max_length": 4}
    for text, expected in [("pattern { * -[root]-> X }", 1), ("pattern { X [form=zzz] }", 0)]:
        file.write_text(text, "utf-8")
        out = tmp_path / f"run-{expected}"
        run = harness.run(**cell, metric=Matched(request=file), out=out, quiet=True)
        assert set(run.results.query("measure == 'matches'")["value"]) == {expected}
    sample = run.sample(model="toy-model")
    [top] = sample.constructicon.top(1).table().to_pylist()
    assert len(sample.search(top["catena"]).sentences) == top["frequency"]
    assert len(harness.search(top["catena"], sample.treebank).sentences) > top["frequency"]
