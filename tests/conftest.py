import os
import shutil
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from support.commands import Command
from support.in_process import InProcessPool
from support.needs import SHARED, need

from harness.engine import graph
from harness.engine.pool import LocalPool

# Tests run side by side, so each keeps to one core unless it asks for more.
os.environ.update(LOKY_MAX_CPU_COUNT="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
def blank_figures(cache, monkeypatch):
    """Figures are drawn, but blank ones are saved: rendering is half the time of a small run."""
    from matplotlib.figure import Figure

    save = Figure.savefig

    def save_blank(figure, *arguments, **options):
        save(Figure(figsize=(0.1, 0.1)), *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", save_blank)
    monkeypatch.setenv("HARNESS_CACHE", str(cache / "blank"))  # or other tests would get them


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session", autouse=True)
def steps_in_process():
    with mock.patch.object(graph, "LocalPool", InProcessPool):
        yield


@pytest.fixture(autouse=True)
def has_own_processes(request, monkeypatch):
    marked = request.node.get_closest_marker("processes") is not None
    if marked:
        monkeypatch.setattr(graph, "LocalPool", LocalPool)
    return marked


@pytest.fixture
def cli(tmp_path, has_own_processes):
    return Command(tmp_path, has_own_processes)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    from selenium import webdriver

    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    need(program and driver, "needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update", "window-size=1200,900"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in [*flags, f"user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened
