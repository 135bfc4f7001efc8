"""Checks that every key is declared in `tui/keys/`, so that one place lists them all."""

import ast
from pathlib import Path

from drafthouse_tui.tui import keys

KEYS = Path(keys.__file__).parent
MODULES = [path for path in KEYS.parent.rglob("*.py") if KEYS not in path.parents]


def declares_a_key(node):
    """Tell whether a piece of code binds a key in any of the ways that Textual allows."""
    match node:
        case ast.alias(name="Binding") | ast.Attribute(attr="Binding" | "bind"):
            return True
        case (
            ast.AnnAssign(target=ast.Name(id="BINDINGS"), value=ast.List(elts=rows))
            | ast.Assign(targets=[ast.Name(id="BINDINGS")], value=ast.List(elts=rows))
        ):
            return not all(isinstance(row, ast.Starred) for row in rows)
    return False


def test_no_other_module_builds_a_binding():
    places = []
    for path in MODULES:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        places += [f"{path.name}:{node.lineno}" for node in nodes if declares_a_key(node)]
    assert MODULES
    assert places == []
