"""Where no whole repair is found: one edit that cures the fault that the grade has named."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

from minejudge.kata.board import area, differences
from minejudge.reading.source import Source
from minejudge.repairing.candidates import Candidate
from minejudge.repairing.diff import as_repair
from minejudge.repairing.file import Cost
from minejudge.repairing.screen import Batch, Screen
from minejudge.results.model import Failure, FirstStep, SolutionResult
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError

SAMPLE = 40  # The small boards on which each edit's gains and losses are counted.
MAX_SAMPLED_CELLS = 20
MAX_WEIGHED = 10  # Edits of each sort: solving the failing board, suiting its mistake, or likely.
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
    apt = (it.edit for it in harmless if _is_apt(it.edit, graded))
    for edit in islice(apt, MAX_CHECKS):
        if _gets_closer(source.with_text(edit.text), graded.shown, graded, limits):
            return step(edit, THE_FAULT_SHOWN)
    sure = (it.edit for it in harmless if it.gained > 1 and it.edit.cost <= Cost.COMMON)
    return next((step(edit, ANOTHER_FAULT) for edit in sure), None)


def _is_apt(edit: Candidate, graded: SolutionResult) -> bool:
    is_in_place = edit.cost <= Cost.OBVIOUS or not edit.lines.isdisjoint(graded.cited_lines)
    return edit.suits_the_mistake and is_in_place


def _is_plausible(edit: Candidate, graded: SolutionResult) -> bool:
    most = Cost.PLAUSIBLE if edit.lines.isdisjoint(graded.cited_lines) else Cost.POSSIBLE
    return edit.cost <= most and not edit.may_hide_a_fault


def _weighed(
    graded: SolutionResult, screen: Screen, batches: Sequence[Batch]
) -> Iterator[_Weighed]:
    """Run the most promising edits on a sample of small boards."""
    small = [
        number
        for number, case in enumerate(screen.cases)
        if area(case.expected) <= MAX_SAMPLED_CELLS
    ]
    boards, weighed = small[:: len(small) // SAMPLE], Counter[str]()
    for batch in batches:
        tickets, unedited = batch.screener.tickets, len(batch.candidates)
        edits = {
            n: edit
            for n, edit in enumerate(batch.candidates)
            if n in tickets and _is_plausible(edit, graded)
        }
        solvers = _solvers(graded, screen, batch, list(edits))
        chosen = []
        for number, edit in edits.items():
            sort = "solving" if number in solvers else "apt" if _is_apt(edit, graded) else "likely"
            if weighed[sort] < MAX_WEIGHED and (sort != "likely" or edit.cost <= Cost.COMMON):
                weighed[sort] += 1
                chosen.append(number)
        if chosen and unedited in tickets:
            with closing(screen.boards_passed(batch, [unedited, *chosen], boards)) as passes:
                before = next(passes, set[int]())
                for number, after in zip(chosen, passes, strict=False):
                    yield _Weighed(
                        edits[number], len(after - before), len(before - after), number in solvers
                    )


def _solvers(graded: SolutionResult, screen: Screen, batch: Batch, numbers: list[int]) -> set[int]:
    """Find the versions that solve the failing board, which is the screen's last if it is small.

    The screen runs C++ without its checks for bad memory access, so even the unedited file may
    pass that board. Passing then proves nothing, and no version is returned.
    """
    shown, last, unedited = graded.shown, len(screen.cases) - 1, len(batch.candidates)
    if shown is None or screen.cases[last].position != shown.position:
        return set()
    if not numbers or unedited not in batch.screener.tickets:
        return set()
    with closing(screen.boards_passed(batch, [unedited], [last])) as passes:
        if any(passes):
            return set()
    with closing(screen.boards_passed(batch, numbers, [last])) as passes:
        return {number for number, passed in zip(numbers, passes, strict=False) if passed}


def _gets_closer(edited: Source, failure: Failure, graded: SolutionResult, limits: Limits) -> bool:
    """Whether an edit gives an answer where there was none, or one with fewer wrong cells."""
    with suppress(StoppedError), edited.runner(limits) as runner, runner.hurried(SECONDS):
        outcome = runner.call(failure.position)
        if outcome.board == failure.board:  # Doing nothing at all would avoid any crash.
            return False
        if outcome.board is None or failure.actual is None:
            has_moved_on = bool(outcome.line and graded.line and outcome.line != graded.line)
            return failure.actual is None and (outcome.board is not None or has_moved_on)
        before = {*differences(failure.expected, failure.actual), *failure.mistyped}
        return {*differences(failure.expected, outcome.board), *outcome.mistyped} < before
    return False
