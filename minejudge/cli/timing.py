"""`bench`, `compare`, `profile` and `report`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from minejudge.cli import options, output
from minejudge.cli.judging import grade_all
from minejudge.cli.output import ProgressBar
from minejudge.files import inputs, writing
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.long_runs import no_progress
from minejudge.grading.plan import GradingOptions
from minejudge.judging import benchmarking
from minejudge.judging.reports import exit_status, new_report
from minejudge.judging.timed_failures import followed_up
from minejudge.kata.english import listed
from minejudge.kata.errors import InputError, NoVerdictError
from minejudge.kata.families import FAMILIES, HEADLINE_SIZE, MAX_SIZE
from minejudge.reading import lookup
from minejudge.reading.source import Source
from minejudge.results import store
from minejudge.results.comparison import Comparison
from minejudge.results.solution import SolutionResult
from minejudge.timing import profiling
from minejudge.timing.bench import BenchOptions, entrant_for
from minejudge.timing.decision import summarise
from minejudge.timing.failures import fails_only_beyond_the_kata
from minejudge.timing.git import NotInRevisionError
from minejudge.timing.race import is_right, mark_as_timed_here, race
from minejudge.timing.versions import (
    Versions,
    compare_reports,
    last_report,
    names_reports,
    report_path,
    split_version,
)
from minejudge.views.changes import show_comparison
from minejudge.views.terminal import Terminal
from minejudge.views.timings import show_every_measurement, show_profile, show_summary
from minejudge.views.verdicts import show_beyond_the_kata, show_failures, show_notes, show_skipped


@click.command(short_help="Time solutions on families of large boards.")
@options.paths
@options.boards("25, 50, 100 and 200", "all")
@click.option("--quick", is_flag=True, help="Fewer rounds, and only four boards of 200x200.")
@click.option(
    "--budget",
    cls=options.OptionWithoutRange,
    type=options.Seconds(),
    metavar="SECONDS",
    help="Stop after this long.",
)
@click.option("--full", is_flag=True, help="Print every measurement after the summary.")
@options.limits("5, and 10 more per million cells", "4096")
@options.as_json
@options.no_save
@options.gathered
def bench(
    workspace: Workspace,
    /,
    paths: tuple[str, ...],
    full: bool,
    json_file: Path | None,
    no_save: bool,
    asked: BenchOptions,
) -> int:
    """Time solutions, check every timed answer, and say how time grows with the board.

    Takes about a minute: slow boards get fewer rounds.
    """
    solutions, skipped = lookup.find(workspace, paths)
    output.refuse_to_overwrite([json_file], [solution.path for solution in solutions])
    with ProgressBar("Timing") as progress:
        plan, grading = asked.plan(), GradingOptions().plan(workspace)
        entrants = [entrant_for(solution, None, plan) for solution in solutions]
        results, benchmarks, _ = benchmarking.bench(entrants, plan, grading, progress)
    report, out = new_report(results, skipped, benchmarks), output.terminal(json_file)
    output.write_json(json_file, report)
    show_failures(out, report.solutions, workspace.program)
    show_summary(out, report, hints_at_more=not full)
    if full:
        show_every_measurement(out, report)
    show_notes(out, report.solutions)
    show_skipped(out, [(file.path, file.reason) for file in report.skipped])
    if not no_save and report.solutions:
        output.say_saved(workspace, store.save(report, workspace.reports), out)
        mark_as_timed_here(report)
    status = exit_status(results)
    untimed = [one.name for one in report.solutions if one.name not in report.by_solution()]
    if untimed and not status:
        raise NoVerdictError(f"{listed(untimed)}: finished no board, so nothing was checked")
    return status


@click.command(short_help="Say whether a change in speed is real.")
@click.argument("pair", nargs=-1, metavar="[OLD] [NEW]")
@click.option(
    "--fail-on-slower",
    is_flag=True,
    help="Exit with 1 if anything is slower, broken or unfinished, or if nothing could be told.",
)
@options.boards("200; for a race only", "empty, sparse, serpentine and dense; for a race only")
@options.total_time_limit
@options.as_json
@options.gathered
def compare(
    workspace: Workspace,
    /,
    pair: tuple[str, ...],
    fail_on_slower: bool,
    sizes: Sequence[int],
    families: Sequence[str],
    grading: GradingOptions,
    json_file: Path | None,
) -> int:
    """Compare saved reports, or race two solutions now.

    \b
    compare                   the last report against the earlier ones
    compare 3 7               two reports, by number or path
    compare mine other        race two solutions
    compare mine              race it against its last different version
    compare mine@3 mine       race it against its version in report 3
    compare mine@HEAD~1 mine  race it against a git revision
    """
    if len(pair) > 2:
        raise click.UsageError("Give two reports, one or two solutions, or nothing.")
    is_race, out = not names_reports(workspace, pair), output.terminal(json_file)
    if is_race:
        try:
            comparison = _race(workspace, pair, families, sizes, grading, out)
        except NotInRevisionError:
            if not fail_on_slower or (len(pair) == 2 and split_version(pair[1])[1]):
                raise
            return _gate_a_new_solution(workspace, pair, grading, json_file)
    elif sizes or families:
        raise click.UsageError("--size and --family apply to a race of two solutions.")
    else:
        comparison = compare_reports(workspace, pair)
    output.write_json(json_file, comparison)
    show_comparison(out, comparison, workspace.program, fail_on_slower)
    if is_race and not is_right(comparison):
        return 1
    return 1 if fail_on_slower and not comparison.passes_the_gate else 0


def _race(
    workspace: Workspace,
    pair: tuple[str, ...],
    families: Sequence[str],
    sizes: Sequence[int],
    grading: GradingOptions,
    out: Terminal,
) -> Comparison:
    """Grade two solutions, race them, and show any failure that the race meets."""
    with writing.temporary_folder() as scratch:
        old, new = Versions(workspace, scratch).pair(pair)
        plan, graded = grade_all(
            workspace, [replace(one, is_named=True) for one in (old, new)], grading
        )
        exit_status(graded)  # It raises unless each has a verdict.
        with ProgressBar("Racing") as progress:
            results = new_report(graded).solutions
            comparison, failures = race(old, new, results, families, sizes, progress)
            explained = [
                followed_up(failure, Source(solution), plan, progress)
                for solution, failure in failures.items()
                if not solution.path.is_relative_to(scratch)  # A past version has no file.
            ]
    for failure in explained:
        if not sizes and fails_only_beyond_the_kata(failure):
            show_beyond_the_kata(out, failure, workspace.program)
        else:
            show_failures(out, [failure], workspace.program)
    return comparison


def _gate_a_new_solution(
    workspace: Workspace, pair: Sequence[str], grading: GradingOptions, json_file: Path | None
) -> int:
    """Let a solution that has no past through the gate, if it is accepted."""
    solution = lookup.find_one(workspace, split_version(pair[-1])[0])
    grading_options = grading._replace(size=HEADLINE_SIZE)
    _, graded = grade_all(workspace, [replace(solution, is_named=True)], grading_options)
    exit_status(graded)  # It raises unless each has a verdict.
    [result], out = new_report(graded).solutions, output.terminal(json_file)
    summary = summarise(result.name, [], None, result)
    warning = (
        f"There is nothing to compare {result.name} with: {pair[0]} does not exist, under that "
        "name or another. Its speed was not checked."
    )
    output.write_json(json_file, Comparison(pair[0], result.name, (), (summary,), (warning,)))
    show_failures(out, [result], workspace.program)
    if result.is_accepted:
        out.say(f"{result.name} is new and accepted.")
    out.say(warning, "yellow")
    return 0 if result.is_accepted else 1


@click.command(short_help="Show which lines take the time.")
@click.argument("path")
@click.option(
    "--family",
    type=click.Choice(list(FAMILIES)),
    default=profiling.FAMILY,
    metavar="NAME",
    help=f"One of {', '.join(FAMILIES)}. Default: {profiling.FAMILY}.",
)
@click.option(
    "--size",
    type=click.IntRange(1, MAX_SIZE),
    default=profiling.SIZE,
    metavar="N",
    help=f"An N x N board. Default: {profiling.SIZE}.",
)
@options.limits("30", "4096")
@options.as_json
@options.gathered
def profile(
    workspace: Workspace,
    /,
    path: str,
    family: str,
    size: int,
    time_limit: float | None,
    memory_limit: int | None,
    json_file: Path | None,
) -> int:
    """Show the source with each line's share of the time (Python) or of the lines run."""
    source = Source(lookup.find_one(workspace, path))
    grade, found = profiling.profile(source, family, size, time_limit, memory_limit)
    result = SolutionResult(source.file(), grade)
    if not result.is_accepted:
        result = followed_up(result, source, GradingOptions().plan(workspace), no_progress)
    out = output.terminal(json_file)
    output.write_json(json_file, found)
    show_failures(out, [result], workspace.program)
    if result.is_accepted:
        show_profile(out, found, source.text)
    return 0 if result.is_accepted else 1


@click.command(short_help="Write a saved report as one offline page.")
@click.argument("which", required=False, metavar="[REPORT]")
@click.option("--html", "html_file", type=options.Output(), help="Default: beside the report.")
@options.gathered
def report(workspace: Workspace, /, which: str | None, html_file: Path | None) -> None:
    """Write a saved report, by path or number, as one HTML page. The default is the last."""
    from minejudge.views.page import page_of_saved
    from minejudge.views.templating import MARK

    path = (report_path(workspace, which) or Path(which)) if which else last_report(workspace)
    page, out = page_of_saved(path), output.terminal(html_file)
    target = html_file or path.with_suffix(".html")
    output.refuse_to_overwrite([target], [path])
    if not html_file and os.path.exists(target):
        is_ours = target.is_file() and MARK in inputs.read_text(target, store.MAX_BYTES)
        if not is_ours:
            raise InputError(
                f"{target}: exists, and minejudge did not write it; choose a name with --html"
            )
    output.write(target, page.html)
    for message in page.unreadable:
        out.say(f"Left out of the history: {message}", "yellow")
    out.say(f"Wrote {shown(target)}")
