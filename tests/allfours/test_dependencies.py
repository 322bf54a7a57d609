"""The project imports only packages that it declares."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
SOURCE = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
TOOLS = ["benchmarks", "scripts", "tests"]
RUNTIME = PROJECT["project"]["dependencies"]
DEVELOPMENT = [name for group in PROJECT["dependency-groups"].values() for name in group]
#: The peers are not installed for tests, so their distributions cannot be looked up.
UNINSTALLED = {"pyspiel": ["open-spiel"]}


def imported_modules(folders):
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("folders", "requirements"), [(SOURCE, RUNTIME), (TOOLS, RUNTIME + DEVELOPMENT)], ids=["source", "tools"]
)
def test_every_imported_package_is_declared(folders, requirements):
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    distributions = packages_distributions() | UNINSTALLED
    imported = {name.partition(".")[0] for name in imported_modules(folders)}
    third_party = imported - sys.stdlib_module_names - {*SOURCE, *TOOLS}
    assert "django" in third_party
    assert {
        name for name in third_party if declared.isdisjoint(map(canonicalize_name, distributions.get(name, [])))
    } == set()
