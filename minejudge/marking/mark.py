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
from minejudge.grading.parallel import ParallelGrader, new_report
from minejudge.grading.plan import GradingOptions, GradingPlan
from minejudge.kata.cases import Case
from minejudge.kata.english import plural
from minejudge.marking.download import Submission, submissions
from minejudge.marking.marker import Marker
from minejudge.marking.reuse import Graded, GradeStore, earlier_marks, keep_marks
from minejudge.marking.rubric import Rubric
from minejudge.marking.scoring import MarkingFacts, MarkSheet, earned, reasons, tidy, worths
from minejudge.reading.source import Solution, Ungraded
from minejudge.results.model import Report, Slip, SolutionResult, StudentMark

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
    hidden_files = case_files.find_files(hidden_paths)
    hidden, kept_back = case_files.read_all(hidden_files), set(map(real, hidden_files))
    public = case_files.read_all(
        path for path in grading_options.case_files(workspace) if real(path) not in kept_back
    )
    counted = [case for case in hidden if grading_options.strict or not case.extended]
    private = [download, *hidden_paths, *hidden_files, *teachers_files]
    limits = replace(grading_options.limits, secrets=secrets(workspace, private))
    plan = replace(
        grading_options.plan_of(public), limits=limits, runs_every_case=not rubric.by_rules
    )
    with writing.temporary_folder() as scratch:
        not_work = [*hidden_paths, *teachers_files, workspace.reports]
        found, strays, warnings = submissions(download, scratch, is_one_student, not_work)
        if rubric.file and not is_one_student:
            known = [name for work in found for name in (work.student, work.id) if name]
            rubric.file.refuse_strangers(known)
        check(found)
        graded, reused = _grade(found, assignment, plan, counted, jobs, progress)
    if left_out := len(hidden) - len(counted):
        why = f"{plural(left_out, 'hidden case')} of the extended suite, as --strict was not given"
        strays = [*strays, Skipped(hidden_paths[0], why)]
    last_marks = {} if is_one_student else earlier_marks(workspace)
    keys = {work.student: (work.student, work.id or None) for work in found}
    earlier = {name: last_marks[key] for name, key in keys.items() if key in last_marks}
    report = replace(_report(found, strays, graded, rubric, earlier), warnings=tuple(warnings))
    if not is_one_student:
        keep_marks(
            workspace,
            [*(last_marks[key] for key in last_marks.keys() - keys.values()), *report.students],
        )
    return Marked(report, earlier, reused)


def _grade(
    found: Sequence[Submission],
    assignment: Assignment,
    plan: GradingPlan,
    hidden: Sequence[Case],
    jobs: int | None,
    progress: Progress,
) -> tuple[dict[str, Graded | Ungraded], int]:
    """Grade the files whose grades are not stored. Return all grades, and how many were."""
    solutions = [
        Solution(work.student, work.choice.path, home=work.choice.home, can_be_picked=False)
        for work in found
        if work.choice.path
    ]
    stored, graded = GradeStore(plan, hidden, assignment.rubric), dict[str, Graded | Ungraded]()
    for solution in solutions:
        if known := stored.load(solution, assignment.is_fresh):
            graded[solution.name] = known
    reused = len(graded)
    due = [solution for solution in solutions if solution.name not in graded]
    marker = Marker(assignment.rubric, plan.cases, hidden)
    with ParallelGrader(due, plan.limits, jobs, marker.grade, marker.unloadable) as grader:
        grader.begin(plan)
        results = grader.results(progress)
    for solution, result in zip(due, results, strict=True):
        if isinstance(result, Ungraded):
            graded[solution.name] = result
        else:
            graded[solution.name] = new = Graded(result, marker.facts_by_student[solution.name])
            stored.store(solution, new)
    return graded, reused


def _report(
    found: Sequence[Submission],
    strays: Sequence[Skipped],
    graded: Mapping[str, Graded | Ungraded],
    rubric: Rubric,
    earlier: Mapping[str, StudentMark],
) -> Report:
    alike: dict[str, list[str]] = defaultdict(list)
    for name, grade in sorted(graded.items()):
        if isinstance(grade, Graded) and grade.facts.fingerprint:
            alike[grade.facts.fingerprint].append(name)
    students, results = [], []
    for work in found:
        outcome = graded.get(work.student)
        if isinstance(outcome, Graded):
            others = tuple(
                name for name in alike[outcome.facts.fingerprint] if name != work.student
            )
            student = replace(_marked(work, outcome.result, outcome.facts, rubric), same_as=others)
            results.append(replace(outcome.result, name=work.student, path=work.choice.file or ""))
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
    sheet = earned(rubric, result, facts, bool(choice.is_late))
    edits = (*facts.mends, *facts.slips) if rubric.by_rules else ()
    return StudentMark(
        student=name,
        file=choice.file,
        language=result.language,
        verdict=result.verdict,
        score=sheet.score,
        parts=sheet.parts,
        most=worths(rubric),
        late=choice.is_late,
        mistake=result.mistake,
        message="; ".join(filter(None, [result.full_message, choice.why])),
        choice=choice.why,
        caveat=result.caveat,
        had_rivals=choice.had_rivals,
        hidden_passed=facts.hidden_passed,
        hidden_total=facts.hidden_total,
        slips=tuple(Slip(why, tidy(rubric.slip)) for why in edits),
        repair=facts.repair,
        review=tuple(reasons(result, facts, choice, rubric, sheet.score)),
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
