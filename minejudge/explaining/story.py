"""The story of a failure: which line of the solution did what, on the board that is shown."""

from itertools import groupby
from typing import NamedTuple

from minejudge.explaining.miss import Miss
from minejudge.kata.board import differences
from minejudge.kata.english import listed
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Source
from minejudge.runner.outcome import Steps
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

MOST_CELLS = 400
MOST_RANGES = 5
ROUNDS_PER_CELL = 10  # A loop that goes round more often than this is not getting anywhere.


class Story(NamedTuple):
    words: str
    line: int | None


def tell(source: Source, runner: Runner, miss: Miss) -> Story | None:
    """Nothing is told unless the call that was followed failed in just the same way."""
    has_own_line = miss.outcome.line is not None
    if Mode.STORY not in source.language.modes or miss.cells > MOST_CELLS or has_own_line:
        return None
    followed = runner.call(miss.case.position, Mode.STORY)
    steps = followed.found(Steps)
    if steps is None:
        return None
    if miss.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE):
        return _endless_loop(steps, miss.cells)
    if steps.looping or followed.board != miss.outcome.board:
        return None
    if steps.returned:
        line, is_explicit = steps.returned
        if is_explicit:
            return Story(f"the `return` on line {line} gave None", line)
        return Story(f"the function ended after line {line} with no `return`", line)
    return _first_wrong_cell(steps, miss)


def _endless_loop(steps: Steps, cells: int) -> Story | None:
    if steps.looping is None or steps.looping[1] < ROUNDS_PER_CELL * cells:
        return None
    line, rounds = steps.looping
    return Story(f"the loop on line {line} was still going after {rounds:,} rounds", line)


def _first_wrong_cell(steps: Steps, miss: Miss) -> Story | None:
    actual = miss.outcome.board
    cell = next(differences(miss.case.expected, actual or ()), None)
    if actual and miss.outcome.verdict:  # A cell of the wrong type may even look right.
        odd = [(r, c) for r, c in steps.last_writes if actual[r][c] not in "EMBX"]
        line = steps.last_writes[min(odd)][0] if odd else None
        return Story(f"line {line} wrote it", line) if line else None
    if cell is None or actual is None or not steps.is_followed:
        return None
    r, c = cell
    if cell in steps.last_writes:
        line, values = steps.last_writes[cell]
        words = f"line {line} wrote {actual[r][c]!r} at {[r, c]}"
        return Story(f"{words}, with {values}" if values else words, line)
    if actual[r][c] != miss.case.position.board[r][c]:  # It came with a new board.
        return None
    words = f"cell {[r, c]} was never written"
    if not steps.never_ran:
        return Story(f"{words}, though every line ran", None)
    noun = "line" if len(steps.never_ran) == 1 else "lines"
    return Story(f"{words}, and {noun} {_ranges(steps.never_ran)} never ran", None)


def _ranges(lines: tuple[int, ...]) -> str:
    runs = [
        [line for _, line in run]
        for _, run in groupby(enumerate(lines), key=lambda each: each[1] - each[0])
    ]
    words = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return listed(words if len(words) <= MOST_RANGES else [*words[:MOST_RANGES], "more"])
