"""Marking a class: find each student's solution, have it marked, and make the report."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from minejudge.files import cache, case_files, writing
from minejudge.files.walking import Skipped
from minejudge.files.workspace import SHIPPED, Workspace
from minejudge.files.writing import real
from minejudge.grading.long_runs import Progress
from minejudge.grading.parallel import ParallelGrader, new_report
from minejudge.grading.plan import GradingOptions
from minejudge.kata.english import plural
from minejudge.marking.download import Submission, submissions
from minejudge.marking.marker import Marker
from minejudge.marking.rubric import Rubric
from minejudge.marking.scoring import MarkingFacts, MarkSheet, earned, reasons, tidy, worths
from minejudge.reading.source import Solution, Ungraded
from minejudge.results.model import Report, SolutionResult, StudentMark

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


def mark(
    workspace: Workspace,
    assignment: Assignment,
    grading_options: GradingOptions,
    jobs: int | None,
    progress: Progress,
) -> Report:
    download, rubric, hidden_paths, teachers_files, is_one_student = assignment
    hidden_files = case_files.find_files(hidden_paths)
    hidden, kept_back = case_files.read_all(hidden_files), set(map(real, hidden_files))
    public = case_files.read_all(
        p for p in grading_options.case_files(workspace) if real(p) not in kept_back
    )
    counted = [case for case in hidden if grading_options.strict or not case.extended]
    marker = Marker(rubric, public, counted)
    private = [download, *hidden_paths, *hidden_files, *teachers_files]
    limits = replace(grading_options.limits, secrets=secrets(workspace, private))
    plan = replace(grading_options.plan_of(public), limits=limits, runs_every_case=True)
    with writing.temporary_folder() as scratch:
        not_work = [*hidden_paths, *teachers_files, workspace.reports]
        found, strays = submissions(download, scratch, is_one_student, not_work)
        if rubric.file and not is_one_student:
            rubric.file.refuse_strangers(
                [n for submission in found for n in (submission.student, submission.id) if n]
            )
        solutions = [
            Solution(name, choice.path, home=choice.home, can_be_picked=False)
            for name, choice, _ in found
            if choice.path
        ]
        with ParallelGrader(solutions, limits, jobs, marker.grade, marker.unloadable) as grader:
            grader.begin(plan)
            results = grader.results(progress)
    graded = dict(zip((solution.name for solution in solutions), results, strict=True))
    if left_out := len(hidden) - len(counted):
        why = f"{plural(left_out, 'hidden case')} of the extended suite, as --strict was not given"
        strays = [*strays, Skipped(hidden_paths[0], why)]
    return _report(found, strays, graded, marker.facts_by_student, rubric)


def _report(
    found: Sequence[Submission],
    strays: Sequence[Skipped],
    graded: Mapping[str, SolutionResult | Ungraded],
    facts_by_student: Mapping[str, MarkingFacts],
    rubric: Rubric,
) -> Report:
    alike: dict[str, list[str]] = defaultdict(list)
    for name, facts in sorted(facts_by_student.items()):
        alike[facts.fingerprint] += [name] if facts.fingerprint else []
    students, results = [], []
    for submission in found:
        result = graded.get(submission.student)
        if isinstance(result, SolutionResult):
            facts = facts_by_student[submission.student]
            others = tuple(name for name in alike[facts.fingerprint] if name != submission.student)
            student = replace(_marked(submission, result, facts, rubric), same_as=others)
            results.append(replace(result, path=submission.choice.file or ""))
        else:
            student = _unmarked(submission, result)
        students.append(_as_the_teacher_says(replace(student, id=submission.id or None), rubric))
    return replace(new_report(results, strays), students=tuple(students))


def _marked(
    submission: Submission, result: SolutionResult, facts: MarkingFacts, rubric: Rubric
) -> StudentMark:
    name, choice, _ = submission
    sheet = earned(rubric, result, facts, bool(choice.is_late))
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
        review=tuple(reasons(result, facts, choice, rubric, sheet.score)),
    )


def _unmarked(submission: Submission, ungraded: Ungraded | None) -> StudentMark:
    name, choice, _ = submission
    why = f"not marked: {ungraded.reason}" if ungraded else choice.why
    message = f"{choice.file}: {why}" if choice.file else why
    return StudentMark(
        student=name,
        late=choice.is_late,
        message=message,
        needs_the_teacher=choice.is_for_the_teacher or ungraded is not None,
        review=(f"no verdict: {message}",),
    )


def _as_the_teacher_says(student: StudentMark, rubric: Rubric) -> StudentMark:
    """Apply the rubric's total, and any mark that the teacher has set for this student."""
    student = replace(student, out_of=tidy(rubric.total))
    given = rubric.marks.get(student.student, rubric.marks.get(student.id or ""))
    if given is None:
        return student
    sheet = MarkSheet(student.parts)
    sheet.move_to(given, "teacher")
    return replace(student, score=sheet.score, parts=sheet.parts)


def secrets(workspace: Workspace, others: Iterable[Path]) -> tuple[Path, ...]:
    """List what a solution may not read while it is marked."""
    return (
        *others,
        *(root / name for root in (workspace.root, SHIPPED) for name in _WITH_SOLUTIONS),
        *(_PACKAGE / name for name in _ORACLES),
        cache.folder(),  # It has other students' builds, and the sweep's answers.
        Path(tempfile.gettempdir()),  # Their folders are here. Its own is allowed by name.
    )
