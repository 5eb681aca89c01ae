"""`bench`, `compare`, `profile` and `report`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click

from minejudge.cli import options, output
from minejudge.cli.judging import grade_all
from minejudge.cli.output import ProgressBar
from minejudge.files import inputs
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.long_runs import no_progress
from minejudge.grading.plan import GradingOptions
from minejudge.judging import benchmarking
from minejudge.judging.reports import exit_status, new_report
from minejudge.judging.timed_failures import followed_up
from minejudge.kata.board import Cell, Position
from minejudge.kata.english import listed
from minejudge.kata.errors import InputError, NoVerdictError
from minejudge.kata.families import FAMILIES, HEADLINE_SIZE, MAX_SIZE
from minejudge.reading import lookup
from minejudge.reading.source import Source
from minejudge.results import store
from minejudge.results.comparison import Comparison
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import limits_for
from minejudge.timing import profiling
from minejudge.timing.bench import BenchOptions
from minejudge.timing.boards import BoardKey, Boards, own_boards
from minejudge.timing.decision import summarise
from minejudge.timing.failures import fails_only_beyond_the_kata
from minejudge.timing.git import NotInRevisionError
from minejudge.timing.last_versions import mark_as_timed_here
from minejudge.timing.race import is_right, race
from minejudge.timing.standing import furthest_behind
from minejudge.timing.versions import (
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


class BoardFlags(NamedTuple):
    """--family, --size, --board and --click."""

    families: Sequence[str] = ()
    sizes: Sequence[int] = ()
    board_files: Sequence[Path] = ()
    cell: Cell | None = None

    def boards(self) -> Boards:
        if self.board_files and (self.families or self.sizes):
            raise click.UsageError("--board takes the place of --family and --size.")
        if self.cell and not self.board_files:
            raise click.UsageError("--click needs a --board to click on.")
        files = []
        for path in self.board_files:
            cases, left_out = options.pasted(path, self.cell)
            if left_out:
                raise InputError(f"{path}: {left_out[0]}")
            files.append((path, cases))
        return Boards(self.families, self.sizes, own_boards(files))

    def one_board(self, family: str | None, size: int | None) -> Mapping[BoardKey, Position]:
        """Read the user's own board, if there is one, for a command that takes no more."""
        asked = self._replace(families=[family] if family else (), sizes=[size] if size else ())
        own = asked.boards().own
        if len(own) > 1:
            raise InputError(f"{self.board_files[0]}: `profile` takes one board, not {len(own)}")
        return own


@click.command()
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
    flags: BoardFlags,
) -> int:
    """Time solutions, check every timed answer, and say how time grows with the board.

    Takes about a minute: slow boards get fewer rounds.
    """
    solutions, skipped = options.find(workspace, paths)
    output.refuse_to_overwrite([json_file], [*flags.board_files, *(one.path for one in solutions)])
    plan, grading = asked.plan(flags.boards()), GradingOptions().plan(workspace)
    with ProgressBar("Timing") as progress:
        results, benchmarks, *_ = benchmarking.bench(solutions, plan, grading, progress)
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


@click.command()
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
    flags: BoardFlags,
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
    output.refuse_to_overwrite([json_file], flags.board_files)
    if is_race:
        try:
            comparison = _race(workspace, pair, flags.boards(), grading, out)
        except NotInRevisionError:
            if not fail_on_slower or (len(pair) == 2 and split_version(pair[1])[1]):
                raise
            return _gate_a_new_solution(workspace, pair, grading, json_file)
    elif any(flags):
        raise click.UsageError("--size, --family and --board apply to a race of two solutions.")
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
    boards: Boards,
    grading: GradingOptions,
    out: Terminal,
) -> Comparison:
    """Grade two solutions, race them, and show any failure that the race meets."""
    old, new = options.versions(workspace).pair(pair)
    plan, graded = grade_all(
        workspace, [replace(one, is_named=True) for one in (old, new)], grading
    )
    exit_status(graded)  # It raises unless each has a verdict.
    with ProgressBar("Racing") as progress:
        comparison, failures = race(old, new, new_report(graded).solutions, boards, progress)
        explained = [
            followed_up(failure, Source(solution), plan, progress)
            for solution, failure in failures.items()
            if not solution.typed_as  # A past version cannot be mended.
        ]
    for failure in explained:
        if not (boards.sizes or boards.own) and fails_only_beyond_the_kata(failure):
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


@click.command()
@click.argument("path")
@click.option(
    "--family",
    type=click.Choice(list(FAMILIES)),
    metavar="NAME",
    help=f"One of {', '.join(FAMILIES)}. Default: where it was furthest behind, or sparse.",
)
@click.option(
    "--size",
    type=click.IntRange(1, MAX_SIZE),
    metavar="N",
    help=f"An N x N board. Default: {HEADLINE_SIZE}, or less for slow code.",
)
@options.own_boards
@options.limits("30", "4096")
@options.as_json
@options.gathered
def profile(
    workspace: Workspace,
    /,
    path: str,
    family: str | None,
    size: int | None,
    flags: BoardFlags,
    time_limit: float | None,
    memory_limit: int | None,
    json_file: Path | None,
) -> int:
    """Show the source with each line's share of the time (Python) or of the lines run."""
    source = Source(options.find_one(workspace, path))
    output.refuse_to_overwrite([json_file], flags.board_files)
    own = flags.one_board(family, size)
    history = store.History.of(workspace.reports)
    behind = None if own or family else furthest_behind(history, source.solution)
    key = next(iter(own), (family or behind or profiling.FAMILY, size or 0))
    limits = limits_for(key[1] or HEADLINE_SIZE, time_limit or profiling.TIME_LIMIT, memory_limit)
    grade, found = profiling.profile(source, key, own.get(key), limits)
    result = SolutionResult(source.file(), grade)
    if not result.is_accepted:
        result = followed_up(result, source, GradingOptions().plan(workspace), no_progress)
    out = output.terminal(json_file)
    output.write_json(json_file, found)
    show_failures(out, [result], workspace.program)
    if result.is_accepted:
        if behind:
            out.say(f"When it was last timed, it was furthest behind on {behind} boards.", "dim")
        if not key[1] and found.size < HEADLINE_SIZE:
            out.say(f"It is too slow to profile at {HEADLINE_SIZE}x{HEADLINE_SIZE}.", "dim")
        show_profile(out, found, source.text)
    return 0 if result.is_accepted else 1


@click.command()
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
