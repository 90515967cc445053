"""Ten requests over a treebank beside treesearch-ud, reading included, and on a stored sample."""

import json
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import Row, timed

import harness

SAMPLE_WORDS = 600_000
SAMPLE_SECONDS = 0.2

# Each request in Grew's syntax, and in treesearch's.
REQUESTS = [
    (
        "pattern { V [upos=VERB]; V -[iobj]-> I; V -[obj]-> O }",
        'MATCH { V [upos="VERB"]; I []; O []; V -[iobj]-> I; V -[obj]-> O; }',
    ),
    (
        "pattern { V -[nsubj]-> S; S -[amod]-> A; A [upos=ADJ] }",
        'MATCH { V []; S []; A [upos="ADJ"]; V -[nsubj]-> S; S -[amod]-> A; }',
    ),
    (
        "pattern { N [upos=NOUN]; N -[acl:relcl]-> V }",
        'MATCH { N [upos="NOUN"]; V []; N -[acl:relcl]-> V; }',
    ),
    (
        "pattern { V -[aux]-> A; V -[nsubj]-> S; A << S }",
        "MATCH { V []; A []; S []; V -[aux]-> A; V -[nsubj]-> S; A << S; }",
    ),
    (
        "pattern { W [form=want]; W -[xcomp]-> V; V -[mark]-> T; T [form=to] }",
        'MATCH { W [form="want"]; V []; T [form="to"]; W -[xcomp]-> V; V -[mark]-> T; }',
    ),
    (
        "pattern { V [upos=VERB]; V -[obj]-> O } without { V -[nsubj]-> S }",
        'MATCH { V [upos="VERB"]; O []; V -[obj]-> O; } EXCEPT { S []; V -[nsubj]-> S; }',
    ),
    (
        "pattern { D [upos=DET]; N [upos=NOUN]; N -[det]-> D; D < N }",
        'MATCH { D [upos="DET"]; N [upos="NOUN"]; N -[det]-> D; D < N; }',
    ),
    (
        "pattern { V [upos=VERB, form=/.*ing/]; V -[aux]-> A }",
        'MATCH { V [upos="VERB" & form=/.*ing/]; A []; V -[aux]-> A; }',
    ),
    (
        "pattern { V -[compound:prt]-> P; V -[obj]-> O; O << P }",
        "MATCH { V []; P []; O []; V -[compound:prt]-> P; V -[obj]-> O; O << P; }",
    ),
    (
        "pattern { V [upos=VERB]; V -[ccomp]-> C; C -[nsubj]-> S; S [upos=PRON] }",
        'MATCH { V [upos="VERB"]; C []; S [upos="PRON"]; V -[ccomp]-> C; C -[nsubj]-> S; }',
    ),
]

# treesearch reads the file for each request, since it cannot keep a treebank in memory.
BASELINE = """
import json, sys, time, treesearch
wall, cpu = time.perf_counter(), time.process_time()
counts = [sum(1 for _ in treesearch.search(sys.argv[1], each)) for each in sys.argv[2:]]
print(json.dumps([counts, time.perf_counter() - wall, time.process_time() - cpu]))
"""


def count_all(path: Path) -> tuple[harness.Treebank, list[int]]:
    treebank = harness.read_conllu(path)
    return treebank, [len(harness.search(request, treebank)) for request, _ in REQUESTS]


def slowest_on_a_sample(treebank: harness.Treebank) -> tuple[float, float]:
    """In wall time and CPU time. Each request loads the stored trees anew, and shares nothing."""
    tags = treebank.column("upos")
    is_word = tags.where([tag != "PUNCT" for tag in tags.values])
    sentences = np.searchsorted(np.cumsum(is_word)[treebank.starts], SAMPLE_WORDS)
    walls, cpus = [], []
    with TemporaryDirectory() as folder:
        treebank[: int(sentences)].save(Path(folder))
        for request, _ in REQUESTS:
            wall, cpu = time.perf_counter(), time.process_time()
            harness.Request.read(request).search(harness.Treebank.load(Path(folder)))
            walls.append(time.perf_counter() - wall)
            cpus.append(time.process_time() - cpu)
    return max(walls), max(cpus)


def rows(given: Namespace) -> Iterator[Row]:
    harness.search("pattern { X -> Y }", harness.parse_conllu(""))  # neither side pays for imports
    began = time.process_time()
    (treebank, ours), seconds = timed(lambda: count_all(given.trees))
    cpu = time.process_time() - began
    line = [given.treesearch, "-c", BASELINE, given.trees, *(theirs for _, theirs in REQUESTS)]
    theirs, their_seconds, their_cpu = json.loads(subprocess.check_output(line))
    agreeing = sum(a == b for a, b in zip(ours, theirs, strict=True))
    check = f"{agreeing} of 10 counts agree; CPU time {cpu:.1f} s against {their_cpu:.1f} s"
    step = "Ten requests, reading included, against treesearch-ud"
    yield Row(step, seconds, their_seconds, "s", 5, check, passes=ours == theirs)

    wall, cpu = slowest_on_a_sample(treebank)
    step = f"The slowest of them on {SAMPLE_WORDS:,} stored words, against {SAMPLE_SECONDS} s"
    yield Row(step, wall, SAMPLE_SECONDS, "s", 1, f"CPU time {cpu:.2f} s")
