"""A top-level statement, and the names that it defines and uses."""

import ast
from collections.abc import Iterator
from typing import NamedTuple


class Statement(NamedTuple):
    line: int
    last_line: int
    tree: ast.stmt

    def binds(self) -> set[str]:
        """The global names that this statement defines or changes. `*` stands for any."""
        return set(_bound_in(self.tree))

    def uses(self) -> set[str]:
        """The names that this statement takes from outside itself."""
        read: set[str] = set()
        local: set[str] = set()
        for node in ast.walk(self.tree):
            match node:
                case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                    local.add(name)
                case ast.Name(id=name):
                    read.add(name)
                case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                    local.add(name)
                case ast.alias() | ast.FunctionDef():
                    for inner in node.body if isinstance(node, ast.FunctionDef) else [node]:
                        local.update(_defined_by(inner))
        return read - local


def _defined_by(node: ast.AST) -> Iterator[str]:
    """The names of the functions, classes and imports in a statement."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
        yield from _bound_in(node)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _defined_by(child)


def _bound_in(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
            return
        case ast.alias(name=name, asname=alias):
            yield alias or name.partition(".")[0]
        case (
            ast.Name(id=name, ctx=ast.Store())
            | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
            | ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
        ):
            yield name
    for child in ast.iter_child_nodes(node):
        yield from _bound_in(child)


def statements_in(tree: ast.Module) -> list[Statement]:
    return [Statement(node.lineno, node.end_lineno or node.lineno, node) for node in tree.body]


def names_used(statement: Statement, statements: list[Statement]) -> set[str]:
    """The global names that a statement uses, directly or through what the others define."""
    used, unreached = statement.uses(), [(each.binds(), each) for each in statements]
    while helpers := [each for bound, each in unreached if bound & used]:
        unreached = [(bound, each) for bound, each in unreached if not bound & used]
        used = used.union(*(helper.uses() for helper in helpers))
    return used
