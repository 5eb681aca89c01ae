"""Runs a file one top-level statement at a time, skipping those that fail, to find its solution.

That one mechanism covers pasted prose, broken headers and scratch code alike.
"""

import __future__

import ast
import copy
import linecache
import os
import re
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

from minejudge.kata.text import decode
from minejudge.runner.loading.entries import Entry, choose, entries_in
from minejudge.runner.loading.ready_names import imports_for, ready_names
from minejudge.runner.loading.skips import (
    LoadError,
    Skip,
    names_used,
    notes_on,
    refuse_if_entry_is_broken,
    suspect,
    why_no_entry,
)
from minejudge.runner.loading.statements import split

MODULE = "__solution__"


class Loaded(NamedTuple):
    entry: Entry
    notes: list[str]
    suspect: str  # A skipped statement that the solution depends on, to mention if it fails.
    imports: str


def load(
    path: str, data: bytes, pick: str | None, fatal: dict[int, str], announce: Callable[[int], None]
) -> Loaded:
    """`announce` gets each statement's line first; `fatal` are lines that ended earlier workers."""
    warnings.simplefilter("ignore", SyntaxWarning)
    declared = re.match(
        rb"(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)", b"\n".join(data.split(b"\n")[:2])
    )
    source = decode(data, declared[1].decode() if declared else "utf-8")
    namespace = _new_module(path, source)
    statements, flags = split(source), 0
    entries: list[Entry] = []
    skips: list[Skip] = []
    for statement in statements:
        if statement.tree is None or statement.line in fatal:
            skips.append(Skip(statement, fatal.get(statement.line) or _describe(statement.error)))
            continue
        announce(statement.line)
        flags |= _future_flags(statement.tree)
        if error := _execute(statement.tree, path, namespace, flags):
            lazy = flags | __future__.annotations.compiler_flag
            plainer = _without_missing_parts(statement.tree, namespace)
            if plainer is None or _execute(plainer, path, namespace, lazy):
                skips.append(Skip(statement, _describe(error)))
            else:
                skips.append(Skip(statement, f"only the part that raised {_describe(error)}"))
        for entry in entries_in(namespace, statement, pick):
            if all(entry.value is not earlier.value for earlier in entries):
                entries.append(entry)

    lines = source.split("\n")
    chosen = choose(entries) if entries else None
    refuse_if_entry_is_broken(chosen, skips, lines, pick)
    if chosen is None:
        raise why_no_entry(skips, lines, pick)
    if chosen.is_stub():
        raise LoadError(f"no solution yet: {chosen.label} is a stub")
    shadowed = namespace.get(chosen.name, chosen.value) is not chosen.value
    namespace[chosen.name] = chosen.value  # It may call itself by a name since given to another.
    defined = namespace.keys() | namespace["__builtins__"].keys()
    notes = _choice_note(chosen, entries, shadowed) + notes_on(skips)
    used = names_used(chosen, statements)
    imports = imports_for(used - namespace.keys())
    return Loaded(chosen, notes, suspect(used, skips, defined, lines), imports)


def _new_module(path: str, source: str) -> dict[str, Any]:
    module = sys.modules[MODULE] = ModuleType(MODULE)
    folder = os.path.dirname(path)
    vars(module).update(
        __file__=path, __builtins__=ready_names(source), __package__=MODULE, __path__=[folder]
    )
    sys.path.append(folder)  # Last, so that a neighbour called random.py shadows nothing.
    linecache.cache[path] = (len(source), None, [f"{line}\n" for line in source.split("\n")], path)
    return vars(module)


def _future_flags(tree: ast.stmt) -> int:
    if isinstance(tree, ast.ImportFrom) and tree.module == "__future__":
        return sum({getattr(__future__, name.name).compiler_flag for name in tree.names})
    return 0


def _execute(
    tree: ast.stmt, path: str, namespace: dict[str, Any], flags: int
) -> BaseException | None:
    try:
        exec(compile(ast.Module([tree], []), path, "exec", flags, dont_inherit=True), namespace)
    except BaseException as error:  # SystemExit too: scratch code may do anything.
        return error
    return None


def _without_missing_parts(tree: ast.stmt, namespace: dict[str, Any]) -> ast.stmt | None:
    """A definition without the base classes and decorators that name something undefined."""
    if not isinstance(tree, ast.ClassDef | ast.FunctionDef):
        return None
    known = namespace.keys() | namespace["__builtins__"].keys()

    def defined(parts: list[ast.expr]) -> list[ast.expr]:
        return [
            part
            for part in parts
            if all(node.id in known for node in ast.walk(part) if isinstance(node, ast.Name))
        ]

    plainer = copy.deepcopy(tree)
    for node in [plainer, *plainer.body]:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            node.decorator_list = defined(node.decorator_list)
            known |= {node.name}
        if isinstance(node, ast.ClassDef):
            node.bases = defined(node.bases)
    return plainer


def _describe(error: BaseException | None) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text[:200]}".removesuffix(": ")


def _choice_note(chosen: Entry, entries: list[Entry], shadowed: bool) -> list[str]:
    def named(entry: Entry) -> str:
        return f"{entry.label} (line {entry.statement.line})"

    others = ", ".join(named(entry) for entry in entries if entry is not chosen)
    if others:
        return [f"Took {named(chosen)}, not {others}; FILE::NAME picks another."]
    return [f"Took {named(chosen)}; a later {chosen.name} is something else."] * shadowed
