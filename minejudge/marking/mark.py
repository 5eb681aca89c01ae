"""Marking a class: find each student's solution, grade it, and add the hidden cases."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from minejudge.explaining.miss import worst
from minejudge.files import cache, case_files, temporary
from minejudge.files.workspace import SHIPPED, Workspace
from minejudge.files.writing import real
from minejudge.grading.batch import Batch
from minejudge.grading.exam import Exam, Setting, easiest_first
from minejudge.grading.examiner import Examiner, Turns, is_too_costly
from minejudge.grading.grade import grade
from minejudge.grading.reporting import new_report
from minejudge.grading.sweeper import Sweeper
from minejudge.kata.cases import Case
from minejudge.kata.english import plural
from minejudge.kata.verdict import Verdict
from minejudge.marking.download import Submission, submissions
from minejudge.reading.source import Solution, Source, Ungraded
from minejudge.results.model import Report, SolutionResult, StudentMark
from minejudge.runner.runner import Pace, Runner

FULL = 100
MOST_WITHOUT_ACCEPTANCE = 90

_PACKAGE = Path(__file__).parents[1]
_WITH_SOLUTIONS = ("solutions", "examples", "tests", "benchmarks", "reports", ".git")
_ORACLES = ("kata/rules.py", "kata/__pycache__", "explaining")


class Hidden(NamedTuple):
    """How a solution did on some hidden cases."""

    passed: int
    total: int


def score(result: SolutionResult, hidden: Hidden) -> int:
    if result.is_accepted:
        return FULL
    total = result.total + hidden.total
    return MOST_WITHOUT_ACCEPTANCE * (result.passed + hidden.passed) // total if total else 0


def mark(
    workspace: Workspace,
    download: Path,
    setting: Setting,
    *,
    hidden_paths: Sequence[Path],
    outputs: Sequence[Path],
    is_one_student: bool,
    jobs: int | None,
    progress: Callable[[int, int], None],
) -> Report:
    hidden_files = case_files.find_files(hidden_paths)
    marker = _Marker(case_files.read_all(hidden_files))
    kept_back = set(map(real, hidden_files))
    public = [path for path in setting.case_files(workspace) if real(path) not in kept_back]
    private = [download, *hidden_paths, *hidden_files, *outputs]
    limits = replace(setting.limits, secrets=secrets(workspace, private))
    exam = Exam(
        case_files.read_all(public), limits, Sweeper(), setting.strict, runs_every_case=True
    )
    with temporary.folder() as scratch:
        not_work = [*hidden_paths, *outputs, workspace.reports]
        found, strays = submissions(download, scratch, is_one_student, not_work)
        solutions = [Solution(name, each.path, home=each.home) for name, each in found if each.path]
        with Batch(solutions, limits, jobs, marker.grade) as batch:
            batch.begin(exam)
            graded = dict(
                zip((each.name for each in solutions), batch.results(progress), strict=True)
            )
    students = [marker.student(each, graded.get(each.student)) for each in found]
    results = [
        replace(result, path=choice.file or "")
        for name, choice in found
        if isinstance(result := graded.get(name), SolutionResult)
    ]
    return replace(new_report(results, strays), students=tuple(students))


class _Marker:
    def __init__(self, hidden: Sequence[Case]) -> None:
        # Those where the click changes nothing earn no share, as doing nothing passes them.
        self._earning = easiest_first(c for c in hidden if c.expected != c.position.board)
        self._idle = easiest_first(c for c in hidden if c.expected == c.position.board)
        self._positions, self._total = {case.position for case in hidden}, len(hidden)
        self._passed: dict[str, list[int]] = {}  # By student: of the earning, and of the idle.

    def grade(self, source: Source, runner: Runner, exam: Exam, turns: Turns) -> SolutionResult:
        """The hidden cases come last, in a new worker, so nothing that is shown has met them."""
        result = self._without_hidden_boards(grade(source, runner, exam, turns))
        runner.close()
        examiner = Examiner(runner, turns, Pace.PATIENT if result.is_accepted else Pace.STRICT)
        passed, misses = self._passed.setdefault(source.name, []), []
        for questions in self._earning, self._idle:
            tally = examiner.ask(questions, exam.stored_seconds, is_too_costly)
            passed.append(tally.passed + examiner.passed_among_the_rest(questions, tally))
            misses += tally.misses
        if sum(passed) == self._total or not result.is_accepted:
            return result
        message = f"fails {self._total - sum(passed)} of {plural(self._total, 'hidden case')}"
        return replace(
            result, verdict=worst(misses).verdict if misses else Verdict.TLE, message=message
        )

    def _without_hidden_boards(self, result: SolutionResult) -> SolutionResult:
        """The smallest failing board may be one of the hidden cases by chance."""
        shown = result.shown
        if shown is None or (shown.board, shown.click) not in self._positions:
            return result
        message = "it fails a board that is not shown"
        unshown = replace(result, failure=None, counterexample=None, story=None, clues=())
        return replace(unshown, message=message)

    def student(
        self, submission: Submission, result: SolutionResult | Ungraded | None
    ) -> StudentMark:
        name, choice = submission
        if isinstance(result, Ungraded):
            choice, result = (
                choice._replace(why=f"not marked: {result.reason}", is_for_the_teacher=True),
                None,
            )
        if result is None:
            return StudentMark(
                student=name,
                late=choice.is_late,
                message=f"{choice.file}: {choice.why}" if choice.file else choice.why,
                needs_the_teacher=choice.is_for_the_teacher,
            )
        earning, idle = self._passed.get(name, (0, 0))
        return StudentMark(
            student=name,
            file=choice.file,
            language=result.language,
            verdict=result.verdict,
            score=score(result, Hidden(earning, len(self._earning.requests))),
            late=choice.is_late,
            mistake=result.mistake,
            message="; ".join(filter(None, [result.full_message, choice.why])),
            choice=choice.why,
            caveat=result.caveat,
            had_rivals=choice.had_rivals,
            hidden_passed=earning + idle,
            hidden_total=self._total,
            needs_the_teacher=result.toolchain_may_be_at_fault,
        )


def secrets(workspace: Workspace, others: Iterable[Path]) -> tuple[Path, ...]:
    return (
        *others,
        *(root / name for root in (workspace.root, SHIPPED) for name in _WITH_SOLUTIONS),
        *(_PACKAGE / name for name in _ORACLES),
        cache.folder(),  # It has other students' builds, and the sweep's answers.
        Path(tempfile.gettempdir()),  # Their folders are here. Its own is allowed by name.
    )
