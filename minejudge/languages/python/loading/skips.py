"""The statements that were skipped, and whether the solution can do without them.

Skipping forgives what surrounds a solution. It must not hide a fault in the solution itself.
"""

import ast
import re
from typing import NamedTuple

from minejudge.languages.python.loading.entries import NAMES, Entry, rank
from minejudge.languages.python.loading.statements import Statement

SHOWN = 5
_ENTRY = "|".join(NAMES)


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
        error = self.statement.error
        return error.lineno if error and error.lineno else self.statement.line

    def refusal(self, lines: list[str]) -> LoadError:
        source = lines[self.line - 1].strip()[:200]
        return LoadError(f"line {self.line}: {self.reason}\n    {source}", self.line)


def refuse_if_entry_is_broken(
    chosen: Entry | None, skips: list[SkippedStatement], lines: list[str], pick: str | None
) -> None:
    """Raise if a definition that failed would have been chosen, had it worked."""
    wanted = re.escape(pick.partition(".")[0]) if pick else _ENTRY
    for skip in reversed(skips):
        text, error = skip.statement.text, skip.statement.error
        found = re.search(rf"\b(?:def|class)\s+({wanted})\b", text)
        if not found or (chosen and chosen.statement is skip.statement):
            continue
        owner = re.match(r"\s*class\s+(\w+)", text)
        its_rank = rank(owner[1], found[1]) if owner else rank(found[1], None)
        ends_at_colon = re.fullmatch(r"[^)]*\)[^()\n]*:(?:\s|#.*)*+", text[found.end() :])
        if ends_at_colon and error and "indented block after function" in error.msg:
            if chosen is None:
                raise LoadError(f"no solution yet: {found[1]} has no body")
        elif (
            chosen is None
            or chosen.is_stub()
            or (its_rank, -skip.line) < (chosen.rank, -chosen.statement.line)
        ):
            raise skip.refusal(lines)


def why_no_entry(skips: list[SkippedStatement], lines: list[str], pick: str | None) -> LoadError:
    if pick:
        return LoadError(f"the file has no function or solution class called {pick}")
    for skip in skips:
        if re.search(rf"(?m)^\s*(?:def|class)\b|\b(?:{_ENTRY})\b", skip.statement.text):
            return skip.refusal(lines)
    message = "no solution yet: define update_board(board, click) or Solution.updateBoard"
    if misspelt := _misspelt_entry(lines):
        number, name, meant = misspelt
        slip = f"misspelt-function line {number} spells it {name}; it must be {meant}"
        return LoadError(f"{message}, or pick it with FILE::{name}", number, slip)
    if names := ", ".join(re.findall(r"(?m)^[ \t]*def\s+([^\W_]\w*)", "\n".join(lines))[:5]):
        message += f", or pick another function with FILE::NAME (found: {names})"
    elif skips:
        message += f"; skipped line {skips[0].line} ({skips[0].reason})"
    return LoadError(message)


def _misspelt_entry(lines: list[str]) -> tuple[int, str, str] | None:
    from difflib import SequenceMatcher

    for number, text in enumerate(lines, 1):
        if found := re.match(r"(\s*)def\s+(\w{8,14})\b", text):
            letters = found[2].lower().replace("_", "")
            if (
                found[2] not in NAMES
                and SequenceMatcher(None, letters, "updateboard").ratio() > 0.8
            ):
                return number, found[2], "updateBoard" if found[1] else "update_board"
    return None


def doubt_about(
    used: set[str], skips: list[SkippedStatement], defined: set[str], lines: list[str]
) -> str:
    """Words on a skipped statement that the solution depends on. If it is a syntax error, raise."""
    nested = set(re.findall(r"def\s+(\w+)", "\n".join(lines)))
    for skip in skips:
        bound = skip.statement.binds()
        if skip.statement.error and bound & used - defined:
            raise skip.refusal(lines)
    for skip in skips:
        bound = skip.statement.binds()
        needed = used - defined - nested if "*" in bound else bound & used
        if needed:
            return f"it needs line {skip.line}, which was skipped ({skip.reason})"
    return ""


def names_used(statement: Statement, statements: list[Statement]) -> set[str]:
    """The global names that a statement uses, directly or through what the others define."""
    used, unreached = statement.uses(), [(each.binds(), each) for each in statements]
    while helpers := [each for bound, each in unreached if bound & used]:
        unreached = [(bound, each) for bound, each in unreached if not bound & used]
        used = used.union(*(helper.uses() for helper in helpers))
    return used


def scratch_lines(entry: Entry, needed: set[str], executed: list[Statement]) -> list[int]:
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
