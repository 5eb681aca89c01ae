"""How a solution works through one board: a cost with no noise in it."""

from dataclasses import replace

from minejudge.kata.board import Position, count_opened, differences, paint
from minejudge.kata.rules import reveal
from minejudge.kata.verdict import Verdict
from minejudge.results.model import SolutionResult, Trace
from minejudge.runner.outcome import Usage
from minejudge.runner.protocol import Mode
from minejudge.timing.rounds import Timer

CANNOT = "Cannot be traced: "

# Its opening is too large for the shortcuts that fast solutions take on small boards.
_MINES = [(1, 20), (2, 3), (7, 21), (7, 22), (10, 6), (12, 15), (14, 27)]
POSITION = Position(paint(("E" * 28,) * 15, dict.fromkeys(_MINES, "M")), (6, 11))


def with_trace(result: SolutionResult, timer: Timer) -> SolutionResult:
    if Mode.TRACE not in timer.source.language.modes:
        return result
    timer.runner.freeze(False)
    outcome, expected = timer.runner.call(POSITION, Mode.TRACE), reveal(POSITION)
    usage = outcome.found(Usage)
    if outcome.against(expected) is not Verdict.AC or usage is None:
        return result.noting(f"{CANNOT}it fails on a board that records its use.")
    written = {(r, c) for r, c, _ in usage.order}
    if not written.issuperset(differences(POSITION.board, expected)):
        why = "it does not write the cells of the board that it is given"
        return result.noting(f"{CANNOT}{why}.")
    revealed = count_opened(POSITION.board, expected)
    trace = Trace(
        board=POSITION.board,
        click=POSITION.click,
        order=usage.order,
        reads_per_cell=round(usage.reads / revealed, 2),
        writes_per_cell=round(usage.writes / revealed, 2),
    )
    return replace(result, trace=trace)
