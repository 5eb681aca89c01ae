"""Runs a file one top-level statement at a time, skipping those that fail, and finds its solution.

That one mechanism covers pasted prose, broken headers and scratch code alike. What it must not
hide is a fault in the solution itself, so skipped statements are checked against what that uses.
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
from minejudge.runner.loading.entries import NAMES, Entry, choose, entries_in, rank
from minejudge.runner.loading.ready_names import ready_names
from minejudge.runner.loading.statements import Statement, split

MODULE = "__solution__"
SHOWN_SKIPS = 5


class LoadError(Exception):
    """The file holds no solution that can be called."""


class Skip(NamedTuple):
    statement: Statement
    reason: str

    @property
    def line(self) -> int:
        error = self.statement.error
        return error.lineno if error and error.lineno else self.statement.line


class Loaded(NamedTuple):
    entry: Entry
    notes: list[str]
    suspect: str  # A skipped statement that the solution depends on, to mention if it fails.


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
    _refuse_if_broken(chosen, skips, lines, pick)
    if chosen is None:
        raise LoadError(_why_none(source, statements, skips, pick))
    if chosen.is_stub():
        raise LoadError(
            f"no solution yet: {chosen.label} on line {chosen.statement.line} is a stub"
        )
    shadowed = namespace.get(chosen.name, chosen.value) is not chosen.value
    namespace[chosen.name] = chosen.value  # It may call itself by a name since given to another.
    needed = [skip for skip in skips if _needs(chosen, skip, statements, namespace)]
    for skip in needed:
        if skip.statement.error and not skip.statement.binds() & namespace.keys():
            raise LoadError(_at_line(skip, lines))
    suspect = (
        f"it needs line {needed[0].line}, which was skipped ({needed[0].reason})" if needed else ""
    )
    return Loaded(chosen, _choice_note(chosen, entries, shadowed) + _skip_notes(skips), suspect)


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


def _refuse_if_broken(
    chosen: Entry | None, skips: list[Skip], lines: list[str], pick: str | None
) -> None:
    """Raise if a definition that failed would have been chosen, had it worked."""
    wanted = pick.partition(".")[0] if pick else "|".join(NAMES)
    for skip in reversed(skips):
        text, error = skip.statement.text, skip.statement.error
        found = re.search(rf"\b(?:def|class)\s+({wanted})\b", text)
        if not found or (chosen and chosen.statement is skip.statement):
            continue
        owner = re.match(r"\s*class\s+(\w+)", text)
        its_rank = rank(owner[1], found[1]) if owner else rank(found[1], None)
        unfinished = error and re.search(r"\)[^()\n]*:(?:\s|#.*)*\Z", text[found.end() :])
        if unfinished and error and "indented block after function" in error.msg:
            if chosen is None:
                raise LoadError(f"no solution yet: {found[1]} has no body")
        elif (
            chosen is None
            or chosen.is_stub()
            or (its_rank, -skip.line) < (chosen.rank, -chosen.statement.line)
        ):
            raise LoadError(_at_line(skip, lines))


def _why_none(source: str, statements: list[Statement], skips: list[Skip], pick: str | None) -> str:
    if not statements:
        return "no solution yet: the file has no code"
    if pick:
        return f"the file has no function or solution class called {pick}"
    if skips:
        code = [
            s for s in skips if re.search(rf"\b(def|class|{'|'.join(NAMES)})\b", s.statement.text)
        ]
        if code:
            return _at_line(code[0], source.split("\n"))
    missing = "no solution yet: define update_board(board, click) or Solution.updateBoard"
    if names := ", ".join(re.findall(r"(?m)^\s*def\s+([^\W_]\w*)", source)[:5]):
        return f"{missing}, or pick another function with FILE::NAME (found: {names})"
    return f"{missing}; skipped line {skips[0].line} ({skips[0].reason})" if skips else missing


def _needs(
    entry: Entry, skip: Skip, statements: list[Statement], namespace: dict[str, Any]
) -> bool:
    """Whether the solution, directly or through its helpers, uses what a skipped statement binds."""
    if skip.statement is entry.statement:
        return False
    used, reached = entry.statement.uses(), {entry.statement.line}
    while helpers := [s for s in statements if s.line not in reached and s.binds() & used]:
        reached.update(helper.line for helper in helpers)
        used = used.union(*(helper.uses() for helper in helpers))
    bound = skip.statement.binds()
    if "*" in bound:
        return bool(
            used - namespace.keys() - namespace["__builtins__"].keys() - _nested(statements)
        )
    return bool(bound & used - {entry.name})


def _nested(statements: list[Statement]) -> set[str]:
    return {name for statement in statements for name in re.findall(r"def\s+(\w+)", statement.text)}


def _describe(error: BaseException | None) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text[:200]}".removesuffix(": ")


def _at_line(skip: Skip, lines: list[str]) -> str:
    return f"line {skip.line}: {skip.reason}\n    {lines[skip.line - 1].strip()[:200]}"


def _choice_note(chosen: Entry, entries: list[Entry], shadowed: bool) -> list[str]:
    def named(entry: Entry) -> str:
        return f"{entry.label} (line {entry.statement.line})"

    others = ", ".join(named(entry) for entry in entries if entry is not chosen)
    if others:
        return [f"Took {named(chosen)}, not {others}; FILE::NAME picks another."]
    return [f"Took {named(chosen)}; a later {chosen.name} is something else."] * shadowed


def _skip_notes(skips: list[Skip]) -> list[str]:
    notes = [f"Skipped line {skip.line} ({skip.reason})." for skip in skips[:SHOWN_SKIPS]]
    if len(skips) > SHOWN_SKIPS:
        notes.append(f"Skipped {len(skips) - SHOWN_SKIPS} more, up to line {skips[-1].line}.")
    return notes
