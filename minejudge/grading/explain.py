"""From what failed to what the user is told: the verdict, the smallest board and the mistake."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from minejudge.grading.examiner import Examiner, Miss, worst
from minejudge.grading.mistakes import diagnose
from minejudge.grading.shrink import shrink
from minejudge.kata.board import FACES, area, count
from minejudge.kata.rules import why_not_standard
from minejudge.kata.sweep import MIDGAME_CELLS
from minejudge.results.model import Counterexample, SolutionResult
from minejudge.runner.runner import Loaded

SPELLED_OUT_CELLS = 16  # Larger boards are quoted as row strings.


def explain(
    result: SolutionResult,
    examiner: Examiner,
    loaded: Loaded,
    misses: Sequence[Miss],
    cleared: int | None,
) -> SolutionResult:
    """`cleared` is how far the sweep got, in cells; None forbids running any other board."""
    failure, smallest, diagnosis = worst(misses), None, None
    standard = [m for m in misses if m.is_wrong and not why_not_standard(m.case.position)]
    if failure.is_wrong:
        first = min(standard, key=_size) if standard else failure
        confirmed = examiner.confirm(first)
        if confirmed.leaked:
            failure = confirmed
        elif standard and confirmed.is_wrong:
            smallest = confirmed if cleared is None else _shrunk(examiner, confirmed, cleared)
    if failure.leaked or (cleared is not None and (smallest or not failure.is_wrong)):
        diagnosis = diagnose(examiner.runner, smallest or failure)
    message = (smallest if smallest and smallest.verdict is failure.verdict else failure).message
    notes = result.notes
    if not failure.case.extended and (why := why_not_standard(failure.case.position)):
        notes += (f"The failing case is beyond LeetCode's limits: {why}.",)
    return replace(
        result,
        verdict=failure.verdict,
        message="; ".join(filter(None, [message, loaded.suspect])),
        notes=notes,
        diagnosis=diagnosis,
        failure=failure.failure(),
        counterexample=smallest and _counterexample(smallest, loaded, cleared or 0),
    )


def _size(miss: Miss) -> tuple[int, int]:
    return miss.cells, count(miss.case.position.board, "M" + FACES)


def _shrunk(examiner: Examiner, miss: Miss, cleared: int) -> Miss:
    if miss.cells <= cleared + 1:
        return miss
    smaller = shrink(examiner.runner, miss)
    confirmed = miss if smaller is miss else examiner.afresh(smaller.case)
    return confirmed if confirmed and confirmed.is_wrong else miss


def _counterexample(miss: Miss, loaded: Loaded, cleared: int) -> Counterexample:
    board, click = miss.case.position
    smallest: Literal["proven", "proven_fresh", "found"] = "found"
    if miss.cells <= cleared + 1:
        smallest = "proven" if miss.cells <= MIDGAME_CELLS + 1 else "proven_fresh"
    lists = json.dumps(list(map(list, board)), separators=(",", ":"))
    argument = (
        lists if area(board) <= SPELLED_OUT_CELLS else f"[list(row) for row in {json.dumps(board)}]"
    )
    return Counterexample(
        **vars(miss.failure()),
        smallest=smallest,
        python=f"print({loaded.call}({argument}, {list(click)}))",
        imports=loaded.imports,
        leetcode=f"{lists}\n[{click[0]},{click[1]}]",
    )
