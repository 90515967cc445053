"""Speakers and transcribers' codes are read alike from every source, however it was saved."""

# ruff: noqa: RUF001

import csv
import io
import json
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.corpora import chat, conllu, fill, read, utterances

import harness
from harness import HarnessError


def delimited(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def eaf(turns, parents=None):
    """`turns` are tiers' names and what is said on them, in the order of time."""
    slots = [f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n * 500}"/>' for n in range(99)]
    tiers = dict.fromkeys(sorted(tier for tier, _ in turns), "")
    for n, (tier, text) in enumerate(turns):
        tiers[tier] += (
            f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n}" TIME_SLOT_REF1="t{n}" '
            f'TIME_SLOT_REF2="t{n + 1}"><ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE>'
            "</ALIGNABLE_ANNOTATION></ANNOTATION>"
        )
    body = ""
    for tier, annotations in tiers.items():
        parent = f' PARENT_REF="{parents[tier]}"' if tier in (parents or {}) else ""
        body += f'<TIER LINGUISTIC_TYPE_REF="x" TIER_ID="{tier}"{parent}>{annotations}</TIER>'
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT VERSION="3.0">'
        f"<TIME_ORDER>{''.join(slots)}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>"
    )


def export(turns, delimiter="\t"):
    """ELAN writes one tier after another."""
    rows = [(who, "", n * 900, n * 900 + 800, text) for n, (who, text) in enumerate(turns)]
    return delimited(sorted(rows), delimiter)


def labelled(turns, form="{}: {}\n"):
    return "".join(form.format(*turn) for turn in turns)


def tiers(turns):
    return labelled(turns, "*{}:\t{}\n")


HEADER = ("Speaker", "Utterance")
SOURCES = {
    "a.cha": lambda turns: f"@Begin\n{tiers(turns)}@End\n",
    "childes.train": lambda turns: f"= = = a.cha = = =\n{tiers(turns)}",
    "labels.txt": labelled,
    "titled.txt": lambda turns: f"At home\nDate: 3 May\n\n{labelled(turns)}",
    "bold.txt": lambda turns: labelled(turns, "**{}**: {} <|endoftext|>\n"),
    "timed.txt": lambda turns: labelled(turns, "[00:01:02] {}:\t{}\r\n"),
    "a.csv": lambda turns: delimited([HEADER, *turns]),
    "titled-table.txt": lambda turns: delimited([*[["Ours"]] * 5, HEADER, *turns], ";"),
    "roles.tsv": lambda turns: delimited([("role", "text"), *turns], "\t"),
    "unnamed.csv": lambda turns: delimited([("Sprecher", "text"), *turns]),
    "in-cells.csv": lambda turns: delimited([("n", "text"), *((1, labelled([t])) for t in turns)]),
    "documents.csv": lambda turns: delimited([("text", "doc-id"), (tiers(turns), 1)]),
    "a.jsonl": lambda turns: "\n".join(json.dumps({"who": a, "text": b}) for a, b in turns),
    "a.xlsx": lambda turns: workbook(one=[["Ours"], [], HEADER, *turns]),
    "a.eaf": eaf,
    "export.txt": export,
    "export.csv": lambda turns: "Ours\n" + export(turns, ";"),
}
CODED = [
    ("MOT", "<you like> [//] do you like (th)em ?"),
    ("CHI", "like duck [=! squeals] ."),
    ("XY1", "&-um here [/] here is ice+cream ."),
    ("SIS", "mine ."),
    ("MOT", "have a xxx ."),
    ("FAT", "yes , go on +..."),
]


@pytest.mark.parametrize("case", [str.upper, str.lower], ids=["upper", "lower"])
@pytest.mark.parametrize("name", SOURCES)
def test_every_source_gives_the_same_speech(tmp_path, name, case):
    turns = [(who if who == "XY1" else case(who), text) for who, text in CODED]
    path = fill(tmp_path, {name: SOURCES[name](turns)}) / name
    adults = ["do you like them?", "here is ice cream.", "yes, go on."]
    if name == "roles.tsv":  # a role that is recorded and is no adult's
        del adults[1]
    assert read(path) == adults
    assert read(path, speakers="child") == ["like duck."]
    assert [each.text for each in harness.open_corpus(path).child_speech()] == ["like duck."]


@pytest.mark.parametrize("name", ["labels.txt", "a.csv", "a.xlsx", "a.eaf", "export.txt"])
def test_a_transcript_with_no_codes_keeps_its_signs_and_loses_its_markup(tmp_path, name):
    said = ["Tom & Ann came.", "is 1 + 1 two?", "(sighs) oh well", "<i>Come</i> on [claps]."]
    turns = [("Mother", text) for text in [*said, "give me the (inaudible)"]]
    path = fill(tmp_path, {name: SOURCES[name](turns)}) / name
    assert read(path) == ["Tom & Ann came.", "is 1 + 1 two?", "oh well", "Come on."]


def test_a_table_of_writing_keeps_its_brackets(tmp_path):
    fill(tmp_path, {"a.csv": "text\nDucks (birds) eat <b>more</b> &amp; more [sic].\n"})
    assert read(tmp_path) == ["Ducks (birds) eat more & more [sic]."]


@pytest.mark.parametrize(
    ("speaker", "is_adult"),
    [
        *((each, True) for each in ("Mother", "MOTHER", "*FAT:", "child's mum", "FA1", "Aunt")),
        *((each, False) for each in ("ＣＨＩ", "CHI.", "**CHI**", "\x1b[32mCHI\x1b[0m")),
        *((each, False) for each in ("Sister", "older brother", "Target_Child", "target child")),
        *((each, False) for each in ("Child 2", "Child (Al)", "Baby", "Enfant", "MC1", "EE1")),
    ],
)
def test_a_role_may_stand_in_the_place_of_a_speakers_code(tmp_path, speaker, is_adult):
    fill(tmp_path, {"a.csv": delimited([HEADER, ("MOT", "one"), (speaker, "two")])})
    assert read(tmp_path) == (["one", "two"] if is_adult else ["one"])


def test_what_follows_a_turn_unlabelled_is_the_same_speakers(tmp_path):
    rows = [HEADER, ("CHI", "more"), ("", "more milk"), ("MOT", "no"), ("", "not now")]
    text = "CHI: more\nsee this one: milk\nMOT: no\n%com: firmly\nnot\nMOT: go\n  on\n"
    fill(tmp_path, {"a.csv": delimited(rows), "a.txt": text})
    assert read(tmp_path / "a.csv") == ["no", "not now"]
    assert read(tmp_path / "a.txt") == ["no", "not", "go on"]


@pytest.mark.parametrize("cells", [("addressee", "CHI", "FAT"), ("sex", "boy", "girl")])
def test_not_every_column_of_roles_says_who_speaks(tmp_path, cells):
    fill(tmp_path, {"a.csv": delimited(zip(cells, ("text", "one", "two"), strict=True))})
    assert read(tmp_path) == ["one", "two"]


@pytest.mark.parametrize(
    ("tier", "sentence"),
    [
        ("⌊3 sit down ⌋3 .", "sit down."),
        ("⌈2 <go on> [/] go on ⌉2 .", "go on."),
        ("to\x02\x01ma\x02\x02to .", "tomato."),
        ("sillἩy 〔old duck〕 .", "silly old duck."),
        ("ve#ha#yeled sifr~i .", "vehayeled sifri."),
        ("go on . 10_2500", "go on."),
        ("go on .•10_2500•", "go on."),
        ("<i> [/] i see .", "i see."),
        ("Ἡρα .", "Ἡρα."),
    ],
)
def test_no_mark_of_chat_is_left_in_a_word(tmp_path, tier, sentence):
    assert read(fill(tmp_path, {"a.cha": chat(tier)})) == [sentence]


WORDS = st.lists(st.sampled_from(["go", "it's", "été", "Duck"]), min_size=1, max_size=4)
UNSAID = st.sampled_from(
    ["", "&-um", "&=laughs", "(.)", "0is", "<no no> [/]", "oh [//]", "[*]", "[=! sings]", "+<"]
)


@settings(max_examples=40)
@given(words=WORDS, codes=st.lists(UNSAID, min_size=4, max_size=4))
def test_codes_leave_only_the_words(tmp_path, words, codes):
    tier = " ".join(f"{code} {word}" for code, word in zip(codes, words, strict=False))
    assert read(fill(tmp_path, {"a.cha": chat(f"{tier} ?")})) == [" ".join(words) + "?"]


def test_a_brother_who_is_a_target_too_does_not_set_the_age(tmp_path):
    people, ages = "BRO Target_Child, CHI Target_Child, MOT Mother", {"BRO": "6;", "CHI": "1;6"}
    text = chat("hi .", "*BRO:\tbig .", "*CHI:\tsmall .", people=people, ages=ages)
    assert read(fill(tmp_path, {"a.cha": text}), max_age=24, speakers="all") == ["hi.", "small."]


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_chats_headers_count_in_any_letter_case(tmp_path, case):
    text = chat("hi .", "*TON:\tho .", people="TON Target_Child, MOT Mother", ages={"TON": "2;"})
    assert read(fill(tmp_path, {"a.txt": case(text)}), max_age=24) == [case("hi.")]


@pytest.mark.parametrize(("limit", "kept"), [(35, 1), ("2;11", 1), ("2;11.10", 0), (36, 2)])
def test_max_age_takes_in_the_whole_of_its_month(tmp_path, limit, kept):
    ages = ["1;0", "2;11.29", "3;0.0"]
    fill(tmp_path, {f"{n}.cha": chat("hi .", ages={"CHI": age}) for n, age in enumerate(ages)})
    assert len(read(tmp_path, max_age=limit)) == 1 + kept


def test_a_table_of_whole_documents(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = {
        "text": ["*MOT:\tmore milk?\t[offers it]\n*CHI:\tno.", "Owls hoot. Do they?\n\nThey do."],
        "doc-id": ["9f", "3c"],
        "category": ["child-directed-speech", "child-wiki"],
        "age-estimate": ["2;6.00", "6-12"],
    }
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    fill(tmp_path, {"a.txt": delimited([table, *zip(*table.values(), strict=True)])})
    book = [(text, 1, "", None) for text in ("Owls hoot.", "Do they?", "They do.")]
    for name in ("a.parquet", "a.txt"):
        assert utterances(tmp_path / name) == [("more milk?", 0, "Mother", 30), *book]


def test_the_text_column_need_not_be_in_the_first_record(tmp_path):
    assert read(fill(tmp_path, {"a.jsonl": '{"id": 1}\n{"id": 2, "text": "hi"}'})) == ["hi"]


def test_a_workbook_is_read_sheet_by_sheet(tmp_path):
    first, second = [("text", "age_months"), ("one", 30), (2, 30)], [("Utterance",), ("three",)]
    sheets = {"May": first, "Key": [("code", "meaning")], "hidden": second, "June": second}
    path = fill(tmp_path, {"a.xlsx": workbook(**sheets)}) / "a.xlsx"
    assert utterances(path) == [("one", 0, "", 30), ("2", 0, "", 30), ("three", 1, "", None)]
    assert harness.describe_corpus(path).left_out == {"a sheet with no column of sentences": 1}
    assert read(path, sheet="june") == ["three"]
    with pytest.raises(HarnessError, match="the sheets are May, Key, June"):
        read(path, sheet="Key")


def test_only_elans_tiers_of_speech_are_read(tmp_path):
    turns = [("ref@MOT", "A.001"), ("tx@MOT", "viens"), ("ft@MOT", "come"), ("notes", "waves")]
    parents = {"tx@MOT": "ref@MOT", "ft@MOT": "ref@MOT"}
    fill(tmp_path, {"a.eaf": eaf(turns, parents), "a.txt": export(turns), "b.eaf": eaf(turns[2:])})
    assert read(tmp_path / "a.eaf") == read(tmp_path / "a.txt") == ["viens"]
    assert read(tmp_path / "b.eaf", tiers="ft@MOT") == ["come"]
    with pytest.raises(HarnessError, match="which of the tiers ft@MOT, notes hold speech"):
        read(tmp_path / "b.eaf")


def test_an_export_of_several_recordings_with_times_in_several_forms(tmp_path):
    row = "speech\t{}\t00:00:0{n}.000\t{n}.0\t00:00:09.000\t9.0\t{}\t{}.eaf\n"
    rows = [("Mother", "two", "a", 2), ("Child", "no", "a", 3), ("Mother", "one", "a", 1)]
    text = "".join(row.format(*cells, n=n) for *cells, n in [*rows, ("Father", "three", "b", 1)])
    found = utterances(fill(tmp_path, {"a.txt": text}))
    assert [each[:2] for each in found] == [("one", 0), ("two", 0), ("three", 1)]


OWN_COLUMNS = "# global.columns = ID FORM HEAD\n1\tgo\t0\n\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.slt", "$ Child, Parent\nP Who is it?\nC He/'s here.\n", "SALT .* salt2chat"),
        ("a.txt", "E Who is it?\nC He/'s here.\nE Yes.\n", "SALT .* salt2chat"),
        ("a.txt", "MOT who is it?\nCHI duck\n", "Put a colon after each speaker"),
        ("a.txt", "Ours\n1,Mother,who is it?\n2,Child,duck\n", "Put a colon after each speaker"),
        ("a.txt", "Ours\nthe\tDET\nduck\tNOUN\nswims\tVERB\n", "a table's rows"),
        ("a.txt", "the/DT duck/NN ./.\n" * 3, "words with tags"),
        ("a.txt", "(S (NP ducks) (VP swim))\n" * 3, "bracketed trees"),
        ("a.txt", "\\ref 1\n\\tx viens\n\\ft come\n", "Toolbox fields"),
        ("a.txt", "0:01 come here\n0:04 sit down\n0:09 good\n", "captions with their times"),
        ("a.txt", "**MOT**    who is it?\n**MOT**    you?\n", "Put a colon after each speaker"),
        ("a.txt", '"speaker" "text"\n"Ann" "hi"\n', "a table's rows"),
        ("a.txt", 'Ours\n{"text": "hi"}\n', "JSON records"),
        ("a.txt", "Ours\n" + conllu("hi"), "line 1: 1 columns"),
        ("a.txt", "Ours\n" + chat("hi"), "line 1: not CHAT"),
        ("a.csv", "gloss,token_order\nsit,1\ndown,2\n", "each row is a word.*get_utterances"),
        ("a.conllup", OWN_COLUMNS, "CoNLL-U Plus"),
        ("a.txt", OWN_COLUMNS, "CoNLL-U Plus"),
        ("a.eaf", eaf([("MOT", "hi")]).removesuffix("</ANNOTATION_DOCUMENT>"), "again in ELAN"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600), "not a workbook"),
        ("a.csv", "text\nété\n".encode("cp1252"), "line 2: not UTF-8.*encoding=cp1252"),
        ("a.txt", "été\n".encode("utf-16"), "not UTF-8.*encoding=.*utf-16"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_is_not_sentences_is_refused_by_name(tmp_path, name, text, message):
    with pytest.raises(HarnessError, match=message):
        read(fill(tmp_path, {name: text}) / name)


@pytest.mark.parametrize(
    "lines",
    [
        ["Mother, look!", "Baby is here.", "Father went home.", "Mom's hat."],
        ["duck: a bird", "cat: a pet", "oak: a tree"],
        ["He said: go.", "We went.", "It rained.", "Note: it was May."],
        ["10:30 am is late.", "1,000 ducks came.", "E is a letter.", "$5 is a lot."],
    ],
)
def test_sentences_that_only_look_like_something_else_are_kept(tmp_path, lines):
    assert read(fill(tmp_path, {"a.txt": "\n".join(lines)})) == lines


def test_codes_and_special_tokens_in_plain_text(tmp_path):
    fill(tmp_path, {"a.txt": "go [/] go on .\n&-um no .", "b.txt": "<s> Go. </s>\nA <unk> ran."})
    assert read(tmp_path) == ["go on.", "no.", "Go."]
    assert read(tmp_path / "b.txt", check_lines=False) == ["<s> Go. </s>", "A <unk> ran."]


def test_a_treebank_gives_the_adults_trees_but_everyones_to_a_parser(tmp_path, caplog):
    trees = conllu("me go", speaker_role="Target_Child") + conllu("come", speaker_role="Father")
    corpus = harness.open_corpus(fill(tmp_path, {"a.conllu": trees + conllu("_ _")}))
    assert corpus.trees().texts == list(corpus.sentences()) == ["come"]
    assert "left out what no adult said (1 in all); speakers=all keeps it" in caplog.text
    assert corpus.parser_trees().texts == ["me go", "come"]
    # The role stays for a search to write, and no comment that may hold a name does.
    comments = corpus.trees().sentences
    assert comments["speaker_role"].to_pylist() == ["Father"]
    assert not {"newdoc", "speaker", "speaker_code", "child_name"} & set(comments.column_names)


def test_a_masked_treebank_gives_no_trees_either(tmp_path):
    corpus = harness.open_corpus(fill(tmp_path, {"a.conllu": conllu("_ _") * 2}))
    for reading in (corpus.trees, corpus.parser_trees, lambda: read(tmp_path)):
        with pytest.raises(HarnessError, match="every word is masked"):
            reading()


def test_a_treebank_with_no_spaces_gives_its_words_but_a_parser_gets_the_writing(tmp_path):
    forms = ["妈妈", "，", "小猫", "在", "哪里", "？"]
    corpus = harness.open_corpus(fill(tmp_path, {"a.conllu": conllu("".join(forms), forms)}))
    assert read(tmp_path) == corpus.trees().written() == ["妈妈， 小猫 在 哪里？"]
    assert corpus.parser_trees().written() == ["妈妈，小猫在哪里？"]


def test_real_treebanks(shared):
    """The numbers are from counting the files' lines with grep."""
    chinese = harness.describe_corpus(shared / "data/treebanks/zh_gsdsimp-dev.conllu.gz")
    assert not chinese.is_unspaced
    assert chinese.words == pytest.approx(10893, rel=0.005)
    childes = harness.describe_corpus(shared / "data/treebanks/en_childes-dev.conllu.gz")
    assert childes.left_out["said by Target_Child, not among the speakers"] == 1466
