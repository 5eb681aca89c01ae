"""The statements that were skipped, and whether the solution can do without them.

Skipping forgives what surrounds a solution. It must not hide a fault in the solution itself.
"""

import ast
import errno
import os
from functools import cache
from typing import NamedTuple

from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.languages.python.loading.entries import Callee, Statement, new_entry
from minejudge.runner.sandbox import guards
from minejudge.syntax.choosing import by_preference, note_on_the_older, older_stand_in, picked_line
from minejudge.syntax.outline import NAMES, Block

SHOWN = 5
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


_JUDGE = os.path.join(__file__.rpartition(f"{os.sep}languages{os.sep}")[0], "")
_LIBRARY = os.path.dirname(os.__file__) + os.sep
_IN_FORCE = os.environ.get(guards.VARIABLE, "").split()


class LoadError(Exception):
    """The file holds no solution that can be called."""

    def __init__(
        self, message: str, line: int | None = None, mistake: Mistake | None = None
    ) -> None:
        super().__init__(message)
        self.line, self.mistake = line, mistake


class SourceFile(NamedTuple):
    """What a message about a file needs."""

    lines: list[str]
    name_to_pick_from: str | None  # None if messages may not suggest FILE::LINE.


class SkippedStatement(NamedTuple):
    statement: Statement
    reason: str
    lost_a_decorator: bool = False
    is_faulty: bool = False  # Its own code is wrong, as opposed to lacking input or a library.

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

    def refusal(self, lines: list[str], advice: str = "") -> LoadError:
        source = lines[self.line - 1].strip()[:200]
        message = f"line {self.line}: {self.reason}\n    {source}\n{advice}"
        return LoadError(message.rstrip(), self.line)


def refuse_if_the_best_is_broken(
    chosen: Callee | None, skips: list[SkippedStatement], file: SourceFile, pick: str | None
) -> None:
    """Raise LoadError if a definition that failed would have been chosen."""
    name = pick.partition(".")[0] if pick and picked_line(pick) is None else None
    failed = [skip for skip in skips if not chosen or skip.statement is not chosen.statement]
    broken = {entry: skip for skip in failed for entry in _as_block(skip.statement, name).entries}
    working = [chosen.as_entry()] if chosen else []
    for best in by_preference([*working, *broken], None)[:1]:
        if best in broken:
            is_newer = working and working[0].line < best.line
            advice = note_on_the_older(working[0].line, file.name_to_pick_from) if is_newer else ""
            raise broken[best].refusal(file.lines, advice)


def refuse_a_broken_edit(
    chosen: Callee,
    used: set[str],
    skips: list[SkippedStatement],
    executed: list[Statement],
    file: SourceFile,
) -> None:
    """Raise LoadError if the file loads only because an older definition stands in."""
    for skip in reversed(skips):
        if skip.is_faulty:
            helpers = map(_as_block, reversed(executed))
            older = older_stand_in(
                _as_block(skip.statement), _as_block(chosen.statement), helpers, used
            )
            if older:
                advice = note_on_the_older(
                    older.first, file.name_to_pick_from, chosen.statement.line
                )
                raise skip.refusal(file.lines, advice)


def _as_block(statement: Statement, picked_name: str | None = None) -> Block:
    """Describe what a statement defines: by `def`, `class` or a plain assignment."""
    tree, line, wanted = statement.tree, statement.line, [picked_name] if picked_name else NAMES
    owners = (tree.name,) if isinstance(tree, ast.ClassDef) else ()
    defined = (node.name for node in ast.walk(tree) if isinstance(node, _DEFINITIONS))
    entries = tuple(new_entry(name, line, owners) for name in defined if name in wanted)[:1]
    match tree:
        case (
            ast.FunctionDef(name=name)
            | ast.ClassDef(name=name)
            | ast.Assign(targets=[ast.Name(id=name)])
            | ast.AnnAssign(target=ast.Name(id=name))
        ):
            return Block(line, line, frozenset([name]), entries=entries)
    return Block(line, line, frozenset(), entries=entries)


def why_no_entry(
    module: ast.Module, skips: list[SkippedStatement], lines: list[str], can_be_picked: bool
) -> LoadError:
    """Make the error for a file that ran without defining a solution."""
    for skip in skips:
        if isinstance(skip.statement.tree, _DEFINITIONS) or skip.statement.binds & set(NAMES):
            return skip.refusal(lines)
    message = "no solution yet: define update_board(board, click) or Solution.updateBoard"
    functions = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
    for function in filter(_is_misspelt, functions):
        meant = "updateBoard" if function.col_offset else "update_board"
        line, name = function.lineno, function.name
        mistake = MistakeKind.MISSPELT_FUNCTION.described(line=line, written=name, meant=meant)
        advice = f", or pick it with FILE::{name}" if can_be_picked else ""
        return LoadError(message + advice, line, mistake)
    if names := [function.name for function in functions if not function.name.startswith("_")]:
        advice = ", or pick another function with FILE::NAME" if can_be_picked else ""
        message += f"{advice} (found: {', '.join(names[:5])})"
    elif skips:
        message += f"; skipped line {skips[0].line} ({skips[0].reason})"
    return LoadError(message)


def _is_misspelt(function: ast.FunctionDef) -> bool:
    from difflib import SequenceMatcher

    letters = function.name.lower().replace("_", "")
    return (
        function.name not in NAMES and SequenceMatcher(None, letters, "updateboard").ratio() > 0.8
    )


def is_needed(skip: SkippedStatement, used: set[str], defined: set[str]) -> bool:
    """Whether the solution uses a name that a skipped statement should have defined."""
    bound = skip.statement.binds
    return bool(used - defined if "*" in bound else bound & used)


def scratch_lines(entry: Callee, needed: set[str], executed: list[Statement]) -> list[int]:
    """List the top-level statements that try the solution out, and that it does not need."""
    leading_to_it = {entry.name}
    lines = []
    for statement in executed:
        if statement is not entry.statement and not statement.uses.isdisjoint(leading_to_it):
            leading_to_it |= statement.binds
            is_definition = isinstance(statement.tree, ast.FunctionDef | ast.ClassDef)
            if not is_definition and statement.binds.isdisjoint({entry.name, *needed}):
                lines.append(statement.line)
    return lines


def notes_on(skips: list[SkippedStatement]) -> list[str]:
    notes = [skip.words for skip in skips[:SHOWN]]
    if len(skips) > SHOWN:
        notes.append(f"Skipped {len(skips) - SHOWN} more, up to line {skips[-1].line}.")
    return notes


def helper_behind(error: BaseException, path: str) -> str:
    """Name the file and the line of an error that arose in a helper of the solution at `path`."""
    places, step = [], error.__traceback__
    while step:
        places.append((step.tb_frame.f_code.co_filename, step.tb_lineno))
        step = step.tb_next
    if isinstance(error, SyntaxError):
        places.append((error.filename or "<", error.lineno or 0))
    for file, number in reversed(places):
        if file == path:
            break
        if not is_foreign(file):
            return f"in {os.path.basename(file)}, line {number}: "
    return ""


@cache
def is_foreign(file: str) -> bool:
    return file.startswith((_JUDGE, _LIBRARY, "<")) or "site-packages" in file


def guard_behind(error: BaseException | None) -> str | None:
    """Name the sandbox's guard that caused an error, if one did."""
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
