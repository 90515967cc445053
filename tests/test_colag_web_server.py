"""`harness colag serve` as a process. The other tests of the explorer start it as these do."""

import html
import re
import socket
import sqlite3
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import NamedTuple
from unittest.mock import Mock

import pytest
import requests

PASSWORD = "colourless green"


class Server(NamedTuple):
    url: str
    pid: int


@contextmanager
def serving(data, *flags):
    """A server on a free port of the loopback. It is killed, so nothing is saved on the way out."""
    line = [sys.executable, "-m", "harness", "colag", "serve", "--data", data, "--port", "0"]
    with subprocess.Popen([*line, *flags], stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.match(r"Serving at (http://127\.0\.0\.1:\d+)/", process.stdout.readline())
            yield Server(url[1], process.pid)
        finally:
            process.kill()


class Visitor:
    """Fills in forms as a browser does."""

    def __init__(self, server):
        self.url, self.http = server.url, requests.Session()
        self.http.trust_env = False  # no proxy

    def get(self, path, **options):
        return self.http.get(self.url + path, timeout=60, **options)

    def post(self, path, fields, **options):
        return self.http.post(self.url + path, fields, timeout=60, **options)

    def hidden_fields(self, path):
        return dict(re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', self.get(path).text))

    def submit(self, path, fields, form_at=None, **options):
        return self.post(path, self.hidden_fields(form_at or path) | fields, **options)

    def register(self, name):
        self.code = recovery_code(self.submit("/register", {"name": name, "password": PASSWORD}))
        return self

    def log_in(self, name, password=PASSWORD):
        return self.submit("/login", {"name": name, "password": password})

    def recover(self, name, code, password="a new password"):
        return self.submit("/recover", {"name": name, "code": code, "password": password})

    def is_logged_in(self):
        return self.get("/annotations", allow_redirects=False).status_code == 200

    def table(self, query):
        return [line.split("\t") for line in self.get(f"/download/file?{query}").text.splitlines()]

    def pattern_annotations(self, query=""):
        rows = self.table(f"rows=sentences&annotations=1&{query}")[1:]
        return {int(row[0]): row[3] for row in rows if row[3]}


def recovery_code(response):
    return re.search(r'id="code">(.*?)<', response.text)[1]


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def annotate_at_once(server, clients, each):
    """Returns what each user wrote, and the seconds that each save took."""
    start = threading.Barrier(clients, timeout=60)

    def annotate(name):
        visitor, written, seconds = Visitor(server).register(name), {}, []
        form = visitor.hidden_fields("/sentences/0")
        start.wait()
        for sentence in range(each):
            written[sentence] = f"{name} on sentence {sentence}"
            fields, began = form | {"note-pattern": written[sentence]}, time.perf_counter()
            answer = visitor.post(f"/sentences/{sentence}", fields, allow_redirects=False)
            seconds.append(time.perf_counter() - began)
            assert answer.status_code == 303
        return written, seconds

    names = [f"student {number}" for number in range(clients)]
    with ThreadPoolExecutor(clients) as pool:
        written, seconds = zip(*pool.map(annotate, names), strict=True)
    return dict(zip(names, written, strict=True)), [save for own in seconds for save in own]


def stored_annotations(data):
    """Read from the file, without the server."""
    query, found = "SELECT name, sentence, text FROM annotations JOIN users ON user = id", {}
    with closing(sqlite3.connect(data / "colag-explorer.sqlite")) as connection:
        for name, sentence, text in connection.execute(query):
            found.setdefault(name, {})[sentence] = text
    return found


def test_twenty_clients_lose_nothing_even_if_the_server_is_killed(tmp_path):
    with serving(tmp_path) as server:
        written, seconds = annotate_at_once(server, clients=20, each=5)
    assert len(seconds) == 100
    assert stored_annotations(tmp_path) == written


def test_the_operator_resets_a_password_while_the_server_runs(tmp_path, cli):
    data = tmp_path / "data"
    with serving(data) as server:
        before = Visitor(server).register("ada")
        before.submit("/sentences/7", {"note-pattern": "kept"})
        code = cli("colag", "serve", "--data", data, "--reset-password", "ada").stdout.strip()
        assert not before.is_logged_in()
        after = Visitor(server)
        assert after.log_in("ada").status_code == 400
        assert after.recover("ada", before.code).status_code == 400
        newest = recovery_code(after.recover("ada", code))
        assert after.pattern_annotations("sentence=7") == {7: "kept"}
    file = data / "colag-explorer.sqlite"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (data, file)] == [0o700, 0o600]
    for secret in ("a new password", newest, newest.replace("-", "")):
        assert secret.encode() not in file.read_bytes()
    assert "no user 'Ada'" in cli.error("colag", "serve", "--data", data, "--reset-password", "Ada")


def test_behind_a_tls_proxy(tmp_path):
    with serving(tmp_path, "--public-url", "https://class.example/colag") as server:
        visitor = Visitor(server)
        visitor.http.headers["Host"] = "class.example"
        page = visitor.get("/colag/login")
        assert 'href="/colag/sentences"' in page.text
        cookie, *attributes = page.headers["Set-Cookie"].split("; ")
        assert cookie.startswith("__Host-")
        assert set(attributes) == {"Secure", "HttpOnly", "Path=/", "SameSite=Lax"}
        visitor.http.headers.update({"Cookie": cookie, "X-Forwarded-For": "192.0.2.1"})
        assert [visitor.log_in("ada").status_code for _ in range(11)] == [400] * 10 + [429]
        # The addresses are only text in a header, as a proxy would pass them on.
        for number in range(2, 11):
            visitor.http.headers["X-Forwarded-For"] = f"192.0.2.{number}"
            fields = visitor.hidden_fields("/login") | {"name": "ada", "password": "guess"}
            assert {visitor.post("/login", fields).status_code for _ in range(10)} == {400}
        visitor.http.headers["X-Forwarded-For"] = "192.0.2.11"
        assert visitor.log_in("ada").status_code == 429


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 2", "a later harness"), ("PRAGMA application_id = 7", "not ours")],
)
def test_a_file_that_is_newer_or_foreign_is_refused_and_left_alone(tmp_path, change, message):
    from harness_plugins.colag.web.database import Database

    from harness import HarnessError

    file = Database(tmp_path / "users.sqlite").path
    with closing(sqlite3.connect(file)) as connection:
        connection.execute(change)
    before = file.read_bytes()
    with pytest.raises(HarnessError, match=message):
        Database(file)
    assert file.read_bytes() == before


def test_bad_arguments_get_one_line(tmp_path, cli, monkeypatch):
    monkeypatch.setenv("HARNESS_DATA", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --host or --port" in cli.error(
            "colag", "serve", "--port", taken.getsockname()[1]
        )
    assert "not a URL" in cli.error("colag", "serve", "--public-url", "class.example")
    assert f"{tmp_path}/colag-explorer.sqlite: no such file" in cli.error(
        "colag", "serve", "--reset-password", "ada"
    )
    (tmp_path / "colag-explorer.sqlite").write_text("a letter to a friend" * 100)
    assert "damaged" in cli.error("colag", "serve", "--port", "0")


@pytest.mark.parametrize("public_url", [None, "https://class.example"])
def test_an_open_server_warns_and_trusts_no_proxy(tmp_path, monkeypatch, capsys, public_url):
    from harness_plugins.colag.web import server

    # An unbound socket gives 0.0.0.0 as its address, and nothing can connect to it.
    monkeypatch.setattr(server, "_listen", lambda host, port: socket.socket())
    monkeypatch.setattr(server, "create_server", create := Mock())
    server.run(tmp_path / "users.sqlite", "0.0.0.0", 0, public_url)
    assert "passwords travel unencrypted" in capsys.readouterr().err
    assert "trusted_proxy" not in create.call_args.kwargs
