"""Reporting an exception to the judge, with a traceback of only the user's own lines."""

import linecache
import os
import sys
from itertools import groupby
from types import FunctionType, TracebackType
from typing import Any, NamedTuple, cast

from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.languages.python.loading.loader import Module
from minejudge.languages.python.loading.skips import guard_behind, helper_behind, is_foreign
from minejudge.languages.python.worker.streams import line, mistake_line

SHOWN_FRAMES = 6
_KINDS = {IndexError: "index", RecursionError: "stack", MemoryError: "memory"}


class OpenCall(NamedTuple):
    file: str
    line: int
    function: str


def reply(error: BaseException, module: Module, could_need: int) -> bytes:
    """Make the reply for an exception. `could_need` is the depth of recursion that the board
    allows.
    """
    path = module.path
    summary = _summary(error)
    frames = own_frames(error, path)
    own_lines = [frame.line for frame in frames if frame.file == path]
    helper = helper_behind(error, path)
    message = helper + summary + (f" (line {own_lines[-1]})" if own_lines and not helper else "")
    kind = next((word for base, word in _KINDS.items() if isinstance(error, base)), "other")
    if _is_stopped_in_c(error, len(frames)) and len(frames) < could_need:
        kind = "lacking"
    said = [line("traceback", "\n".join([*_outline(frames), summary]))]
    place = own_lines[-1] if own_lines else None
    said.append(mistake_line(_mistaken_name(error, module)))
    if method := _method_without_self(error, module):
        advice = "its first parameter must be self"
        mistake = MistakeKind.MISSING_SELF.described(name=method.__name__, advice=advice)
        said.append(mistake_line(mistake))
        place = method.__code__.co_firstlineno
    if place:
        said.append(line("line", place))
    if guard := guard_behind(error):
        said.append(line("denied", guard))
    said.append(line("fault", f"{kind} {message}{_hint(error, len(frames))}"))
    return b"".join(said)


def _summary(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {str(error)[:500]}".removesuffix(": ")
    except Exception:  # Even its __str__ is the solution's code.
        return type(error).__name__


def _outline(frames: list[OpenCall]) -> list[str]:
    """Shorten a traceback to its outermost and innermost frames, with repeats counted."""
    runs = [(frame, len(list(same))) for frame, same in groupby(frames)]
    if len(runs) <= SHOWN_FRAMES:
        return [_described(*run) for run in runs]
    outer, inner = runs[:2], runs[2 - SHOWN_FRAMES :]
    return [*(_described(*run) for run in outer), "...", *(_described(*run) for run in inner)]


def _described(frame: OpenCall, times: int) -> str:
    place = f"{os.path.basename(frame.file)}, line {frame.line}, in {frame.function}"
    if times > 1:
        place += f" ({times:,} times)"
    return f"{place}\n    {linecache.getline(frame.file, frame.line).strip()[:200]}"


def own_frames(error: BaseException, path: str) -> list[OpenCall]:
    frames, step = [], error.__traceback__
    while step:
        code = step.tb_frame.f_code
        if code.co_filename == path or not is_foreign(code.co_filename):
            frames.append(OpenCall(code.co_filename, step.tb_lineno or 0, code.co_name))
        step = step.tb_next
    return frames


def _is_stopped_in_c(error: BaseException, depth: int) -> bool:
    """Whether Python 3.12 or 3.13 cut a recursion through C short, far below the limit."""
    is_possible = (3, 12) <= sys.version_info < (3, 14) and isinstance(error, RecursionError)
    return is_possible and depth < sys.getrecursionlimit() // 4


def _hint(error: BaseException, depth: int) -> str:
    if isinstance(error, SystemExit):
        return "; return the board instead of exiting"
    if isinstance(error, EOFError):
        return "; there is no input to read: the board and the click are the arguments"
    if _is_stopped_in_c(error, depth):
        return (
            f"; Python {sys.version.split()[0]} stops recursion through C (as by a generator in "
            f"any()) near depth {depth:,}, whatever the limit. Use a plain loop there"
        )
    return ""


def _methods_of(module: Module) -> dict[str, Any]:
    members = vars(module.entry.value) if module.entry.method else {}
    return {name: member for name, member in members.items() if callable(member)}


def _mistaken_name(error: BaseException, module: Module) -> Mistake | None:
    """Recognise an error that comes from a misspelt name, or from a method called without self."""
    if isinstance(error, NameError) and error.name:
        if error.name in _methods_of(module):
            advice = f"call it as self.{error.name}"
            return MistakeKind.MISSING_SELF.described(name=error.name, advice=advice)
        return _misspelt(error.name, _names_in_view(error.__traceback__, module))
    if isinstance(error, AttributeError) and error.name and type(error.obj) is module.entry.value:
        return _misspelt(error.name, [*_methods_of(module), *vars(error.obj)])
    return None


def _method_without_self(error: BaseException, module: Module) -> FunctionType | None:
    """Find the method whose call failed because it has no parameter for self."""
    for name, method in _methods_of(module).items() if isinstance(error, TypeError) else ():
        is_blamed = isinstance(method, FunctionType) and f".{name}() takes " in str(error)
        if is_blamed and method.__code__.co_varnames[:1] != ("self",):
            return cast(FunctionType, method)
    return None


def _names_in_view(step: TracebackType | None, module: Module) -> list[str]:
    names = {name for statement in module.statements for name in statement.binds}
    while step:
        code = step.tb_frame.f_code
        if code.co_filename == module.path:
            names.update(code.co_varnames, code.co_cellvars, code.co_freevars)
        step = step.tb_next
    return sorted(names)


def _misspelt(name: str, known: list[str]) -> Mistake | None:
    from difflib import get_close_matches

    by_lower_case = {other.lower(): other for other in known if other != name}
    for close in get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.66):
        if len(name) > 2:
            return MistakeKind.MISSPELT_NAME.described(written=name, meant=by_lower_case[close])
    return None
