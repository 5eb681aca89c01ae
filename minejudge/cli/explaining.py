"""`explain` and `debug`."""

from pathlib import Path
from typing import Any

import click

from minejudge.cli import options, output, streams
from minejudge.files import temporary
from minejudge.files.workspace import Workspace
from minejudge.grading.exam import Setting
from minejudge.grading.grade import grade_alone
from minejudge.grading.reporting import new_report
from minejudge.kata.errors import InputError
from minejudge.languages.registry import PYTHON
from minejudge.launcher import wait_for
from minejudge.reading import lookup
from minejudge.reading.source import Source
from minejudge.repairing.diff import for_patch
from minejudge.repairing.search import grade_and_repair
from minejudge.views.failures import show_essentials, show_repair
from minejudge.views.progress import progress_bar


@click.command(short_help="Find the faulty line, and prove it with a fix.")
@click.argument("path")
@click.option("--fix", is_flag=True, help="Show the change as a diff.")
@options.limits()
@options.as_json
@click.pass_obj
def explain(
    workspace: Workspace, /, path: str, fix: bool, json_file: Path | None, **flags: Any
) -> int:
    """Search for the smallest change that makes a Python solution pass, and say where it is.

    The change itself is kept back unless you ask for it. The file is never edited.
    """
    source, exam = Source(lookup.find_one(workspace, path)), Setting(**flags).exam(workspace)
    output.refuse_to_overwrite([json_file], [source.path])
    with progress_bar("Searching") as progress:
        result = grade_and_repair(source, exam, progress)
    output.write_json(json_file, new_report([result]))
    boards = exam.sweeper.total if exam.sweeper else 0
    out = output.terminal(json_file)
    show_repair(out, result, source, boards, workspace.program, fix)
    if fix and result.repair and not out.is_a_terminal and json_file != output.STDOUT:
        streams.write_bytes(for_patch(result.repair, source))
    return 0 if result.is_accepted else 1


@click.command(short_help="Step through the smallest failing board.")
@click.argument("path")
@options.cases
@options.limits()
@click.pass_obj
def debug(workspace: Workspace, /, path: str, **flags: Any) -> int:
    """Run a Python solution on its smallest failing board, under pdb.

    It stops at the first line, or at your own breakpoint(). This run has no sandbox and no limits.
    """
    source, out = Source(lookup.find_one(workspace, path)), output.terminal()
    if source.language is not PYTHON:
        raise InputError(f"{source.name}: is {source.language.title}; debug is for Python only")
    with progress_bar("Grading") as progress:
        progress(0, 1)
        result = grade_alone(source, Setting(**flags).exam(workspace))
    if result.is_accepted:
        out.say(f"{result.name} is accepted, so there is no failing board to debug.", "green")
        return 0
    show_essentials(out, result, is_brief=True)
    if result.shown:
        out.say("\nn next line, s step in, c continue, p NAME print, q quit", "dim")
        out.say("board draws the board beside the expected one\n", "dim")
        out.flush()
        with temporary.folder() as scratch:
            command = PYTHON.debugger(source.code, result.shown, scratch)
            wait_for(command, source.path.parent)
    return 1
