"""Why a mark needs a person's eye. None of these reasons changes the mark, or reaches a student."""

from collections.abc import Iterator

from minejudge.kata.board import area, dimensions
from minejudge.kata.english import listed, plural
from minejudge.marking.choosing import Choice
from minejudge.marking.rubric import Rubric
from minejudge.marking.scoring import Work, once_repaired, tidy
from minejudge.results.model import SolutionResult

TINY_CELLS = 16
FAR = 0.25  # Of the total.


def is_far_below(score: float, rubric: Rubric, edits: int) -> bool:
    return once_repaired(rubric, edits) - score >= FAR * rubric.total


def reasons(
    result: SolutionResult, work: Work, choice: Choice, rubric: Rubric, score: float
) -> Iterator[str]:
    shown = result.shown
    if result.passed == result.total and shown and area(shown.board) <= TINY_CELLS:
        yield f"passes every public case, but fails a tiny board ({dimensions(shown.board)})"
    if work.edits and not rubric.by_rules and is_far_below(score, rubric, work.edits):
        would = tidy(once_repaired(rubric, work.edits))
        yield f"{plural(work.edits, 'edit')} would make it right, which is worth {would} by rules"
    is_in_doubt = work.has_been_searched_in_part and result.passed < result.total
    if is_in_doubt and rubric.by_rules and is_far_below(score, rubric, 1):
        yield "the search for a repair gave up early, so it may be only a slip"
    if choice.was_a_real_choice:
        yield f"had more than one file to choose from; {choice.why}"
    if result.caveat:
        yield result.caveat
    if result.toolchain_may_be_at_fault and not work.edits:
        yield "refused by a compiler that is older than LeetCode's"
    if others := [each for each in work.libraries if each not in rubric.imports]:
        yield f"imports {listed(others)}, from outside the standard library"
