"""The statements that were skipped, and whether the solution can do without them.

Skipping forgives what surrounds a solution. It must not hide a fault in the solution itself.
"""

import ast
import errno
import os
from typing import NamedTuple

from minejudge.languages.python.loading.entries import Callee, Statement, rank
from minejudge.runner.sandbox import guards
from minejudge.syntax.outline import NAMES

SHOWN = 5
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


_IN_FORCE = os.environ.get(guards.VARIABLE, "").split()


class LoadError(Exception):
    """The file holds no solution that can be called."""

    def __init__(self, message: str, line: int | None = None, slip: str = "") -> None:
        super().__init__(message)
        self.line = line
        self.slip = slip  # A mistake's id and then its words, if one is known.


class SkippedStatement(NamedTuple):
    statement: Statement
    reason: str
    lost_a_decorator: bool = False

    @property
    def words(self) -> str:
        return f"Skipped line {self.line} ({self.reason})."

    @property
    def may_change_speed(self) -> bool:
        is_import = isinstance(self.statement.tree, ast.Import | ast.ImportFrom)
        return is_import or self.lost_a_decorator

    @property
    def line(self) -> int:
        return self.statement.line

    def refusal(self, lines: list[str]) -> LoadError:
        source = lines[self.line - 1].strip()[:200]
        return LoadError(f"line {self.line}: {self.reason}\n    {source}", self.line)


def refuse_if_entry_is_broken(
    chosen: Callee | None, skips: list[SkippedStatement], lines: list[str], pick: str | None
) -> None:
    """Raise if a definition that failed would have been chosen, had it worked."""
    wanted = [pick.partition(".")[0]] if pick else NAMES
    for skip in reversed(skips):
        tree = skip.statement.tree
        defined = (each.name for each in ast.walk(tree) if isinstance(each, _DEFINITIONS))
        name = next((each for each in defined if each in wanted), None)
        if name is None or (chosen and chosen.statement is skip.statement):
            continue
        its_rank = rank(tree.name, name) if isinstance(tree, ast.ClassDef) else rank(name, None)
        if (
            not chosen
            or chosen.is_stub()
            or (its_rank, -skip.line) < (chosen.rank, -chosen.statement.line)
        ):
            raise skip.refusal(lines)


def why_no_entry(
    module: ast.Module, skips: list[SkippedStatement], lines: list[str], pick: str | None
) -> LoadError:
    if pick:
        return LoadError(f"the file has no function or solution class called {pick}")
    for skip in skips:
        if isinstance(skip.statement.tree, _DEFINITIONS) or skip.statement.binds() & set(NAMES):
            return skip.refusal(lines)
    message = "no solution yet: define update_board(board, click) or Solution.updateBoard"
    functions = [each for each in ast.walk(module) if isinstance(each, ast.FunctionDef)]
    for each in filter(_is_misspelt, functions):
        meant = "updateBoard" if each.col_offset else "update_board"
        slip = f"misspelt-function line {each.lineno} spells it {each.name}; it must be {meant}"
        return LoadError(f"{message}, or pick it with FILE::{each.name}", each.lineno, slip)
    if names := [each.name for each in functions if not each.name.startswith("_")]:
        message += f", or pick another function with FILE::NAME (found: {', '.join(names[:5])})"
    elif skips:
        message += f"; skipped line {skips[0].line} ({skips[0].reason})"
    return LoadError(message)


def _is_misspelt(function: ast.FunctionDef) -> bool:
    from difflib import SequenceMatcher

    letters = function.name.lower().replace("_", "")
    return (
        function.name not in NAMES and SequenceMatcher(None, letters, "updateboard").ratio() > 0.8
    )


def doubt_about(used: set[str], skips: list[SkippedStatement], defined: set[str]) -> str:
    """Words on a skipped statement that the solution depends on."""
    for skip in skips:
        bound = skip.statement.binds()
        if used - defined if "*" in bound else bound & used:
            return f"it needs line {skip.line}, which was skipped ({skip.reason})"
    return ""


def scratch_lines(entry: Callee, needed: set[str], executed: list[Statement]) -> list[int]:
    """The top-level code that tries the solution out, and that the solution does not need."""
    leading_to_it = {entry.name}
    lines = []
    for each in executed:
        if each is not entry.statement and not each.uses().isdisjoint(leading_to_it):
            leading_to_it |= each.binds()
            is_definition = isinstance(each.tree, ast.FunctionDef | ast.ClassDef)
            if not is_definition and each.binds().isdisjoint({entry.name, *needed}):
                lines.append(each.line)
    return lines


def notes_on(skips: list[SkippedStatement]) -> list[str]:
    notes = [skip.words for skip in skips[:SHOWN]]
    if len(skips) > SHOWN:
        notes.append(f"Skipped {len(skips) - SHOWN} more, up to line {skips[-1].line}.")
    return notes


def guard_behind(error: BaseException | None) -> str | None:
    for _ in range(5):  # Libraries wrap the error in their own.
        if isinstance(error, OSError) and (guard := _guard(error)):
            return guard
        error = error and (error.__cause__ or error.__context__)
    return None


def _guard(error: OSError) -> str | None:
    if error.errno == errno.EFBIG:
        return "size"
    guard = None
    if error.errno == errno.EACCES and error.filename is None:
        guard = "network"
    elif error.errno in (errno.EACCES, errno.EXDEV):
        guard = "reading" if "reading" in _IN_FORCE else "files"
    elif error.errno == errno.EPERM and error.filename is None:
        guard = "signals"
    return guard if guard in _IN_FORCE else None
