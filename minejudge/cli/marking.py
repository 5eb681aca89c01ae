"""`mark`."""

from pathlib import Path
from typing import Any

import click

from minejudge.cli import options, output
from minejudge.files import case_files, inputs, writing
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.exam import Setting
from minejudge.kata.errors import InputError
from minejudge.marking.mark import mark as mark_the_class
from minejudge.results import store
from minejudge.views import marks
from minejudge.views.progress import progress_bar


@click.command(short_help="Mark a class: one row and one feedback text a student.")
@click.argument("download", metavar="SUBMISSIONS", type=click.Path(path_type=Path))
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
    type=options.Output(),
    help="Take SUBMISSIONS as one student's, and write Gradescope's results.json.",
)
@options.strict
@options.limits()
@options.jobs
@options.as_json
@options.no_save
@click.pass_obj
def mark(
    workspace: Workspace,
    /,
    download: Path,
    hidden_paths: tuple[Path, ...],
    csv_file: Path | None,
    feedback: Path | None,
    gradescope: Path | None,
    jobs: int | None,
    json_file: Path | None,
    no_save: bool,
    **flags: Any,
) -> int:
    """Give each student a mark from 0 to 100.

    SUBMISSIONS is a folder or a zip from Canvas, Moodle or GitHub Classroom, or holds folders or
    files that are named after the students.
    """
    files = [csv_file, gradescope, json_file]
    output.refuse_to_overwrite(files, [download, *case_files.find_files(hidden_paths)])
    with progress_bar("Marking", counting=True) as progress:
        report = mark_the_class(
            workspace,
            download,
            Setting(**flags),
            hidden_paths=hidden_paths,
            outputs=[path for path in [*files, feedback] if path],
            is_one_student=gradescope is not None,
            jobs=jobs,
            progress=progress,
        )
    out = output.terminal(*files)
    output.write_json(json_file, report)
    if csv_file:
        output.write(csv_file, marks.to_csv(report))
    if gradescope:
        output.write(gradescope, marks.to_gradescope(report))
    marks.show_marks(out, report)
    if not no_save and not gradescope:
        out.say()
        output.say_saved(workspace, store.save(report, workspace.reports), out)
    if feedback:
        _write_feedback(feedback, marks.feedback_files(report))
        out.say(f"Wrote a text for each student to {shown(feedback)}.", "dim")
    return 0 if all(each.verdict and each.score == 100 for each in report.students) else 1


def _write_feedback(folder: Path, texts: dict[str, str]) -> None:
    """Earlier feedback is replaced, but no other file is."""
    for path in (folder / name for name in texts):
        if path.exists() and not inputs.read_text(path).startswith(marks.FEEDBACK_OPENS):
            raise InputError(f"{path}: is not feedback of ours to replace; choose another folder")
    for name, text in texts.items():
        writing.write(folder / name, text)
