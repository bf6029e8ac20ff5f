"""The code keeps to the layout that docs/architecture.md describes."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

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
    "numba": "jit_numba",
    "click": "cli",
}
PACKAGE = ROOT / "runtime" / "sci0"


def module_name(path):
    parts = path.relative_to(PACKAGE.parent if path.is_relative_to(PACKAGE) else ROOT).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


FILES = [*PACKAGE.rglob("*.py"), *(ROOT / "tools").rglob("*.py")]
MODULES = {module_name(path): ast.parse(path.read_text("utf-8")) for path in FILES}
RUNTIME = [name for name in MODULES if name.startswith("sci0.")]


def imports(module):
    """This yields every module that one imports, even inside a function or only for its types."""
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in MODULES else node.module


def layer_of(module):
    return module.split(".")[1]


def layers_that_import(library):
    return {layer_of(module) for module in RUNTIME if any(name.split(".")[0] == library for name in imports(module))}


def test_every_package_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    modules = [module for module in RUNTIME if layer_of(module) == layer]
    used = {layer_of(name) for module in modules for name in imports(module) if name in RUNTIME}
    assert used & set(LAYERS[LAYERS.index(layer) + 1 :]) == set()


def test_no_imports_form_a_circle():
    graph = {module: {name for name in imports(module) if name in MODULES} for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


@pytest.mark.parametrize(("library", "layer"), ONLY_IMPORTER.items())
def test_each_library_is_imported_by_one_layer(library, layer):
    assert layers_that_import(library) == {layer}


def test_the_engine_has_no_wall_clock():
    """Apart from the host and the command line, only `files.py` waits, for an editor or for another process's lock."""
    assert layers_that_import("time") <= {"files", "host", "cli"}


def test_no_two_classes_share_a_name():
    nodes = (node for tree in MODULES.values() for node in ast.walk(tree))
    counts = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_module_says_what_it_is_for():
    assert [name for name, tree in MODULES.items() if not ast.get_docstring(tree)] == []
