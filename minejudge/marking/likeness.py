"""Telling which students have the same code."""

import hashlib
from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING

from minejudge.files.workspace import shipped_examples, shipped_solutions
from minejudge.reading.source import Source
from minejudge.syntax import grammar
from minejudge.syntax.choosing import by_preference
from minejudge.syntax.sameness import is_a_docstring
from minejudge.syntax.trees import field, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_PUNCTUATION = frozenset("()[]{},;:")
_IMPORTS = (
    *("import_statement", "import_from_statement", "future_import_statement", "import_declaration"),
    *("package_declaration", "preproc_include", "using_declaration"),
)
_CONTAINERS = grammar.TOPS | {
    *("class_definition", "class_declaration", "class_specifier", "struct_specifier", "block"),
    *("namespace_definition", "export_statement", "decorated_definition"),
}


@cache
def shipped_fingerprints(language: str) -> dict[str, str]:
    """Name the solutions in a language that come with minejudge, by their fingerprints."""
    sources = map(Source.at, [*shipped_solutions(), *shipped_examples()])
    return {
        fingerprint(source): "/".join(source.path.parts[-2:])
        for source in sources
        if source.language.name == language
    }


def fingerprint(source: Source) -> str:
    """Hash the code that a solution uses, without its names, imports, comments and layout.

    So a `main` or a test makes no difference. A stub gives no hash.
    """
    if all(entry.is_stub or entry.is_outline for entry in source.entries):
        return ""
    files = [source.language.parse(text) for text in (source.code.text, *source.helpers.values())]
    roots = _used_by(by_preference(source.entries, None)[0].name, files)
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


def _used_by(name: str, files: list["Node"]) -> list["Node"]:
    """List the definitions that a name leads to, in the order in which they are first used."""
    definitions: dict[str, list[Node]] = defaultdict(list)
    waiting = files[::-1]
    while waiting:
        node = waiting.pop()
        if node.type in _CONTAINERS:
            waiting += reversed(node.named_children)
        elif node.type in grammar.FUNCTIONS:
            definitions[grammar.name_of(node)].append(node)
        elif node.type in grammar.DECLARATIONS or node.type == "expression_statement":
            for defined in {*grammar.changed_by(node), *grammar.changed_by(node.children[0])}:
                definitions[defined].append(node)
    used = definitions.pop(name, files)
    for definition in used:
        nodes = list(walk(definition))
        local = {own for node in nodes for own in _chosen_at(node)}
        for word in (text_of(node) for node in nodes if node.type in grammar.NAMES):
            used += [] if word in local else definitions.pop(word, [])
    return used


def _chosen_at(node: "Node") -> list[str]:
    """List the names that a node introduces, which the author was free to choose."""
    if node.type in grammar.FUNCTIONS:
        return [grammar.name_of(node), *map(text_of, grammar.bound_by(grammar.parameters_of(node)))]
    if node.type == "for_in_clause":
        return list(map(text_of, grammar.bound_by(grammar.loop_variables(node))))
    return grammar.changed_by(node)


def _is_layout(node: "Node") -> bool:
    return is_a_docstring(node) or node.is_extra or node.type in _PUNCTUATION


def _is_an_import(node: "Node") -> bool:
    if node.type in grammar.DECLARATIONS:  # As in `const fs = require("fs")`.
        values = (field(declarator, "value") for declarator in grammar.declarators(node))
        calls = [value for value in values if value and value.type in grammar.CALLS]
        return any(grammar.callee(call) == ("", "require") for call in calls)
    return node.type in _IMPORTS
