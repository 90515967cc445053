"""Minimal pairs in the layouts of CLAMS and MultiBLiMP, and in users' own tables."""

import openpyxl
import pandas as pd
import pytest
from harness_plugins.pairs.reading import read_pairs
from harness_plugins.pairs.records import Layout

from harness import HarnessError
from harness.helpers.text import Conventions

GOOD, BAD = "the dogs run", "the dogs runs"


def read(folder, name, content, **layout):
    (folder / name).write_bytes(content.replace("GOOD", GOOD).replace("BAD", BAD).encode())
    return read_pairs(folder / name, Layout(**layout))


@pytest.mark.parametrize(
    ("name", "content", "layout"),
    [
        ("p.txt", "True\tGOOD\nFalse\tBAD\n", {}),
        ("p.txt", "False\tBAD\nTrue\tGOOD\n", {"first": "good"}),
        ("p.csv", '\ufeffTRUE;"GOOD"\r\n\r\nFALSE;"BAD"\r\n', {}),
        ("p.tsv", "sen\twrong_sen\nGOOD\tBAD\n", {}),
        ("p.csv", "My pairs\n\nBad,Good,notes\nBAD,GOOD,\n , ,\n", {}),
        ("p.csv", "Right one;Wrong one\nGOOD;BAD\n", {"good": "right one", "bad": "Wrong_one"}),
        ("p.jsonl", '{"a": "BAD", "b": "GOOD", "phenomenon": "x"}', {"good": "b", "bad": "a"}),
        ("p.txt", "BAD\nGOOD\n", {}),
        ("p.txt", "GOOD\nBAD\n", {"first": "good"}),
        ("p.txt", "GOOD\tBAD\n", {"first": "good"}),
        ("p.csv", "BAD,GOOD\n", {"first": "bad"}),
    ],
)
def test_each_layout_gives_the_same_pair(tmp_path, name, content, layout):
    assert read(tmp_path, name, content, **layout) == [("p", GOOD, BAD)]


def test_clams_may_have_several_bad_sentences_for_a_good_one(tmp_path):
    content = "True\tje pense\nFalse\tje penses\nFalse\tje pensons\nTrue\til va\nFalse\til vas"
    assert [pair[1:] for pair in read(tmp_path, "p.txt", content)] == [
        ("je pense", "je penses"),
        ("je pense", "je pensons"),
        ("il va", "il vas"),
    ]


def test_a_table_is_sorted_into_paradigms_by_a_column(tmp_path):
    content = 'sen\tverb\twrong_sen\tphenomenon\n"""Go,"" he says."\tsay\t"""Go,"" he say."\tSV-#\n'
    assert read(tmp_path, "data.tsv", content) == [("SV-#", '"Go," he says.', '"Go," he say.')]
    assert read(tmp_path, "data.tsv", content, paradigm="Verb")[0].paradigm == "say"


def test_workbooks_and_parquet_files_are_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the sheets"])
    for name in ("number", "person"):
        sheet = book.create_sheet(name)
        sheet.append(["Grammatical", "Ungrammatical"])
        sheet.append([GOOD, BAD])
    book.save(tmp_path / "a.xlsx")
    pd.DataFrame({"sen": [GOOD], "wrong_sen": [BAD]}).to_parquet(tmp_path / "b.parquet")
    assert read_pairs(tmp_path) == [(name, GOOD, BAD) for name in ("number", "person", "b")]


def test_a_table_of_results_beside_the_pairs_is_left_out_with_a_warning(tmp_path, caplog):
    read(tmp_path, "p.txt", "BAD\nGOOD\n")
    (tmp_path / "p.csv").write_text("model,accuracy\nlstm,0.7\n", "utf-8")
    assert read_pairs(tmp_path) == [("p", GOOD, BAD)]
    assert "p.csv: left out" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "layout", "message"),
    [
        ("p.txt", "True\ta\nTrue\tb\nFalse\tc\n", {}, "line 1: this sentence has no partner"),
        ("p.txt", "True\ta\nFalse\tb\nMaybe\tc\n", {}, "line 3: starts with neither"),
        ("p.txt", "GOOD\tBAD\n", {}, "line 1: holds columns.* first=good"),
        ("p.csv", "s1,s2\nGOOD,BAD\n", {}, "good=NAME,bad=NAME"),
        ("p.csv", "s1,s2\nGOOD,BAD\n", {"first": "good"}, "line 1: looks like a header"),
        ("p.csv", "1,GOOD,BAD\n", {"first": "good"}, "line 1: needs two columns"),
        ("p.csv", "good,bad\nGOOD,BAD\nGOOD,\n", {}, "line 3: bad holds no sentence"),
        ("p.csv", "good,bad,bad\nGOOD,BAD,BAD\n", {}, "two columns are named bad"),
        ("p.csv", "good,bad\nGOOD,BAD\n", {"paradigm": "kind"}, "no column named kind"),
        ("p.txt", "good,bad\nGOOD,BAD\n", {"good": "a", "bad": "b"}, "no columns named a and b"),
        ("p.txt", "right,wrong\nGOOD,BAD\n", {}, "line 1: looks like a header"),
        ("p.csv", "good,bad\n", {}, "no pairs"),
    ],
)
def test_what_cannot_be_known_is_refused(tmp_path, name, content, layout, message):
    with pytest.raises(HarnessError, match=message):
        read(tmp_path, name, content, **layout)


def test_the_elisions_of_clams_are_joined_as_the_input_has_them():
    nouns = ["ami", "an", "arbre", "eau", "école", "été", "heure", "homme", "île", "or"]
    input = [*(f"voici l'{noun}." for noun in nouns), "it is James's."]
    assert (
        Conventions(input, []).adapt("l' adjoint de James' chien.") == "l'adjoint de James' chien."
    )
