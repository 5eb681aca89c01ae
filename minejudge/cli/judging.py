"""`run` and `grade`."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from minejudge.cli import options, output
from minejudge.cli.workspace import Workspace, shown
from minejudge.grading.grade import Exam, Grading
from minejudge.kata import case_files
from minejudge.kata.files import InputError
from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.results.model import Report
from minejudge.runner.discovery import Skipped, Solution
from minejudge.runner.limits import Limits
from minejudge.views.progress import progress_bar

if TYPE_CHECKING:
    from minejudge.views.terminal import Terminal

TIMED_FAMILIES = ("empty", "sparse", "serpentine")
TIMED_SIZE = 200


@dataclass(frozen=True)
class Flags:
    case_paths: tuple[Path, ...] = ()
    strict: bool = False
    time_limit: float | None = None
    memory_limit: int | None = None
    jobs: int | None = None
    junit_file: Path | None = None
    csv_file: Path | None = None
    json_file: Path | None = None

    @property
    def outputs(self) -> list[Path]:
        return [path for path in (self.junit_file, self.csv_file, self.json_file) if path]

    @property
    def limits(self) -> Limits:
        return Limits(self.time_limit or Limits.seconds, self.memory_limit or Limits.memory_mb)


grading_options = options.stacked(
    options.paths,
    options.cases,
    options.strict,
    options.limits(),
    click.option(
        "--jobs", type=click.IntRange(1), metavar="N", help="Solutions at once; default one a core."
    ),
    click.option("--junit", "junit_file", type=options.Output(), help="Write JUnit XML."),
    click.option("--csv", "csv_file", type=options.Output(), help="Write a row for each solution."),
    options.as_json,
)


@click.command(short_help="Grade, time and save a report (the default).")
@grading_options
@options.no_save
@click.pass_obj
def run(workspace: Workspace, /, paths: tuple[str, ...], no_save: bool, **given: Any) -> int:
    """Grade solutions, time the accepted ones on large boards, and say what changed.

    The limits are those of grading; timing has larger ones of its own.
    """
    from minejudge.timing.bench import Plan, bench
    from minejudge.timing.rounds import limits_for
    from minejudge.views.timings import show_leaderboard
    from minejudge.views.verdicts import show_failures

    flags, (solutions, skipped) = Flags(**given), workspace.find(paths)
    report = graded = grade_and_show(workspace, solutions, skipped, flags)
    out = output.terminal(*flags.outputs)
    if accepted := sum(result.verdict is Verdict.AC for result in graded.solutions):
        limits = limits_for(TIMED_SIZE, None, None)
        plan = Plan(TIMED_FAMILIES, [TIMED_SIZE], limits, 3, 2, seconds=max(8, 1.6 * accepted))
        with progress_bar("Timing") as progress:
            results, benchmarks = bench(
                list(zip(solutions, graded.solutions, strict=True)), plan, progress
            )
        report = replace(graded, solutions=tuple(results), benchmarks=tuple(benchmarks))
        out.say()
        pairs = zip(graded.solutions, results, strict=True)
        show_failures(out, [now for before, now in pairs if before.verdict is Verdict.AC])
        if any(result.verdict is Verdict.AC for result in results):
            show_leaderboard(out, report)
    _export(report, flags)
    earlier = store.saved(workspace.reports)
    if not no_save:
        output.save(workspace, report, out)
    if earlier:
        _show_changes(out, earlier[-1], report)
    return int(not report.all_accepted)


@click.command(short_help="Give verdicts, and explain each wrong answer.")
@grading_options
@click.pass_obj
def grade(workspace: Workspace, /, paths: tuple[str, ...], **given: Any) -> int:
    """Grade solutions on the stored cases and on generated boards.

    A wrong answer comes with the smallest failing board found and the likely mistake.
    """
    flags = Flags(**given)
    report = grade_and_show(workspace, *workspace.find(paths), flags)
    _export(report, flags)
    return int(not report.all_accepted)


def grade_and_show(
    workspace: Workspace, solutions: list[Solution], skipped: list[Skipped], flags: Flags
) -> Report:
    paths = case_files.find_files(flags.case_paths) or workspace.case_files()
    for path in flags.outputs:
        if any(path.resolve() == each.resolve() for each in paths):
            raise InputError(f"{path}: holds cases, and would be overwritten; choose another name")
    cases = [case for path in paths for case in case_files.read(path)]
    exam = Exam(cases, flags.limits, flags.strict, generated=not flags.case_paths)
    with Grading(solutions, exam, flags.jobs or _cores()) as grading:
        # Importing rich takes as long as starting a worker, so the two overlap.
        from minejudge.views.verdicts import show_verdicts

        with progress_bar("Grading", counting=True) as progress:
            report = output.new_report(grading.results(progress), skipped)
    show_verdicts(output.terminal(*flags.outputs), report.solutions, report.skipped)
    return report


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def _export(report: Report, flags: Flags) -> None:
    output.write_json(flags.json_file, report)
    if flags.junit_file or flags.csv_file:
        from minejudge.views.exports import to_csv, to_junit

        for path, render in (flags.junit_file, to_junit), (flags.csv_file, to_csv):
            if path:
                output.write(path, render(report.solutions))


def _show_changes(out: "Terminal", last: Path, report: Report) -> None:
    from minejudge.timing.compare import compare
    from minejudge.views.timings import show_changes

    out.say()
    try:
        show_changes(out, compare(store.load(last), report, shown(last), "this run"))
    except InputError as error:
        out.say(f"Not compared with the last report. {error}", "yellow")
