"""Run the commands in the README and the manual as they are written, each page in a new folder.

python docs/run_commands.py [PAGE...] [--data FOLDER] [--slow]

Every `sh` and `python` block is run, in order. A comment on the line above a block changes that:

    <!-- file: NAME -->     save the block under this name
    <!-- serves: URL -->    start it, fetch the page, and stop it
    <!-- needs: data -->    run it only with --data, a folder with the files that it names
    <!-- needs: minutes --> run it only with --slow
    <!-- needs: WHAT -->    leave it out
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple
from urllib.request import urlopen

import psutil

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(
    r"^(?:<!-- (\w+): ([^\n]*) -->\n)?```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE
)
# On Windows, a bare "bash" would start WSL's and not Git's.
_BASH = shutil.which("bash") or "bash"
_RUNNERS = {"sh": [_BASH, "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


class Block(NamedTuple):
    mark: str
    argument: str
    language: str
    text: str


def blocks(page: Path) -> Iterator[Block]:
    return map(Block._make, _BLOCK.findall(page.read_text("utf-8")))


def answers(url: str, server: subprocess.Popen) -> bool:
    for _ in range(240):
        with suppress(OSError), urlopen(url, timeout=30):
            return server.poll() is None
        time.sleep(0.5)
    return False


def stop(process: subprocess.Popen) -> None:
    """And whatever it left in the background. Windows can find that only while the block runs."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
    elif process.poll() is None:
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        process.kill()
    process.wait()


def provide(source: Path, target: Path) -> None:
    """As a link, or on Windows, where few users may make links, as a copy."""
    if sys.platform != "win32":
        target.symlink_to(source.resolve())
    elif source.is_dir():
        shutil.copytree(source, target)
    else:
        shutil.copy(source, target)


def run(block: Block, folder: Path) -> str | None:
    """The block's output, if it fails."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    where = {"cwd": folder, "env": {**os.environ, "PATH": path, "HARNESS_DATA": str(folder)}}
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        line = [*_RUNNERS[block.language], block.text]
        process = subprocess.Popen(line, **where, stdout=log, stderr=log, start_new_session=True)
        worked = answers(block.argument, process) if block.mark == "serves" else not process.wait()
        stop(process)
        log.seek(0)
        return None if worked else log.read()


def follow(page: Path, data: Path | None, slow: bool, folder: Path) -> bool:
    for source in [ROOT / "benchmarks", ROOT / "examples", *(data.iterdir() if data else ())]:
        provide(source, folder / source.name)
    at_hand = {"data": data, "minutes": slow}
    for block in blocks(page):
        is_left_out = block.mark == "needs" and not at_hand.get(block.argument)
        if block.mark == "file":
            (folder / block.argument).write_text(block.text, "utf-8")
        elif block.language in _RUNNERS and not is_left_out:
            began, output = time.monotonic(), run(block, folder)
            seconds, first = time.monotonic() - began, block.text.partition("\n")[0]
            print(f"{page.name:16}{seconds:5.0f} s  {first[:70]}", flush=True)
            if output is not None:
                print(f"This failed:\n{block.text}\n{output}", flush=True)
                return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pages", nargs="*", type=Path, default=PAGES)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--slow", action="store_true")
    given, failures = parser.parse_args(), 0
    for page in given.pages:
        with TemporaryDirectory() as folder:
            failures += not follow(page, given.data, given.slow, Path(folder))
    sys.exit(failures)


if __name__ == "__main__":
    main()
