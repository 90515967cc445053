"""The explorer's answer times, its memory during downloads, and twenty clients annotating at once.

    python benchmarks/explorer.py

It starts its own server on the loopback, with a temporary data folder. Linux only: it reads /proc.
"""

import os
import random
import re
import statistics
import sys
import tempfile
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from harness_plugins.colag import api

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from support.explorer import Visitor, annotate_at_once, serving, stored_annotations

FILTERS, CLIENTS, SAVES_EACH = 300, 20, 50
DERIVATIONS_OF_ALL_GRAMMARS = 2_541_312
HEAVIEST = (
    "/sentences",
    "/sentences?page=962",
    "/sentences?" + urlencode({"with": "S " * 100, "without": "P " * 100, "type": "Q " * 100}),
    "/compare?first=all&second=english",
    "/sentences/IMP Verb",
    "/sentences/DEC S Verb",
)


def random_filters():
    draw = random.Random(0)
    for _ in range(FILTERS):
        values = list(api.values_of(draw.choice(api.GRAMMARS)).items())
        filters = {
            "grammar": api.write_bits(dict(draw.sample(values, draw.randrange(14)))),
            "not_in": draw.choice(api.GRAMMARS),
            "type": draw.choice(list(api.FORCES)),
            "with": " ".join(draw.sample([*api.TOKENS, *api.FEATURES], 2)),
            "without": draw.choice(api.SPELLINGS),
            "trigger": api.write_values(dict([draw.choice(values)])),
            "page": draw.randrange(1, 100),
        }
        chosen = draw.sample(list(filters.items()), draw.randint(1, len(filters)))
        yield "/sentences?" + urlencode([*chosen, *draw.sample(values, draw.randrange(3))])


def cpu_seconds(server):
    ticks = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def measured(server, name):
    print(name)
    wall, cpu = time.perf_counter(), cpu_seconds(server)
    yield
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1])
    print(
        f"  {time.perf_counter() - wall:.1f} s; the server: {cpu_seconds(server) - cpu:.2f} s of "
        f"CPU, {peak * 1024 / 1e6:.0f} MB at its peak so far"
    )


def print_times(seconds):
    median, slowest = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"  {len(seconds)} requests: median {median:.1f} ms, slowest {slowest:.1f} ms")


def time_pages(server, paths):
    visitor, seconds = Visitor(server), []
    for path in paths:
        began = time.perf_counter()
        visitor.get(path).raise_for_status()
        seconds.append(time.perf_counter() - began)
    print_times(seconds)


def download_everything(server, compressed):
    unpack = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress if compressed else bytes
    size = lines = 0
    with Visitor(server).get("/download/file" + "?gzip=1" * compressed, stream=True) as answer:
        for piece in answer.iter_content(1 << 20):
            size, lines = size + len(piece), lines + unpack(piece).count(b"\n")
    assert lines == 1 + DERIVATIONS_OF_ALL_GRAMMARS
    print(f"  {lines - 1:,} rows in {size / 1e6:.0f} MB")


def main(data):
    print(f"Load average: {os.getloadavg()[0]:.1f}")
    with serving(data) as server:
        with measured(server, "Random filters"):
            time_pages(server, random_filters())
        with measured(server, "Baseline: a static file"):
            time_pages(server, ["/static/icon.svg"] * FILTERS)
        for path in HEAVIEST:
            with measured(server, path[:40]):
                time_pages(server, [path] * 10)
        with measured(server, f"{CLIENTS} clients register, then annotate at once"):
            written, seconds = annotate_at_once(server, CLIENTS, SAVES_EACH)
            print_times(seconds)
        with measured(server, "The whole domain"):
            download_everything(server, compressed=False)
        with (
            measured(server, "Twice at once, with filters meanwhile"),
            ThreadPoolExecutor() as pool,
        ):
            downloads = pool.map(download_everything, [server] * 2, [False, True])
            time_pages(server, list(random_filters())[:50])
            list(downloads)
    stored = stored_annotations(data)
    kept = sum(len(notes.items() & stored.get(name, {}).items()) for name, notes in written.items())
    print(f"After the server was killed, the file holds {kept:,} of {len(seconds):,} annotations.")
    assert stored == written


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
