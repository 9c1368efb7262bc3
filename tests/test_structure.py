"""Habits of the source that no linter holds."""

import ast
import re
from collections import defaultdict
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "asset_studio"
TREES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
}
MIRRORS = ("core/gltf/schema.py", "targets/rocco/schema.py", "project/source/roc/syntax.py")
"""Their classes bear the names that glTF or Roc gives, and are explained there."""


def nodes(kind):
    return [(file, node) for file, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, kind)]


def own_classes():
    return [(file, node) for file, node in nodes(ast.ClassDef) if file not in MIRRORS]


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for file, node in own_classes():
        places[node.name.lstrip("_")].append(file)
    assert {name: files for name, files in places.items() if len(files) > 1} == {}


def test_every_class_has_a_docstring():
    assert [f"{file}: {node.name}" for file, node in own_classes() if not ast.get_docstring(node)] == []


def test_no_module_is_named_in_a_string():
    module = re.compile(r"asset_studio\.[\w.]+(:\w+)?")
    assert [file for file, node in nodes(ast.Constant) if module.fullmatch(str(node.value))] == []
    by_name = {"import_module", "resolve_name"}
    called = [(file, ast.unparse(node.func).rpartition(".")[2]) for file, node in nodes(ast.Call)]
    assert [file for file, name in called if name in by_name] == []
