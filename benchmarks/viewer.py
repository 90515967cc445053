"""The viewer's answer times and memory, over a run's folder.

    python benchmarks/viewer.py RUN

It starts `harness view` on the loopback, and asks for each page once, so no search has been
answered before. The requests suit English. Linux only: it reads /proc.
"""

import html
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

import requests

SEARCHES = (
    "do you",
    "a",
    "[the _NOUN]",
    "[@nsubj _VERB @det @obj]",
    "pattern { V -[obj]-> O; O [upos=PRON] }",
    "pattern { V -[iobj]-> I; V -[obj]-> O; I << O }",
    "pattern { V [upos=VERB] } without { V -[nsubj]-> S }",
    'pattern { X [form=re".*ing"] }',
    "inversion",
)
CATENAE = ("[the dog]", "[@nsubj _VERB @obj]", "[@nsubj @aux _VERB @det @obj]")
PAGES = (
    "/",
    "/?q=do+you&sample=shuffled&count=clean",
    "/?q=a&sample=input&page=10",
    "/babble",
    "/babble?sample=shuffled&show=unseen&page=2",
    "/babble?sample=input&page=20",
    "/sentence?sample=input&sentence=100&q=[the+_NOUN]",
    "/sentence.svg?sample=shuffled&sentence=100",
    "/sentence.tex?sample=shuffled&sentence=100",
    "/catena",
    "/items",
    "/items?order=second&page=2",
    "/terms",
)


class Server:
    def __init__(self, process):
        self.pid = process.pid
        self.url = re.match(r"Serving at (\S+)/", process.stdout.readline())[1]
        self.http = requests.Session()
        self.http.trust_env = False  # no proxy

    def cpu_seconds(self):
        ticks = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self):
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6

    def show(self, name, wall, cpu):
        print(f"{wall:7.2f} {cpu:7.2f} {self.peak_megabytes():7.0f}  {name}", flush=True)

    def time(self, path, name=""):
        wall, cpu = time.perf_counter(), self.cpu_seconds()
        answer = self.http.get(self.url + path, timeout=300)
        wall, cpu = time.perf_counter() - wall, self.cpu_seconds() - cpu
        # A page that only says what is missing is quick, and must not pass for a result.
        if said := re.search(r'(?s)role="(?:status|alert)">\s*(?:<p>)?(.*?)<', answer.text):
            name = f"{name or path}  NOT ALL SHOWN: {html.unescape(said[1])}"
        self.show(name or path, wall, cpu)


def main(folder):
    print(f"Load average: {os.getloadavg()[0]:.1f}\n wall s   CPU s peak MB")
    line, began = [sys.executable, "-m", "harness", "view", folder, "--port", "0"], time.time()
    with subprocess.Popen(line, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            server = Server(process)
            server.show("Starting", time.time() - began, server.cpu_seconds())
            server.time("/static/icon.svg", "Baseline: a static file")
            for search in SEARCHES:
                server.time("/?" + urlencode({"q": search}), f"Search all samples for {search}")
            for catena in CATENAE:
                server.time("/catena?" + urlencode({"q": catena}), f"Look up {catena} in all")
            for path in PAGES:
                server.time(path)
        finally:
            process.kill()


if __name__ == "__main__":
    main(sys.argv[1])
