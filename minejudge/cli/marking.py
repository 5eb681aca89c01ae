"""`mark`."""

import html
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from minejudge.cli import options, output
from minejudge.cli.output import ProgressBar
from minejudge.files import case_files, writing
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.plan import GradingOptions
from minejudge.kata.english import plural
from minejudge.kata.errors import errors_about
from minejudge.marking import views
from minejudge.marking.feedback import feedback_for, to_gradescope
from minejudge.marking.feedback_folder import FeedbackFolder
from minejudge.marking.gradebook import KINDS, NO_GROUPS_IN_CANVAS, Gradebook
from minejudge.marking.mark import Assignment
from minejudge.marking.mark import mark as mark_the_class
from minejudge.marking.matching import Person
from minejudge.marking.own_marks import notes_beside
from minejudge.marking.rubric import rubric_named
from minejudge.results import store
from minejudge.results.model import Report, StudentMark
from minejudge.views.terminal import Terminal
from minejudge.views.words import one_line

NO_LATENESS = (
    "this download does not tell who was. Moodle tells it in the worksheet, for --gradebook"
)
IF_NOT_POINTS = (
    "the export does not tell. If it is complete or incomplete, give --marks-as complete, or "
    "Canvas will take every mark above 0 as complete"
)


class Outputs(NamedTuple):
    """The files that `mark` was asked to write."""

    csv_file: Path | None
    gradescope: Path | None
    json_file: Path | None
    gradebook_out: Path | None


class MarkOptions(NamedTuple):
    download: Path
    rubric_name: str
    hidden_paths: Sequence[Path]
    feedback: Path | None
    gradebook: Path | None
    column: str | None
    marks_as: str | None
    replace_marks: bool
    replace_marks_of: Sequence[str]
    fresh: bool
    jobs: int | None
    no_save: bool


@click.command()
@click.argument("download", metavar="SUBMISSIONS", type=click.Path(path_type=Path))
@click.option(
    "--rubric",
    "rubric_name",
    default="rules",
    metavar="R",
    help="rules, the default: points for each rule; a TOML file that adjusts those; or cases.",
)
@click.option(
    "--hidden",
    "hidden_paths",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="FILE_OR_DIR",
    help="Cases that count too, and that no student sees; repeatable.",
)
@click.option("--csv", "csv_file", type=options.Output(), help="Write a row for each student.")
@click.option(
    "--feedback",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write a text for each student.",
)
@click.option(
    "--gradescope",
    type=options.Output(is_json=True),
    help="Take SUBMISSIONS as one student's, and write Gradescope's results.json.",
)
@click.option(
    "--gradebook",
    type=click.Path(path_type=Path),
    metavar="EXPORT",
    help="The CSV that Canvas or Moodle exported.",
)
@click.option("--gradebook-out", type=options.Output(), help="Write it back, with the marks.")
@click.option("--column", metavar="NAME", help="The gradebook's column, if there is a choice.")
@click.option(
    "--marks-as",
    type=click.Choice(KINDS),
    help="How Canvas shows the assignment: as points, the default, or as complete or incomplete.",
)
@click.option("--replace-marks", is_flag=True, help="Replace those that the gradebook has.")
@click.option(
    "--replace-marks-of",
    multiple=True,
    metavar="NAME",
    help="Replace only this student's, by name or id; repeatable.",
)
@click.option("--fresh", is_flag=True, help="Grade everyone again, even if nothing has changed.")
@options.strict
@options.grading_limits
@options.jobs
@options.as_json
@options.no_save
@options.gathered
def mark(
    workspace: Workspace, /, asked: MarkOptions, files: Outputs, grading: GradingOptions
) -> int:
    """Give each student a mark, from 0 to 100 unless the rubric has another total.

    SUBMISSIONS is a folder or a zip from Canvas or Moodle, or holds repositories, folders or files
    that are named after the students.
    """
    assignment = _assignment(asked, files)
    is_saved = not asked.no_save and not files.gradescope
    book: Gradebook | None = None
    folder: FeedbackFolder | None = None

    def prepare(people: Sequence[Person]) -> dict[str, bool]:
        nonlocal book, folder
        if asked.gradebook:
            book = Gradebook(asked.gradebook, asked.column, people, asked.marks_as)
            _replaceable(book, asked)
        if asked.feedback:
            folder = FeedbackFolder(asked.feedback, [person.name for person in people])
        if is_saved:
            writing.refuse_unless_writable(workspace.reports)
        return book.lateness() if book else {}

    with ProgressBar("Marking", counting=True) as progress:
        marked = mark_the_class(workspace, assignment, grading, asked.jobs, progress, prepare)
    report, out = marked.report, output.terminal(*files)
    output.write_json(files.json_file, report)
    if files.csv_file:
        output.write(files.csv_file, views.to_csv(report))
    if files.gradescope:
        output.write(files.gradescope, to_gradescope(report))
    views.show_marks(out, report)
    views.show_changes(out, marked)
    if is_saved:
        out.say()
        output.say_saved(workspace, store.save(report, workspace.reports), out)
    if folder:
        _write_feedback(folder, report, book, out)
    _say_whose_lateness_is_unknown(report, book, assignment.rubric.late, out)
    if book and files.gradebook_out:
        _fill_in(book, files.gradebook_out, report, asked, out)
    views.show_review(out, report)
    return 0 if all(student.score == student.out_of for student in report.students) else 1


def _assignment(asked: MarkOptions, files: Outputs) -> Assignment:
    """Check the flags against one another, and read the rubric."""
    both = [asked.gradebook, files.gradebook_out]
    if any(
        [*both, asked.column, asked.marks_as, asked.replace_marks, asked.replace_marks_of]
    ) and not all(both):
        raise click.UsageError("To fill in a gradebook, give both --gradebook and --gradebook-out.")
    rubric, hidden = rubric_named(asked.rubric_name), asked.hidden_paths
    own = [path for path in (asked.gradebook, rubric.file and rubric.file.path) if path]
    own += [notes_beside(rubric.file.path)] if rubric.file else []
    output.refuse_to_overwrite(files, [asked.download, *own, *case_files.find_files(hidden)])
    teachers_files = [path for path in [*files, *own, asked.feedback] if path]
    return Assignment(
        asked.download, rubric, hidden, teachers_files, bool(files.gradescope), asked.fresh
    )


def _replaceable(book: Gradebook, asked: MarkOptions) -> set[str]:
    """Find the ids of the rows whose marks may be replaced. Raises InputError."""
    rows: set[str] = set()
    for name in asked.replace_marks_of:
        with errors_about(f"--replace-marks-of {name}"):
            rows |= book.rows_of(name)
    return rows or (set(book.layout.rows) if asked.replace_marks else set())


def _say_whose_lateness_is_unknown(
    report: Report, book: Gradebook | None, penalty: float, out: Terminal
) -> None:
    unknown = [student.student for student in report.students if student.late is None]
    if book and book.layout.platform == "Moodle":
        heading = "Taken as on time, as the worksheet's Status could not be read for lateness"
        _show_lists(out, {heading: unknown})
    elif unknown and penalty:
        _show_lists(out, {"Nobody lost points for being late": [NO_LATENESS]})


def _fill_in(
    book: Gradebook, path: Path, report: Report, asked: MarkOptions, out: Terminal
) -> None:
    def as_html(student: StudentMark) -> str:
        return html.escape(feedback_for(student, report.solution(student.student)), quote=False)

    filled = book.filled(report.students, as_html, _replaceable(book, asked))
    output.write(path, filled.data)
    out.say(f"\nWrote {shown(path)}, with {plural(filled.marks, 'mark')} filled in.", "bold")
    if not book.is_unicode:
        out.say(
            "Like the export, it is not in UTF-8: choose its encoding as you upload it.", indent=2
        )
    is_canvas = book.layout.platform == "Canvas"
    if book.is_complete_or_not:
        out.say("The assignment is complete or incomplete: only a full mark is complete.", indent=2)
    lists = {
        "Assumed to be marked in points": [IF_NOT_POINTS]
        if is_canvas and not (asked.marks_as or book.is_complete_or_not)
        else [],
        "Replaced": filled.replaced,
        "Kept as it was, unless you give --replace-marks or --replace-marks-of": filled.kept,
        "No mark, so left as it was": filled.unmarked,
        "Left as it was, as the gradebook and the download disagree": filled.disagreeing,
        "In the gradebook only": filled.only_in_the_gradebook,
        "In the download only": filled.only_in_the_download,
    }
    _show_lists(out, lists)
    if is_canvas and filled.disagreeing:
        out.say(NO_GROUPS_IN_CANVAS, indent=2)


def _write_feedback(
    folder: FeedbackFolder, report: Report, book: Gradebook | None, out: Terminal
) -> None:
    students = [book.scaled(mark) if book else mark for mark in report.students]
    written = folder.write(
        {mark.student: feedback_for(mark, report.solution(mark.student)) for mark in students}
    )
    out.say(f"Wrote a text for each student to {shown(folder.path)}.", "dim")
    outdated = [f"{name} (the new text is in {new})" for name, new in written.outdated.items()]
    lists = {
        "Kept as you edited it": written.edited,
        "Kept as you edited it, but out of date": outdated,
        "Stale, from an earlier run": written.stale,
    }
    _show_lists(out, lists)


def _show_lists(out: Terminal, lists: Mapping[str, Sequence[str]]) -> None:
    for heading, names in lists.items():
        if names:
            line = one_line(f"{heading}: {'; '.join(names)}.")
            if out.is_quiet:  # Stdout holds a file, so this goes to stderr.
                print(line, file=sys.stderr)
            out.say(line, "yellow", indent=2, hang=2)
