import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

TOYS = Path(__file__).resolve().with_name("toy_plugins.py")
SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def need(present, reason):
    """Skip for a reason, except in CI, where everything must be there."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    need(SHARED.is_dir(), "needs the real data in ../shared")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """One cache for all tests, so that each slow step is done once."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setenv("HARNESS_CACHE", str(folder))
        patch.setenv("COLUMNS", "80")
        yield folder


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


class Command:
    """Runs `harness` as a user would, in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0):
        done = subprocess.run(
            self.line(*arguments), cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def line(self, *arguments):
        return [sys.executable, "-m", "harness", *map(str, arguments)]

    def error(self, *arguments, status=1):
        """The one line of an expected error."""
        lines = self(*arguments, status=status).stderr.splitlines()
        assert lines[-1].startswith("error: "), lines
        assert not any(line.startswith("error: ") for line in lines[:-1]), lines
        return lines[-1]


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def browser(tmp_path):
    from selenium import webdriver

    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    need(program and driver, "needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update", "window-size=1200,900"]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for flag in [*flags, f"user-data-dir={tmp_path / 'profile'}"]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened
