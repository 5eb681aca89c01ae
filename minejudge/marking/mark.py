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
from minejudge.marking.reuse import GradeStore, earlier_marks, keep_marks
from minejudge.marking.rubric import Rubric
from minejudge.marking.scoring import MarkingFacts, MarkSheet, earned, reasons, tidy, worths
from minejudge.reading.source import Solution, Ungraded
from minejudge.results.model import ChargedEdit, Report, StudentMark
from minejudge.results.solution import SolutionResult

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
    check: Callable[[Sequence[Submission]], None] = lambda _: None,
) -> Marked:
    """Mark a class. `check` is given the students before any is graded, and may refuse."""
    download, rubric, hidden_paths, teachers_files, is_one_student, _ = assignment
    plan, hidden = _plan_and_hidden_cases(workspace, assignment, grading_options)
    counted = [case for case in hidden if grading_options.strict or not case.extended]
    with writing.temporary_folder() as scratch:
        not_work = [*hidden_paths, *teachers_files, workspace.reports]
        found, strays, warnings = submissions(download, scratch, is_one_student, not_work)
        if rubric.file and not is_one_student:
            rubric.file.refuse_strangers(_names_and_ids(found))
        check(found)
        graded, reused = _grade(found, assignment, plan, counted, jobs, progress)
    if left_out := len(hidden) - len(counted):
        why = f"{plural(left_out, 'hidden case')} of the extended suite, as --strict was not given"
        strays = [*strays, Skipped(hidden_paths[0], why)]
    last_marks = {} if is_one_student else earlier_marks(workspace)
    keys = {work.student: (work.student, work.id or None) for work in found}
    earlier = {name: last_marks.pop(key) for name, key in keys.items() if key in last_marks}
    report = replace(_report(found, strays, graded, rubric, earlier), warnings=tuple(warnings))
    if not is_one_student:
        keep_marks(workspace, [*last_marks.values(), *report.students])
    return Marked(report, earlier, reused)


def _names_and_ids(found: Sequence[Submission]) -> list[str]:
    return [name for work in found for name in (work.student, work.id) if name]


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
    with ParallelJudge(due, plan.limits, jobs, Marker(assignment.rubric, hidden).assess) as judge:
        judge.begin(plan)
        results = judge.results(progress)
    for solution, result in zip(due, results, strict=True):
        graded[solution.name] = result
        if isinstance(result, Assessed):
            stored.store(solution, result)
    return graded, reused


def _report(
    found: Sequence[Submission],
    strays: Sequence[Skipped],
    graded: Mapping[str, Assessed | Ungraded],
    rubric: Rubric,
    earlier: Mapping[str, StudentMark],
) -> Report:
    alike: dict[str, list[str]] = defaultdict(list)
    for name, grade in sorted(graded.items()):
        if isinstance(grade, Assessed) and grade.facts.fingerprint:
            alike[grade.facts.fingerprint].append(name)
    students, results = [], []
    for work in found:
        outcome = graded.get(work.student)
        if isinstance(outcome, Assessed):
            others = tuple(
                name for name in alike[outcome.facts.fingerprint] if name != work.student
            )
            student = replace(_marked(work, outcome.result, outcome.facts, rubric), same_as=others)
            file = replace(outcome.result.file, name=work.student, path=work.choice.file or "")
            results.append(replace(outcome.result, file=file))
        else:
            student = _unmarked(work, outcome)
        student = replace(
            student, id=work.id or None, upload=work.upload, out_of=tidy(rubric.total)
        )
        students.append(_as_the_teacher_says(student, rubric, earlier.get(work.student)))
    return replace(new_report(results, strays), students=tuple(students))


def _marked(
    submission: Submission, result: SolutionResult, facts: MarkingFacts, rubric: Rubric
) -> StudentMark:
    name, choice = submission.student, submission.choice
    sheet = earned(rubric, result.grade, facts, bool(choice.is_late))
    edits = (*facts.mends, *facts.slips) if rubric.by_rules else ()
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
        review=tuple(reasons(result.grade, facts, choice, rubric, sheet.score)),
    )


def _unmarked(submission: Submission, ungraded: Ungraded | None) -> StudentMark:
    name, choice = submission.student, submission.choice
    why = f"not marked: {ungraded.reason}" if ungraded else choice.why
    message = f"{choice.file}: {why}" if choice.file else why
    return StudentMark(
        student=name,
        late=choice.is_late,
        message=message,
        needs_the_teacher=choice.is_for_the_teacher or ungraded is not None,
        review=(f"no verdict: {message}",),
    )


def _as_the_teacher_says(
    student: StudentMark, rubric: Rubric, earlier: StudentMark | None
) -> StudentMark:
    """Apply any mark that the teacher has set, unless it was given for another upload."""
    given = rubric.marks.get(student.student, rubric.marks.get(student.id or ""))
    if given is None:
        return student
    before = earlier.teachers_mark if earlier else None
    first_used_on = before.upload if before and before.mark == given.mark else student.upload
    upload = given.upload or first_used_on
    given = replace(given, mark=tidy(given.mark), upload=upload, is_used=upload == student.upload)
    if not given.is_used:
        why = (
            f"your mark of {given.mark} was for an earlier upload, and is not used; to keep it, "
            f'write {{ mark = {given.mark}, upload = "{student.upload}" }}'
        )
        return replace(student, teachers_mark=given, review=(*student.review, why))
    sheet = MarkSheet(student.parts)
    sheet.move_to(given.mark, "teacher")
    return replace(student, score=sheet.score, parts=sheet.parts, teachers_mark=given)


def secrets(workspace: Workspace, others: Iterable[Path]) -> tuple[Path, ...]:
    """List what a solution may not read while it is marked."""
    return (
        *others,
        *(root / name for root in (workspace.root, SHIPPED) for name in _WITH_SOLUTIONS),
        *(_PACKAGE / name for name in _ORACLES),
        cache.folder(),  # It has other students' builds, and the sweep's answers.
        Path(tempfile.gettempdir()),  # Their folders are here. Its own is allowed by name.
    )
