"""What pyproject.toml asks for is enough to run."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = project["dependencies"] + project["optional-dependencies"]["cluster"]
    return {canonicalize_name(each.name): each.specifier for each in map(Requirement, lines)}


def imported_libraries():
    modules = []
    for file in [*ROOT.glob("harness/**/*.py"), *ROOT.glob("plugins/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.append(node.module)
    packages = {module.partition(".")[0] for module in modules}
    return packages - sys.stdlib_module_names - {"harness", "harness_plugins"}


def test_every_library_that_is_imported_is_declared():
    declared = requirements()
    provided = {
        library
        for library, distributions in packages_distributions().items()
        if any(canonicalize_name(each) in declared for each in distributions)
    }
    assert "numpy" in imported_libraries()
    assert imported_libraries() - provided == set()


def test_a_filelock_whose_locks_always_block_is_not_allowed():
    assert "3.13.4" not in requirements()["filelock"]
