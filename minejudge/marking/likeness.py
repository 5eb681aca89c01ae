"""A fingerprint that two files share if they differ only in names, comments and layout."""

import hashlib
from typing import TYPE_CHECKING

from minejudge.languages import syntax
from minejudge.languages.trees import text_of, walk
from minejudge.reading.source import Source

if TYPE_CHECKING:
    from tree_sitter import Node

_PUNCTUATION = frozenset("()[]{},;:")


def likeness(source: Source) -> str:
    """Empty for a file with no work in it: every untouched handout is the same."""
    if all(each.is_stub or each.is_outline for each in source.entries):
        return ""
    roots = [source.language.parse(each) for each in (source.text, *source.helpers.values())]
    own = {name for node in walk(*roots) for name in _chosen_at(node)}
    numbers: dict[str, int] = {}
    words = [source.language.name]
    waiting: list[Node | None] = [*reversed(roots)]
    while waiting:
        node = waiting.pop()
        if node is None:
            words.append(")")
        elif _is_layout(node):
            continue
        elif node.type in syntax.TEXTS:
            words.append(repr(text_of(node)[1:-1]))
        elif node.children:
            words.append("(")
            waiting += [None, *reversed(node.children)]
        elif node.type in syntax.NAMES and text_of(node) in own:
            words.append(f"${numbers.setdefault(text_of(node), len(numbers))}")
        else:
            words.append(text_of(node))
    return hashlib.sha256(" ".join(words).encode()).hexdigest()


def _chosen_at(node: "Node") -> list[str]:
    """The names that the author was free to choose."""
    if node.type in syntax.FUNCTIONS:
        return [syntax.name_of(node), *map(text_of, syntax.bound_by(syntax.parameters_of(node)))]
    if node.type == "for_in_clause":
        return list(map(text_of, syntax.bound_by(syntax.loop_variables(node))))
    return syntax.changed_by(node)


def _is_layout(node: "Node") -> bool:
    is_a_docstring = node.type == "expression_statement" and node.children[0].type in syntax.TEXTS
    return is_a_docstring or node.is_extra or node.type in _PUNCTUATION
