"""`run` and `grade`."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

import click

from minejudge.cli import options, output
from minejudge.cli.output import ProgressBar
from minejudge.files.workspace import Workspace
from minejudge.grading.plan import GradingOptions, GradingPlan
from minejudge.judging.judge import judge
from minejudge.judging.parallel import ParallelJudge
from minejudge.kata.families import HEADLINE
from minejudge.reading import lookup
from minejudge.reading.source import Solution, Ungraded
from minejudge.results.solution import SolutionResult

if TYPE_CHECKING:
    from minejudge.results.model import Report
    from minejudge.views.terminal import Terminal


# These are slow to import, so that is done while the first solutions run.
_NEEDED_AFTERWARDS = ("minejudge.views.verdicts", "minejudge.judging.reports")


class Exports(NamedTuple):
    junit_file: Path | None
    csv_file: Path | None
    json_file: Path | None

    def write(self, report: "Report") -> None:
        output.write_json(self.json_file, report)
        if self.junit_file or self.csv_file:
            from minejudge.views.exports import to_csv, to_junit

            if self.junit_file:
                output.write(self.junit_file, to_junit(report))
            if self.csv_file:
                output.write(self.csv_file, to_csv(report))


grading_flags = options.stacked(
    options.paths,
    options.cases,
    options.strict,
    options.grading_limits,
    options.jobs,
    click.option("--junit", "junit_file", type=options.Output(), help="Write JUnit XML."),
    click.option("--csv", "csv_file", type=options.Output(), help="Write a row for each solution."),
    options.as_json,
)


@click.command()
@grading_flags
@options.no_save
@options.gathered
def run(
    workspace: Workspace,
    /,
    paths: tuple[str, ...],
    jobs: int | None,
    no_save: bool,
    exports: Exports,
    grading: GradingOptions,
) -> int:
    """Grade solutions, time the accepted ones on large boards, and say what changed.

    The limits are those of grading. Timing has larger ones of its own.
    """
    chosen = options.find(workspace, paths, may_show_the_shipped=True)
    plan, outcomes, announced = _grade(workspace, chosen, jobs, exports, grading, _prepare_timing)
    from minejudge.cli.after_grading import time_and_compare
    from minejudge.judging.reports import exit_status, new_report

    out = output.terminal(*exports)
    _show(out, workspace, new_report(outcomes, chosen.skipped), announced)
    timed = time_and_compare(
        workspace, chosen, outcomes, plan, out, exports.write, is_saved=not no_save
    )
    return exit_status(timed)


@click.command()
@grading_flags
@options.size
@options.gathered
def grade(
    workspace: Workspace,
    /,
    paths: tuple[str, ...],
    jobs: int | None,
    exports: Exports,
    grading: GradingOptions,
) -> int:
    """Grade solutions on the stored cases and on generated boards.

    A wrong answer comes with the smallest failing board found, and the likely mistake.
    """
    chosen = options.find(workspace, paths)
    _, outcomes, announced = _grade(workspace, chosen, jobs, exports, grading)
    from minejudge.judging.reports import exit_status, new_report

    report = new_report(outcomes, chosen.skipped)
    exports.write(report)
    _show(output.terminal(*exports), workspace, report, announced)
    return exit_status(outcomes)


def _prepare_timing() -> None:
    """Import the timing code and make its boards, in the time that is spent waiting for grades."""
    import_module("minejudge.cli.after_grading")
    from minejudge.timing.boards import kept_board

    for board in HEADLINE:
        kept_board(*board)


def _grade(
    workspace: Workspace,
    chosen: lookup.Chosen,
    jobs: int | None,
    exports: Exports,
    grading: GradingOptions,
    meanwhile: Callable[[], object] = lambda: None,
) -> tuple[GradingPlan, list[SolutionResult | Ungraded], str | None]:
    """Grade as the flags say. The last item names a solution that has been announced."""
    inputs = [
        *grading.case_files(workspace),
        *(solution.path for solution in chosen.solutions),
    ]
    output.refuse_to_overwrite(exports, inputs)
    announced: list[str] = []

    def announce(result: SolutionResult) -> None:
        from minejudge.views.verdicts import show_verdict_and_board

        # In a pipe, several failures keep the order of their names.
        if not announced and (sys.stdout.isatty() or len(chosen.solutions) == 1):
            announced.append(result.name)
            show_verdict_and_board(output.terminal(*exports), result)

    plan, outcomes = grade_all(workspace, chosen.solutions, grading, jobs, announce, meanwhile)
    return plan, outcomes, next(iter(announced), None)


def grade_all(
    workspace: Workspace,
    solutions: Sequence[Solution],
    grading: GradingOptions,
    jobs: int | None = None,
    announce: Callable[[SolutionResult], None] = lambda result: None,
    meanwhile: Callable[[], object] = lambda: None,
) -> tuple[GradingPlan, list[SolutionResult | Ungraded]]:
    """Grade solutions side by side. The cases are read while the first workers start.

    `announce` is called on this thread, with each failure whose story is still to come.
    """
    early: SimpleQueue[SolutionResult] = SimpleQueue()
    with ParallelJudge(solutions, grading.limits, jobs, judge) as grader:
        plan = grading.plan(workspace)
        grader.begin(replace(plan, announce=early.put))
        for module in _NEEDED_AFTERWARDS:
            import_module(module)

        with ProgressBar("Grading", counting=True) as bar:

            def progress(done: float, total: float) -> None:
                meanwhile()
                while not early.empty():
                    with bar.hidden():
                        announce(early.get())
                bar(done, total)

            return plan, grader.results(progress)


def _show(out: "Terminal", workspace: Workspace, report: "Report", announced: str | None) -> None:
    from minejudge.views.verdicts import show_verdicts

    if report.solutions:
        show_verdicts(out, report, workspace.program, announced)
