"""Marking a class: find each student's solution, grade it, and add the hidden cases."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from minejudge.explaining.miss import worst
from minejudge.files import cache, case_files
from minejudge.files.workspace import SHIPPED, Workspace
from minejudge.files.writing import real
from minejudge.grading.batch import Batch
from minejudge.grading.exam import Exam, Setting
from minejudge.grading.examiner import Examiner, Questions, Turns, is_too_costly
from minejudge.grading.grade import grade
from minejudge.grading.reporting import new_report
from minejudge.grading.sweeper import Sweeper
from minejudge.kata.cases import Case
from minejudge.kata.english import plural
from minejudge.kata.verdict import Verdict
from minejudge.marking.download import Submission, submissions
from minejudge.reading.source import Solution, Source
from minejudge.results.model import Report, SolutionResult, StudentMark
from minejudge.runner.runner import Pace, Runner

FULL = 100
MOST_WITHOUT_ACCEPTANCE = 90

_PACKAGE = Path(__file__).parents[1]
_WITH_SOLUTIONS = ("solutions", "examples", "tests", "benchmarks", "reports", ".git")
_ORACLES = ("kata/rules.py", "kata/__pycache__", "explaining")


class Hidden(NamedTuple):
    """How a solution did on the hidden cases."""

    passed: int = 0
    total: int = 0
    # Those where the click changes nothing earn no share, as doing nothing passes them.
    idle_passed: int = 0
    idle_total: int = 0


def score(result: SolutionResult, hidden: Hidden) -> int:
    if result.is_accepted:
        return FULL
    passed = result.passed + hidden.passed - hidden.idle_passed
    total = result.total + hidden.total - hidden.idle_total
    return MOST_WITHOUT_ACCEPTANCE * passed // total if total else 0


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
    exam = Exam(case_files.read_all(public), limits, Sweeper(), setting.strict)
    with tempfile.TemporaryDirectory(prefix="minejudge-") as scratch:
        not_work = [*hidden_paths, *outputs, workspace.reports]
        found, strays = submissions(download, Path(scratch), is_one_student, not_work)
        solutions = [
            Solution(name, choice.path, home=choice.home) for name, choice in found if choice.path
        ]
        with Batch(solutions, limits, jobs, marker.grade) as batch:
            batch.begin(exam)
            graded = {result.name: result for result in batch.results(progress)}
    results = [
        replace(graded[name], path=choice.file or "") for name, choice in found if choice.path
    ]
    students = [marker.student(each, graded.get(each.student)) for each in found]
    return replace(new_report(results, strays), students=tuple(students))


class _Marker:
    def __init__(self, hidden: Sequence[Case]) -> None:
        def is_idle(case: Case) -> bool:
            return case.expected == case.position.board

        self._questions = Questions.of(sorted(hidden, key=is_idle))
        self._idle = {case for case in hidden if is_idle(case)}
        self._positions = {case.position for case in hidden}
        self._idle_total = sum(map(is_idle, hidden))
        self._tallies: dict[str, Hidden] = {}

    def grade(self, source: Source, runner: Runner, exam: Exam, turns: Turns) -> SolutionResult:
        """The hidden cases come last, in a new worker, so nothing that is shown has met them."""
        result = self._without_hidden_boards(grade(source, runner, exam, turns))
        total = len(self._questions.requests)
        if not total:
            return result
        runner.close()
        examiner = Examiner(runner, turns, Pace.PATIENT if result.is_accepted else Pace.STRICT)
        tally = examiner.ask(self._questions, exam.stored_seconds, is_too_costly)
        idle_run = max(0, tally.run - (total - self._idle_total))
        idle_passed = idle_run - sum(miss.case in self._idle for miss in tally.misses)
        self._tallies[source.name] = Hidden(tally.passed, total, idle_passed, self._idle_total)
        if tally.passed == total or not result.is_accepted:
            return result
        message = f"fails {total - tally.passed} of {plural(total, 'hidden case')}"
        verdict = worst(tally.misses).verdict if tally.misses else Verdict.TLE
        return replace(result, verdict=verdict, message=message)

    def _without_hidden_boards(self, result: SolutionResult) -> SolutionResult:
        """The smallest failing board may be one of the hidden cases by chance."""
        shown = result.shown
        if shown is None or (shown.board, shown.click) not in self._positions:
            return result
        message = "it fails a board that is not shown"
        return replace(result, failure=None, counterexample=None, story=None, message=message)

    def student(self, submission: Submission, result: SolutionResult | None) -> StudentMark:
        name, choice = submission
        if result is None:
            return StudentMark(
                student=name,
                late=choice.is_late,
                message=f"{choice.file}: {choice.why}" if choice.file else choice.why,
                needs_the_teacher=choice.is_for_the_teacher,
            )
        hidden = self._tallies.get(name, Hidden(total=len(self._questions.requests)))
        return StudentMark(
            student=name,
            file=choice.file,
            language=result.language,
            verdict=result.verdict,
            score=score(result, hidden),
            late=choice.is_late,
            mistake=result.mistake,
            message="; ".join(filter(None, [result.full_message, choice.why])),
            choice=choice.why,
            caveat=result.caveat,
            had_rivals=choice.had_rivals,
            hidden_passed=hidden.passed,
            hidden_total=hidden.total,
        )


def secrets(workspace: Workspace, others: Iterable[Path]) -> tuple[Path, ...]:
    return (
        *others,
        *(root / name for root in (workspace.root, SHIPPED) for name in _WITH_SOLUTIONS),
        *(_PACKAGE / name for name in _ORACLES),
        cache.folder(),  # It has other students' builds, and the sweep's answers.
        Path(tempfile.gettempdir()),  # Their folders are here. Its own is allowed by name.
    )
