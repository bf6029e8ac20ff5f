"""These tests check the layout that docs/architecture.md describes."""

import ast

import pytest

from tests.support import ROOT

LAYERS = [
    *("formats", "graphics", "language", "analysis", "kernel", "pmachine", "driver", "scene", "engine"),
    *("authoring", "host", "cli"),
]
ONLY_IMPORTER = {
    "construct": "formats",
    "pygame": "host",
    "watchfiles": "host",
    "numba": "jit_numba.py",
    "click": "cli",
}
PACKAGE = ROOT / "runtime" / "sci0"


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")


def test_every_package_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    files = [*PACKAGE.glob(f"{layer}.py"), *(PACKAGE / layer).rglob("*.py")]
    used = {name[1] for path in files for name in imports(path) if name[0] == "sci0"}
    assert used & set(LAYERS[LAYERS.index(layer) + 1 :]) == set()


@pytest.mark.parametrize(("library", "home"), ONLY_IMPORTER.items())
def test_each_library_has_one_home(library, home):
    users = {
        path.relative_to(PACKAGE).parts[0]
        for path in PACKAGE.rglob("*.py")
        if any(name[0] == library for name in imports(path))
    }
    assert users == {home}


def test_only_the_host_and_the_command_line_know_the_time():
    users = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py") if ["time"] in imports(path)}
    assert users == {"host", "cli"}
