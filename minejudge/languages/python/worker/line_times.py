"""Each line's own time in one call, by line_profiler."""

import gc
import os
import sys
from collections import defaultdict
from collections.abc import Callable
from dis import get_instructions
from types import CellType, CodeType, FunctionType
from typing import Any

from line_profiler import LineProfiler

from minejudge.languages.python.worker.streams import line

Place = tuple[str, int]  # A file and a line.
LineTimes = dict[CodeType, dict[int, float]]


def profiled(call: Callable[[], Any], path: str, details: list[bytes]) -> Any:
    profiler = LineProfiler()
    watched: dict[CodeType, CodeType] = {}
    for function in _own_functions(path):
        function.__code__ = _watch(function.__code__, profiler, watched)
    codes = [code for code in watched.values() if not _is_unwatched(code)]
    profiler.enable_by_count()
    try:
        answer = call()
    finally:
        profiler.disable_by_count()
    stats = profiler.get_stats()
    by_start = {key[:2]: rows for key, rows in stats.timings.items()}
    times: LineTimes = {}
    for code in codes:
        rows = by_start.get((code.co_filename, code.co_firstlineno), [])
        times[code] = {number: ticks * stats.unit for number, _, ticks in rows}
    for (file, number), seconds in _without_callees(times).items():
        name = "" if file == path else os.path.basename(file)
        details.append(line("line-time", f"{number} {seconds:.9f} {name}"))
    return answer


def _own_functions(path: str) -> list[FunctionType]:
    """List the functions of the solution and of its helpers."""
    folder = os.path.dirname(path) + os.sep
    files = {path}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__file__", None) or ""
        if file == folder + name.replace(".", os.sep) + ".py" and not name.startswith("minejudge"):
            files.add(file)
    gc.unfreeze()  # The collector does not list frozen objects.
    gc.collect()
    functions = [function for function in gc.get_objects() if type(function) is FunctionType]
    gc.freeze()
    return [function for function in functions if function.__code__.co_filename in files]


def _is_unwatched(code: CodeType) -> bool:
    """Whether code is a lambda, a comprehension or, from Python 3.14, a function's annotations."""
    return code.co_name.startswith("<") or code.co_name == "__annotate__"


def _watch(code: CodeType, profiler: LineProfiler, watched: dict[CodeType, CodeType]) -> CodeType:
    """Register code and its nested functions with the profiler, and return the copy that it
    knows.

    A comprehension or a lambda is not watched, so its time stays with its line.
    """
    if code not in watched:
        constants = [
            _watch(constant, profiler, watched) if isinstance(constant, CodeType) else constant
            for constant in code.co_consts
        ]
        closure = tuple(CellType() for _ in code.co_freevars)
        stand_in = FunctionType(code.replace(co_consts=tuple(constants)), {}, closure=closure)
        if not _is_unwatched(code):
            profiler.add_function(stand_in)
        watched[code] = stand_in.__code__
    return watched[code]


def _without_callees(times: LineTimes) -> dict[Place, float]:
    """Subtract from each line the time of the solution's own functions that it calls."""
    own = {code: dict(lines) for code, lines in times.items()}
    callers: dict[str, list[tuple[CodeType, int]]] = defaultdict(list)
    for code, lines in times.items():
        for name, number in _names_by_line(code):
            if number in lines:
                callers[name].append((code, number))
    for callee, lines in times.items():
        charged = sum(times[code][number] for code, number in callers[callee.co_name])
        share = min(1, sum(lines.values()) / charged) if charged else 0
        for code, number in callers[callee.co_name]:
            own[code][number] -= share * times[code][number]
    places: dict[Place, float] = defaultdict(float)
    for code, lines in own.items():
        for number, seconds in lines.items():
            places[code.co_filename, number] += max(0, seconds)
    return places


def _names_by_line(code: CodeType) -> set[tuple[str, int]]:
    """List the names that each line loads, in its comprehensions and lambdas too."""
    found = set()
    for step in get_instructions(code):
        number = step.positions and step.positions.lineno
        if isinstance(step.argval, CodeType) and step.argval.co_name.startswith("<"):
            found |= _names_by_line(step.argval)
        elif number and step.opname.startswith("LOAD_") and step.opname != "LOAD_CONST":
            names = step.argval if isinstance(step.argval, tuple) else [step.argval]
            found |= {(name, number) for name in names if isinstance(name, str)}
    return found
