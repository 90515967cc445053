"""The first screen: who leads and who copies, on the page, on paper and in the terminal."""

import base64
import csv
import io
import itertools
import re
import shutil
import subprocess
from typing import ClassVar

import pytest
from selenium.webdriver.common.by import By
from support.commands import Command
from support.needs import need
from support.pages import A4_WITHIN_MARGINS, in_view, showing, spoilt_cells
from support.released import unpack

import harness
from harness.helpers.text import write_sentences
from harness.study.choices import Choice
from harness.testing import ToyCorpus, ToyModel, ToyParser, ToyRearing

MARKUP = "“<b>it’s</b>”"


def exported(run, name):
    [file] = [each for each in harness.export_report(run, "csv") if each.name == f"{name}.csv"]
    rows = csv.DictReader(io.StringIO(file.read_text("utf-8-sig")))
    return {row["sample"]: list(row.values())[1:] for row in rows}


def first_screen(run):
    page = (run.folder / "report.html").read_text("utf-8")
    return page[page.index("<h1>") : page.index('id="rules"')].replace("&#39;", "'")


def labels_in(svg):
    """Matplotlib draws text as outlines, each after a comment that holds it."""
    return re.findall("<!-- (.*?) -->", svg)


# Real measures, of learners whose nature is known.


class Gibberish(ToyModel):
    """Says one real sentence, and then three whose words it never says again."""

    def babble(self, snapshot, babbling):
        for number, real in enumerate(ToyCorpus(size=2000).sentences()):
            yield real
            yield from [f"x{number}{each} y{number}{each} z{number}{each}." for each in "abc"]


class Questions(harness.Metric):
    """A count that says nothing of who leads."""

    def measure(self, sample, input):
        return {"count": sum("x" in each for each in sample.sentences)}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """One study, with its models and metrics in two orders."""
    folder = tmp_path_factory.mktemp("answers")
    sentences = enumerate(ToyCorpus(size=600).sentences())
    write_sentences(folder / "talk.txt", [s if n % 25 else f"{MARKUP} {s}" for n, s in sentences])
    models = [
        Choice(ToyModel, "copier", {"stages": 1}),
        Choice(Gibberish, "gibberish", {"stages": 1}),
        "transformer:hidden=32,layers=1,epochs=10,learning_rate=0.02,snapshots=1,label=transformer",
        "ngram:snapshots=1,label=trigram",
    ]
    metrics = [Questions, "loss", "novelty", "frames", "catenae-correlation:top=300"]
    common = {"corpus": folder / "talk.txt", "parser": ToyParser, "quiet": True}
    return [
        harness.run(**common, model=models[::step], metric=metrics[::step], out=folder / name)
        for name, step in (("given", 1), ("reversed", -1))
    ]


def by_model(run, measure):
    return run.results.query("measure == @measure and best == 1").set_index("model").value


def test_an_export_of_one_measure_still_keeps_a_copier_from_leading(study, tmp_path):
    harness.export_report(study[0], ["html", "csv"], tmp_path, measures="rho")
    assert "copier copies the input, and is not" in (tmp_path / "report.html").read_text("utf-8")
    headings = (tmp_path / "tables/stages.csv").read_text("utf-8-sig").splitlines()[0]
    assert headings == "sample,words seen,ρ"


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (375, 550)])
def test_the_first_screen_alone_says_who_leads_and_who_copies(study, browser, width, height):
    rho, formed = by_model(study[0], "rho"), by_model(study[0], "well_formed")
    leader, second = rho[["trigram", "transformer"]].sort_values(ascending=False).index
    assert rho["copier"] > rho[second]
    with showing(browser, study[0].folder / "report.html", width, height):
        said = in_view(browser, ".verdicts li")
        assert said[0] == (
            f"{leader} leads in nearness to real speech (ρ): {rho[leader]:.3f}, against {second}'s "
            f"{rho[second]:.3f}. One seed gives no interval, so the lead may be chance."
        )
        assert said[1].startswith(f"{formed[[leader, second]].idxmax()} leads in well-formed")
        assert "one seed" in said[1] or "may be chance" in said[1]
        assert said[2] == "copier copies the input, and is not ranked."
        assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
        if width == 1280:
            rows = in_view(browser, ".answers tbody th")
            assert rows == [leader, second, "copier", "gibberish", "held-out", "parrot", "shuffled"]
            assert len(in_view(browser, ".sentence")) == 4
            assert len(in_view(browser, "img")) == 1
            assert spoilt_cells(browser) == []


def test_the_corpus_stays_text_and_each_term_comes_before_its_use(study, browser):
    with showing(browser, study[0].folder / "report.html", 1280):
        text = browser.find_element(By.TAG_NAME, "main").text
        browser.find_element(By.CSS_SELECTOR, "#constructicon input").send_keys("<b>it’s")
        assert MARKUP in browser.find_element(By.CSS_SELECTOR, "#constructicon tbody").text
        assert not browser.find_elements(By.CSS_SELECTOR, ".chapter b")
    for term, definition in {
        "ρ": "ρ: how alike",
        "new sentences": "new sentences: the share",
        "catena": "catena\nWords that are connected",
        "_NOUN": "_NOUN], [@det @obj]\nCatenae",
        "MI": "MI\nMutual information",
    }.items():
        assert text.index(term) == text.index(definition), term


def test_gibberish_is_not_ranked_and_what_it_says_once_is_not_listed(study):
    run = study[0]
    assert by_model(run, "share_unknown_words")["gibberish"] > 0.6
    assert exported(run, "answers")["gibberish"][0].startswith("cannot tell, 0.")  # it has a ρ
    assert "Not ranked, as the babble is mostly not words: gibberish." in first_screen(run)
    overproduced = run.table("overproduced").query("model == 'gibberish'").catena
    assert len(overproduced) > 0
    assert not overproduced.str.contains(r"\d").any()


def test_the_order_of_models_and_metrics_changes_no_answer(study):
    assert first_screen(study[0]) == first_screen(study[1])  # with its figure
    pages = [(each.folder / "report.html").read_text("utf-8") for each in study]
    # A metric's own figures, and the pairs that `loss` compares, keep the order that was given.
    first, second = (re.sub('src=".*?"', "", page.partition("<h3>loss")[0]) for page in pages)
    assert first.splitlines() == second.splitlines()


def test_the_figure_on_copying_keeps_its_controls_though_loss_is_named_first(study):
    [figure] = re.findall(r'svg\+xml;base64,(.*?)"', first_screen(study[0]))
    labels = labels_in(base64.b64decode(figure).decode())
    assert {"ρ", "new sentences", "copies", "held-out", "parrot", "shuffled"} <= set(labels)


def test_dark_mode_has_light_text_on_a_dark_page(study, browser):
    script = "const style = getComputedStyle(document.querySelector(arguments[0]));"
    script += "return style[arguments[1]].match(/\\d+/g).slice(0, 3).map(Number)"
    with showing(browser, study[0].folder / "report.html", 1280, scheme="dark"):
        for part in ("body", ".verdicts", ".answers .control"):
            assert max(browser.execute_script(script, part, "backgroundColor")) < 70
            assert min(browser.execute_script(script, part, "color")) > 180


# Planted numbers, from a metric that is not ours. The corpus's sentences are `a1 b1.` and so on.


class Planted(harness.Model):
    """Of each 100 sentences, so many are in order under each seed, and so many are new."""

    ordered: tuple[int, int, int]
    new: int = 100

    def learn(self, training):
        folder = training.new_folder()
        sentences = []
        for n in range(100):
            words = training.sentences[n][:-1].split() if n >= self.new else ["aa", "bb"]
            in_order = n < self.ordered[training.seed - 1]
            sentences.append(" ".join(words if in_order else words[::-1]) + ".")
        write_sentences(folder / "text.txt", sentences)
        yield harness.Snapshot(folder, 1)

    def babble(self, snapshot, babbling):
        return itertools.cycle((snapshot / "text.txt").read_text("utf-8").splitlines())


LEARNERS = {
    "steady": {"ordered": [98, 98, 99]},
    "lucky": {"ordered": [100, 90, 91]},
    "poor": {"ordered": [70, 0, 71]},
    "under-half": {"ordered": [100, 100, 100], "new": 49},
    "half": {"ordered": [60, 61, 60], "new": 50},
}
DRIFT = {
    "steady": (0.3, 0.31, 0.3),
    "lucky": (0.2, 0.0, 0.0),
    "half": (0.9, 0.1, 0.1),
    "under-half": (0.1, 0.1, 0.1),
}
WIDE = [{"row": f"r{r}", **{f"c{c}": 1000.5 * c + r for c in range(1, 25)}} for r in range(45)]


class Order(harness.Metric):
    """Word order, novelty and a drift that is looked up."""

    answers = (
        harness.Answer("nearness", "order", "the share of sentences in the right order"),
        harness.Answer("new sentences", "fresh"),
        harness.Answer("abstraction", "drift", null="still", margin=0.02),
    )

    def measure(self, sample, input):
        ordered = sum(each[0] == "a" for each in sample.sentences)
        if not ordered:
            raise harness.Undefined("nothing is in order")
        heard = {frozenset(each[:-1].split()) for each in input.sentences}
        fresh = sum(frozenset(each[:-1].split()) not in heard for each in sample.sentences)
        return {"order": ordered / 100, "fresh": fresh / 100}

    def measure_stages(self, series):
        if series.model not in DRIFT:
            raise harness.Undefined(f"no drift under seed {series.seed}")
        return {"drift": DRIFT[series.model][series.seed - 1], "still": 0.1}

    def measure_study(self, study):
        tables = [harness.Table("wide", "Wide", WIDE[:3]), harness.Table("list", "List", WIDE)]
        return harness.Findings(tables=tables)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    write_sentences(folder / "pairs.txt", [f"a{n} b{n}." for n in range(500)])
    models = [Choice(Planted, name, each) for name, each in LEARNERS.items()]
    settings = {"corpus": folder / "pairs.txt", "model": models, "metric": Order, "seed": [1, 2, 3]}
    return harness.run(**settings, parser=ToyParser, out=folder / "run", quiet=True)


def test_each_answer_follows_its_rule_over_all_seeds(planted):
    table = exported(planted, "answers")
    assert {name: [cell.partition(",")[0] for cell in table[name]] for name in LEARNERS} == {
        "steady": ["yes", "no", "yes"],
        "lucky": ["cannot tell", "no", "cannot tell"],  # its first seed leads, and has the drift
        "poor": ["no", "no", "cannot tell"],
        "under-half": ["yes", "yes", "no"],
        "half": ["no", "no", "cannot tell"],
    }
    assert list(table)[:5] == ["steady", "lucky", "poor", "half", "under-half"]
    said = first_screen(planted)
    assert "steady leads in nearness to real speech (order): 0.983, against lucky's 0.937" in said
    assert "Its interval overlaps lucky's, so the lead may be chance." in said
    assert "under-half copies the input, and is not ranked." in said


class Swayed(Order):
    """As if the split raised or lowered the scores of all its samples alike."""

    def measure(self, sample, input):
        found = super().measure(sample, input)
        return found | {"order": found["order"] + int(input.sentences[0].split()[0][1:])}


@pytest.mark.usefixtures("blank_figures")
def test_a_learner_is_judged_against_the_controls_of_its_own_seed(planted, tmp_path):
    cell = {"corpus": planted.folder.parent / "pairs.txt", "parser": ToyParser, "metric": Swayed}
    model = Choice(Planted, "steady", LEARNERS["steady"])
    run = harness.run(**cell, model=model, seed=[1, 2, 3], out=tmp_path, quiet=True)
    assert by_model(run, "order").std() > 1
    assert exported(run, "answers")["steady"][0].startswith("yes")


@pytest.mark.usefixtures("blank_figures")
@pytest.mark.parametrize(
    ("ordered", "said"),
    [
        ([60, 61, 60], "The lead holds in a paired test over seeds"),
        ([100, 90, 91], "A paired test over seeds does not tell it from other, so the lead may be"),
    ],
)
def test_a_lead_is_judged_by_the_paired_test_though_the_intervals_overlap(
    planted, tmp_path, ordered, said
):
    cell = {"corpus": planted.folder.parent / "pairs.txt", "parser": ToyParser, "metric": Swayed}
    models = [
        Choice(Planted, "steady", LEARNERS["steady"]),
        Choice(Planted, "other", {"ordered": ordered}),
    ]
    run = harness.run(**cell, model=models, seed=[1, 2, 3], out=tmp_path, quiet=True)
    assert said in first_screen(run)


def test_a_later_seeds_undefined_value_has_its_reason(planted):
    assert "order and fresh of poor: 2 of 3 seeds; nothing is in order." in first_screen(planted)
    assert "no drift under seed 3" in (planted.folder / "report.html").read_text("utf-8")


def test_the_terminal_ends_with_the_same_answers_and_then_the_table(planted):
    shown = Command(planted.folder.parent)("report", "run", "--format", "csv").stdout
    sentences, _, table = " ".join(shown.split()).partition("Leaderboard: ")
    verdicts = re.findall(r"<li>(.*?)</li>", first_screen(planted))
    assert len(verdicts) == 2
    assert all(each in sentences.partition("What was found")[2] for each in verdicts)
    assert re.search(r"steady yes, 0\.983 .* shuffled 0\.\d+ .* Results: ", table)
    assert max(map(len, shown.splitlines())) <= 80


def test_a_wide_table_of_answers_breaks_no_word_in_the_terminal(study):
    shown = Command(study[0].folder.parent)("report", "given", "--format", "csv").stdout
    words = set(shown.partition("Leaderboard: ")[2].split())
    cells = [cell for row in exported(study[0], "answers").values() for cell in row]
    assert {"transformer", "(bits/char)", *" ".join(cells).split()} <= words
    assert max(map(len, shown.splitlines())) <= 80


def test_print_loses_no_column_and_cuts_no_number(planted, study, browser, tmp_path):
    for run in (study[0], planted):
        with showing(browser, run.folder / "report.html", A4_WITHIN_MARGINS, media="print"):
            assert spoilt_cells(browser) == []
    need(shutil.which("pdftotext"), "needs pdftotext")
    printed = browser.execute_cdp_cmd("Page.printToPDF", {"paperWidth": 8.27, "paperHeight": 11.69})
    (tmp_path / "report.pdf").write_bytes(base64.b64decode(printed["data"]))
    text = subprocess.check_output(["pdftotext", tmp_path / "report.pdf", "-"], encoding="utf-8")
    for row, times in ((WIDE[2], 2), (WIDE[14], 1)):  # the list is printed as far as it is shown
        numbers = [f"{value:,.1f}" for column, value in row.items() if column != "row"]
        assert [text.split().count(number) for number in numbers] == [times] * 24


# Children, the page's size, rearings, and old folders.


def test_children_are_not_ranked_and_their_ages_have_their_own_axis(tmp_path):
    write_sentences(tmp_path / "pairs.txt", [f"a{n} b{n}." for n in range(500)])
    spoken = "".join(f"Ann\t{12 + n // 10}\ta{n} c{n}.\n" for n in range(400))
    (tmp_path / "kids.tsv").write_text(f"child\tage_months\tutterance\n{spoken}", "utf-8")
    models = [f"children:path={tmp_path / 'kids.tsv'},bands=2,label=children"]
    models += [Choice(Planted, name, LEARNERS[name]) for name in ("poor", "half")]
    cell = {"corpus": tmp_path / "pairs.txt", "parser": ToyParser, "model": models, "metric": Order}
    run = harness.run(**cell, out=tmp_path / "r", quiet=True)
    table = exported(run, "answers")
    assert list(table)[:3] == ["poor", "half", "children"]
    assert table["children"][0] == "1.000"  # the highest, and with no yes or no
    assert "poor leads in nearness to real speech (order): 0.700" in first_screen(run)
    assert "children is the speech of real children" in first_screen(run)
    [curves] = (tmp_path / "r/overview").glob("*/curves.svg")
    labels = labels_in(curves.read_text("utf-8"))
    assert labels.count("age in months") == labels.count("words seen") == 2


class Lists(harness.Metric):
    """Two megabytes for each learner."""

    def measure_stages(self, series):
        rows = [{"text": f"row {n}: " + "long " * 200} for n in range(2000)]
        return harness.Findings(tables=[harness.Table("rows", "Rows", rows)])


def test_the_page_stays_under_5_mb_and_says_which_lists_it_cuts(tmp_path, browser):
    models = [Choice(ToyModel, f"m{n}", {"stages": 1}) for n in range(4)]
    cell = {"corpus": ToyCorpus(size=50), "parser": ToyParser, "model": models, "metric": Lists}
    harness.run(**cell, out=tmp_path, quiet=True)
    assert 3e6 < (tmp_path / "report.html").stat().st_size < 5e6
    with showing(browser, tmp_path / "report.html", 1280):
        whole, cut = (browser.find_element(By.ID, f"rows_{name}") for name in ("m0", "m3"))
        for each in (whole, cut):
            each.find_element(By.TAG_NAME, "input").send_keys("1999:")
        assert "1 of these 2,000 rows match." in whole.text
        assert "0 of these 100 rows match. The list is cut" in cut.text
        [file] = re.findall(r"All are in (\S+) in the run's folder", cut.text)
    assert "row 1999:" in (tmp_path / file).read_text("utf-8")


def draw_dots(figure):
    figure.add_subplot().scatter([n % 97 for n in range(9000)], [n % 89 for n in range(9000)], s=1)


class Dots(harness.Metric):
    """A figure of a megabyte as a drawing."""

    def measure_study(self, study):
        return harness.Findings(figures=[harness.Figure("dots", "Dots", draw_dots, "Many.")])


def test_a_heavy_figure_is_on_the_page_as_pixels(tmp_path, browser):
    cell = {"corpus": ToyCorpus(size=50), "parser": ToyParser, "model": ToyModel(stages=1)}
    harness.run(**cell, metric=Dots, out=tmp_path, quiet=True)
    [drawing] = tmp_path.rglob("dots.svg")
    assert (tmp_path / "report.html").stat().st_size < drawing.stat().st_size / 2
    with showing(browser, tmp_path / "report.html", 1280):
        image = browser.find_element(By.CSS_SELECTOR, "#dots img")
        assert image.get_property("naturalWidth") == 1280


class Concluding(harness.Metric):
    """Counts the reared learners."""

    concludes = compares_rearings = True
    terms: ClassVar[dict[str, str]] = {"tally": "How many there are."}

    def measure_study(self, study):
        reared = sum(series.rearing == "toy-rearing" for series in study)
        table = harness.Table("tally", "The tally", [{"reared": reared}], in_terminal=True)
        return harness.Findings(tables=[table], statements=[f"The tally is {reared}."])


@pytest.mark.usefixtures("blank_figures")
def test_a_conclusion_follows_the_ordinary_learners_who_alone_compete(tmp_path):
    models = [f"ngram:order={order},snapshots=1,label=n{order}" for order in (1, 3)]
    cell = {"corpus": ToyCorpus(size=200), "parser": ToyParser, "model": models}
    run = harness.run(
        **cell, rearing=ToyRearing, metric=[Concluding, "loss"], out=tmp_path / "r", quiet=True
    )
    bits = run.results.query("measure == 'bits_per_character' and model == 'n3'")
    [ordinary] = bits[bits.rearing.isna()].value
    [reared] = bits[bits.rearing == "toy-rearing"].value
    leads = f"n3 leads in predicting real text (bits/char): {ordinary:.3f}, against n1's"
    shown = Command(tmp_path)("report", "r", "--format", "csv").stdout
    for said in (first_screen(run), " ".join(shown.partition("What was found")[2].split())):
        places = [said.index(each) for each in (leads, "How many there", "tally is 2", "The tally")]
        assert places[:3] == sorted(places[:3])
        assert "held-out" not in said
    beside = (tmp_path / "r/export/tables/reared.csv").read_text("utf-8-sig")
    rows = (row for row in csv.DictReader(io.StringIO(beside)) if row["sample"] == "n3")
    values = {row["rearing"]: float(row["bits/char"]) for row in rows}
    assert [values["ordinary"], values["toy-rearing"]] == pytest.approx([ordinary, reared])
    assert "toy-rearing (null)" not in values  # which only the experiment measures


class Phrased(harness.Metric):
    """Two measures, of which one has its own words."""

    headline_phrases: ClassVar[dict[str, str]] = {"questions": "asks {} questions"}

    def measure(self, sample, input):
        return {"questions": 3, "other": 4}


@pytest.mark.usefixtures("blank_figures")
def test_a_measure_that_ranks_nobody_reads_as_its_metric_words_it(tmp_path):
    cell = {"corpus": ToyCorpus(size=50), "parser": ToyParser, "model": ToyModel(stages=1)}
    run = harness.run(**cell, metric=Phrased, out=tmp_path, quiet=True)
    assert " asks 3 questions and scores 4 on “other”.</li>" in first_screen(run)


def test_a_folder_of_the_release_gets_the_answers_too(tmp_path):
    run = harness.Run(unpack(tmp_path) / "run")
    rho = run.results.query("measure == 'rho' and best").groupby("model").value.mean()
    table = exported(run, "answers")
    assert any(f"{rho.iloc[0]:.3f}" in cells[0] for cells in table.values())
    assert all(re.match("yes|no|cannot tell", cells[0]) for cells in list(table.values())[:2])
