"""What the viewer's pages say, against answers that are worked out here from the run's files."""

import hashlib
import re
import shutil
import socket
import subprocess
from itertools import pairwise
from types import SimpleNamespace
from urllib.parse import parse_qs
from xml.etree import ElementTree

import pyarrow as pa
import pytest
import requests
from harness_plugins.viewer.drawing import Tree
from harness_plugins.viewer.memory import Memory
from harness_plugins.viewer.queries import Words
from harness_plugins.viewer.spans import spans_in
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binomtest
from support import frames
from support.commands import CELL
from support.latex import printed_words
from support.released import unpack
from support.viewer import (
    CURLY,
    GRAM,
    MARKUP,
    client_of,
    plain,
    sentences_in,
    studied_run,
    table_in,
)

import harness
from harness.helpers.text import count_words
from harness.testing import ToyCorpus, ToyParser

BEST = f"{GRAM}, stage 2"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return studied_run(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def get(run):
    return getter(run.folder)


def getter(folder):
    client = client_of(folder)

    def get(path, status=200, **keys):
        page = client.get(path, query_string=keys)
        assert page.status_code == status, plain(page.text)
        return page

    return get


def number(cell):
    return float(cell.split()[0].replace(",", "").replace("−", "-"))


def rates_in(page):
    return {row[0]: row[1:] for row in table_in(page, 'id="rates"')}


def all_sentences(get, path, **keys):
    last = re.search(r'name="page" .*? max="(\d+)"', get(path, **keys).text)
    pages = range(1, int(last[1]) + 1 if last else 2)
    return [each for page in pages for each in sentences_in(get(path, page=page, **keys))]


def as_rows(sentence):
    return [(w.form, w.upos, w.head.position if w.head else 0, w.relation) for w in sentence]


def has_amod(sentence):
    return any(word.relation == "amod" for word in sentence)


@pytest.mark.parametrize(
    ("typed", "holds"),
    [
        ("pattern { N -[amod]-> A }", has_amod),
        ("[_ADJ _NOUN]", has_amod),
        ("@amod _NOUN", has_amod),
        ("WANTS a", lambda sentence: re.search(r"\bwants a\b", sentence.text)),
        ("dog's ball", lambda sentence: "dog’s ball" in sentence.text),
        ("do", lambda sentence: False),
        ("50% #1_^~$", lambda sentence: "50% #1_^~$" in sentence.text),
    ],
)
def test_a_search_gives_each_samples_rate_and_all_its_sentences(run, get, typed, holds):
    rates = rates_in(get("/", q=typed))
    assert len(rates) == 8
    for title, sample in [
        ("shuffled", run.sample(model="shuffled")),
        ("child, 20 mo", run.sample(model="child", stage=1)),
    ]:
        count = sum(bool(holds(each)) for each in sample.treebank)
        size, words = len(sample.sentences), sum(map(count_words, sample.sentences))
        shown, rate, _ = rates[title]
        assert (number(shown), number(rate)) == approx((count, 1000 * count / words), rel=6e-3)
        wilson = binomtest(count, size).proportion_ci(method="wilson")
        interval = [*map(float, rate.split()[1].split("–"))]
        assert interval == approx([1000 * size / words * end for end in wilson], rel=6e-3)
    expected = [each.text for each in run.sample(model="held-out").treebank if holds(each)]
    assert all_sentences(get, "/", q=typed, sample="held-out") == expected


def test_the_babble_is_marked_as_frames_and_copies_are_defined(run, get):
    heard = [as_rows(each) for each in run.sample(model="input").treebank]
    said, known = {frames.words_of(each) for each in heard}, frames.known_frames(heard)
    words = {word for each in said for word in each}
    expected, unseen, clean = {"copied": [], "known": [], "unseen": []}, [], 0
    sample = run.sample(model="shuffled")
    for sentence in sample.treebank:
        rows = as_rows(sentence)
        own = [each for each in frames.frames_of(rows).values() if each not in known]
        clean += not own and words >= set(frames.words_of(rows)) and has_amod(sentence)
        if frames.words_of(rows) in said:
            expected["copied"].append(sentence.text)
        else:
            expected["unseen" if own else "known"].append(sentence.text)
            unseen += own
    assert all(expected.values())
    assert all_sentences(get, "/babble", sample="shuffled") == sample.sentences
    for mark, sentences in expected.items():
        assert all_sentences(get, "/babble", sample="shuffled", show=mark) == sentences
    page = get("/babble", sample="shuffled", show="unseen").text
    shown = re.findall(r'class="frame">.*?<code>(.*?)</code>', page)
    assert len(shown) >= min(100, len(expected["unseen"])) and shown == unseen[: len(shown)]
    only_clean = {"q": "[_ADJ _NOUN]", "sample": "shuffled", "count": "clean"}
    assert len(all_sentences(get, "/", **only_clean)) == clean > 0


def test_frames_are_known_as_the_runs_metric_had_it(tmp_path, blank_figures):
    cell = {"corpus": ToyCorpus(size=300), "model": "ngram:snapshots=1", "parser": ToyParser}
    harness.run(**cell, metric="frames:known_from=10000", out=tmp_path / "r", quiet=True)
    get = getter(tmp_path / "r")
    assert not sentences_in(get("/babble", sample="held-out", show="known"))
    assert sentences_in(get("/babble", sample="held-out", show="unseen"))
    assert "at least 10,000 of" in get("/terms").text
    assert sentences_in(get("/", q="the", sample="held-out", count="clean"))


def test_a_catena_has_its_counts_its_neighbours_and_all_its_pairs(run, get):
    page = get("/catena", q="The  _noun")
    rows = {row[0]: row[1:] for row in table_in(page, 'id="counts"')}
    sample = run.sample(model=GRAM, stage=2)
    holding = [
        any(
            w.form == "the" and w.head and w.head.upos == "NOUN" and w.position < w.head.position
            for w in sentence
        )
        for sentence in sample.treebank
    ]
    assert number(rows[BEST][0]) == sum(holding)
    cosines = [float(each) for each in re.findall(r"\] (\S+)", rows[BEST][3])]
    assert cosines == approx([c for _, c in sample.space.neighbours("[the _NOUN]")], abs=0.006)
    for learner in (GRAM, "child"):
        pairs = run.table("minimal-pairs").query("model == @learner")
        own = pairs[(pairs.cat1 == "[the _NOUN]") | (pairs.cat2 == "[the _NOUN]")]
        shown = table_in(get("/catena", q="[the _NOUN]", learner=learner), 'id="pairs"')
        assert [row[:2] for row in shown] == own[["cat1", "cat2"]].to_numpy().tolist() != []
        assert [number(row[2]) for row in shown] == approx(list(own["shift"]), abs=6e-4)
    assert "None of the run’s" in plain(get("/catena", q="[no such]").text)


@pytest.mark.parametrize(
    ("order", "key"), [("either", lambda gap: -abs(gap)), ("second", lambda gap: gap)]
)
def test_items_are_sorted_by_the_difference(run, get, order, key):
    scores = run.items("loss", model=GRAM).pivot(
        index="sentence", columns="stage", values="log_probability"
    )
    gaps = scores[2] - scores[1]
    rows = table_in(get("/items", order=order), 'id="items"')
    assert [number(row[3]) for row in rows] == approx(sorted(gaps, key=key)[:50], abs=0.006)
    assert [number(row[1]) for row in rows] == approx([scores[2][r[0]] for r in rows], abs=0.006)


def test_a_saved_tree_has_the_words_as_text_and_the_match_marked(run, get, tmp_path):
    sentences = run.sample(model="input").sentences
    keys = {"sample": "input", "sentence": sentences.index(MARKUP) + 1, "q": "sees “the”"}
    svg = ElementTree.fromstring(get("/sentence.svg", **keys).data)
    words = [each for each in svg if each.get("class", "").startswith("word")]
    forms = [each.find("{*}text").text for each in words]
    assert forms == MARKUP.removesuffix(".").split()
    assert ["marked" in each.get("class") for each in words] == [0, 0, 1, 1, 0, 0]
    assert svg.find(".//{*}script") is None

    keys = {"sample": "input", "sentence": sentences.index(CURLY) + 1, "q": "[a duck]"}
    file = tmp_path / "tree.tex"
    file.write_bytes(get("/sentence.tex", **keys).data)
    assert r"\textbf{duck}" in file.read_text("utf-8")
    printed = [word.text for word in printed_words(file)]
    assert {"ball", "&", r"\end{deptext}", "50%", "[U+72D7]", "det", "NOUN"} <= set(printed)


@given(frames.tree(longest=8))
@settings(max_examples=40)
def test_no_two_arcs_run_along_each_other(rows):
    lines = (harness.Word(*row).row(n) for n, row in enumerate(rows, 1))
    tree = Tree.of(harness.parse_conllu("\n".join(lines), "a test")[0], {})
    links = {(arc.dependent, 0 if arc.head is None else arc.head + 1) for arc in tree.arcs}
    assert links == {(place, row[2]) for place, row in enumerate(rows)}
    stretches = sorted((top, *sorted(ends)) for *ends, top in map(tree.ends, tree.arcs))
    for (top, _, end), (next_top, start, _) in pairwise(stretches):
        assert top != next_top or end < start


def test_the_words_of_a_contraction_are_found_in_the_text():
    rows = ["1-2\tDu" + "\t_" * 8]
    words = [("de", 3), ("le", 3), ("pain", 0), ("gone", 3), ("!", 3)]
    rows += [harness.Word(f, "X", head, "dep").row(n) for n, (f, head) in enumerate(words, 1)]
    spans = spans_in("Du pain!", harness.parse_conllu("\n".join(rows), "a test"))
    assert ["Du pain!"[slice(*span)] for span in spans] == ["Du", "Du", "pain", "", "!"]


@given(st.lists(st.integers(0, 5), max_size=30))
@settings(max_examples=30)
def test_the_memory_keeps_what_was_used_last(keys):
    memory = Memory(3_000_000)
    for key in keys:
        assert memory.get(key, lambda key=key: -key, lambda _: 1_000_000) == -key
    assert {key for key in range(6) if key in memory} == set(list(dict.fromkeys(keys[::-1]))[:3])


@pytest.mark.parametrize(
    ("path", "keys", "status", "words"),
    [
        ("/", {"q": "pattern { X -> }"}, 400, "X -> ▶}"),
        ("/", {"q": "pattern { X [lemma=be] }"}, 400, "▶lemma"),
        ("/", {"q": "[the dog"}, 400, "[the dog▶"),
        ("/", {"q": "a" * 3000}, 400, "Shorten it"),
        ("/", {"q": "\x00"}, 400, "nothing to search for"),
        ("/", {"q": "dog", "page": "999"}, 404, "The numbers go from 1 to"),
        ("/", {"setting": "<b>"}, 404, "no setting “<b>”"),
        ("/babble", {"sample": "lstm"}, 404, "no sample “lstm”"),
        ("/babble", {"show": "all of it"}, 404, "Choose from: all, copied"),
        ("/sentence", {"sample": "input", "sentence": "²"}, 404, "no sentence “²”"),
        ("/sentence.svg", {}, 404, "names no sample"),
        ("/catena", {"q": "dog"}, 400, "2 to 5 elements"),
        ("/catena", {"q": '["the dog]'}, 400, "unmatched quote"),
        ("/items", {"first": "parrot"}, 404, "parrot has no items of loss"),
        ("/report.html", {}, 404, "no page at /report.html"),
    ],
)
def test_a_bad_address_gets_a_sentence(get, path, keys, status, words):
    assert words in plain(get(path, status, **keys).text)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("the *", "stars have no special meaning"),
        ("[don't know]", "a parser may split"),
        ("double object", "There is also the construction double-object."),
    ],
)
def test_a_search_that_finds_nothing_gets_a_hint(get, typed, words):
    assert words in plain(get("/", q=typed).text)
    assert words not in plain(get("/", q="[the dog]").text + get("/", q="the dog").text)


def test_the_name_of_a_file_is_searched_for_and_not_opened(get, tmp_path):
    (file := tmp_path / "request.txt").write_text("[the _NOUN]", "utf-8")
    assert "0 sentences in" in plain(get("/", q=str(file)).text)


def test_a_damaged_file_gets_a_sentence(run, tmp_path):
    folder = shutil.copytree(run.folder, tmp_path / "run")
    for file in folder.glob("samples/**/words.parquet"):
        file.write_bytes(b"cut short")
    assert "missing or damaged" in plain(getter(folder)("/babble", 503).text)


def test_a_run_with_no_trees_says_what_to_run_and_that_mends_it(cli, tmp_path, blank_figures):
    cli("run", *CELL, "--out", "r")
    get = getter(tmp_path / "r")
    assert number(rates_in(get("/", q="the dog"))["parrot"][0]) > 0
    assert sentences_in(get("/babble"))
    assert "--metric loss" in get("/items").text
    assert "--metric catenae-correlation" in get("/catena").text
    page = get("/", q="[the dog]")
    assert "This run holds no trees" in page.text
    cli(*re.search(r"<pre>harness (.*?)</pre>", page.text)[1].split())
    assert number(rates_in(get("/", q="[the dog]"))["parrot"][0]) > 0


def test_a_folder_of_the_release_shows_its_babble(tmp_path):
    folder = unpack(tmp_path) / "run"
    get = getter(folder)
    [file] = folder.glob("babble/*/*/held-out.txt")
    lines = file.read_text("utf-8").splitlines()
    assert sentences_in(get("/babble", sample="held-out")) == lines[:100]
    holding = sum(bool(re.search(r"(?i)\bthe\b", line)) for line in lines)
    assert number(rates_in(get("/", q="the"))["held-out"][0]) == holding > 0
    for path, keys in [("/", {"q": "[a b]"}), ("/catena", {}), ("/items", {}), ("/babble", {})]:
        assert "from harness 0.1" in get(path, **keys).text


@pytest.fixture(scope="module")
def reared(tmp_path_factory):
    return harness.run(
        corpus=ToyCorpus(size=300),
        model="ngram:snapshots=2,order=2,label=toy",
        parser=ToyParser,
        words=[500, 1000],
        seed=[1, 2],
        rearing="without:request=[big _NOUN],label=no big",
        metric="generalisation",
        out=tmp_path_factory.mktemp("reared") / "run",
        quiet=True,
    )


def test_every_size_seed_and_rearing_can_be_reached(reared):
    get = getter(reared.folder)
    listed = re.search(r'(?s)id="settings".*?</details>', get("/").text)[0]
    names = [plain(each) for each in re.findall(r"<li>.*?</li>", listed)]
    assert len(names) == 4
    reached = []
    for name in names:
        links = re.findall(r'href="/babble\?([^"]*sample=[^"]*)"', get("/", setting=name).text)
        reached += [sentences_in(get("/babble", **parse_qs(plain(each)))) for each in links]
    stored = [each for each in reared.samples() if each.folders]
    stored = [each for each in stored if each.stage or "(null)" not in str(each.at.rearing)]
    assert any(each.at.rearing and each.stage for each in stored)
    assert sorted(filter(None, reached)) == sorted(each.sentences[:100] for each in stored)


def test_a_reared_learner_follows_its_ordinary_one_and_precedes_its_control_and_null(reared):
    page = getter(reared.folder)("/", q="[big _NOUN]")
    rates = rates_in(page)
    assert list(rates)[-9:-2] == [
        "toy, reared no big, stage 2",
        "toy, control for “no big”, stage 2",
        "toy, null for “no big”, stage 2",
        "input",
        "input, reared no big",
        "input, control for “no big”",
        "held-out",
    ]
    assert number(rates["toy, reared no big, stage 2"][0]) == 0
    assert number(rates["toy, null for “no big”, stage 2"][0]) > 0
    assert 'class="curve colour-1 reared"' in page.text


def test_a_reared_learners_pairs_are_compared_with_its_controls(reared):
    items = reared.items("generalisation", words=1000, seed=1).set_index("good")
    margins = [
        items[f"good_log_probability{own}"] - items[f"bad_log_probability{own}"]
        for own in ("", "_control")
    ]
    rows = table_in(getter(reared.folder)("/items"), 'id="items"')
    assert len(rows) == len(items) > 1
    for texts, *shown in rows:
        first, second = (each[texts.partition(" * ")[0]] for each in margins)
        assert [*map(number, shown)] == approx([first, second, first - second], abs=0.006)


def test_the_command_serves_this_computer_alone_and_writes_nothing(run, cli):
    def files():
        found = (each for each in run.folder.rglob("*") if each.is_file())
        return {each: hashlib.sha256(each.read_bytes()).digest() for each in found}

    before, line = files(), cli.line("view", run.folder, "--port", "0")
    with subprocess.Popen(line, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = re.match(r"Serving at (http://127\.0\.0\.1:\d+)/$", process.stdout.readline())[1]
            http = requests.Session()
            http.trust_env = False  # no proxy
            for path in ("/?q=[the+dog]", "/babble", "/catena?q=the+dog", "/items"):
                page = http.get(url + path, timeout=60)
                assert page.status_code == 200
                assert "default-src 'none'" in page.headers["Content-Security-Policy"]
            for host in ("viewer.example", "192.0.2.1"):
                assert http.get(url, headers={"Host": host}, timeout=60).status_code == 400
            assert http.post(url, timeout=60).status_code == 405
        finally:
            process.kill()
    assert files() == before


def test_bad_arguments_get_one_line(run, cli, monkeypatch):
    monkeypatch.setenv("ARROW_DEFAULT_MEMORY_POOL", "system")  # which the command would leave set
    assert "nowhere" in cli.error("view", "nowhere")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli.error("view", run.folder, "--port", taken.getsockname()[1])


@pytest.mark.parametrize(
    ("typed", "found"), [("you can", [0, 3]), ("yes, you", [2]), ("eau", [4]), ("can't", [1])]
)
def test_plain_words_are_whole_words_whatever_the_punctuation(typed, found):
    text = ["You can.", "You can’t go", "Yes you do", "'you can' go", "de l'eau"]
    library, words = SimpleNamespace(text=lambda entry: pa.array(text)), Words(typed, "words")
    assert list(words.sentences(library, None)) == found
    assert [n for n, sentence in enumerate(text) if words.matches(sentence, None)] == found
