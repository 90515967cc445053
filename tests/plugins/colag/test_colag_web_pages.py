"""The explorer's pages and downloads, over HTTP. Expected counts are the published ones."""

import csv
import gzip
import html
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from xml.etree import ElementTree

import pytest
from support import colag_reference as reference
from support.colag_commands import command
from support.explorer import PASSWORD, Visitor, recovery_code, serving, text_of

SCRIPT = """</textarea>"'><script>alert(1)</script>{{7*7}}"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def server(data):
    with serving(data, quick_hashes=True) as started:
        yield started


@pytest.fixture
def guest(server):
    return Visitor(server)


@pytest.fixture
def user(server, request):
    visitor = Visitor(server).register(request.node.name)
    visitor.name = request.node.name
    return visitor


@pytest.fixture(scope="module")
def published(shared):
    """The sentences of the four published languages, by grammar."""
    languages = {}
    with gzip.open(
        shared / "colag" / "EngFrJapGerm_original.txt.gz", "rt", encoding="utf-8"
    ) as file:
        for line in file:
            grammar, _, force, pattern, _ = (cell.strip('" \r\n') for cell in line.split("\t"))
            languages.setdefault(int(grammar), set()).add((force, pattern))
    return languages


def listed(page):
    return re.findall(r'class="force">(\w+)</span> <span>(.*?)<', page.text)


def all_listed(visitor, path):
    found = []
    while path:
        found += listed(page := visitor.get(path))
        following = re.search(r'href="([^"]*)">Next<', page.text)
        path = following and html.unescape(following[1])
    return found


def box(page, field):
    return html.unescape(re.search(rf'name="{field}"[^>]*>\n(.*?)</textarea>', page.text, re.S)[1])


def first_tree(visitor, path):
    return re.search(r'id="tree-(\d+)"', visitor.get(path).text)[1]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/", "3,072 grammars, 48,077 sentences"),
        ("/?NS=1", "768 grammars"),
        ("/?grammar=japanese", "1 grammar (id 3856), 1,092 sentences"),
        ("/sentences?type=IMP&type=DEC", "6,975 sentences"),
        ("/sentences?trigger=NS=1", "9,479 sentences"),
        ("/sentences?grammar=english&page=99", "8 of 8"),
        ("/sentences?grammar=english&WHM=0", "does not have those parameter values"),
        ("/sentences/DEC S Verb", "66 derivations"),
        ("/sentences/IMP Verb O1", "trigger for HIP=0 Headedness in IP: initial"),
        ("/sentences/DEC S Never Verb O1", "saved grammars: English."),
        ("/compare?first=611&second=99", "share 360 sentences. They differ in OPT."),
        ("/download", "48,077 sentences and 93,768 derivations of 3,072 grammars."),
        ("/sentences?sentence=Aux S Verb?", "1 sentence of 576 grammars among the 3,072 chosen"),
        ("/download?sentence=Aux S Verb?", "of 576 grammars among the 3,072 chosen"),
        ("/sentences?grammar=english", "Null subject no (fixed) no allowed"),
        ("/sentences?grammar=NS=1", "Null topic open no allowed"),
        ("/?ns=1&Whm=1", "384 grammars"),
        ("/sentences?Grammar=english", "360 sentences"),
        ("/sentences?whn=1", "The address has “whn”, which means nothing here."),
        ("/compare?first=all&second=6327", "All grammars and Grammar 6327 share"),
        ("/sentences/Q Aux S Verb", "never loses the sentence"),
    ],
)
def test_a_page_needs_no_account(guest, path, expected):
    assert expected in text_of(guest.get(path))
    assert not guest.http.cookies


def test_pages_of_results_are_the_published_sentences(guest, published):
    assert all_listed(guest, "/sentences?grammar=french") == sorted(published[584])
    wanted = [
        (force, pattern)
        for force, pattern in sorted(published[2253])
        if force == "Q" and "P" in pattern.split() and "[+WH]" in pattern and "Not" not in pattern
    ]
    query = "grammar=german&WHM=1&type=Q&with=PP+%2BWH&without=Not"
    assert all_listed(guest, f"/sentences?{query}") == wanted
    assert [tuple(row[1:]) for row in guest.table(f"rows=sentences&{query}")[1:]] == wanted


def test_comparing_lists_what_only_one_has(guest, published):
    page, english, french = guest.get("/compare"), published[611], published[584]
    assert f"Only in French: {len(french - english)}" in text_of(page)
    assert f"share {len(french & english)} sentences" in text_of(page)
    everything = html.unescape(re.search(r'href="([^"]*not_in[^"]*)"', page.text)[1])
    assert all_listed(guest, everything) == sorted(english - french)


@pytest.mark.parametrize(
    ("path", "status", "message", "kept"),
    [
        ("/?NS=1&OPT=0", 400, "needs an optional topic", 'name="NS" value="1" checked'),
        ("/sentences?with=PP+Noun", 400, "The tokens are S, O1", 'value="PP Noun"'),
        ("/sentences?VtoI=1&AH=1&type=Q", 400, "hopped affix", 'value="Q" checked'),
        ("/sentences?grammar=welsh", 400, "no grammar 'welsh'", 'value="welsh" selected'),
        ("/sentences?page=x&with=S", 400, "no page 'x'", 'value="S"'),
        ("/sentences?with=" + "S," * 150, 400, "300 characters", "S," * 150),
        ("/?grammar=all" + "," * 198, 400, "201 characters", ""),
        ("/?NS=" + "1" * 201, 400, "201 characters", ""),
        ("/sentences/5?grammar=all" + "," * 198, 400, "201 characters", ""),
        ("/compare?second=all" + "," * 198, 400, "201 characters", "all" + "," * 198),
        ("/compare?first=9999", 400, "no grammar '9999'", 'value="9999" selected'),
        ("/sentences/48077", 404, "from 0 to 48076", ""),
        ("/sentences/5?SP=2", 400, "Give it 0 or 1", ""),
        ("/trees/93768.svg", 404, "from 0 to 93767", ""),
        ("/download/file?rows=all", 400, "Give sentences", ""),
        ("/download?rows=all", 400, "Give sentences", ""),
        ("/download/file?gramar=english", 400, "“gramar”", ""),
        ("/download/file?sentence=5&gzip=no", 400, "Give it 0 or 1", ""),
        ("/sentences?sentence=S Verb PP", 400, "Write P O3", 'value="S Verb PP"'),
        ("/sentences?sentence=Q S Verb.", 400, "Keep one of the two", 'value="Q S Verb."'),
        ("/compare?first_typed=welsh", 400, "no grammar 'welsh'", 'value="welsh"'),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_explained_and_stays(guest, path, status, message, kept):
    page = guest.get(path)
    assert (page.status_code, message in text_of(page), kept in page.text) == (status, True, True)


def test_a_download_is_what_the_command_writes(guest):
    written = command("export", "english", "--type", "Q").stdout
    assert guest.get("/download/file?grammar=611&type=Q").text == written
    packed = guest.get("/download/file?grammar=611&type=Q&gzip=1")
    assert gzip.decompress(packed.content).decode() == written
    assert packed.headers["Content-Disposition"] == "attachment; filename=colag-full.tsv.gz"


def test_only_grammars_with_a_listed_sentence_are_counted(guest):
    having = [
        any("ka" in pattern.split() for _, pattern in reference.languages()[grammar])
        for grammar in reference.GRAMMARS
        if grammar & reference.BIT["NS"]
    ]
    expected = f"of {sum(having)} grammars among the 768 chosen"
    assert expected in text_of(guest.get("/sentences?NS=1&with=ka"))


def test_download_these_gives_the_rows_of_the_list(guest):
    page = guest.get("/sentences?grammar=english&type=IMP")
    options = guest.get(html.unescape(re.search(r'href="([^"]*)">Download these', page.text)[1]))
    rows = re.search(r'name="rows" value="(\w+)" checked', options.text)[1]
    table = guest.table(f"grammar=english&type=IMP&rows={rows}")
    assert [tuple(row[1:]) for row in table[1:]] == listed(page)


def test_every_label_in_a_tree_is_explained(guest):
    for sentence in ("Q O1[+WH][+WA] Aux S Not Verb P O3", "IMP Never Verb O1", "DEC S Verb"):
        page = guest.get(f"/sentences/{sentence}").text
        explained = set(re.findall(r"\w+", re.search(r'notation">(.*?)</dl>', page, re.S)[1]))
        drawn = set(re.findall(r"\w+", " ".join(re.findall(r">([^<]*)</text>", page))))
        assert drawn and not drawn - explained


def test_a_tree_downloads_in_three_formats(guest):
    tree = first_tree(guest, "/sentences/IMP Verb O1?grammar=english")
    words = set(ElementTree.fromstring(guest.get(f"/trees/{tree}.svg").content).itertext())
    assert {"CP", "Please", "Verb", "O1"} <= words
    assert guest.get(f"/trees/{tree}.pdf").content.startswith(b"%PDF")
    assert r"\Tree [.{CP" in guest.get(f"/trees/{tree}.tex").text


def test_large_downloads_take_turns_and_leave_the_pages_free(guest):
    with guest.get("/download/file", stream=True), guest.get("/download/file", stream=True):
        assert guest.get("/download/file", stream=True).status_code == 503
        assert len(guest.table("grammar=english")) == 1 + 420
    deadline = time.monotonic() + 20
    while not guest.get("/download/file?sentence=5").ok:
        assert time.monotonic() < deadline, "an abandoned download kept its place"
        time.sleep(0.05)


def test_a_saved_grammar_is_shared_by_its_values(user, guest):
    user.submit("/?NS=1&OPT=1", {"name": "Italian-like"})
    for name, message in [("Italian-like", "already"), ("english", "already"), (" ", "missing")]:
        page = user.submit("/?SP=1", {"name": name})
        assert message in text_of(page) and f'value="{name}"' in page.text
    assert "cannot both" in text_of(user.submit("/?VtoI=1&AH=1", {"name": "Impossible"}))
    assert "Impossible" not in user.get("/").text
    assert '<option value="...11........">Italian-like<' in user.get("/sentences").text
    url = user.get("/sentences?grammar=...11........&with=&SP=").url.removeprefix(user.url)
    assert url == "/sentences?grammar=...11........"
    assert "768 grammars" in text_of(guest.get(url))
    assert "Italian-like" not in guest.get(url).text
    user.submit("/grammars/delete", {"name": "Italian-like"}, form_at="/")
    assert "Italian-like" not in user.get("/sentences").text


def test_one_user_can_neither_read_nor_change_anothers_data(server, user, guest):
    tree = first_tree(user, "/sentences/5")
    user.submit("/?NS=1", {"name": "secret grammar"})
    user.submit("/sentences/5", {"note-pattern": "secret one", f"note-{tree}": "secret two"})
    paths = ["/", "/compare", "/sentences", "/sentences/5", "/annotations"]
    paths += ["/download/file?sentence=5&annotations=1"]
    before = [text_of(user.get(path)) for path in paths]
    assert all("secret" in text for text in before)

    other = Visitor(server).register("someone else")
    for visitor in (other, guest):
        assert not any("secret" in visitor.get(path).text for path in paths)
        assert "annotated" not in visitor.get("/sentences").text
        own_token = visitor.hidden_fields("/login")
        assert not visitor.post("/grammars/delete", own_token | {"name": "secret grammar"}).ok
        visitor.post("/?SP=1", own_token | {"name": "secret grammar"})
        copied = user.hidden_fields("/sentences/5") | {"note-pattern": "mine", f"note-{tree}": ""}
        assert visitor.post("/sentences/5", copied).status_code == 400
        visitor.post("/sentences/5", copied | own_token)
    assert other.pattern_annotations("sentence=5") == {5: "mine"}
    assert "taken" in text_of(guest.submit("/register", {"name": user.name, "password": "x" * 8}))
    assert guest.recover(user.name, other.code).status_code == 400
    assert [text_of(user.get(path)) for path in paths] == before


def test_markup_stays_text_wherever_it_is_typed(server):
    user = Visitor(server).register(SCRIPT)
    user.submit("/?grammar=all", {"name": SCRIPT})
    assert box(user.submit("/sentences/5", {"note-pattern": SCRIPT}), "note-pattern") == SCRIPT
    pages = [user.get(path) for path in ("/", "/annotations", "/compare?first=all")]
    pages += [user.get("/sentences", params={key: SCRIPT}) for key in ("grammar", "with", "page")]
    pages += [user.post("/sentences/5", {"note-pattern": SCRIPT})]
    for page in pages:
        assert "<script>alert" not in page.text and SCRIPT in html.unescape(page.text)
        assert "script-src 'self';" in page.headers["Content-Security-Policy"]
    assert user.pattern_annotations("sentence=5") == {5: SCRIPT}
    headers = user.get("/download/file?sentence=5&annotations=1").headers
    assert headers["Content-Type"].startswith("text/tab-separated-values")
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_formula_stays_text_in_a_download(user):
    tree = first_tree(user, "/sentences/5")
    for typed, cell in {
        "=1+1": "'=1+1",
        "\t@SUM(A1)": "'@SUM(A1)",
        "a\t=1+1\r\n=2+2": "a =1+1 =2+2",
        '"=1+1"': '"""=1+1"""',
        '=6" long': '"\'=6"" long"',
    }.items():
        page = user.submit("/sentences/5", {"note-pattern": typed, f"note-{tree}": "-1"})
        assert box(page, "note-pattern") == typed.strip().replace("\r", "")
        header, *rows = user.table("sentence=5&rows=derivations&annotations=1")
        assert header[-2:] == ["pattern_annotation", "derivation_annotation"]
        assert rows[0][3] == tree and rows[0][-2:] == [cell, "'-1"]


def test_a_lone_quote_does_not_open_a_cell_that_swallows_rows(user):
    user.submit("/sentences/5", {"note-pattern": 'a 6" tree'})
    lines = user.get("/download/file?sentence=5&rows=derivations&annotations=1").text.splitlines()
    # R's read.delim takes a quote anywhere in a cell as the start of quoted text.
    assert all(line.count('"') % 2 == 0 for line in lines)
    notes = {row["pattern_annotation"] for row in csv.DictReader(lines, delimiter="\t")}
    assert notes == {'a 6" tree'}


def test_an_overlong_annotation_stays_in_its_box(user):
    tree, long = first_tree(user, "/sentences/5"), "é" * 5001
    page = user.submit("/sentences/5", {"note-pattern": long, f"note-{tree}": long[1:]})
    assert "5,001 characters" in text_of(page) and box(page, "note-pattern") == long
    page = user.get("/sentences/5")
    assert (box(page, "note-pattern"), box(page, f"note-{tree}")) == ("", long[1:])
    assert "too much text" in text_of(user.submit("/sentences/5", {"note-pattern": "x" * 2**21}))


def test_an_older_window_overwrites_nothing_unasked(user):
    older = user.hidden_fields("/sentences/5")
    user.submit("/sentences/5", {"note-pattern": "newer"})
    user.post("/sentences/5", older | {"note-pattern": ""})
    page = user.post("/sentences/5", older | {"note-pattern": "older"})
    assert "changed to “newer”" in text_of(page) and box(page, "note-pattern") == "older"
    assert user.pattern_annotations("sentence=5") == {5: "newer"}
    user.submit("/sentences/5", {"note-pattern": ""})
    assert "none yet" in text_of(user.get("/annotations"))


def test_an_annotation_is_handed_back_when_the_login_has_ended(user, data):
    form = user.hidden_fields("/sentences/5")
    with closing(sqlite3.connect(data / "colag-explorer.sqlite")) as connection, connection:
        connection.execute("UPDATE logins SET ends = ?", (time.time() - 1,))
    page = user.post("/sentences/5", form | {"note-pattern": "an hour's work"})
    assert page.status_code == 401 and "an hour's work" in text_of(page)


def test_an_annotation_is_handed_back_when_it_cannot_be_stored(user, data):
    user.submit("/sentences/5", {"note-pattern": "earlier"})
    with closing(sqlite3.connect(data / "colag-explorer.sqlite")) as connection:
        connection.execute(
            "CREATE TRIGGER full BEFORE INSERT ON annotations WHEN NEW.text = 'one too many' "
            "BEGIN SELECT RAISE(FAIL, 'the disk is full'); END"
        )
    page = user.submit("/sentences/5", {"note-pattern": "one too many"})
    assert page.status_code == 503 and "one too many" in text_of(page)
    assert user.pattern_annotations("sentence=5") == {5: "earlier"}


def test_a_recovery_code_works_once_and_ends_other_logins(user, guest, server):
    assert "too short" in text_of(guest.recover(user.name, user.code, "short"))
    next_code = recovery_code(guest.recover(user.name, user.code.lower().replace("-", " ")))
    assert guest.is_logged_in() and not user.is_logged_in()
    assert user.recover(user.name, user.code).status_code == 400
    assert user.log_in(user.name).status_code == 400
    assert user.log_in(user.name, "a new password").ok
    assert Visitor(server).recover(user.name, next_code).ok


def test_a_form_sent_twice_at_once_acts_once(server, guest):
    form = guest.hidden_fields("/register") | {"name": "at once", "password": PASSWORD}
    twin = Visitor(server)
    twin.http.cookies.update(guest.http.cookies)
    with ThreadPoolExecutor() as pool:
        codes = set(
            pool.map(lambda each: recovery_code(each.post("/register", form)), [guest, twin])
        )
    # The cookie of the first answer may have arrived before the second click.
    codes.add(recovery_code(guest.post("/register", form)))
    stranger = Visitor(server)
    assert 'id="code"' not in stranger.post("/register", form).text
    assert not stranger.is_logged_in()
    [code] = codes
    assert stranger.recover("at once", code).ok


def test_the_same_values_from_a_new_page_are_no_repeat(user):
    for _ in range(2):
        assert "Delete Again" in user.submit("/?NS=1", {"name": "Again"}).text
        assert "Delete Again" not in user.submit("/grammars/delete", {"name": "Again"}, "/").text


def test_a_code_is_shown_to_one_login_and_renewed_only_with_the_password(user, guest):
    guest.log_in(user.name)
    assert user.code not in guest.get("/recovery-code").text
    assert user.code in user.get("/recovery-code").text
    user.submit("/recovery-code/written", {}, form_at="/recovery-code")
    assert user.code not in user.get("/recovery-code").text
    assert "is wrong" in text_of(guest.submit("/recovery-code", {"password": "a guess"}))
    code = recovery_code(guest.submit("/recovery-code", {"password": PASSWORD}))
    assert [user.recover(user.name, each).ok for each in (user.code, code)] == [False, True]


def test_a_copied_cookie_ends_at_logout(user, guest):
    guest.http.cookies.update(user.http.cookies)
    assert guest.is_logged_in()
    user.submit("/logout", {}, form_at="/")
    assert not guest.is_logged_in()


def test_guessing_locks_one_account_and_not_the_class(user, guest, server):
    Visitor(server).register("classmate")
    assert {guest.log_in(user.name, "a guess").status_code for _ in range(10)} == {400}
    assert "Try again in 15 min" in text_of(guest.log_in(f" {user.name}"))
    assert Visitor(server).log_in("classmate").ok
    assert guest.recover(user.name, user.code).ok


def test_logging_in_leads_only_to_this_server(user):
    local = "/sentences?grammar=english&with=O1%5B%2BWH%5D"
    foreign = ["//other.example", "/\\other.example", "/\t/other.example", "https://other.example"]
    for asked, expected in {local: local, **dict.fromkeys(foreign, "/")}.items():
        fields = {"name": user.name, "password": PASSWORD}
        answer = user.submit("/login", fields, params={"next": asked}, allow_redirects=False)
        assert answer.headers["Location"] == expected


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("other.example", 400), ("127.0.0.1.example", 400)],
)
def test_a_name_that_is_not_the_servers_is_refused(guest, host, status):
    assert guest.get("/", headers={"Host": host}).status_code == status


def test_unknown_rows_are_refused_with_annotations_too(user):
    page = user.get("/download/file?rows=all&annotations=1")
    assert (page.status_code, "Give sentences" in text_of(page)) == (400, True)
