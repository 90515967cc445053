"""Starting the CoLAG explorer, and visiting it."""

import csv
import html
import re
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import NamedTuple

import requests

PASSWORD = "colourless green"


class Server(NamedTuple):
    url: str
    pid: int


_WITH_QUICK_HASHES = """
from harness.cli import main
from harness_plugins.colag.web import accounts

accounts.HASH_METHOD = "scrypt:1024:8:1"
main()
"""


@contextmanager
def serving(data, *flags, quick_hashes=False):
    """A server on a free port of the loopback. It is killed, so nothing is saved on the way out."""
    program = ["-c", _WITH_QUICK_HASHES] if quick_hashes else ["-m", "harness"]
    line = [sys.executable, *program, "colag", "serve", "--data", data, "--port", "0"]
    with subprocess.Popen([*line, *flags], stdout=subprocess.PIPE, encoding="utf-8") as process:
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
        lines = self.get(f"/download/file?rows=sentences&annotations=1&{query}").text.splitlines()
        rows = csv.reader(lines[1:], delimiter="\t")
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
