"""`explain`, `try` and `debug`."""

from pathlib import Path

import click

from minejudge.cli import options, output
from minejudge.cli.output import ProgressBar
from minejudge.explaining.trying import case_for, try_once
from minejudge.explaining.views import show_tried
from minejudge.files import writing
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.plan import GradingOptions
from minejudge.judging.judge import judge_alone
from minejudge.judging.reports import new_report
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError
from minejudge.kata.verdict import Verdict
from minejudge.languages.registry import PYTHON
from minejudge.launcher import wait_for
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.repairing.diff import for_patch
from minejudge.repairing.views import show_repair
from minejudge.results.solution import SolutionResult
from minejudge.views.verdicts import show_essentials
from minejudge.views.words import quoted


@click.command()
@click.argument("path")
@click.option("--fix", is_flag=True, help="Show the change as a diff.")
@options.size
@options.grading_limits
@options.as_json
@options.gathered
def explain(
    workspace: Workspace, /, path: str, fix: bool, json_file: Path | None, grading: GradingOptions
) -> int:
    """Search for the smallest change that makes a solution pass, and say where it is.

    The change itself is kept back unless you ask for it. The file is never edited.
    """
    from minejudge.repairing.explain import grade_and_repair

    source, plan = Source(options.find_one(workspace, path)), grading.plan(workspace)
    output.refuse_to_overwrite([json_file], [source.path])
    with ProgressBar("Searching") as progress:
        result = grade_and_repair(source, plan, progress, may_reuse=fix)
    output.write_json(json_file, new_report([result]))
    boards = plan.sweeper.total if plan.sweeper else 0
    out = output.terminal(json_file)
    show_repair(out, result, source, boards, workspace.program, fix)
    if fix and result.repairs.change and not out.is_a_terminal and json_file != output.STDOUT:
        output.write_bytes(for_patch(result.repairs.change, source))
    return 0 if result.is_accepted else 1


@click.command("try")
@click.argument("path")
@options.board
@click.option("--steps", is_flag=True, help="Show the calls, and the cells that each wrote.")
@options.size
@options.grading_limits
@options.as_json
@click.option("--html", "html_file", type=options.Output(), help="Write a page to step through.")
@options.gathered
def try_(
    workspace: Workspace,
    /,
    path: str,
    steps: bool,
    json_file: Path | None,
    html_file: Path | None,
    named: options.BoardOptions,
    grading: GradingOptions,
) -> int:
    """Make one call, and show its answer and all that it printed, right or wrong.

    BOARD is EEE/EEM, or a file or - in any form that `cases add` reads. Without one, it is the
    smallest board that fails, or else a small flood.
    """
    source = Source(options.find_one(workspace, path))
    output.refuse_to_overwrite([json_file, html_file], [source.path, Path(named.board or path)])
    case, graded = _board_for(workspace, source, named, grading)
    with ProgressBar("Running") as progress:
        progress(0, 1)
        tried = try_once(
            source,
            case,
            grading.limits_on(case.expected),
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


@click.command()
@click.argument("path")
@options.board
@options.cases
@options.grading_limits
@options.gathered
def debug(
    workspace: Workspace, /, path: str, named: options.BoardOptions, grading: GradingOptions
) -> int:
    """Run a Python solution under pdb, on a board that is named as for `try`.

    It stops at the first line, or at your own breakpoint(). This run has no sandbox and no limits.
    """
    source, out = Source(options.find_one(workspace, path)), output.terminal()
    if source.language is not PYTHON:
        raise InputError(
            f"{source.name}: is {source.language.title}; debug is for Python only. "
            f"To step through it: {workspace.program} try {quoted(path)} --html steps.html"
        )
    case, graded = _board_for(workspace, source, named, grading)
    if graded and not graded.is_accepted:
        result, call = graded, graded.shown
        show_essentials(out, graded, is_brief=True)
    else:
        tried = try_once(source, case, grading.limits_on(case.expected), needs_steps=False)
        result, call = tried.result, tried.call
        show_tried(out, tried, with_steps=False)
    if call and result.verdict is not Verdict.CE:
        out.say("\nn next line, s step in, c continue, p NAME print, q quit", "dim")
        out.say("board draws the board beside the expected one\n", "dim")
        out.flush()
        build = Build(source, grading.limits)
        with writing.temporary_folder() as scratch:
            wait_for(PYTHON.debugger(build.settled_code(), call, scratch), source.path.parent)
    return 0 if result.is_accepted else 1


def _board_for(
    workspace: Workspace, source: Source, named: options.BoardOptions, grading: GradingOptions
) -> tuple[Case, SolutionResult | None]:
    """Choose the board to run: the one that was named, or else the one that a grade fails on."""
    if case := named.case(lambda: grading.cases(workspace)):
        return case, None
    with ProgressBar("Grading") as progress:
        progress(0, 1)
        graded = judge_alone(source, grading.plan(workspace), progress)
    return case_for(graded), graded
