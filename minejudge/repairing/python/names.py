"""Edits to names: the wrong one, two the wrong way round, or one without its `self`."""

import ast
import builtins
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from minejudge.languages.outline import NAMES
from minejudge.repairing.python.file import Edit, File, Splice, edit

Pair = tuple[ast.expr, ast.expr]

_CONFUSED = {
    "append": "extend add",
    "extend": "append",
    "add": "append update",
    "push": "append",
    "pop": "popleft",
    "popleft": "pop",
    "min": "max",
    "max": "min",
    "any": "sum all",
    "all": "any",
    "len": "sum",
    "sum": "len",
    "int": "str",
}


def _bound_in(node: ast.AST) -> list[str]:
    names = []
    for each in ast.walk(node):
        match each:
            case (
                ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.FunctionDef(name=name)
            ):
                names.append(name)
    return names


def in_view(file: File, node: ast.AST) -> list[str]:
    names = [name for function in file.functions_round(node) for name in _bound_in(function)]
    names += [name for each in file.statements for name in sorted(each.binds())]
    return [name for name in dict.fromkeys(names) if name not in ("self", "Solution", "_", "*")]


def _are_alike(one: str, other: str) -> bool:
    is_shuffled = sorted(one) == sorted(other) or one.lower() == other.lower()
    return is_shuffled or (len(one) > 2 and SequenceMatcher(None, one, other).ratio() > 0.7)


def other_names(file: File) -> Iterator[Edit]:
    called = {node.func for node in file.all(ast.Call)}
    functions = {node.name for node in file.all(ast.FunctionDef)}
    for node in file.all(ast.Name):
        known = in_view(file, node)
        if node.id == "self" or (hasattr(builtins, node.id) and node.id not in known):
            continue
        parent = file.parent(node)
        is_binary = isinstance(parent, ast.Compare | ast.BinOp)
        beside = (
            [file.of(each) for each in ast.iter_child_nodes(parent) if isinstance(each, ast.Name)]
            if parent and is_binary
            else []
        )
        for name in known:
            if (name in functions) != (node in called) or name in (node.id, *beside):
                continue
            if _are_alike(node.id, name):
                yield edit(0.5, file.replacing(node, name))
            elif isinstance(node.ctx, ast.Load):
                yield edit(1.3 if len(name) == len(node.id) else 1.6, file.replacing(node, name))


def other_members(file: File) -> Iterator[Edit]:
    own = [node.name for node in file.all(ast.FunctionDef)]
    own += [node.attr for node in file.all(ast.Attribute) if isinstance(node.ctx, ast.Store)]
    for node in file.all(ast.Attribute):
        others = own if file.of(node.value) == "self" else _CONFUSED.get(node.attr, "").split()
        for name in dict.fromkeys(others):
            cost = 0.5 if _are_alike(node.attr, name) else 1.3
            yield edit(cost, file.replacing(node, f"{file.of(node.value)}.{name}"))
    for call in file.all(ast.Call):
        for name in _CONFUSED.get(file.of(call.func), "").split():
            yield edit(1.1, file.replacing(call.func, name))


def pairs(file: File) -> list[Pair]:
    """Two values that go together, as a row and a column do: `[r][c]`, `(r, c)`, `f(r, c)`."""
    found: list[Pair] = []
    for node in file.nodes:
        match node:
            case ast.Subscript(value=ast.Subscript(slice=row), slice=col):
                found.append((row, col))
            case ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Call(args=parts):
                found += pairwise(parts) if len(parts) <= 5 else []
    return [
        pair
        for pair in found
        if not any(isinstance(each, ast.Constant | ast.Slice) for each in pair)
    ]


def pairs_in_view(file: File, node: ast.AST) -> list[tuple[str, str]]:
    functions = file.functions_round(node)[:1]
    near = [pair for pair in pairs(file) if file.functions_round(pair[0])[:1] == functions]
    texts = [(file.of(row), file.of(col)) for row, col in near]
    texts += [pair for each in functions for pair in pairwise(arg.arg for arg in each.args.args)]
    return [pair for pair in dict.fromkeys(texts) if "self" not in pair and len("".join(pair)) < 30]


def other_pairs(file: File) -> Iterator[Edit]:
    for row, col in pairs(file):
        yield edit(0.9, file.replacing(row, file.of(col)), file.replacing(col, file.of(row)))
        if not isinstance(getattr(row, "ctx", None), ast.Store):
            for new_row, new_col in pairs_in_view(file, row):
                cost = 1.05 if (new_row + new_col).isidentifier() else 1.12
                yield edit(cost, file.replacing(row, new_row), file.replacing(col, new_col))
    for node in file.all(ast.IfExp):
        one, other = node.body, node.orelse
        yield edit(1.0, file.replacing(one, file.of(other)), file.replacing(other, file.of(one)))


def dimensions(file: File) -> Iterator[Edit]:
    """The number of rows for the number of columns, and the other way round."""
    for call in file.all(ast.Call):
        if file.of(call.func) == "len" and call.args:
            sized = file.of(call.args[0])
            other = sized.removesuffix("[0]") if sized.endswith("[0]") else f"{sized}[0]"
            yield edit(0.85, file.replacing(call.args[0], other))


def selves(file: File) -> Iterator[Edit]:
    classes = file.all(ast.ClassDef)
    members = {name for each in classes for member in each.body for name in _bound_in(member)[:1]}
    members |= {node.attr for node in file.all(ast.Attribute) if file.of(node.value) == "self"}
    for node in file.all(ast.Name):
        if node.id in members:
            yield edit(0.3, file.replacing(node, f"self.{node.id}"))
    for attribute in file.all(ast.Attribute):
        if file.of(attribute.value) == "self":
            yield edit(0.8, file.replacing(attribute, attribute.attr))
    for function in file.all(ast.FunctionDef):
        first = function.args.args[:1]
        if file.parent(function) in classes and first and first[0].arg != "self":
            yield edit(0.2, Splice(file.start(first[0]), file.start(first[0]), "self, "))


def arguments(file: File) -> Iterator[Edit]:
    """One too many or too few, in a call of the file's own; or two where one pair is wanted."""
    own = {node.name for node in file.all(ast.FunctionDef)}
    for call in file.all(ast.Call):
        if not call.args:
            continue
        given = [file.of(each) for each in call.args]
        whole = Splice(file.start(call.args[0]), file.end(call.args[-1]), "")
        if len(given) >= 2:
            yield edit(
                1.0, whole._replace(text=", ".join([*given[:-2], f"({given[-2]}, {given[-1]})"]))
            )
        if file.of(call.func).removeprefix("self.") in own:
            yield edit(1.2, whole._replace(text=", ".join(given[1:])))
            for name in in_view(file, call)[:8]:
                yield edit(1.2, whole._replace(text=", ".join([name, *given])))


def the_solutions_name(file: File) -> Iterator[Edit]:
    functions = file.all(ast.FunctionDef)
    if any(each.name in NAMES for each in functions):
        return
    for function in functions:
        name = "updateBoard" if isinstance(file.parent(function), ast.ClassDef) else "update_board"
        at = file.text.index(function.name, file.start(function) + len("def"))
        uses = [
            file.replacing(each, name) for each in file.all(ast.Name) if each.id == function.name
        ]
        yield edit(0.1, Splice(at, at + len(function.name), name), *uses)


KINDS = (other_names, other_members, other_pairs, dimensions, selves, arguments, the_solutions_name)
