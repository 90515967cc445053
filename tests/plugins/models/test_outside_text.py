"""`children` and `texts`, which recite text from elsewhere."""

import shutil

import pytest
from support.commands import QUICK, rows
from support.models import built_in

import harness
from harness.helpers.text import count_words, write_sentences
from harness.testing import ToyCorpus, check_model

pytestmark = pytest.mark.usefixtures("blank_figures")

RUN = ("run", "--corpus", "quick-corpus", *QUICK, "--out", "r")
CHILDREN = ("--model", "children:path=kids.tsv,bands=3")


def write_children(path, word="ba"):
    lines = [
        f"{'Annika' if age % 2 else 'Bodhi'}\t{age}\t{f'{word} ' * (age // 12)}n{i}."
        for age in range(12, 48)
        for i in range(20)
    ]
    path.write_text("\n".join(["child\tage_months\tutterance", *lines]), "utf-8")


def texts_below(folder):
    return "".join(each.read_text("utf-8", "ignore") for each in folder.rglob("*.*"))


def test_children_have_ages_and_no_names(cli, tmp_path):
    write_children(tmp_path / "kids.tsv")
    shown = cli(*RUN, *CHILDREN, "--metric", "novelty", "--babble-words", 60).stdout
    cli("report", "r")
    everything = shown + texts_below(tmp_path / "r")
    assert [each for each in ("Annika", "Bodhi") if each in everything] == []
    found = rows(tmp_path / "r", model=CHILDREN[1], measure="length")
    ages = [float(row["age_months"]) for row in found]
    assert 12 < ages[0] < 28 < ages[1] < 39 < ages[2] < 47
    assert {row["best"] for row in found} == {"False"}
    assert "At the oldest age" in everything
    assert "at the best stage" not in everything.lower()
    assert "best stage" not in shown

    cli(*RUN, "--model", f"{CHILDREN[1]},names=true", "--babble-words", 60)
    assert "Annika (" in (tmp_path / "r/report.html").read_text("utf-8")


def test_only_the_samples_of_childrens_speech_are_stored(cli, tmp_path):
    write_children(tmp_path / "kids.tsv")
    cli(*RUN, *CHILDREN, "--babble-words", 60)
    snapshots = tmp_path.glob("r/snapshots/*/*/stage-*/text.txt")
    sizes = [count_words(each.read_text("utf-8")) for each in snapshots]
    assert len(sizes) == 3
    assert 60 <= min(sizes) <= max(sizes) <= 64


def test_an_edit_to_the_childrens_lines_outdates_what_was_measured_on_them(cli, tmp_path):
    def transcript(child_says):
        head = ["@UTF8", "@Begin", "@Participants:\tCHI Target_Child, MOT Mother"]
        head += ["@ID:\teng|X|CHI|2;0.||||Target_Child|||", "@ID:\teng|X|MOT|||||Mother|||"]
        turns = [
            f"*MOT:\t{each[:-1]} .\n*CHI:\t{child_says} ."
            for each in ToyCorpus(size=99).sentences()
        ]
        (tmp_path / "t.cha").write_text("\n".join([*head, *turns, "@End"]), "utf-8")

    flags = ("run", "--corpus", "t.cha", "--model", "children:bands=1", *QUICK[:4], "--out", "r")
    transcript("ba ba")
    cli(*flags, "--metric", "length")
    [before] = rows(tmp_path / "r", model="children:bands=1", measure="length")
    transcript("wuffwuff wuffwuff")
    shown = cli(*flags, "--metric", "novelty").stdout
    [after] = rows(tmp_path / "r", model="children:bands=1", measure="length")
    assert (before["status"], after["status"]) == ("value", "outdated")
    assert "6.00" not in shown


class Splitting(harness.Parser):
    """Makes two words of each one."""

    def parse(self, sentences, job):
        for sentence in sentences:
            forms = [part for word in sentence.rstrip(".").split() for part in (word, "x")]
            yield [harness.Word(form, "X", min(i, 1), "obj") for i, form in enumerate(forms)]


@pytest.mark.parametrize("model", ["texts:path=said.txt", "children:path=kids.tsv,bands=1"])
def test_outside_text_is_tokenized_like_the_input_before_it_is_sized(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    write_sentences(tmp_path / "said.txt", ["ba ba."] * 100)
    (tmp_path / "kids.tsv").write_text("child\tage_months\tutterance\n" + "A\t20\tba ba.\n" * 100)
    cell = {"plugin": QUICK[1], "corpus": ToyCorpus, "parser": Splitting, "metric": "length"}
    run = harness.run(**cell, model=model, tokenize=True, babble_words=300, out="r")
    assert run.sample().sentences == ["ba x ba x"] * 75
    with pytest.raises(harness.HarnessError, match=r"--babble-words (400|396)"):
        harness.run(**cell, model=model, tokenize=True, babble_words=500, out="r")


def test_texts_babble_when_their_source_is_gone(cli, tmp_path):
    (tmp_path / "said").mkdir()
    write_sentences(tmp_path / "said/1.txt", ["a dog."] * 500)
    cli(*RUN, "--model", "texts:path=said")
    shutil.rmtree(tmp_path / "said")
    assert cli("babble", "r", "--words", 4).stdout == "a dog.\na dog.\n"


def test_texts_are_stages_in_numeric_order_on_ones_own_split(cli, tmp_path):
    sentences = list(ToyCorpus(size=400).sentences())
    (tmp_path / "babble").mkdir()
    parts = {
        "train.txt": sentences[:300],
        "dev.txt": sentences[300:320],
        "test.txt": sentences[320:340],
    }
    parts |= {"babble/step-10.txt": ["a dog."] * 200, "babble/step-9.txt": ["ba."] * 400}
    for name, part in parts.items():
        write_sentences(tmp_path / name, part)
    flags = ("--corpus", "split:training=train.txt,validation=dev.txt,test=test.txt", *QUICK)
    texts = "texts:path=babble,words_seen=9,10"
    cli("run", *flags, "--model", texts, "--metric", "novelty", "--out", "r")
    found = rows(tmp_path / "r", model=texts, measure="length")
    assert [(row["words_seen"], row["value"]) for row in found] == [("9", "3.0"), ("10", "6.0")]
    assert rows(tmp_path / "r", model="input", measure="sentences")[0]["value"] == "300"
    assert rows(tmp_path / "r", model=texts, metric="novelty")[0]["note"] == "input unknown"
    assert "--babble-words 400" in cli.error("run", *flags, "--model", texts, "--babble-words", 500)
    assert "used whole" in cli.error("run", *flags, "--model", texts, "--words", 500)
    assert "comes split" in cli.error("run", *QUICK, "--model", f"{texts},trained_on_input=true")
    check_model(built_in("model", f"texts:path={tmp_path / 'train.txt'}"))


def test_children_are_stages_by_age(cli, tmp_path):
    lines = [
        f"{'Ann' if age % 2 else 'Bo'}\t{age}\t{'ba ' * (age // 12)}n{i}."
        for age in range(12, 48)
        for i in range(20)
    ]
    (tmp_path / "kids.tsv").write_text("\n".join(["child\tage_months\tutterance", *lines]))
    flags = ("run", "--corpus", "quick-corpus", *QUICK)
    model = "children:path=kids.tsv,bands=3"
    cli(*flags, "--model", model, "--model", "quick-model", "--babble-words", 300, "--out", "r")
    lengths = [
        float(row["value"]) for row in rows(tmp_path / "r", model=model, measure="mean_length")
    ]
    assert 2 < lengths[0] < lengths[1] < lengths[2] == 4
    assert "--babble-words 356" in cli.error(*flags, "--model", f"{model},child=ann")
    assert "Ann" in cli.error(*flags, "--model", f"{model},child=Cy")
    check_model(built_in("model", f"children:path={tmp_path / 'kids.tsv'}"))
