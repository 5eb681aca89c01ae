"""`explain`, `try` and `debug`."""

from pathlib import Path
from typing import Any

import click

from minejudge.cli import options, output
from minejudge.cli.output import ProgressBar
from minejudge.explaining.trying import case_for, try_once
from minejudge.explaining.views import show_tried
from minejudge.files import writing
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.grade import grade_alone
from minejudge.grading.parallel import new_report
from minejudge.grading.plan import GradingOptions
from minejudge.kata.board import Cell
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError
from minejudge.kata.verdict import Verdict
from minejudge.languages.registry import PYTHON
from minejudge.launcher import wait_for
from minejudge.reading import lookup
from minejudge.reading.source import Source
from minejudge.repairing.diff import for_patch
from minejudge.repairing.views import show_repair
from minejudge.results.model import SolutionResult
from minejudge.views.verdicts import show_essentials
from minejudge.views.words import quoted


@click.command(short_help="Find the faulty line, and prove it with a fix.")
@click.argument("path")
@click.option("--fix", is_flag=True, help="Show the change as a diff.")
@options.size
@options.grading_limits
@options.as_json
@click.pass_obj
def explain(
    workspace: Workspace, /, path: str, fix: bool, json_file: Path | None, **flags: Any
) -> int:
    """Search for the smallest change that makes a solution pass, and say where it is.

    The change itself is kept back unless you ask for it. The file is never edited.
    """
    from minejudge.repairing.search import grade_and_repair

    source, plan = Source(lookup.find_one(workspace, path)), GradingOptions(**flags).plan(workspace)
    output.refuse_to_overwrite([json_file], [source.path])
    with ProgressBar("Searching") as progress:
        result = grade_and_repair(source, plan, progress)
    output.write_json(json_file, new_report([result]))
    boards = plan.sweeper.total if plan.sweeper else 0
    out = output.terminal(json_file)
    show_repair(out, result, source, boards, workspace.program, fix)
    if fix and result.change and not out.is_a_terminal and json_file != output.STDOUT:
        output.write_bytes(for_patch(result.change, source))
    return 0 if result.is_accepted else 1


@click.command("try", short_help="Run it on one board, and see each step.")
@click.argument("path")
@options.parameters
@click.option("--steps", is_flag=True, help="Show the calls, and the cells that each wrote.")
@options.size
@options.grading_limits
@options.as_json
@click.option("--html", "html_file", type=options.Output(), help="Write a page to step through.")
@click.pass_obj
def try_(
    workspace: Workspace,
    /,
    path: str,
    steps: bool,
    json_file: Path | None,
    html_file: Path | None,
    **flags: Any,
) -> int:
    """Make one call, and show its answer and all that it printed, right or wrong.

    BOARD is EEE/EEM, or a file or - in any form that `cases add` reads. Without one, it is the
    smallest board that fails, or else a small flood.
    """
    source = Source(lookup.find_one(workspace, path))
    output.refuse_to_overwrite([json_file, html_file], [source.path, Path(flags["board"] or path)])
    case, grading_options, graded = _board_for(workspace, source, **flags)
    with ProgressBar("Running") as progress:
        progress(0, 1)
        tried = try_once(
            source,
            case,
            grading_options.limits_on(case.expected),
            bool(steps or json_file or html_file),
        )
    tried = tried.beside(graded) if graded else tried
    out = output.terminal(json_file, html_file)
    show_tried(out, tried, steps)
    output.write_json(json_file, tried.as_data())
    if html_file:
        from minejudge.explaining.views import step_page

        output.write(html_file, step_page(tried))
        purpose = "step through this call" if tried.recording else "see the boards and the code"
        out.say(f"Wrote {shown(html_file)}. Open it in a browser to {purpose}.")
    return 0 if tried.result.is_accepted else 1


@click.command(short_help="Step through a board under pdb.")
@click.argument("path")
@options.parameters
@options.cases
@options.grading_limits
@click.pass_obj
def debug(workspace: Workspace, /, path: str, **flags: Any) -> int:
    """Run a Python solution under pdb, on a board that is named as for `try`.

    It stops at the first line, or at your own breakpoint(). This run has no sandbox and no limits.
    """
    source, out = Source(lookup.find_one(workspace, path)), output.terminal()
    if source.language is not PYTHON:
        raise InputError(
            f"{source.name}: is {source.language.title}; debug is for Python only. "
            f"To step through it: {workspace.program} try {quoted(path)} --html steps.html"
        )
    case, grading_options, graded = _board_for(workspace, source, **flags)
    if graded and not graded.is_accepted:
        result, call = graded, graded.shown
        show_essentials(out, graded, is_brief=True)
    else:
        tried = try_once(source, case, grading_options.limits_on(case.expected), needs_steps=False)
        result, call = tried.result, tried.call
        show_tried(out, tried, with_steps=False)
    if call and result.verdict is not Verdict.CE:
        out.say("\nn next line, s step in, c continue, p NAME print, q quit", "dim")
        out.say("board draws the board beside the expected one\n", "dim")
        out.flush()
        with writing.temporary_folder() as scratch:
            wait_for(PYTHON.debugger(source.code, call, scratch), source.path.parent)
    return 0 if result.is_accepted else 1


def _board_for(
    workspace: Workspace,
    source: Source,
    board: str | None,
    cell: Cell | None,
    name: str | None,
    **flags: Any,
) -> tuple[Case, GradingOptions, SolutionResult | None]:
    """Choose the board to run: the one that was named, or else the one that a grade fails on."""
    grading_options = GradingOptions(**flags)
    stored = grading_options.cases(workspace) if name and board is None else []
    if case := options.named_case(board, cell, name, stored):
        return case, grading_options, None
    with ProgressBar("Grading") as progress:
        progress(0, 1)
        graded = grade_alone(source, grading_options.plan(workspace), progress)
    return case_for(graded), grading_options, graded
