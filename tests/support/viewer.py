"""A small run with awkward text, and ways to visit the viewer over it."""

import html
import re
import threading
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from harness_plugins.viewer.app import create_app
from harness_plugins.viewer.library import Library

import harness
from harness.helpers.serving import listen, server_for, url_of
from harness.testing import ToyCorpus, ToyModel, ToyParser

GRAM = "<i>gram" + "_with_a_long_label" * 4
MARKUP = "the <b>dog</b> sees “the” <script>document.title='ran'</script> dog."
CURLY = "the dog’s ball wants a duck & \\end{deptext} 50% #1_^~$ 狗."


class Awkward(ToyCorpus):
    """Toy sentences, among which stand markup, LaTeX and curly quotes."""

    def sentences(self):
        for number, sentence in enumerate(super().sentences()):
            yield {0: MARKUP, 1: CURLY}.get(number % 15, sentence)


class Child(ToyModel):
    """Has ages for stages."""

    stages: int = 2

    def learn(self, training):
        for months, snapshot in zip((20, 35), super().learn(training), strict=True):
            yield replace(snapshot, words_seen=None, age_months=months, label=f"{months} mo")


@cache
def studied_run(folder):
    """It has trees, catenae, minimal pairs and items."""
    return harness.run(
        corpus=Awkward(size=900),
        model=[f"ngram:snapshots=2,order=2,label={GRAM}", Child],
        parser=ToyParser,
        metric=["abstraction:targets=150,lexical_targets=30,dimensions=8,first_stage=1", "loss"],
        out=folder / "viewed run",
        quiet=True,
    )


def client_of(folder):
    return create_app(Library(folder)).test_client()


@contextmanager
def viewing(folder):
    """Yields the URL of a viewer on a free port of the loopback, in this process."""
    with listen("127.0.0.1", 0, "") as listener:
        server = server_for(create_app(Library(folder)), listener, threads=1)
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            yield url_of(listener)
        finally:
            # From its own thread, which is the only one that may touch its sockets.
            server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
            thread.join(10)
            server.task_dispatcher.shutdown()


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def table_in(page, marker):
    """The cells of the first table body after `marker`."""
    body = re.search(rf"(?s){marker}.*?<tbody>(.*?)</tbody>", page.text)[1]
    rows = re.findall(r'(?s)<tr(?! class="group").*?</tr>', body)
    return [[plain(cell) for cell in re.findall(r"(?s)<t[hd].*?</t[hd]>", row)] for row in rows]


def sentences_in(page):
    return [
        plain(each)
        for each in re.findall(r'(?s)class="sentence"[^>]*>(.*?)</(?:a|span)>', page.text)
    ]
