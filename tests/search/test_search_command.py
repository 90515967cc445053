"""`harness search`."""

import csv

import pytest
from support.commands import TOYS

import harness

TREES = """\
1 I _ PRON _ _ 2 nsubj _ _
2 want _ VERB _ _ 0 root _ _
3 milk _ NOUN _ _ 2 obj _ _

1 no _ INTJ _ _ 0 root _ _

1 =1+1 _ VERB _ _ 0 root _ _
2 it _ PRON _ _ 1 obj _ _
3 want _ VERB _ _ 1 conj _ _
4 "more" _ NOUN _ _ 3 obj _ _
""".replace(" ", "\t")
OBJECT = "pattern { V -[obj]-> O }"
PLUGIN = f"""
import harness

@harness.hookimpl
def harness_constructions():
    return [harness.Construction("my-object", "{OBJECT}", "A verb and its object")]
"""


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "a.conllu").write_text(TREES, "utf-8")
    (tmp_path / "mine.py").write_text(PLUGIN, "utf-8")
    (tmp_path / "r.grew").write_bytes(f"\ufeff% objects\r\n{OBJECT}\r\n".encode())


@pytest.mark.parametrize("request_", [OBJECT, "r.grew", "my-object", "[_VERB @obj]"])
def test_every_kind_of_request_is_counted(cli, request_):
    assert cli("search", request_, "a.conllu", "--count", "--plugin", "mine.py").stdout == "3\t2\n"


def test_the_concordance_and_clusters(cli):
    done = cli("search", OBJECT, "a.conllu")
    assert done.stdout.splitlines() == [
        "1\tI [want] [milk]",
        '3\t[=1+1] [it] want "more"',
        '3\t=1+1 it [want] ["more"]',
    ]
    assert "Matches: 3. Sentences with one: 2 of 3." in done.stderr
    assert cli("search", OBJECT, "a.conllu", "--cluster", "V.form").stdout == "want\t2\n=1+1\t1\n"


def test_a_table_holds_no_formula(cli, tmp_path):
    cli("search", OBJECT, "a.conllu", "-o", "found.tsv")
    with (tmp_path / "found.tsv").open(encoding="utf-8") as file:
        assert list(csv.reader(file, delimiter="\t")) == [
            ["sentence", "text", "V", "O"],
            ["1", "I [want] [milk]", "want", "milk"],
            ["3", '[=1+1] [it] want "more"', "'=1+1", "it"],
            ["3", '\'=1+1 it [want] ["more"]', "want", '"more"'],
        ]
    cli("search", OBJECT, "a.conllu", "--cluster", "V.form", "-o", "verbs.csv")
    assert (tmp_path / "verbs.csv").read_text("utf-8") == "V.form,matches\nwant,2\n'=1+1,1\n"


def test_the_sentences_with_a_match_make_a_treebank(cli, tmp_path):
    cli("search", OBJECT, "a.conllu", "-o", "found.conllu.gz")
    found = harness.read_conllu(tmp_path / "found.conllu.gz", comments=["sent_id", "matches"])
    assert found.lengths.tolist() == [3, 4]
    assert found.sentences["sent_id"].to_pylist() == ["1", "3"]
    assert found.sentences["matches"].to_pylist() == ["V:2 O:3", "V:1 O:2; V:3 O:4"]
    assert cli("search", "[zebra]", "a.conllu", "-o", "none.conllu").stdout == ""
    assert (tmp_path / "none.conllu").read_bytes() == b""


def test_a_sentence_keeps_its_id_role_and_age_but_no_name(cli, tmp_path):
    about = "# sent_id = brown-7\n# speaker_role = Mother\n# child_age = 27\n# child_name = Eve\n"
    (tmp_path / "b.conllu").write_text(about + TREES, "utf-8")
    cli("search", OBJECT, "b.conllu:speakers=all", "-o", "found.conllu")
    lines = (tmp_path / "found.conllu").read_text("utf-8").splitlines()
    assert [line for line in lines if line.startswith("#")] == [
        "# sent_id = 1",
        "# source_sent_id = brown-7",
        "# speaker_role = Mother",
        "# child_age = 27",
        "# matches = V:2 O:3",
        "# sent_id = 3",
        "# matches = V:1 O:2; V:3 O:4",
    ]


def test_a_named_parser_replaces_a_treebanks_own_trees(cli):
    line = ["search", "pattern { X [upos=INTJ] }", "a.conllu", "--count"]
    assert cli(*line).stdout == "1\t1\n"
    with_parser = ["--plugin", TOYS, "--parser", "quick-parser"]
    assert cli(*line, *with_parser).stdout == "0\t0\n"
    assert cli("search", "pattern { X [form=no] }", "a.conllu", *with_parser).stdout == "2\t[no]\n"


@pytest.mark.parametrize("name", ["a.conllu", "r.grew", "mine.py"])
def test_no_input_is_replaced(cli, tmp_path, name):
    before = (tmp_path / name).read_bytes()
    error = cli.error("search", "r.grew", "a.conllu", "--plugin", "mine.py", "-o", name)
    assert "would be lost" in error
    assert (tmp_path / name).read_bytes() == before


def test_names_are_listed_and_a_slip_is_met_with_the_nearest(cli):
    listed = cli("search", "--list", "--plugin", "mine.py").stdout.splitlines()
    assert ["my-object", "any", "A verb and its object"] in [s.split(None, 2) for s in listed]
    assert cli("search", "--list", "my-object", "--plugin", "mine.py").stdout == f"{OBJECT}\n"
    error = cli.error("search", "my-objetc", "a.conllu", "--plugin", "mine.py")
    assert "Did you mean my-object?" in error


def test_faults_are_named(cli, tmp_path):
    (tmp_path / "r.grew").write_text("pattern {\n  V [lemma=want]\n}", "utf-8")
    assert "r.grew, line 2, column 6" in cli.error("search", "r.grew", "a.conllu")
    assert "Its nodes are V, O" in cli.error("search", OBJECT, "a.conllu", "--cluster", "X.form")
    assert "no lemmas" in cli.error("search", OBJECT, "a.conllu", "--cluster", "V.lemma")
    assert "like X.form" in cli.error("search", OBJECT, "a.conllu", "--cluster", "V")
    assert "only one" in cli.error(
        "search", OBJECT, "a.conllu", "--count", "-o", "b.conllu", status=2
    )
    assert "and a corpus" in cli.error("search", OBJECT, status=2)


def test_a_value_that_no_word_has_draws_a_warning(cli):
    request = "pattern { V [upos=VERB|AUX] } without { V -[objj]-> O; O [upos=Noun] }"
    done = cli("search", request, "a.conllu", "--count")
    label, tag = done.stderr.splitlines()
    assert done.stdout == "3\t2\n"
    assert "▶objj" in label and label.endswith("Did you mean obj?")
    assert "▶upos" in tag and tag.endswith("Did you mean NOUN?")


def test_a_name_in_another_case_and_skipped_sentences_draw_warnings(cli):
    request = "pattern { V -[obj]-> O; v -[nsubj]-> S }"
    assert "V and v name two different" in cli("search", request, "a.conllu", "--count").stderr
    assert not cli("search", "[_NOUN]", "a.conllu", "--count").stderr
    short = cli("search", "[_NOUN]", "a.conllu", "--count", "--max-length", 1)
    assert "Raise --max-length" in short.stderr
    assert "Did you mean upos?" in cli.error("search", "pattern { X [pos=VERB] }", "a.conllu")
