"""Each reader on the same sentences, beside a plain loop that only splits a text file's lines."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import Row, timed

import harness
from harness.helpers.commands import as_csv
from harness.helpers.text import count_words

WORDS = 300_000
SENTENCES_A_FILE = 1_000


def chat(sentences: list[str]) -> str:
    head = "@UTF8\n@Begin\n@Participants:\tMOT Mother\n@ID:\teng|x|MOT|||||Mother|||\n"
    return head + "".join(f"*MOT:\t{each[:-1]} {each[-1]}\n" for each in sentences) + "@End\n"


def table(sentences: list[str]) -> str:
    return as_csv([{"gloss": s, "speaker_role": "Mother"} for s in sentences]).decode()


def subtitles(sentences: list[str]) -> str:
    starts = (f"00:{second // 60:02}:{second % 60:02}" for second in range(len(sentences)))
    cues = zip(starts, sentences, strict=True)
    return "".join(f"{n}\n{t},000 --> {t},900\n{s}\n\n" for n, (t, s) in enumerate(cues, 1))


def opus(sentences: list[str]) -> str:
    rows = ("".join(f"<w>{escape(word)}</w>" for word in each.split()) for each in sentences)
    body = "".join(f'<s id="{number}">{row}</s>\n' for number, row in enumerate(rows, 1))
    return f'<?xml version="1.0" encoding="utf-8"?>\n<document>\n{body}</document>\n'


def prose(sentences: list[str]) -> str:
    starts = range(0, len(sentences), 10)
    return "\n\n".join(
        " ".join(s[0].upper() + s[1:] for s in sentences[i : i + 10]) for i in starts
    )


def wiki(sentences: list[str]) -> str:
    return (
        json.dumps(
            {"id": "1", "revid": "1", "url": "?curid=1", "title": "A", "text": prose(sentences)}
        )
        + "\n"
    )


FORMATS: dict[str, tuple[str, Callable[[list[str]], str]]] = {
    "text": (".txt", "\n".join),
    "prose": (".txt", prose),
    "chat": (".cha", chat),
    "table": (".csv", table),
    "subtitles": (".srt", subtitles),
    "opus": (".xml", opus),
    "wikiextractor": ("", wiki),
    "babylm": (".train", "\n".join),
}


def write(folder: Path, reader: str, sentences: list[str]) -> Path:
    suffix, render = FORMATS[reader]
    folder.mkdir()
    for start in range(0, len(sentences), SENTENCES_A_FILE):
        text = render(sentences[start : start + SENTENCES_A_FILE])
        (folder / f"{start}{suffix}").write_text(text, "utf-8")
    return folder


def plain_words(folder: Path) -> int:
    lines = (line for file in folder.iterdir() for line in file.read_text("utf-8").splitlines())
    return sum(len(line.split()) for line in lines)


def read(reader: str, folder: Path) -> list[str]:
    return list(harness.read_corpus({"plugin": reader, "path": folder}))


def rows(given: Namespace) -> Iterator[Row]:
    sentences = list(harness.read_corpus(given.text, WORDS))
    with TemporaryDirectory() as scratch:
        folders = {name: write(Path(scratch, name), name, sentences) for name in FORMATS}
        words, plain = timed(partial(plain_words, folders["text"]))
        for name, folder in folders.items():
            read(name, write(Path(scratch, f"{name}-start"), name, sentences[:100]))  # imports
            found, seconds = timed(partial(read, name, folder))
            check = f"{sum(map(count_words, found)) / WORDS:.0%} of the words kept"
            yield Row(f"Reading, `{name}`", words / seconds, words / plain, "words/s", None, check)
