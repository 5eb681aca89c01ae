"""`new`, `watch` and `fuzz`."""

import os
import re
import shlex
import time
from pathlib import Path
from typing import Any

import click

from minejudge.cli import options, output
from minejudge.cli.cases import add_and_show
from minejudge.cli.judging import Flags, grade_and_show
from minejudge.cli.workspace import Workspace, shown
from minejudge.grading.sweep import Sweeper
from minejudge.kata import files
from minejudge.kata.board import Position, dimensions
from minejudge.kata.cases import solved
from minejudge.kata.files import InputError
from minejudge.kata.stub import stub
from minejudge.kata.verdict import Verdict
from minejudge.runner.discovery import Solution, helpers_of
from minejudge.runner.runner import Runner
from minejudge.views.progress import progress_bar
from minejudge.views.verdicts import show_failures


@click.command(short_help="Start a solution file.")
@click.argument("name")
@click.option("--leetcode", is_flag=True, help="Use LeetCode's class form.")
@click.pass_obj
def new(workspace: Workspace, /, name: str, leetcode: bool) -> None:
    """Write solutions/NAME.py: a typed stub with the rules in brief. Never overwrites."""
    name = name.removesuffix(".py")
    if not re.fullmatch(r"(?![_.\s-]|test_)[^/\\:\0-\x1f]+", name):
        raise InputError(
            f"{name!r}: give a plain file name that does not start with _ . - or test_"
        )
    path = workspace.solutions / f"{name}.py"
    if not files.create(path, stub(leetcode)):
        raise InputError(
            f"{shown(path)}: exists already, and is left as it is; choose another name"
        )
    command = f"{workspace.program} watch {shlex.quote(name)}"
    output.terminal().say(f"Wrote {shown(path)}. To have it graded on every save:\n  {command}")


@click.command(short_help="Grade again on every save.")
@options.paths
@options.cases
@options.strict
@options.limits()
@click.pass_obj
def watch(workspace: Workspace, /, paths: tuple[str, ...], **given: Any) -> None:
    """Grade solutions, and again whenever one is saved. Ctrl-C stops."""
    import watchfiles

    flags, out = Flags(**given), output.terminal()
    solutions, _ = workspace.find(paths)
    # Folders, not files: an editor that saves by renaming leaves a watch on the old file behind.
    trees = (
        [Path(path) for path in paths if os.path.isdir(path)] if paths else [workspace.solutions]
    )
    places = [*trees, *(solution.path.resolve().parent for solution in solutions)]
    changes = watchfiles.watch(
        *{place.resolve() for place in places if place.is_dir()},
        watch_filter=lambda _, path: path.endswith(".py") and os.path.basename(path)[0] != ".",
        recursive=bool(trees),
        rust_timeout=100,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    next(changes)  # The watch starts here, so that a save during the first grading is seen.

    def regrade(saved: set[Path]) -> None:
        try:
            if not (due := _affected(workspace.find(paths)[0], saved)):
                return
            out.say(f"--- {time.strftime('%H:%M:%S')} ---", "dim")
            grade_and_show(workspace, due, [], flags)
        except InputError as error:
            out.say(f"Error: {error}", "red")
        out.say("Watching for saves. Ctrl-C stops.\n", "dim")

    regrade({solution.path.resolve() for solution in solutions})
    for batch in changes:
        if batch:
            regrade({Path(path).resolve() for _, path in batch})


def _affected(solutions: list[Solution], saved: set[Path]) -> list[Solution]:
    """The solutions that were saved, or that import a file that was."""
    return [
        solution
        for solution in solutions
        if not saved.isdisjoint(
            path.resolve() for path in [solution.path, *helpers_of(solution.path)]
        )
    ]


@click.command(short_help="Search at random for a failing board.")
@options.paths
@click.option(
    "--seconds",
    cls=options.Unranged,
    type=options.Seconds(),
    default=10,
    metavar="S",
    help="For each solution; default 10.",
)
@click.option("--seed", type=int, metavar="N", help="Repeat an earlier search.")
@click.option("--save", is_flag=True, help="Add what is found to cases/mine.json.")
@options.limits()
@click.pass_obj
def fuzz(
    workspace: Workspace,
    /,
    paths: tuple[str, ...],
    seconds: float,
    seed: int | None,
    save: bool,
    **given: Any,
) -> int:
    """Search with hypothesis for a failing board, then shrink and diagnose it."""
    from minejudge.grading.fuzz import fuzz as search

    solutions, _ = workspace.find(paths)
    seed = int.from_bytes(os.urandom(3)) if seed is None else seed
    out, sweeper, failed = output.terminal(), Sweeper(), False
    out.say(f"Searching with --seed {seed}", "dim")
    for done, solution in enumerate(solutions):
        with (
            Runner(solution, Flags(**given).limits) as runner,
            progress_bar("Fuzzing", counting=True) as bar,
        ):
            bar(done, len(solutions))
            result = search(runner, sweeper, seconds, seed)
        failed |= result.verdict is not Verdict.AC
        show_failures(out, [result])
        if result.sweep and result.verdict is Verdict.AC:
            out.say(f"{result.name}: no failure on {result.sweep.run:,} boards.", "green")
        if save and (found := result.counterexample or result.failure):
            name = f"{dimensions(found.board)} board that broke {result.name}"
            add_and_show(
                out, workspace.own_cases, [solved(name, Position(found.board, found.click))]
            )
    return int(failed)
