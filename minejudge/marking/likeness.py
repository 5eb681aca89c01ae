"""Telling which students have the same code."""

import hashlib
from typing import TYPE_CHECKING

from minejudge.reading.source import Source
from minejudge.syntax import grammar
from minejudge.syntax.trees import field, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_PUNCTUATION = frozenset("()[]{},;:")
_IMPORTS = (
    *("import_statement", "import_from_statement", "future_import_statement", "import_declaration"),
    *("package_declaration", "preproc_include", "using_declaration"),
)


def fingerprint(source: Source) -> str:
    """Hash a solution without its names, imports, comments and layout. A stub gives no hash."""
    if all(entry.is_stub or entry.is_outline for entry in source.entries):
        return ""
    roots = [source.language.parse(text) for text in (source.code.text, *source.helpers.values())]
    own = {name for node in walk(*roots) for name in _chosen_at(node)}
    numbers: dict[str, int] = {}
    words = [source.language.name]
    waiting: list[Node | None] = [*reversed(roots)]
    while waiting:
        node = waiting.pop()
        if node is None:
            words.append(")")
        elif _is_layout(node) or _is_an_import(node):
            continue
        elif node.type in grammar.TEXTS:
            words.append(repr(text_of(node)[1:-1]))
        elif node.children:
            words.append("(")
            waiting += [None, *reversed(node.children)]
        elif node.type in grammar.NAMES and text_of(node) in own:
            words.append(f"${numbers.setdefault(text_of(node), len(numbers))}")
        else:
            words.append(text_of(node))
    return hashlib.sha256(" ".join(words).encode()).hexdigest()


def _chosen_at(node: "Node") -> list[str]:
    """List the names that a node introduces, which the author was free to choose."""
    if node.type in grammar.FUNCTIONS:
        return [grammar.name_of(node), *map(text_of, grammar.bound_by(grammar.parameters_of(node)))]
    if node.type == "for_in_clause":
        return list(map(text_of, grammar.bound_by(grammar.loop_variables(node))))
    return grammar.changed_by(node)


def _is_layout(node: "Node") -> bool:
    is_a_docstring = node.type == "expression_statement" and node.children[0].type in grammar.TEXTS
    return is_a_docstring or node.is_extra or node.type in _PUNCTUATION


def _is_an_import(node: "Node") -> bool:
    if node.type in grammar.DECLARATIONS:  # As in `const fs = require("fs")`.
        values = (field(declarator, "value") for declarator in grammar.declarators(node))
        calls = [value for value in values if value and value.type in grammar.CALLS]
        return any(grammar.callee(call) == ("", "require") for call in calls)
    return node.type in _IMPORTS
