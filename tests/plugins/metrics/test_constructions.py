"""The metric `constructions`, on learners whose rates are planted."""

import html
import re
from itertools import cycle

import pytest
from scipy.stats import binomtest
from support.commands import Command, rows
from support.corpora import conllu, fill

import harness

SENTENCES, WORDS = 1000, 4000
"""In every sample."""
# Sentences in a sample: of the input, and of each of three stages.
PLANTED = {
    "early": (200, [100, 100, 100]),
    "tied": (160, [40, 70, 80]),
    "middle": (120, [0, 100, 100]),
    "late": (100, [0, 0, 100]),
    "relapse": (80, [100, 25, 100]),
    "never": (60, [0, 0, 0]),
    "rare": (10, [0, 10, 19]),
    "floor": (150, [0, 100, 100]),
}


def said(counts):
    """A construction is its name, `to` and a verb. `floor` is found by its name alone."""
    sentences = [f"so {name} to go" for name, count in counts.items() for _ in range(count)]
    return sentences + ["so we all hop"] * (SENTENCES - len(sentences))


class Planted(harness.Corpus):
    def sentences(self):
        return said({name: count for name, (count, _) in PLANTED.items()})

    def splits(self):
        return self.sentences(), self.sentences()[::2], self.sentences()[1::2]


class Flat(harness.Parser):
    def parse(self, sentences, job):
        for sentence in sentences:
            words = enumerate(sentence.split())
            yield [harness.Word(form, "X", min(i, 1), "dep" if i else "root") for i, form in words]


class Learner(harness.Model):
    def learn(self, training):
        for stage in range(3):
            folder = training.new_folder()
            (folder / str(stage)).touch()
            yield self.snapshot(folder, stage)

    def snapshot(self, folder, stage):
        return harness.Snapshot(folder, 100 * 100**stage)

    def babble(self, snapshot, babbling):
        stage = next(stage for stage in range(3) if (snapshot / str(stage)).exists())
        return cycle(said(self.counts(stage)))

    def counts(self, stage):
        return {name: stages[stage] for name, (_, stages) in PLANTED.items()}


class Child(Learner):
    """Has `middle` and `late` the other way round."""

    def snapshot(self, folder, stage):
        return harness.Snapshot(folder, None, age_months=20 + 10 * stage)

    def counts(self, stage):
        counts = super().counts(stage)
        return counts | {"middle": counts["late"], "late": counts["middle"]}


class Precocious(Learner):
    def counts(self, stage):
        return super().counts(2)


def request_for(name):
    if name == "floor":
        return "pattern { N [form=floor] }"
    return f"pattern {{ V []; S [form=so]; N [form={name}]; T [form=to]; S < N; N < T; T < V }}"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("constructions")
    return fill(folder, {"all.toml": "".join(f"{n} = '{request_for(n)}'\n" for n in PLANTED)})


def run_study(folder, out, models, **options):
    metric = {"plugin": "constructions", "file": folder / "all.toml", **options}
    return harness.run(
        corpus=Planted,
        model=models,
        parser=Flat,
        metric=metric,
        babble_words=WORDS,
        out=folder / out,
    )


@pytest.fixture(scope="module")
def run(folder):
    return run_study(folder, "run", [Learner, Child, Precocious])


def result(run, model, measure, stage=""):
    [row] = rows(run.folder, model=model, measure=measure, stage=str(stage))
    return row


def test_a_rate_is_per_thousand_words_with_wilsons_interval(run):
    for model, stage, sentences in [("learner", 2, 25), ("held-out", "", 80), ("input", "", 80)]:
        row = result(run, model, "clean_rate_relapse", stage)
        interval = binomtest(sentences, SENTENCES).proportion_ci(method="wilson")
        expected = [sentences / 4, interval.low * 250, interval.high * 250]
        assert [float(row[key]) for key in ("value", "low", "high")] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "words", "months"),
    [("middle", 1_000, 35), ("late", 100_000, 25), ("relapse", 10_000 * 100 ** (1 / 3), 100 / 3)],
)
def test_emergence_is_interpolated_where_the_rate_stays_above_half(run, name, words, months):
    assert float(result(run, "learner", f"emergence_words_{name}")["value"]) == pytest.approx(words)
    assert float(result(run, "child", f"emergence_months_{name}")["value"]) == pytest.approx(months)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("early", "before the first stage"),
        ("tied", "before the first stage"),
        ("never", "never"),
        ("rare", "too rare to tell"),
        ("floor", "not above the floor"),
    ],
)
def test_an_emergence_that_has_no_time_says_why(run, name, reason):
    row = result(run, "learner", f"emergence_words_{name}")
    assert (row["value"], row["note"]) == ("", reason)


def test_orders_are_compared_with_ties_or_else_undefined(run):
    table = run.table("construction-orders").set_index(["learner", "against"])
    # Of the ten pairs, one is tied. The child reverses three, and frequency one.
    assert table["τ"]["learner", "child"] == pytest.approx((6 - 3) / 9)
    assert table["τ"]["learner", "input frequency"] == pytest.approx((8 - 1) / (9 * 10) ** 0.5)
    assert table["constructions"]["learner", "child"] == 5
    assert table["τ"]["precocious"].isna().all()
    page = (run.folder / "report.html").read_text("utf-8")
    assert "in precocious cannot be compared with that in child: fewer than 3" in page


def answers(run):
    """The page's first screen, and the end of the terminal's output."""
    page = (run.folder / "report.html").read_text("utf-8")
    shown = Command(run.folder.parent)("report", run.folder.name, "--format", "csv").stdout
    first_screen = html.unescape(page[page.index("<h1>") : page.index('id="rules"')])
    return first_screen, " ".join(shown.partition("What was found")[2].split())


def test_the_first_screen_and_the_terminal_say_when_constructions_emerge(run):
    for said in answers(run):
        assert (
            "In child, “early” and “tied” are there from the first stage; “late” emerges at 25.0 "
            "months; “relapse” emerges at 33.3 months; “middle” emerges at 35.0 months; “floor” is "
            "not above the floor; “rare” is too rare to tell when it emerges; “never” never "
            "occurs."
        ) in said
        assert "In precocious, 5 constructions are there from the first stage; " in said
        assert "raise --babble-words" in said
        assert "learner uses 7 of the constructions at about the input's rate." in said


class Slow(Learner):
    """Has nothing at first."""

    def counts(self, stage):
        return super().counts(stage) if stage else {}


@pytest.mark.usefixtures("blank_figures")
def test_many_times_of_emergence_are_summed_up_and_then_tabled(folder):
    for said in answers(run_study(folder, "slow", [Slow], only="early,middle,late,relapse")):
        assert (
            "In slow, 4 constructions emerge between stages, from “early” after 1,000 words to "
            "“late” after 100,000 words."
        ) in said
        assert "46,400 words" in said.partition("When constructions emerge")[2]


def test_a_few_constructions_stand_beside_the_controls_in_the_main_table(folder):
    run = run_study(folder, "one", [Learner], only="late")
    assert not rows(run.folder, measure="rate_early")
    page = (run.folder / "report.html").read_text("utf-8")
    assert "“late” is in 25.00 clean sentences per 1,000 words, against 25.00 in held-out" in page
    assert "Under a construction" in page
    for said in answers(run):
        assert re.search(r"learner uses “late” in 25\.0+ clean sentences per 1,000 words\.", said)
        assert "In learner, “late” emerges after 100,000 words." in said
        assert "--babble-words" not in said


def test_the_page_names_its_chapter_and_stages_and_speaks_of_no_catenae(run):
    page = (run.folder / "report.html").read_text("utf-8")
    assert "<h2>What does the metric constructions show?</h2>" in page
    assert ">learner stage 2<" in page
    assert "<dt>catena</dt>" not in page


def line_styles(file):
    """The colour and the dashes of each line in a figure."""
    found = re.findall(
        r'style="fill: none; (stroke-dasharray)?[^"]*stroke: (#\w+)', file.read_text("utf-8")
    )
    return {(colour, bool(dashes)) for dashes, colour in found}


def test_the_controls_are_drawn_as_in_the_learning_curves(run):
    held_out, shuffled = ("#2a9d5c", False), ("#b3453b", True)
    for name in ("curves.svg", "construction-curves.svg"):
        assert {held_out, shuffled} <= line_styles(next(run.folder.rglob(name))), name


def compared(folder, input, sample, **options):
    texts = {"a.conllu": input, "b.conllu": sample}
    fill(folder, {name: "".join(map(conllu, text)) for name, text in texts.items()})
    metric = {"plugin": "constructions", **options}
    return harness.compare(folder / "a.conllu", folder / "b.conllu", metric=metric)


def test_only_clean_sentences_give_fillers_and_new_ones_are_new_to_the_slot(folder, tmp_path):
    input = ["so late to go", "so late to Eat", "so we all hop"]
    sample = ["so late to go", "so late to EAT", "so late to hop", "so late to Hop"]
    sample += ["so late to zib", "so late to we so late to all"]  # a new word, and a new frame
    found = compared(tmp_path, input, sample, file=folder / "all.toml")
    assert found["rate_late"] == pytest.approx(6000 / 28)
    assert found["clean_rate_late"] == pytest.approx(4000 / 28)
    assert (found["fillers_late"], found["new_fillers_late"]) == (3, 1)


FRENCH = ["le petit chat dort sur la chaise", "est-ce que tu veux encore du lait"] * 9
ENGLISH = ["the little cat is sleeping on the chair", "do you want some more milk"] * 9


@pytest.mark.parametrize(
    ("text", "options", "is_english"),
    [
        (ENGLISH, {}, True),
        (FRENCH, {}, False),
        (["go"], {}, False),
        (FRENCH, {"language": "en"}, True),
    ],
)
def test_the_shipped_set_follows_the_inputs_language(tmp_path, text, options, is_english):
    found = compared(tmp_path, text, text, **options)
    assert ("rate_passive" in found, "rate_ud-object" in found) == (is_english, not is_english)


def test_an_english_construction_is_not_counted_in_french(tmp_path):
    reason = compared(tmp_path, FRENCH, FRENCH, only="passive")["clean_rate_passive"]
    assert isinstance(reason, harness.Undefined)
    assert "'fr'" in str(reason)
    assert "language=en" in str(reason)


def test_a_request_for_lemmas_that_the_parser_lacks_is_an_error(tmp_path):
    fill(tmp_path, {"mine.toml": "want = 'pattern { V [lemma=want] }'"})
    with pytest.raises(harness.HarnessError, match=r"construction want.*lemma"):
        compared(tmp_path, ENGLISH, ENGLISH, file=tmp_path / "mine.toml")
