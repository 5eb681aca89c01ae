"""Where no whole repair is found: one edit that does strictly better, at a line that is suspect.

"Better" is one fixed measure of a text, so following first steps can never go in a circle.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

from minejudge.editing.candidates import Candidate
from minejudge.editing.file import Cost
from minejudge.editing.screen import Batch, Screen, sample_cases
from minejudge.kata.board import Grid, differences
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.repairing.diff import as_repair
from minejudge.results.solution import FirstStep, SolutionResult
from minejudge.runner.outcome import StoppedError
from minejudge.syntax import expressions
from minejudge.syntax.trees import replacing, spliced, walk

MAX_WEIGHED = 20  # The edits that are screened, on half of the sample of boards.
MAX_CHECKS = 2  # Those that are then built alone: so many that suit the hint, and as many others.
_COMPARISONS = ("==", "===", "!=", "!==", "<", "<=", ">", ">=", "in", "not in")
_GAINS = ("some small boards", "a failure to answer", "some wrong cells")  # As in `Standing`.

Answers = list[Grid | None]  # For each board of the sample. None stands for a crash or a time-out.


class Standing(NamedTuple):
    """How well a text does on the sample of boards. More is better, and the first field decides."""

    right: int
    answered: int  # A board that comes back untouched is no answer.
    minus_wrong_cells: int

    @classmethod
    def of(cls, answers: Answers) -> "Standing":
        wrong_cells = [
            len(list(differences(case.expected, answer)))
            for case, answer in zip(sample_cases(), answers, strict=False)
            if answer and (answer == case.expected or answer != case.position.board)
        ]
        return cls(wrong_cells.count(0), len(wrong_cells), -sum(wrong_cells))


def first_step(
    build: Build, graded: SolutionResult, screen: Screen, batches: Sequence[Batch]
) -> FirstStep | None:
    """Choose a likely edit for which there is evidence. No advice is better than a guess."""
    edits = list(_promising(graded, screen, batches))
    before = Standing.of(answers_of(build)) if edits else Standing(0, 0, 0)
    for edit in edits:
        edited = build.edited(edit.text)
        answers = answers_of(edited)
        after = Standing.of(answers)
        if after > before and not _makes_a_test_constant(edited, edit, answers):
            gain = next(words for words, a, b in zip(_GAINS, after, before, strict=True) if a > b)
            return FirstStep(as_repair(build, edit.text, [edit.why]), gain)
    return None


def answers_of(build: Build) -> Answers:
    """Run a text on the sample of boards, until one of them kills its worker."""
    answers: Answers = []
    with (
        suppress(StoppedError, NoVerdictError),
        build.runner() as runner,
        runner.hurried(),
        closing(runner.run(case.position for case in sample_cases())) as outcomes,
    ):
        for outcome in outcomes:
            if outcome.stopped or outcome.verdict is Verdict.TLE:
                break
            answers.append(outcome.strict_board)
    return answers


def _makes_a_test_constant(edited: Build, edit: Candidate, answers: Answers) -> bool:
    """Whether an edit changes a comparison into one that a plain `true` or `false` would match."""
    tests = [
        node
        for node in walk(edited.language.parse(edit.text))
        if expressions.sign_of(node) in _COMPARISONS
        and node.start_byte <= edit.written.start < edit.written.stop <= node.end_byte
    ]
    versions = (
        spliced(edit.text, replacing(test, constant))
        for test in tests[-1:]
        for constant in ("(1 < 2)", "(1 > 2)")
    )
    return any(answers_of(edited.edited(text)) == answers for text in versions)


def _has_evidence(edit: Candidate, graded: SolutionResult) -> bool:
    """Whether the grade points to an edit: to its line, or to the mistake that it usually cures."""
    is_cited = not edit.lines.isdisjoint(graded.cited_lines)
    most = Cost.POSSIBLE if is_cited else Cost.PLAUSIBLE
    return (is_cited or edit.suits_the_mistake) and edit.cost <= most and not edit.may_hide_a_fault


def _promising(
    graded: SolutionResult, screen: Screen, batches: Sequence[Batch]
) -> Iterator[Candidate]:
    """Yield the best of the edits that suit the hint, and then of those that pass more boards."""
    gains = _gains(graded, screen, batches)
    best_first = sorted(gains, key=lambda edit: (-gains[edit], edit.cost))
    suiting = [edit for edit in best_first if edit.suits_the_mistake]
    suiting.sort(key=lambda edit: edit.lines.isdisjoint(graded.cited_lines))
    yield from suiting[:MAX_CHECKS]
    others = (edit for edit in best_first if edit not in suiting and edit.cost <= Cost.COMMON)
    yield from islice((edit for edit in others if gains[edit] > 0), MAX_CHECKS)


def _gains(
    graded: SolutionResult, screen: Screen, batches: Sequence[Batch]
) -> dict[Candidate, int]:
    """Count the boards that each likely edit mends, less two for each that it breaks."""
    sample = {case.position for case in sample_cases()}
    boards = [number for number, case in enumerate(screen.cases) if case.position in sample][::2]
    gains: dict[Candidate, int] = {}
    for batch in batches:
        likely = [number for number, edit in batch.built.items() if _has_evidence(edit, graded)]
        chosen, unedited = likely[: MAX_WEIGHED - len(gains)], len(batch.candidates)
        if chosen and unedited in batch.screener.tickets:
            with closing(screen.boards_passed(batch, [unedited, *chosen], boards)) as passes:
                before = next(passes)
                for number, after in zip(chosen, passes, strict=True):
                    gains[batch.candidates[number]] = len(after - before) - 2 * len(before - after)
    return gains
