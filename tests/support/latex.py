"""Compiling LaTeX, and measuring what comes out."""

import re
import shutil
import subprocess
from html import unescape
from typing import NamedTuple

from .needs import need

_WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')


class Word(NamedTuple):
    """Its box is in points, from the page's top left corner."""

    left: float
    top: float
    right: float
    bottom: float
    text: str


def printed_words(file):
    """The words that pdflatex prints. It must find nothing too wide or too tall for the page."""
    need(shutil.which("pdflatex") and shutil.which("pdftotext"), "needs pdflatex and pdftotext")
    command = ["pdflatex", "-halt-on-error", file.name]
    done = subprocess.run(command, cwd=file.parent, input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-1500:]
    log = file.with_suffix(".log").read_text("utf-8", "replace")
    assert not re.findall(r"Overfull.*|Float too large.*", log)
    command = ["pdftotext", "-bbox", file.with_suffix(".pdf"), "-"]
    boxes = _WORD.findall(subprocess.check_output(command, encoding="utf-8"))
    return [Word(*map(float, box), unescape(text)) for *box, text in boxes]
