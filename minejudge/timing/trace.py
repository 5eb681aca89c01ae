"""How a solution works through one small board: a cost with no noise in it."""

from dataclasses import replace

from minejudge.kata.board import Position, count_opened, differences
from minejudge.kata.rules import reveal
from minejudge.kata.verdict import Verdict
from minejudge.results.model import SolutionResult, Trace
from minejudge.runner.outcome import Usage
from minejudge.runner.protocol import Mode
from minejudge.timing.rounds import Timer

POSITION = Position(
    (
        "EEEEEEEEEEEE",
        "EEEEEEEEEMEE",
        "EMEEEEEEEEEE",
        "EEEEEEEEEEEE",
        "EEEEEEEEEEEE",
        "EEEEEEEEEEEE",
        "EEEEEEEEMMEE",
        "EEEMEEEEEEEE",
        "EEEEEEEEEEEE",
        "EEEEEEEEEEEM",
    ),
    (4, 5),
)


def with_trace(result: SolutionResult, timer: Timer) -> SolutionResult:
    if Mode.TRACE not in timer.source.language.modes:
        return result
    timer.runner.freeze(False)
    outcome, expected = timer.runner.call(POSITION, Mode.TRACE), reveal(POSITION)
    usage = outcome.found(Usage)
    if outcome.against(expected) is not Verdict.AC or usage is None:
        return result.noting("Cannot be traced: it fails on a board that records its use.")
    written = {(r, c) for r, c, _ in usage.order}
    if not written.issuperset(differences(POSITION.board, expected)):
        why = "it does not write the cells of the board that it is given"
        return result.noting(f"Cannot be traced: {why}.")
    revealed = count_opened(POSITION.board, expected)
    trace = Trace(
        board=POSITION.board,
        click=POSITION.click,
        order=usage.order,
        reads_per_cell=round(usage.reads / revealed, 2),
        writes_per_cell=round(usage.writes / revealed, 2),
    )
    return replace(result, trace=trace)
