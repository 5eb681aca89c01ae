"""How a solution works through one small board: a cost with no noise in it."""

from dataclasses import replace

from minejudge.kata.board import Position, count_opened, differences
from minejudge.kata.rules import reveal
from minejudge.kata.verdict import Verdict
from minejudge.results.model import SolutionResult, Trace
from minejudge.runner.runner import Runner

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


def with_trace(result: SolutionResult, runner: Runner) -> SolutionResult:
    runner.freeze(False)
    outcome, expected = runner.call(POSITION, "trace"), reveal(POSITION)
    if outcome.against(expected) is not Verdict.AC or outcome.trace is None:
        why = "it fails on a board that records its use"
    elif not {(r, c) for r, c, _ in outcome.trace["order"]}.issuperset(
        differences(POSITION.board, expected)
    ):
        why = "it does not write the cells of the board that it is given"
    else:
        revealed = count_opened(POSITION.board, expected)
        reads, writes = (round(outcome.trace[key] / revealed, 2) for key in ("reads", "writes"))
        order = tuple(map(tuple, outcome.trace["order"]))
        return replace(result, trace=Trace(*POSITION, order, reads, writes))
    return replace(result, notes=(*result.notes, f"Cannot be traced: {why}."))
