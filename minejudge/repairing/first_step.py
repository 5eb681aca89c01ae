"""Where no whole repair is found: one edit that removes the fault that the grade has named."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from typing import NamedTuple

from minejudge.kata.board import area, differences
from minejudge.reading.building import Build
from minejudge.repairing.candidates import Candidate
from minejudge.repairing.diff import as_repair
from minejudge.repairing.file import Cost
from minejudge.repairing.screen import Batch, Screen
from minejudge.results.grade import Failure
from minejudge.results.solution import FirstStep, SolutionResult
from minejudge.runner.outcome import StoppedError

SAMPLE = 40  # The small boards on which each edit's gains and losses are counted.
MAX_SAMPLED_CELLS = 20
MAX_WEIGHED = 10  # Edits of each sort: solving the failing board, suiting its mistake, or likely.
MAX_CHECKS = 4  # The edits that are built alone, to see if they get closer on the failing board.
THE_FAULT_SHOWN = "the fault that is shown"
ANOTHER_FAULT = "a fault that other small boards show"


class _Weighed(NamedTuple):
    edit: Candidate
    gained: int  # The boards that pass only with the edit.
    lost: int  # Those that pass only without it.
    solves_the_board: bool

    @property
    def is_a_clear_gain(self) -> bool:
        return self.solves_the_board and (not self.lost or self.gained > 2 * self.lost)


def first_step(
    build: Build, graded: SolutionResult, screen: Screen, batches: Sequence[Batch]
) -> FirstStep | None:
    """Choose a likely edit for which there is evidence. No advice is better than a guess."""
    built = (edit for batch in batches for edit in batch.built.values())
    certain = ((edit, THE_FAULT_SHOWN) for edit in built if edit.is_certain)
    found = next(chain(certain, _helpful(build, graded, screen, batches)), None)
    return found and FirstStep(as_repair(build, found[0].text, [found[0].why]), found[1])


def _helpful(
    build: Build, graded: SolutionResult, screen: Screen, batches: Sequence[Batch]
) -> Iterator[tuple[Candidate, str]]:
    """Yield the edits that help, the surest first, each with the fault that it removes."""
    if graded.shown is None:
        return
    weighed = sorted(
        _weighed(graded, screen, batches), key=lambda it: (it.lost - it.gained, it.edit.cost)
    )
    yield from ((it.edit, THE_FAULT_SHOWN) for it in weighed if it.is_a_clear_gain)
    harmless = [it for it in weighed if not it.lost]
    apt = (it.edit for it in harmless if _is_apt(it.edit, graded))
    for edit in islice(apt, MAX_CHECKS):
        if _gets_closer(build.edited(edit.text), graded.shown, graded):
            yield edit, THE_FAULT_SHOWN
    for edit, gained, _, _ in harmless:
        if gained > 1 and edit.cost <= Cost.COMMON:
            yield edit, ANOTHER_FAULT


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
        edits = {n: edit for n, edit in batch.built.items() if _is_plausible(edit, graded)}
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


def _gets_closer(edited: Build, failure: Failure, graded: SolutionResult) -> bool:
    """Whether an edit gives an answer where there was none, or one with fewer wrong cells."""
    with suppress(StoppedError), edited.runner() as runner:
        outcome = runner.call(failure.position)
        if outcome.board == failure.board:  # Doing nothing at all would avoid any crash.
            return False
        if outcome.board is None or failure.actual is None:
            has_moved_on = bool(outcome.line and graded.line and outcome.line != graded.line)
            return failure.actual is None and (outcome.board is not None or has_moved_on)
        before = {*differences(failure.expected, failure.actual), *failure.mistyped}
        return {*differences(failure.expected, outcome.board), *outcome.mistyped} < before
    return False
