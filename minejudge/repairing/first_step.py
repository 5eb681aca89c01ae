"""Where no whole repair is found: one edit that cures the fault that the grade has named."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

from minejudge.kata.board import Position, differences
from minejudge.reading.source import Source
from minejudge.repairing.candidates import Candidate
from minejudge.repairing.diff import as_repair
from minejudge.repairing.file import Cost
from minejudge.repairing.screen import Batch, Screen
from minejudge.results.model import Failure, FirstStep, SolutionResult
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError

SAMPLE = 40  # The small boards on which each edit's gains and losses are counted.
MAX_WEIGHED = 120  # Edits, the likeliest first.
MAX_CHECKS = 4  # The edits that are built alone, to see if they get closer on the failing board.
SECONDS = 0.5  # For that board.
THE_FAULT_SHOWN = "the fault that is shown"
ANOTHER_FAULT = "a fault that other small boards show"


class _Weighed(NamedTuple):
    edit: Candidate
    gained: int  # The boards that pass only with the edit.
    lost: int  # Those that pass only without it.
    solves_the_board: bool


def first_step(
    source: Source, graded: SolutionResult, screen: Screen, batches: Sequence[Batch], limits: Limits
) -> FirstStep | None:
    """Choose a likely edit for which there is evidence. No advice is better than a guess."""

    def step(edit: Candidate, cures: str) -> FirstStep:
        return FirstStep(as_repair(source, edit.text, [edit.why]), cures)

    for batch in batches:
        for number, edit in enumerate(batch.candidates):
            if edit.is_certain and number in batch.screener.tickets:
                return step(edit, THE_FAULT_SHOWN)
    if graded.shown is None:
        return None
    weighed = sorted(
        _weighed(graded, screen, batches), key=lambda it: (it.lost - it.gained, it.edit.cost)
    )
    for edit, gained, lost, solves_the_board in weighed:
        if solves_the_board and (not lost or gained > 2 * lost):
            return step(edit, THE_FAULT_SHOWN)
    harmless = [it for it in weighed if not it.lost]
    cited = set(graded.cited_lines)
    apt = (
        it.edit
        for it in harmless
        if it.edit.suits_the_mistake and (it.edit.lines & cited or it.edit.cost <= Cost.OBVIOUS)
    )
    for edit in islice(apt, MAX_CHECKS):
        if _gets_closer(source.with_text(edit.text), graded.shown, graded, limits):
            return step(edit, THE_FAULT_SHOWN)
    sure = (it.edit for it in harmless if it.gained > 1 and it.edit.cost <= Cost.COMMON)
    return next((step(edit, ANOTHER_FAULT) for edit in sure), None)


def _weighed(
    graded: SolutionResult, screen: Screen, batches: Sequence[Batch]
) -> Iterator[_Weighed]:
    """Run the likely edits on a sample of boards. The failing board is the screen's last."""
    last, cited = len(screen.cases) - 1, set(graded.cited_lines)
    boards, room = [*range(0, last, last // SAMPLE), last], MAX_WEIGHED
    for batch in batches:
        likely = [
            number
            for number, edit in enumerate(batch.candidates)
            if edit.cost <= (Cost.POSSIBLE if edit.lines & cited else Cost.PLAUSIBLE)
            and not edit.may_hide_a_fault
        ]
        likely = [number for number in likely if number in batch.screener.tickets][:room]
        room -= len(likely)
        unedited = len(batch.candidates)
        if not likely or unedited not in batch.screener.tickets:
            continue
        with closing(screen.boards_passed(batch, [unedited, *likely], boards)) as passes:
            before = next(passes, set[int]())
            for number, after in zip(likely, passes, strict=False):
                solves_the_board = last in after and screen.cases[last].position == _position(
                    graded.shown
                )
                yield _Weighed(
                    batch.candidates[number],
                    len(after - before),
                    len(before - after),
                    solves_the_board,
                )


def _position(failure: Failure | None) -> Position | None:
    return Position(failure.board, failure.click) if failure else None


def _gets_closer(edited: Source, failure: Failure, graded: SolutionResult, limits: Limits) -> bool:
    """Whether an edit gives an answer where there was none, or one with fewer wrong cells."""
    with suppress(StoppedError), edited.runner(limits) as runner, runner.hurried(SECONDS):
        outcome = runner.call(Position(failure.board, failure.click))
        if outcome.board == failure.board:  # Doing nothing at all would avoid any crash.
            return False
        if outcome.board is None or failure.actual is None:
            has_moved_on = bool(outcome.line and graded.line and outcome.line != graded.line)
            return failure.actual is None and (outcome.board is not None or has_moved_on)
        before = {*differences(failure.expected, failure.actual), *failure.mistyped}
        return {*differences(failure.expected, outcome.board), *outcome.mistyped} < before
    return False
