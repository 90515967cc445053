"""CoLAG languages as a corpus, with their parser, their metric, and the learners as models."""

import csv
import re

import pytest
from click.testing import CliRunner
from support import colag_reference as reference

import harness
import harness.cli

pytestmark = pytest.mark.usefixtures("blank_figures")

FORCES = {".": "DEC", "?": "Q", "!": "IMP"}


def as_sentence(text):
    return FORCES[text[-1]], text[:-1]


def as_text(sentence):
    return sentence[1] + {force: mark for mark, force in FORCES.items()}[sentence[0]]


def corpus(options):
    return list(harness.read_corpus(f"colag:{options}"))


def parse(*arguments):
    line = ["parse", *arguments, "--jobs", "1"]
    return CliRunner().invoke(harness.cli.harness, line, catch_exceptions=False).stdout


def study(folder, **settings):
    harness.run(out=folder / "run", jobs=1, quiet=True, metric="grammaticality", **settings)


@pytest.mark.parametrize(("name", "grammar"), [("english", 611), ("german+WHM=0", 2189)])
def test_a_fifth_of_the_patterns_are_withheld(name, grammar):
    language = reference.languages()[grammar]
    shown = set(map(as_sentence, corpus(f"language={name}")))
    patterns, seen = ({pattern for _, pattern in each} for each in (language, shown))
    assert shown == {sentence for sentence in language if sentence[1] in seen}
    assert len(patterns - seen) == round(len(patterns) / 5)
    assert set(map(as_sentence, corpus(f"language={name},withheld=0"))) == language


def test_a_lexicon_changes_only_the_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("Verb taberu miru # two\nO1 sushi\n[+WA] -wa\nS[+WH] dare")
    options = "language=japanese,size=3000"
    bare, ours = corpus(options), corpus(f"{options},lexicon=builtin")
    mine = corpus(f"{options},lexicon=words.txt")
    tokens = {"taberu": "Verb", "miru": "Verb", "sushi": "O1", "dare": "S[+WH]", "-wa": "[+WA]"}
    assert [re.sub("|".join(tokens), lambda word: tokens[word[0]], line) for line in mine] == bare
    assert all(word in " ".join(mine) for word in tokens)
    assert [(len(s.split()), s[-1]) for s in ours] == [(len(s.split()), s[-1]) for s in bare]
    assert not re.search(r"[A-Z\[]", "".join(ours))
    parsed = parse(f"colag:{options},lexicon=words.txt")
    assert "\tsushi-wa\tO1\tNOUN\t" in parsed
    assert "unparsed" not in parsed


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("S dog\nO1 dog", "'dog' is both S and O1"),
        ("S dog\nNoun cat", "line 2: There is no token 'Noun'"),
        ("Verb", "line 1"),
        ("Verb go!", "line 1"),
        ("", "no entries"),
    ],
)
def test_bad_lexicons(tmp_path, lines, expected):
    (tmp_path / "words.txt").write_text(lines)
    with pytest.raises(harness.HarnessError, match=expected):
        corpus(f"lexicon={tmp_path / 'words.txt'}")


def test_dependency_trees(tmp_path):
    expected = {
        "O3[+WH] Aux S Not Verb O1 P?": "5 obl 5 aux 5 nsubj 5 advmod 0 root 5 obj 1 case 5 punct",
        "Verb S P.": "0 root 1 nsubj 1 obl 1 punct",
        "who-wa give will ka?": "2 nsubj 0 root 2 aux 2 mark 2 punct",
        "Verb Verb.": "0 unparsed 1 unparsed",
        "S Verb": "0 unparsed 1 unparsed",
    }
    (tmp_path / "text.txt").write_text("\n".join(expected))
    blocks = parse(str(tmp_path / "text.txt"), "--parser", "colag").strip().split("\n\n")
    rows = [[line.split("\t") for line in b.splitlines() if line[0] != "#"] for b in blocks]
    assert [" ".join(f"{r[6]} {r[7]}" for r in own) for own in rows] == list(expected.values())


def test_grammaticality_of_known_texts_and_of_a_learner(tmp_path):
    languages = reference.languages()
    english, larger = sorted(languages[611]), sorted(languages[867])
    shown = set(map(as_sentence, corpus("size=30000")))
    texts = {
        "1": ["Verb Verb."] * 4_000,
        "2": [*map(as_text, english * 4), "Verb Aux ka?", "Aux Verb?", *["Verb Verb."] * 300],
        "3": list(map(as_text, larger * 4)),
    }
    (tmp_path / "texts").mkdir()
    for name, lines in texts.items():
        (tmp_path / "texts" / f"{name}.txt").write_text("\n".join(lines))
    models = [f"texts:path={tmp_path / 'texts'}", "stl-minimal-chain"]
    study(tmp_path, corpus="colag:size=30000", model=models)
    found = {}
    for row in csv.DictReader((tmp_path / "run/results.csv").read_text("utf-8").splitlines()):
        sample = found.setdefault((row["model"].split(":")[0], row["stage"]), {})
        sample[row["measure"]] = float(row["value"]) if row["value"] else None

    nonsense, noisy, superset = (found["texts", stage] for stage in texts)
    assert (nonsense["grammatical"], nonsense["parameters_right"]) == (0, None)
    assert noisy["grammatical"] == pytest.approx(1440 / 1742, abs=0.03)
    assert noisy["language_produced"] > 0.95 < noisy["withheld_produced"]
    # English ties with its weak equivalent, which differs in OPT.
    assert (noisy["nearest_ties"], noisy["nearest_OPT"], noisy["parameters_right"]) == (2, 0.5, 13)
    assert superset["grammatical"] == pytest.approx(len(english) / len(larger), abs=0.04)
    assert (superset["nearest_NS"], superset["parameters_right"]) == (1, 12)

    parrot = found["parrot", ""]
    assert (parrot["grammatical"], parrot["withheld_produced"]) == (1, 0)
    assert 0.7 < parrot["language_produced"] <= len(shown) / len(english)
    assert found["shuffled", ""]["grammatical"] < 0.2
    # This learner always ends at the target or a superset, so it says what it never heard.
    assert found["stl-minimal-chain", "7"]["withheld_produced"] > 0.5
    assert found["stl-minimal-chain", "7"]["in_domain"] == 1


def test_a_learner_refuses_other_corpora(tmp_path):
    (tmp_path / "text.txt").write_text("S Verb.\n" * 50)
    with pytest.raises(harness.HarnessError, match="--corpus colag"):
        study(tmp_path, corpus=tmp_path / "text.txt", model="tla", parser="colag")


def test_the_nearest_grammars_name_their_corpus(tmp_path):
    corpora = ["colag:size=2000", "colag:size=3000"]
    study(tmp_path, corpus=corpora, model="stl-random")
    [table] = (tmp_path / "run").rglob("nearest.csv")
    assert [
        row["corpus"] for row in csv.DictReader(table.read_text("utf-8").splitlines())
    ] == corpora
    assert "of 13 counts the values" in (tmp_path / "run/report.html").read_text("utf-8")
