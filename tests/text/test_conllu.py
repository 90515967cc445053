import gzip
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.portions import portions_of

import harness
from harness import HarnessError, Treebank, conllu_blocks, parse_conllu, read_conllu
from harness.text import conllu


def block(*rows):
    """CoNLL-U from rows of ID, FORM and HEAD."""
    return "".join(f"{i}\t{form}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for i, form, head in rows) + "\n"


TWO = block((1, "ducks", 2), (2, "swim", 0)) + block((1, "go", 0))


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.conllu").write_bytes(text.encode())
        return read_conllu(tmp_path / "a.conllu")

    return read


def forms(trees):
    return list(trees.split("form"))


def test_a_multiword_token_is_not_a_word(read):
    trees = read(block(("1-2", "don't", "_"), (1, "do", 3), (2, "n't", 3), (3, "push", 0)))
    assert forms(trees) == [["do", "n't", "push"]]
    assert trees.written() == ["don't push"]


def test_an_empty_node_is_not_a_word(read):
    trees = read(block(("0.1", "want", "_"), (1, "more", 2), (2, "juice", 0)))
    assert forms(trees) == [["more", "juice"]]


@pytest.mark.parametrize(
    "text",
    [
        TWO.replace("\n", "\r\n"),
        "\ufeff" + TWO,
        TWO.replace("\n\n1", "\n\n\ufeff1"),
        TWO.rstrip(),
        "\n\n" + TWO.replace("\n\n", "\n\n\n \n"),
    ],
    ids=["crlf", "bom", "joined files", "no final newline", "empty lines"],
)
def test_untidy_files_read_as_the_clean_one(read, text):
    assert forms(read(text)) == [["ducks", "swim"], ["go"]]


def test_odd_forms_are_ordinary_words(read, tmp_path):
    odd = ["choo choo", "_", "#", '"', "@obj", "_NOUN", "nan"]
    trees = read(block(*((i, form, i - 1) for i, form in enumerate(odd, 1))))
    trees.save(tmp_path)
    assert forms(trees) == forms(Treebank.load(tmp_path)) == [odd]


def test_forms_are_composed(read):
    assert forms(read(block((1, "cafe\u0301", 0)))) == [["caf\u00e9"]]


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (block((1, "a", 2), (2, "b", 1)), "line 6: the heads form a cycle"),
        (block((1, "a", 0), (2, "b", 3)), "line 7: the head is '3'"),
        (block((1, "a", 0)).replace("\t_\n", "\n"), "line 6: 9 columns"),
        (block((1, "a", "_"), (2, "b", "_")), "line 6: the head is '_'"),
        (block((1, "a", 0), (3, "b", 1)), "line 7: the ID is 3, not 2"),
        (block(("1-3", "ab", "_"), (1, "a", 0), (2, "b", 1)), "line 6: the range 1-3"),
        (block((1, "a", 0), ("1-1", "a", "_")) + TWO, "line 7: the range 1-1"),
    ],
    ids=["cycle", "head", "columns", "no heads", "gap", "long range", "stray range"],
)
@pytest.mark.parametrize("block_characters", [8, 1 << 22])
def test_errors_give_file_and_line(read, monkeypatch, broken, message, block_characters):
    monkeypatch.setattr(conllu, "_BLOCK_CHARACTERS", block_characters)
    with pytest.raises(HarnessError, match=f"a.conllu, {message}"):
        read(TWO + broken)


def test_a_sentence_that_never_ends_is_refused(read, monkeypatch):
    monkeypatch.setattr(conllu, "_BLOCK_CHARACTERS", 8)
    monkeypatch.setattr(conllu, "LONGEST_LINE", 100)
    with pytest.raises(HarnessError, match=r"a\.conllu: a sentence never ends"):
        read(TWO.replace("\n\n", "\n") * 9)


def test_a_folder_gives_the_trees_of_all_its_files(tmp_path):
    (tmp_path / "part10.conllu.gz").write_bytes(gzip.compress(block((1, "last", 0)).encode()))
    (tmp_path / "part9.conllu").write_text(TWO)
    (tmp_path / "stats.xml").write_text("<?xml version='1.0'?><treebank/>")
    assert forms(harness.open_corpus(tmp_path).trees()) == [["ducks", "swim"], ["go"], ["last"]]


cells = st.text(st.characters(exclude_categories=("Cc", "Cs", "Cf")), min_size=1, max_size=5).map(
    lambda text: unicodedata.normalize("NFC", text)
)


@st.composite
def sentences(draw):
    words = draw(st.lists(cells, min_size=1, max_size=6))
    order = draw(st.permutations(range(1, len(words) + 1)))
    heads = {word: draw(st.sampled_from(order[:i] or [0])) for i, word in enumerate(order)}
    rows = [(i, form, heads[i]) for i, form in enumerate(words, 1)]
    extra = [("1-2", draw(cells), "_")] if len(words) > 1 and draw(st.booleans()) else []
    return rows, block(*extra, *rows)


treebanks = st.lists(sentences(), min_size=1, max_size=3)


@settings(max_examples=60)
@given(treebanks)
def test_trees_survive_a_round_trip(drawn):
    trees = parse_conllu("".join(text for _, text in drawn))
    again = parse_conllu("".join(conllu_blocks(trees)))
    assert forms(again) == [[form for _, form, _ in rows] for rows, _ in drawn]
    assert again.words["head"].to_pylist() == [head for rows, _ in drawn for *_, head in rows]
    assert again.written() == trees.written()


edits = st.tuples(st.floats(0, 1), st.integers(0, 3), st.text("0123-._#\t\n\r é\0", max_size=3))


@settings(max_examples=150)
@given(treebanks, st.lists(edits, min_size=1, max_size=3))
def test_a_mutated_file_gives_trees_or_a_clear_error(tmp_path_factory, drawn, changes):
    text = "".join(text for _, text in drawn)
    for share, removed, inserted in changes:
        place = int(share * len(text))
        text = text[:place] + inserted + text[place + removed :]
    path = tmp_path_factory.getbasetemp() / "mutated.conllu"
    path.write_bytes(text.encode())
    try:
        trees = read_conllu(path)
    except HarnessError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
    else:
        assert len(trees.written()) == len(trees)
        assert forms(parse_conllu("".join(conllu_blocks(trees)))) == forms(trees)


def test_more_values_than_one_byte_holds_survive_joining_and_saving(tmp_path):
    words = [f"w{number}" for number in range(300)]
    parts = [parse_conllu("".join(block((1, w, 0)) for w in words[n : n + 128])) for n in (0, 100)]
    rest = parse_conllu("".join(block((1, word, 0)) for word in words))
    harness.Treebank.join([*parts, rest]).save(tmp_path)
    expected = [*words[:128], *words[100:228], *words]
    assert forms(harness.Treebank.load(tmp_path)) == [[word] for word in expected]


@pytest.mark.parametrize("size", [1, 3, 100])
def test_documents_and_speakers_run_on_from_part_to_part(tmp_path, size):
    said = [(1, "Mother"), (0, "Mother"), (0, "Target_Child"), (0, "Mother"), (1, "Mother")]
    with (tmp_path / "a.conllu").open("w") as file:
        for number, (starts_document, role) in enumerate(said):
            file.write("# newdoc\n" if starts_document else "")
            file.write(f"# speaker_role = {role}\n" + block((1, f"w{number}", 0), (2, "too", 1)))
    with portions_of(size):
        corpus = harness.open_corpus(tmp_path / "a.conllu")
        read = [each[:2] for each in corpus.records() if isinstance(each, harness.Utterance)]
        assert read == [("w0 too", 1), ("w1 too", 1), ("w3 too", 1), ("w4 too", 2)]
        assert [words[0] for words in forms(corpus.trees())] == ["w0", "w1", "w3", "w4"]


@pytest.mark.parametrize(
    ("comment", "value"),
    [
        ("# role = a = b: c", "a = b: c"),
        ("#Role: a = b", "a = b"),
        ("# role id=a", "a"),
        ("# role", ""),
        ("# roles = a", None),
        ("# note = role: a", None),
    ],
)
def test_a_comment_gives_its_value(tmp_path, comment, value):
    (tmp_path / "a.conllu").write_text(f"{TWO}{comment}\n{block((1, 'a', 0))}")
    read = harness.read_conllu(tmp_path / "a.conllu", comments=["role"])
    assert read.sentences["role"].to_pylist() == [None, None, value]
