"""The traces that the report page plays back, and why a solution has none."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from minejudge.languages.registry import LANGUAGES
from minejudge.results.model import SolutionResult, Trace
from minejudge.runner.protocol import Mode
from minejudge.timing.trace import CANNOT


class Flood(NamedTuple):
    name: str
    trace: Trace
    order: Sequence[tuple[int, int, str]]  # Without a first attempt that it took back.
    undone: int  # How many cells that attempt had opened.


def floods(results: Iterable[SolutionResult]) -> list[Flood]:
    return [_flood(each.name, each.trace) for each in results if each.trace]


def _flood(name: str, trace: Trace) -> Flood:
    opened: set[tuple[int, int]] = set()
    start = most = undone = 0
    for number, (row, col, symbol) in enumerate(trace.order, 1):
        if symbol != trace.board[row][col]:
            opened.add((row, col))
            most = max(most, len(opened))
        elif (row, col) in opened:
            opened.remove((row, col))
            if not opened:
                start, undone = number, most
    return Flood(name, trace, trace.order[start:], undone)


def left_out(ranked: Sequence[SolutionResult], most: int) -> dict[str, list[str]]:
    """Names, by reason."""
    names: dict[str, list[str]] = {}
    for place, result in enumerate(ranked):
        if place >= most:
            names.setdefault(f"only the fastest {most} are shown", []).append(result.name)
        elif not result.trace:
            names.setdefault(_why_untraced(result), []).append(result.name)
    return names


def _why_untraced(result: SolutionResult) -> str:
    language = LANGUAGES.get(result.language)
    if language and Mode.TRACE not in language.modes:
        return f"reads are not counted in {language.title}, but `try --html` shows its writes"
    notes = (each.removeprefix(CANNOT).rstrip(".") for each in result.notes if CANNOT in each)
    return next(notes, "this run did not trace it")
