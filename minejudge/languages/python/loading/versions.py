"""Files that hold several versions of a solution, and FILE::LINE, which picks one."""

import ast
import copy

from minejudge.languages.outline import NAMES
from minejudge.languages.python.loading.entries import Callee
from minejudge.languages.python.loading.skips import LoadError
from minejudge.languages.python.loading.statements import Statement


def line_in(pick: str | None) -> int | None:
    return int(pick) if pick and pick.isdecimal() and len(pick) < 10 else None


def only_the_one_at(line: int, statements: list[Statement]) -> list[Statement]:
    """The file as it would be with no rival: later code may add names, but not replace any."""
    at = next((i for i, each in enumerate(statements) if each.line <= line <= each.last_line), None)
    if at is None or not _defines_entry(statements[at]):
        raise LoadError(f"line {line} is in no definition of update_board or updateBoard")
    picked = _with_only_the_method_at(line, statements[at])
    kept = [each for each in statements[:at] if not _defines_entry(each)] + [picked]
    taken = {name for each in kept for name in each.binds()}
    for each in statements[at + 1 :]:
        if not _defines_entry(each) and taken.isdisjoint(each.binds()):
            kept.append(each)
            taken |= each.binds()
    return kept


def _defines_entry(statement: Statement) -> bool:
    return bool(_entry_methods(statement)) or not statement.binds().isdisjoint(NAMES)


def _entry_methods(statement: Statement) -> list[ast.FunctionDef]:
    members = statement.tree.body if isinstance(statement.tree, ast.ClassDef) else []
    return [each for each in members if isinstance(each, ast.FunctionDef) and each.name in NAMES]


def _with_only_the_method_at(line: int, statement: Statement) -> Statement:
    """A class may define the method more than once. Those after the picked one are dropped."""
    methods = _entry_methods(statement)
    later = [method for method in methods[1:] if method.lineno > line]
    if not later or not isinstance(statement.tree, ast.ClassDef):
        return statement
    tree = copy.copy(statement.tree)
    earlier = [member for member in tree.body if member.lineno < later[0].lineno]
    taken = {member.name for member in earlier if isinstance(member, ast.FunctionDef)}
    rest = tree.body[len(earlier) :]
    tree.body = earlier + [member for member in rest if getattr(member, "name", "") not in taken]
    return statement._replace(tree=tree)


def named(entry: Callee) -> str:
    methods = _entry_methods(entry.statement)
    line = methods[-1].lineno if len(methods) > 1 else entry.statement.line
    return f"{entry.label} (line {line})"


def note_on_choice(file: str, chosen: Callee, entries: list[Callee]) -> list[str]:
    rivals = [(entry.statement.line, entry.label) for entry in entries if entry is not chosen]
    rivals += [(method.lineno, chosen.label) for method in _entry_methods(chosen.statement)[:-1]]
    if not rivals:
        return []
    others = ", ".join(f"{label} (line {line})" for line, label in sorted(rivals))
    example = f"{file}::{min(rivals)[0]}"
    return [f"Took {named(chosen)}, not {others}. To pick another, give its line: {example}"]
