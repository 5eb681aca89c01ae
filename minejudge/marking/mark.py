"""Marking a class: find each student's solution, have it marked, and make the report."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from minejudge.files import cache, case_files, writing
from minejudge.files.walking import Skipped
from minejudge.files.workspace import SHIPPED, Workspace
from minejudge.files.writing import real
from minejudge.grading.long_runs import Progress
from minejudge.grading.plan import Extent, GradingOptions, GradingPlan
from minejudge.judging.parallel import ParallelJudge
from minejudge.judging.reports import new_report
from minejudge.kata.cases import Case
from minejudge.kata.english import plural
from minejudge.marking.download import Submission, submissions
from minejudge.marking.marker import Assessed, Marker
from minejudge.marking.matching import Person
from minejudge.marking.own_marks import OwnMarks
from minejudge.marking.reuse import GradeStore, keep_marks, last_marks, past_marks
from minejudge.marking.review import Reason, Review, Urgency, listed_for
from minejudge.marking.rubric import Rubric
from minejudge.marking.scoring import MarkingFacts, earned, tidy, worths
from minejudge.reading.building import Build
from minejudge.reading.source import Solution, Ungraded
from minejudge.results.model import ChargedEdit, Report, StudentMark
from minejudge.results.solution import SolutionResult
from minejudge.runner.runner import Runner

_PACKAGE = Path(__file__).parents[1]
_WITH_SOLUTIONS = ("solutions", "examples", "tests", "benchmarks", "reports", ".git")
_ORACLES = ("kata/rules.py", "kata/__pycache__", "explaining")


class Assignment(NamedTuple):
    """What the teacher hands to `mark`."""

    download: Path
    rubric: Rubric
    hidden_paths: Sequence[Path] = ()  # Cases that no student may see.
    teachers_files: Sequence[Path] = ()  # The rubric, the gradebook and the files to be written.
    is_one_student: bool = False
    is_fresh: bool = False  # Whether to grade again even where nothing has changed.


class Marked(NamedTuple):
    report: Report
    earlier: dict[str, StudentMark]  # The last run's marks, of the students in this one.
    reused: int  # How many students were not graded again.


def mark(
    workspace: Workspace,
    assignment: Assignment,
    grading_options: GradingOptions,
    jobs: int | None,
    progress: Progress,
    prepare: Callable[[Sequence[Person]], Mapping[str, bool]] = lambda _: {},
) -> Marked:
    """Mark a class.

    `prepare` is given the students before any is graded, and may refuse. It returns whatever
    else is known of who was late.
    """
    download, rubric, hidden_paths, teachers_files, is_one_student, _ = assignment
    plan, hidden = _plan_and_hidden_cases(workspace, assignment, grading_options)
    counted = [case for case in hidden if grading_options.strict or not case.extended]
    own_marks = OwnMarks(rubric, is_noted=not is_one_student)
    with writing.temporary_folder() as scratch:
        not_work = [*hidden_paths, *teachers_files, workspace.reports]
        found, strays, warnings = submissions(download, scratch, is_one_student, not_work)
        people = [Person(work.student, work.id or None) for work in found]
        if rubric.file and not is_one_student:
            rubric.file.refuse_unclear_names(people)
        lateness = prepare(people)
        found = [_with_lateness(work, lateness) for work in found]
        graded, reused = _grade(found, assignment, plan, counted, jobs, progress)
    if left_out := len(hidden) - len(counted):
        why = f"{plural(left_out, 'hidden case')} of the extended suite, as --strict was not given"
        strays = [*strays, Skipped(hidden_paths[0], why)]
    report = _report(found, strays, graded, rubric)
    students = own_marks.applied(report.students, () if is_one_student else past_marks(workspace))
    report = replace(report, students=tuple(students), warnings=(*warnings, *own_marks.save()))
    if is_one_student:
        return Marked(report, {}, reused)
    last = last_marks(workspace)
    earlier = {one.name: last.pop((one.name, one.id)) for one in people if one in last}
    keep_marks(workspace, [*students, *last.values()])
    return Marked(report, earlier, reused)


def _with_lateness(work: Submission, lateness: Mapping[str, bool]) -> Submission:
    if work.choice.is_late is not None:
        return work
    return work._replace(choice=work.choice._replace(is_late=lateness.get(work.student)))


def _plan_and_hidden_cases(
    workspace: Workspace, assignment: Assignment, grading_options: GradingOptions
) -> tuple[GradingPlan, list[Case]]:
    hidden_files = case_files.find_files(assignment.hidden_paths)
    kept_back = set(map(real, hidden_files))
    public = [path for path in grading_options.case_files(workspace) if real(path) not in kept_back]
    private = [
        assignment.download,
        *assignment.hidden_paths,
        *hidden_files,
        *assignment.teachers_files,
    ]
    plan = replace(
        grading_options.plan_of(case_files.read_all(public)),
        limits=replace(grading_options.limits, secrets=secrets(workspace, private)),
        extent=Extent.EVERY_RULE if assignment.rubric.by_rules else Extent.EVERY_CASE,
    )
    return plan, case_files.read_all(hidden_files)


def _grade(
    found: Sequence[Submission],
    assignment: Assignment,
    plan: GradingPlan,
    hidden: Sequence[Case],
    jobs: int | None,
    progress: Progress,
) -> tuple[dict[str, Assessed | Ungraded], int]:
    """Grade the files whose grades are not stored. Return all grades, and how many were."""
    solutions = [
        Solution(work.student, work.choice.path, home=work.choice.home, can_be_picked=False)
        for work in found
        if work.choice.path
    ]
    stored, graded = GradeStore(plan, hidden, assignment.rubric), dict[str, Assessed | Ungraded]()
    for solution in solutions:
        if known := stored.load(solution, assignment.is_fresh):
            graded[solution.name] = known
    reused = len(graded)
    due = [solution for solution in solutions if solution.name not in graded]
    marker = Marker(assignment.rubric, hidden, {work.student: work.choice for work in found})

    def assess(build: Build, runner: Runner, plan: GradingPlan, progress: Progress) -> Assessed:
        assessed = marker.assess(build, runner, plan, progress)
        stored.store(build.source.solution, assessed)  # At once, in case `mark` is killed.
        return assessed

    with ParallelJudge(due, plan.limits, jobs, assess) as judge:
        judge.begin(plan)
        graded.update(zip((one.name for one in due), judge.results(progress), strict=True))
    return graded, reused


def _report(
    found: Sequence[Submission],
    strays: Sequence[Skipped],
    graded: Mapping[str, Assessed | Ungraded],
    rubric: Rubric,
) -> Report:
    assessed = {name: one for name, one in sorted(graded.items()) if isinstance(one, Assessed)}
    alike: dict[str, list[str]] = defaultdict(list)
    for name, one in assessed.items():
        if one.facts.fingerprint:
            alike[one.facts.fingerprint].append(name)
    students, results, review = [], [], Review(assessed, rubric)
    for work in found:
        name, outcome = work.student, graded.get(work.student)
        if isinstance(outcome, Assessed):
            others = tuple(other for other in alike[outcome.facts.fingerprint] if other != name)
            student = replace(_marked(work, outcome.result, outcome.facts, rubric), same_as=others)
            student = listed_for(student, *review.reasons(name, work.choice))
            file = replace(outcome.result.file, name=name, path=work.choice.file or "")
            results.append(replace(outcome.result, file=file))
        else:
            student = _unmarked(work, outcome)
        students.append(
            replace(student, id=work.id or None, upload=work.upload, out_of=tidy(rubric.total))
        )
    return replace(new_report(results, strays), students=tuple(students))


def _marked(
    submission: Submission, result: SolutionResult, facts: MarkingFacts, rubric: Rubric
) -> StudentMark:
    name, choice = submission.student, submission.choice
    sheet = earned(rubric, result.grade, facts, bool(choice.is_late))
    edits = (*facts.mends, *facts.slips) if rubric.by_rules else ()
    repaired = facts.repair.lines if facts.repair else ()
    right_line = facts.right_version.line if facts.right_version else 0
    return StudentMark(
        student=name,
        file=choice.file,
        language=result.file.language,
        verdict=result.verdict,
        score=sheet.score,
        parts=sheet.parts,
        most=worths(rubric),
        late=choice.is_late,
        mistake=result.explanation.mistake,
        message="; ".join(filter(None, [result.grade.full_message, choice.why])),
        choice=choice.why,
        caveat=result.grade.caveat,
        had_rivals=choice.had_rivals,
        hidden_passed=facts.hidden_passed,
        hidden_total=facts.hidden_total,
        slips=tuple(ChargedEdit(why, tidy(rubric.slip)) for why in edits),
        repair=facts.repair,
        code=submission.code,
        lines=tuple(sorted({*result.cited_lines, *repaired, right_line} - {0})),
    )


def _unmarked(submission: Submission, ungraded: Ungraded | None) -> StudentMark:
    name, choice = submission.student, submission.choice
    why = f"not marked: {ungraded.reason}" if ungraded else choice.why
    message = f"{choice.file}: {why}" if choice.file else why
    student = StudentMark(
        student=name,
        late=choice.is_late,
        message=message,
        needs_the_teacher=choice.is_for_the_teacher or ungraded is not None,
        code=submission.code,
    )
    urgency = Urgency.WHOLE_WORK if student.needs_the_teacher else Urgency.PART_OF_THE_WORK
    return listed_for(student, Reason(urgency, f"no verdict: {message}"))


def secrets(workspace: Workspace, others: Iterable[Path]) -> tuple[Path, ...]:
    """List what a solution may not read while it is marked."""
    return (
        *others,
        *(root / name for root in (workspace.root, SHIPPED) for name in _WITH_SOLUTIONS),
        *(_PACKAGE / name for name in _ORACLES),
        cache.folder(),  # It has other students' builds, and the sweep's answers.
        Path(tempfile.gettempdir()),  # Their folders are here. Its own is allowed by name.
    )
