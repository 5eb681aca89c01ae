"""`new`, `watch` and `fuzz`."""

import gc
import os
import re
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import click

from minejudge.cli import options, output
from minejudge.cli.case_commands import add_and_show
from minejudge.cli.judging import grade_all
from minejudge.cli.output import ProgressBar
from minejudge.files import writing
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.plan import GradingOptions
from minejudge.judging.judge import explained, opened
from minejudge.judging.reports import exit_status, new_report
from minejudge.kata.board import dimensions
from minejudge.kata.cases import in_its_suite, solved
from minejudge.kata.errors import InputError, NoVerdictError
from minejudge.languages import registry
from minejudge.reading.source import Solution, Source, Ungraded
from minejudge.results.solution import SolutionResult
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_failures, show_on_one_screen, show_verdict_and_board
from minejudge.views.words import quoted
from minejudge.workbench.state import WorkbenchState
from minejudge.workbench.watching import Watcher


@click.command()
@click.argument("name")
@options.language
@click.option("--leetcode", is_flag=True, help="In Python, use LeetCode's class form.")
@options.gathered
def new(workspace: Workspace, /, name: str, language: str | None, leetcode: bool) -> None:
    """Write a stub to solutions/, with the rules in brief. Never overwrites."""
    if not re.fullmatch(r"(?![_.\s-]|test_)[^/\\:\0-\x1f]+", name):
        rule = "give a plain file name that does not start with _ . - or test_"
        raise InputError(f"{name!r}: {rule}")
    named = registry.by_suffix(Path(name))
    chosen = registry.LANGUAGES[language] if language else named or registry.PYTHON
    path = workspace.solutions / (name if named is chosen else name + chosen.suffixes[0])
    if not writing.create(path, chosen.stub(leetcode)):
        raise InputError(
            f"{shown(path)}: exists already, and is left as it is; choose another name"
        )
    known_as = path.stem if chosen is registry.PYTHON else path.name
    command = f"{workspace.program} watch {quoted(known_as)}"
    output.terminal().say(f"Wrote {shown(path)}. To have it graded on every save:\n  {command}")


@click.command()
@options.paths
@click.option("--web", is_flag=True, help="Open the workbench, to step through it in a browser.")
@click.option(
    "--port",
    cls=options.OptionWithoutRange,
    type=click.IntRange(0, 65535),
    metavar="N",
    help="For --web. Default: 0, which is any that is free.",
)
@click.option("--no-browser", is_flag=True, help="For --web: only print the address.")
@options.cases
@options.strict
@options.grading_limits
@options.gathered
def watch(
    workspace: Workspace,
    /,
    paths: tuple[str, ...],
    web: bool,
    port: int | None,
    no_browser: bool,
    grading: GradingOptions,
) -> None:
    """Grade solutions, and again whenever one is saved. Ctrl-C stops."""
    if not web and (port is not None or no_browser):
        raise click.UsageError("--port and --no-browser go with --web.")
    found = {text: options.find(workspace, [text]).solutions for text in paths if "@" in text}
    past = {text: found[text][0] for text in found if found[text][0].typed_as}
    present = [text for text in paths if text not in past]
    watcher = Watcher(workspace, present, grading.case_paths, list(past.values()))
    with WorkbenchState(workspace, grading) as workbench, ExitStack() as stack:
        workbench.follow(watcher.snapshot)
        address = ""
        if web:
            from minejudge.workbench.server import serving

            address = stack.enter_context(serving(workbench, port or 0))
            print(address, flush=True)
        if web and not no_browser:
            threading.Thread(target=click.launch, args=[address], daemon=True).start()
        _grade_every_save(watcher, workbench, address)


class _OutOfDateError(Exception):
    """The files have changed while they were being graded."""


def _grade_every_save(watcher: Watcher, workbench: WorkbenchState, address: str) -> None:
    out, problem = output.terminal(), ""
    while not output.output_error():
        due = workbench.follow(watcher.snapshot)
        if due or problem != watcher.snapshot.problem:
            out.say(f"--- {time.strftime('%H:%M:%S')} ---", "dim")
            if problem := watcher.snapshot.problem:
                out.say(problem, "yellow")
            try:
                _grade(due, watcher, workbench, out)
            except _OutOfDateError:
                continue
            if address:
                out.say(f"The workbench is at {address}")
            out.say("Watching for saves. Ctrl-C stops.", "dim")
            out.flush()
            gc.collect()  # The judge collects seldom, which suits a command that ends.
        watcher.wait_for_a_change()


def _grade(due: list[Solution], watcher: Watcher, workbench: WorkbenchState, out: Terminal) -> None:
    announced, skipped = None, watcher.snapshot.skipped

    def announce(result: SolutionResult) -> None:
        nonlocal announced
        workbench.note_grades([result], is_done=False)
        if len(due) == 1:
            announced = result.name
            show_verdict_and_board(out, result, is_brief=True)

    def stop_if_changed() -> None:
        if watcher.has_changed():
            raise _OutOfDateError

    if not due:
        return
    try:
        _, graded = grade_all(
            workbench.workspace, due, workbench.grading_options, None, announce, stop_if_changed
        )
    except InputError as error:  # A case file has a slip in it.
        workbench.note_grades([Ungraded(solution, str(error)) for solution in due])
        out.say(f"Error: {error}", "red")
    else:
        workbench.note_grades(graded)
        show_on_one_screen(out, new_report(graded, skipped), announced)


@click.command()
@options.paths
@click.option(
    "--seconds",
    cls=options.OptionWithoutRange,
    type=options.Seconds(),
    default=10,
    metavar="S",
    help="For each solution; default 10.",
)
@click.option("--seed", type=int, metavar="N", help="Repeat an earlier search.")
@click.option("--save", is_flag=True, help="Add what is found to cases/mine.json.")
@options.size
@options.limits()
@options.gathered
def fuzz(
    workspace: Workspace,
    /,
    paths: tuple[str, ...],
    seconds: float,
    seed: int | None,
    save: bool,
    grading: GradingOptions,
) -> int:
    """Search with hypothesis for a failing board, then shrink and diagnose it."""
    from minejudge.grading.fuzz import fuzz as search
    from minejudge.views.verdicts import show_skipped

    solutions, skipped = options.find(workspace, paths)
    seed = int.from_bytes(os.urandom(3)) if seed is None else seed
    out, plan = output.terminal(), grading.plan_of([])
    out.say(f"Searching with --seed {seed}", "dim")
    show_skipped(out, [(shown(path), reason) for path, reason in skipped])
    results: list[SolutionResult | Ungraded] = []
    for done, solution in enumerate(solutions):
        try:
            with (
                ProgressBar("Fuzzing", counting=True) as bar,
                plan.slots.shared(),
                opened(Source(solution), plan.limits, cores=1) as (build, runner),
            ):
                bar(done, len(solutions))
                result = explained(search(build, runner, plan, seconds, seed), build, runner, plan)
        except NoVerdictError as error:
            results.append(Ungraded(solution, str(error)))
            show_skipped(out, [(shown(solution.path), f"no verdict: {error}")])
            continue
        results.append(result)
        if result.is_accepted and result.grade.sweep:
            out.say(f"{result.name}: no failure on {result.grade.sweep.run:,} boards.", "green")
            continue
        show_failures(out, [result], workspace.program)
        if save and (found := result.shown):
            name = f"{dimensions(found.board)} board that broke {result.name}"
            case = solved(name, found.position)
            add_and_show(out, workspace.own_cases, [in_its_suite(case)])
        elif not result.grade.is_found_by_grade:
            out.say(
                f"To keep this board for `grade` and `explain`: add --seed {seed} --save", "dim"
            )
    return exit_status(results)
