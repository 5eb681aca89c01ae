"""`explain`: grade a file, and if it fails, look for a repair that the whole grade accepts."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from minejudge.explaining.patch import as_repair
from minejudge.explaining.repair import OutOfTimeError, Search
from minejudge.grading.exam import Exam
from minejudge.grading.grade import grade_alone, is_accepted
from minejudge.kata.board import Position
from minejudge.languages.source import Source
from minejudge.results.model import SolutionResult

SECONDS = 13.0  # For all of it, so that the command ends within 15.
PATIENCE = 3.0  # For a one-off cost, where `grade` has more: an endless loop uses all of it.
LARGEST_SCREENED = 900  # Cells.


def grade_and_repair(
    source: Source, exam: Exam, progress: Callable[[float, float], None]
) -> SolutionResult:
    deadline = monotonic() + SECONDS
    progress(0, 1)
    result = grade_alone(source, replace(exam, limits=replace(exam.limits, patience=PATIENCE)))
    if result.is_accepted or source.problem:
        return result
    if source.language.repairs is None:
        return result.noting(
            f"Repairs are searched for in Python only, not {source.language.title}."
        )

    def report(share: float) -> None:
        progress(share, 1)
        if monotonic() > deadline:
            raise OutOfTimeError

    def accepts(text: str) -> bool:
        return is_accepted(source.with_text(text), exam)

    shown = [
        each for each in [result.shown] if each and len("".join(each.board)) <= LARGEST_SCREENED
    ]
    failing = [Position(each.board, each.click) for each in shown]
    try:
        repaired = Search(source, source.language.repairs, accepts, report).run(
            failing, result.line
        )
    except OutOfTimeError:
        return result.noting("The search for a repair was cut short by the clock.")
    if repaired is None:
        return result
    repair = as_repair(source, repaired)
    line = repair.lines[0]
    return replace(result, repair=repair, line=line, source_line=source.line(line))
