"""What each reader keeps and drops."""

import json
import re

import pytest
from support.corpora import read

import harness
from harness import HarnessError

HEADERS = """@UTF8
@Begin
@Participants:\tTON Zoé Target_Child, MOT Mother, FAT Father, SIB Sibling
@ID:\tfra|Lyon|TON|2;6.00||||Target_Child|||
@ID:\tfra|Lyon|MOT|||||Mother|||
"""
FAMILY = HEADERS + "*MOT:\thello .\n*TON:\tmore juice !\n*FAT:\twhat ?\n*SIB:\tmine .\n@End\n"


@pytest.fixture
def save(tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("tier", "sentence"),
    [
        ("<the duck> [/] the duck swims . \x15100_200\x15", "the duck swims."),
        ("<do you> [/-] here is a sock .", "here is a sock."),
        ("the duck swims .\n%mor:\tn|duck .", "the duck swims."),
        ("&-um (be)cause doggie@c 0is o:h\n\tice+cream .", "because doggie oh ice cream."),
        ("gonna [: going to] peep^peep have_to +...", "gonna peeppeep have to."),
        ('+" well ‡ &=laughs (.) ↑ça@s:fra [!] va +/? [+ bch]', "well, ça va?"),
        ("&-uh , no [x 3] , &-uh .", "no."),
        ("it is [= xxx] fine .", "it is fine."),
        ("你 好 .", "你 好."),
    ],
)
def test_chat_gives_the_words_as_spoken(save, tier, sentence):
    assert read(save("a.cha", f"{HEADERS}*MOT:\t{tier}\n@End\n")) == [sentence]


def test_chat_counts_what_it_leaves_out(save):
    path = save("a.cha", HEADERS + "*MOT:\thave a little xxx .\n*MOT:\t0 .\n*MOT:\tyes .\n")
    summary = harness.describe_corpus(path)
    assert summary.sentences == 1
    assert summary.left_out == {"holds unintelligible or untranscribed speech": 1, "no word": 1}


@pytest.mark.parametrize(
    ("options", "sentences"),
    [
        ({}, ["hello.", "what?"]),
        ({"speakers": "child"}, ["more juice!"]),
        ({"speakers": "mother,SIB"}, ["hello.", "mine."]),
        ({"speakers": "all", "min_age": 30}, ["hello.", "more juice!", "what?", "mine."]),
    ],
)
def test_speakers_are_chosen_by_role(save, options, sentences):
    assert read(save("a.cha", FAMILY), **options) == sentences


def test_an_age_range_that_leaves_nothing_says_so(save):
    with pytest.raises(HarnessError, match=r"no sentences.*outside min_age and max_age"):
        read(save("a.cha", FAMILY), max_age=29)
    with pytest.raises(HarnessError, match="in months"):
        read(save("a.cha", FAMILY), max_age="2;5")
    assert read(save("a.cha", FAMILY), max_age="2;11") == read(save("a.cha", FAMILY))


def test_chat_after_an_editor_and_joined_end_to_end(save):
    second = FAMILY.replace("MOT Mother", "MOT Sister").replace("|Mother|", "|Sister|")
    text = (FAMILY + "\ufeff" + second).replace("\t", "    ").replace("\n", "\r\n")
    assert read(save("a.cha", text)) == ["hello.", "what?", "what?"]


def test_a_line_that_is_not_chat_is_an_error(save):
    with pytest.raises(HarnessError, match=r"a\.cha, line 6: not CHAT"):
        read(save("a.cha", HEADERS + "MOT:\thello .\n"))


def test_chat_gives_the_childs_speech(save):
    speech = harness.open_corpus(save("a.cha", FAMILY)).child_speech()
    assert list(speech) == [("more juice!", "Lyon/Zoé", 30)]


TABLES = {
    "a.csv": 'id,Text\n1,"Well, ""no""."\n2,NA\n\n3,"Ça\nva."\n',
    "semicolons.csv": 'Our data\n\nid;Sentence;\n1;"Well, ""no"".";\n3;Ça va.;\n',
    "one column.csv": 'text\nWell, "no".\nÇa va.\n',
    "quoted.tsv": 'utterance\tid\n"Well,\t""no""."\t1\nutterance\tid\n"Ça\nva."\t2\n',
    "excel.txt": 'id\ttext\r\n1\tWell, "no".\r\n2\tÇa va.\r\n',
    "a.jsonl": '{"text": "Well, \\"no\\"."}\n\n{"text": null}\n{"text": "Ça va."}\n',
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_as_they_are_saved(save, name):
    assert read(save(name, TABLES[name])) == ['Well, "no".', "Ça va."]


def test_a_table_with_no_quoting_loses_no_row(save):
    path = save("a.tsv", 'id\ttext\n1\t"Go on.\n2\tYes.\n3\tStop."\n')
    assert read(path) == ['"Go on.', "Yes.", 'Stop."']


def test_parquet(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.table({"id": [1, 2], "Line": ["Ça va.", None]}), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet", column="line") == ["Ça va."]
    with pytest.raises(HarnessError, match="the columns are id, line"):
        read(tmp_path / "a.parquet")


def test_a_table_with_no_header(save):
    assert read(save("a.tsv", "1\tOne.\n2\tTwo.\n"), header=False, column="2") == ["One.", "Two."]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,text\n1,Well, no.\n", "line 2: 3 cells, but 2 columns"),
        ("a.csv", 'id,text\n1,ok\n2,"Well\n3,no\n', "line 3: a quote is out of place"),
        ("a.csv", "text,gloss\na,b\n", "text and gloss may each"),
        ("a.txt", "id,line\n1,Go on.\n2,No.\n", "no column named text"),
        ("a.txt", "1\tGo on.\n2\tOh no.\n3\tOh yes.\n", "no column named text"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not a JSON object"),
        ("a.jsonl", '{"text": ["a"]}\n', "text is not text"),
        ("a.csv", "text\n" + "It was a long day. We all went home. " * 4, "prose=true"),
    ],
)
def test_doubtful_tables_are_refused(save, name, text, message):
    with pytest.raises(HarnessError, match=message):
        read(save(name, text))


@pytest.mark.parametrize("age", ["608.75", "20"], ids=["days", "months"])
def test_childes_db(save, age):
    path = save(
        "a.csv",
        "gloss,type,speaker_code,speaker_role,corpus_name,target_child_name,target_child_age\n"
        f"more ice+cream,question,MOT,Mother,Lyon,Zoé,{age}\n"
        f"xxx now,declarative,MOT,Mother,Lyon,Zoé,{age}\n"
        f"thank_you,imperative_emphatic,CHI,Child,Lyon,Zoé,{age}\n"
        f"mine,declarative,PET,Child,Lyon,Zoé,{age}\n",
    )
    assert read(path, max_age=21) == ["more ice cream?"]
    speech = harness.open_corpus(path).child_speech()
    assert list(speech) == [("thank you!", "Lyon/Zoé", pytest.approx(20))]


@pytest.mark.parametrize(
    ("column", "age"),
    [("age", "3;6."), ("Age Years", "3,5"), ("age_months", "42"), ("age_days", "1,278.4")],
)
def test_ages_in_any_unit(save, column, age):
    corpus = harness.open_corpus(save("a.tsv", f"child\t{column}\ttext\nAl\t{age}\thi\n"))
    assert list(corpus.child_speech()) == [("hi", "Al", pytest.approx(42, abs=0.01))]


@pytest.mark.parametrize(
    ("column", "age", "message"),
    [("age", "3", "unit of age is not given"), ("age_days", "1,096", "line 2: the age is '1,096'")],
)
def test_doubtful_ages_are_refused(save, column, age, message):
    corpus = harness.open_corpus(save("a.tsv", f"{column}\ttext\n{age}\thi\n"))
    with pytest.raises(HarnessError, match=message):
        list(corpus.child_speech())


def subrip(*cues):
    times = (f"00:00:{n:02},000 --> 00:00:{n:02},900" for n in range(60))
    return "".join(f"{n}\n{next(times)}\n{cue}\n\n" for n, cue in enumerate(cues, 1))


def test_subtitles_give_spoken_sentences(save):
    text = subrip(
        "<i>Who is there?</i>",
        "{\\an8}- Only me.\n- Come in!",
        "[door slams]",
        "ANNA: (sighs) I left my bag in",
        "Paris, and then...",
        "...it rained. Tea &amp; cake?",
        "♪ la la la ♪",
        "Subtitles by nobody",
        "1984",
    )
    assert read(save("a.srt", "\ufeff" + text.replace("\n", "\r\n"))) == [
        *("Who is there?", "Only me.", "Come in!", "I left my bag in Paris, and then it rained."),
        *("Tea & cake?", "1984"),
    ]


def test_webvtt_notes_names_and_rolling_lines_are_not_speech(save):
    text = (
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
        "00:01.000 --> 00:02.000 align:start\n<v Ann>We<00:01.200> can<00:01.400> go.\n\n"
        "NOTE checked\nby nobody\n\nsecond-cue\n00:02.000 --> 00:03.000\nWe can go.\nNot yet.\n"
    )
    assert read(save("a.vtt", text.replace("<v Ann>", "<c.red>"))) == ["We can go.", "Not yet."]
    assert read(save("b.vtt", text.partition("NOTE")[0])) == ["We can go."]


def test_broken_subtitle_times_are_an_error(save):
    with pytest.raises(HarnessError, match="line 6: broken times"):
        read(save("a.srt", subrip("One.", "Two.").replace("01,000 -->", "01,000 ->")))


def test_opus_tokenized_and_raw(save):
    words = re.sub(r"\S+", r"<w>\g<0></w>", "- He 'll say \" l' eau \" , won 't he ?")
    text = (
        f'<document><s id="1"><time id="T1S"/>{words}</s><s id="2">[sighs] Tea\n<time id="T1E"/>'
        "&amp; cake.</s><meta><year>2001</year></meta></document>"
    )
    assert read(save("a.xml", text)) == ["He'll say \"l'eau\", won't he?", "Tea & cake."]
    with pytest.raises(HarnessError, match="line 2: broken XML"):
        read(save("b.xml", text[:-5]))


ARTICLE = (
    "Ducks (; ) swim &amp;amp; fly. They weigh formula_1 each.\nEarly history.\n"
    '&lt;a href="x"&gt;Geese&lt;/a&gt; are larger than most [[duck|ducks]] are.'
)


@pytest.mark.parametrize(
    "text",
    [
        f'<doc id="1" url="u" title="Duck">\nDuck\n\n{ARTICLE}\n</doc>\n',
        json.dumps({"id": "1", "url": "wiki?curid=1", "title": "Duck", "text": ARTICLE}),
    ],
    ids=["doc", "json"],
)
def test_wikiextractor(save, text):
    sentences = ["Ducks swim & fly.", "Geese are larger than most ducks are."]
    assert read(save("wiki_00", text)) == sentences


@pytest.mark.parametrize(
    ("name", "text", "sentences"),
    [
        (
            "childes.train",
            "= = = childes/A/01.cha = = =\n*MOT:\tsee it? [points]\n*CHI:\tyes.\n[nods]\n",
            ["see it?"],
        ),
        ("switchboard.dev", "A:\tSo, yes.\nB:\tUh-huh.\n", ["So, yes.", "Uh-huh."]),
        ("simple_wiki.train.txt", "= = = Duck = = =\nGo on. Fly.\n", ["Go on.", "Fly."]),
        ("gutenberg.test", "= = = PG1 = = =\nIt was _very_ late.\n", ["It was very late."]),
        ("open_subtitles.train", "- Who?\n[door slams]\n", ["Who?"]),
        ("cbt.train", "_BOOK_TITLE_ : A.txt\n`` I do n't know . ''\n", ['"I don\'t know."']),
    ],
)  # fmt: skip
def test_babylm(save, name, text, sentences):
    assert read(save(name, text)) == sentences


STORY = [
    "Mr. Hill walked down to the river before anyone else in the house was awake.",
    "The ducks were waiting for him there.",
    "He had forgotten the bread, and they told him so at great length.",
]


@pytest.mark.parametrize("width", [60, 1000], ids=["wrapped", "paragraphs"])
def test_prose_is_split_but_only_when_asked(save, width):
    from textwrap import fill

    path = save("a.txt", "\n\n".join(fill(" ".join(STORY * n), width) for n in (2, 3)))
    assert read(path, plugin="prose") == STORY * 5
    with pytest.raises(HarnessError, match=r"a\.txt: the lines are .* Use prose:path="):
        read(path)
    assert " ".join(read(path, check_lines=False)) == " ".join(STORY * 5)


def test_a_list_mark_or_open_quote_does_not_swallow_sentences(save):
    sentences = ['• It was "late.', *STORY, '"Go home!" they said.', '"Why?"', "(Nobody knew.)"]
    assert read(save("a.txt", " ".join(sentences)), plugin="prose") == sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["鸭子在游泳。", "「你看见了吗？」", "「没有。」"],  # noqa: RUF001
        ["यह एक बतख है।", "वह तैरती है।"],
        [
            "Am 3. Mai gingen wir z.B. mit den Kindern an den Fluss, weil die Sonne schien.",
            "Die Enten warteten dort schon seit dem frühen Morgen auf uns und unser Brot.",
            "Leider hatten wir es zu Hause auf dem Küchentisch liegen lassen.",
        ],
    ],
    ids=["Chinese", "Hindi", "German"],
)
def test_prose_in_other_languages(save, sentences):
    assert read(save("a.txt", " ".join(sentences)), plugin="prose") == sentences


@pytest.mark.parametrize(
    ("folder", "markup", "fewest"),
    [
        ("chat", r"[^A-Za-z' ,.?!]|xxx| [.?!,]", 1100),
        ("childes-db", r"[^A-Za-z' .?!]|xxx|yyy|[^.?!]$", 850),
        ("subtitles", r"[<>{}\[\]\\]|^-|www|\d\d:\d\d", 200),
        ("opus", r"[<>]|^-| [.,?!']", 60),
        ("wikiextractor", r"[<>{}|]|&\w+;|formula_|\([ ,;]*\)|^History\.$", 1800),
    ],
)
def test_real_files_read_with_no_markup(shared, folder, markup, fewest):
    path = shared / "data/formats" / folder
    summary = harness.CorpusSummary()
    sentences = list(harness.read_corpus(path, summary=summary))
    assert [each for each in sentences if re.search(markup, each)] == []
    assert len(sentences) >= fewest
    assert len(summary.files) == len(list(path.iterdir()))


@pytest.mark.parametrize(
    ("first", "second", "sentences"),
    [
        ("I was going to", "- Stop it.", ["I was going to", "Stop it."]),
        ("I was going to", "ANN: Stop it.", ["I was going to", "Stop it."]),
        ("<v Bo>I was going to", "<v Ann>Stop it.", ["I was going to", "Stop it."]),
        ("<v Bo>I was going to", "<v.loud Bo>stop it.", ["I was going to stop it."]),
        ("- I was going to\n- [gasps]", "stop it.", ["I was going to stop it."]),
        ("<v Bo>I was going to", "<v Bo>I was going to\nstop it.", ["I was going to stop it."]),
    ],
)
def test_only_a_new_speaker_cuts_a_sentence_between_cues(save, first, second, sentences):
    text = f"WEBVTT\n\n00:01.000 --> 00:02.000\n{first}\n\n00:02.000 --> 00:03.000\n{second}\n"
    assert read(save("a.vtt", text)) == sentences


def test_speakers_count_though_the_first_record_names_none(save):
    records = [{"text": "start"}, {"text": "mine", "speaker": "CHI"}, {"text": "hi", "role": "Mom"}]
    path = save("a.jsonl", "\n".join(map(json.dumps, records)))
    assert read(path) == ["start", "hi"]
    assert read(path, speakers="child") == ["mine"]
    assert [each.text for each in harness.open_corpus(path).child_speech()] == ["mine"]


@pytest.mark.parametrize(
    ("role", "age", "kept"),
    [("Mother", 17, True), ("Babysitter", 16, True), ("Relative", 4, False), ("Sister", 19, True)],
)
def test_an_age_decides_only_where_the_role_does_not(save, role, age, kept):
    headers = f"@Begin\n@Participants:\tANN {role}\n@ID:\teng|A|ANN|{age};||||{role}|||\n"
    path = save("a.cha", headers + "*ANN:\thello .\n*FAT:\twhat ?\n@End\n")
    assert read(path) == ["hello."] * kept + ["what?"]


def test_a_transcript_with_no_headers_or_telling_name_needs_a_choice(save):
    path = save("a.txt", "*MOT:\thello .\n*CHI:\tno .\n")
    with pytest.raises(HarnessError, match=r"which reader to use \(babylm, chat\)"):
        read(path)
    assert list(harness.read_corpus(f"chat:path={path}")) == ["hello."]
