"""`cases list`, `cases check` and `cases add`."""

from collections.abc import Sequence
from pathlib import Path

import click

from minejudge.cli import output
from minejudge.cli.options import pasted
from minejudge.files import case_files
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.board import dimensions
from minejudge.kata.cases import Case
from minejudge.kata.english import plural
from minejudge.kata.errors import InputError
from minejudge.results.grade import Failure
from minejudge.views.boards import boards
from minejudge.views.terminal import Terminal

DRAWN = 10  # This many added cases are drawn as boards. The rest are only listed.

case_paths = click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")


@click.group()
def cases() -> None:
    """List, check and add cases."""


@cases.command("list")
@case_paths
@click.pass_obj
def list_cases(workspace: Workspace, /, paths: tuple[Path, ...]) -> None:
    """List the stored cases, or those in these files and folders."""
    out, total = output.terminal(), 0
    for path in case_files.find_files(paths) or workspace.case_files():
        found = case_files.read(path)
        total += len(found)
        out.say(f"{shown(path)} ({plural(len(found), 'case')})", "bold")
        for case in found:
            out.say(f"{dimensions(case.expected):>7}  {_title(case)}", hang=9)
    out.say(plural(total, "case"), "bold")


@cases.command(short_help="Check that cases are valid, right and reachable.")
@case_paths
@click.pass_obj
def check(workspace: Workspace, /, paths: tuple[Path, ...]) -> None:
    """Check that cases are valid, agree with the rules and, if standard, are reachable by play."""
    found = case_files.find_files(paths) or workspace.case_files()
    total, problems = case_files.check(found)
    if problems:
        raise InputError("\n".join(problems))
    output.terminal().say(f"All good: {plural(total, 'case')} in {plural(len(found), 'file')}.")


@cases.command(short_help="Add cases from pasted text.")
@click.argument("source", metavar="FILE", type=click.Path(path_type=Path, allow_dash=True))
@click.option(
    "--into", type=click.Path(path_type=Path), metavar="FILE", help="Default: cases/mine.json."
)
@click.pass_obj
def add(workspace: Workspace, /, source: Path, into: Path | None) -> None:
    """Add the cases in FILE, or with - those pasted into the terminal.

    Reads LeetCode's console, problem page and wrong-answer panel, leetgo's testcases.txt, Python
    literals and plain grids. The expected board is filled in by the rules.
    """
    found, left_out = pasted(source)
    out = output.terminal()
    for words in left_out:
        out.say(f"Left out {words}.", "yellow")
    add_and_show(out, into or workspace.own_cases, found, drawn=DRAWN)


def add_and_show(out: Terminal, target: Path, found: Sequence[Case], drawn: int = 0) -> None:
    is_new, backup = case_files.add(target, found)
    added = [case for case, new in zip(found, is_new, strict=True) if new]
    for number, case in enumerate(added):
        out.say(f"Added: {_title(case)}", hang=2)
        if number < drawn:
            out.show(boards(Failure(case.name, *case.position, case.expected, actual=None)))
    if len(added) < len(found):
        out.say(f"Skipped {plural(len(found) - len(added), 'case')} already there.")
    if backup:
        out.say(f"The old file had comments, so it is kept as {shown(backup)}.")
    out.say(f"{plural(len(added), 'new case')} in {shown(target)}.", "bold")


def _title(case: Case) -> str:
    return f"{case.name} (extended)" if case.extended else case.name
