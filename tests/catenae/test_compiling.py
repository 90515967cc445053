"""The cache of compiled code, which the counter shares with every plugin that uses numba."""

import errno
import importlib.util
import re
import sys
from pathlib import Path

import harness_plugins
import numba
import pytest
from numba.core import caching
from numba.core.cpu import CPUTargetOptions

import harness
from harness.helpers.compiling import inlined_njit

SOURCE = """
from harness.helpers.compiling import cached_njit

@cached_njit()
def double(x):
    return 2 * x

@cached_njit()
def odd(x):
    return double(x) + 1
"""


@pytest.fixture
def import_afresh(tmp_path, monkeypatch):
    """As a new process would: with nothing compiled but what lies on the disk."""
    (tmp_path / "loops.py").write_text(SOURCE, encoding="utf-8")
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")

    def load():
        spec = importlib.util.spec_from_file_location("loops", tmp_path / "loops.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "loops", module)
        spec.loader.exec_module(module)
        return module

    return load


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: bytes(len(data))]
)
def test_a_damaged_file_is_compiled_anew_and_replaced(import_afresh, tmp_path, files, damage):
    import_afresh().odd(3)
    cached = list(tmp_path.rglob(files))
    assert len(cached) == 2
    for file in cached:
        file.write_bytes(damage(file.read_bytes()))
    assert import_afresh().odd(3) == 7
    mended = import_afresh().odd
    assert mended(4) == 9
    assert mended.stats.cache_hits


def test_a_full_disk_only_costs_the_cache(import_afresh, monkeypatch):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(caching.IndexDataCacheFile, "_open_for_write", fail)
    assert import_afresh().odd(3) == 7


def test_with_no_folder_to_write_it_still_compiles(import_afresh, monkeypatch):
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    assert import_afresh().odd(3) == 7


def test_a_numba_with_another_cache_still_compiles(import_afresh, monkeypatch):
    monkeypatch.delattr(caching.Cache, "flush")
    monkeypatch.delattr(caching._Cache, "flush")
    assert import_afresh().odd(3) == 7


@pytest.mark.parametrize("has_the_option", [True, False])
def test_an_inlined_function_compiles_with_or_without_numbas_private_option(
    has_the_option, monkeypatch
):
    if not has_the_option:
        [owner] = [cls for cls in CPUTargetOptions.__mro__ if "_nrt" in vars(cls)]
        monkeypatch.delattr(owner, "_nrt")
    double = inlined_njit(lambda x: 2 * x)
    assert double(3) == 6
    assert ("_nrt" in double.targetoptions) == has_the_option


def test_no_loop_uses_numbas_own_cache():
    folders = [Path(package.__file__).parent for package in (harness, harness_plugins)]
    files = [file for folder in folders for file in folder.rglob("*.py")]
    users = [file.name for file in files if re.search(rb"\bcache=True", file.read_bytes())]
    assert users == ["compiling.py"]
