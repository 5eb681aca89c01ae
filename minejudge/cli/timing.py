"""`bench`, `compare` and `report`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import click

from minejudge.cli import options, output
from minejudge.cli.workspace import Workspace, shown
from minejudge.kata import files
from minejudge.kata.families import FAMILIES
from minejudge.kata.files import InputError
from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.results.comparison import Comparison
from minejudge.results.model import Report
from minejudge.runner.discovery import name_all
from minejudge.runner.runner import Runner
from minejudge.timing import bench as benchmark
from minejudge.timing.compare import compare as compare_reports
from minejudge.timing.race import race
from minejudge.timing.rounds import Track, limits_for
from minejudge.views.progress import progress_bar
from minejudge.views.timings import show_benchmarks, show_comparison
from minejudge.views.verdicts import show_failures, show_notes, show_skipped

SIZES, QUICK_SIZES, RACE_SIZES = (25, 50, 100, 200), (25, 50, 100), (100,)
RACE_FAMILIES = ("empty", "sparse", "serpentine")
HISTORY = 50  # The most reports that a page looks back on.


@click.command(short_help="Time solutions on families of large boards.")
@options.paths
@options.boards("25, 50, 100 and 200", "all")
@click.option("--quick", is_flag=True, help="Fewer rounds, and by default no 200x200 boards.")
@click.option(
    "--budget",
    cls=options.Unranged,
    type=options.Seconds(),
    metavar="SECONDS",
    help="Stop after this long.",
)
@options.limits("5, and 10 more per million cells", "4096")
@options.as_json
@options.no_save
@click.pass_obj
def bench(
    workspace: Workspace,
    /,
    paths: tuple[str, ...],
    sizes: Sequence[int],
    families: Sequence[str],
    quick: bool,
    budget: float | None,
    time_limit: float | None,
    memory_limit: int | None,
    json_file: Path | None,
    no_save: bool,
) -> int:
    """Time solutions, check every timed answer, and say how time grows with the board.

    Takes about a minute: slow boards get fewer rounds.
    """
    solutions, skipped = workspace.find(paths)
    sizes = sorted(set(sizes or (QUICK_SIZES if quick else SIZES)))
    plan = benchmark.Plan(
        families=list(dict.fromkeys(families or FAMILIES)),
        sizes=sizes,
        limits=limits_for(sizes[-1], time_limit, memory_limit),
        passes=4 if quick else 6,
        rounds=3 if quick else 4,
        seconds=budget or (20 if quick else 60),
        cap=budget is not None,
    )
    with progress_bar("Timing") as progress:
        results, benchmarks = benchmark.bench([(each, None) for each in solutions], plan, progress)
    found, out = output.new_report(results, skipped, benchmarks), output.terminal(json_file)
    show_failures(out, results)
    if any(result.verdict is Verdict.AC for result in results):
        show_benchmarks(out, found)
    show_notes(out, results)
    show_skipped(out, found.skipped)
    output.write_json(json_file, found)
    if not no_save:
        output.save(workspace, found, out)
    return int(not found.all_accepted)


@click.command(short_help="Say whether a change in speed is real.")
@click.argument("pair", nargs=-1, metavar="[OLD NEW]")
@click.option("--fail-on-slower", is_flag=True, help="Exit with 1 if anything is slower.")
@options.boards("100; for a race only", "empty, sparse and serpentine; for a race only")
@options.as_json
@click.pass_obj
def compare(
    workspace: Workspace,
    /,
    pair: tuple[str, ...],
    fail_on_slower: bool,
    sizes: Sequence[int],
    families: Sequence[str],
    json_file: Path | None,
) -> int:
    """Compare two saved reports, or race two solutions now.

    Reports are given by path or number; the default is the last two.
    """
    if len(pair) not in (0, 2):
        raise click.UsageError("Give two reports, two solutions, or nothing.")
    is_race = bool(pair) and not any(_report_path(workspace, text) for text in pair)
    if is_race:
        comparison = _race(workspace, pair, sizes or RACE_SIZES, families or RACE_FAMILIES)
    elif sizes or families:
        raise click.UsageError("--size and --family apply to a race of two solutions.")
    else:
        old, new = _two_reports(workspace, pair)
        comparison = compare_reports(store.load(old), store.load(new), shown(old), shown(new))
    show_comparison(output.terminal(json_file), comparison)
    output.write_json(json_file, comparison)
    verdicts = {v for each in comparison.solutions for v in (each.old_verdict, each.new_verdict)}
    slower = ("slower", "removed") if is_race else ("slower",)  # In a race: it did not finish.
    fired = fail_on_slower and any(row.change in slower for row in comparison.rows)
    return int(fired or (is_race and verdicts != {Verdict.AC}))


def _two_reports(workspace: Workspace, pair: Sequence[str]) -> list[Path]:
    paths = []
    for text in pair:
        if (path := _report_path(workspace, text)) is None:
            raise InputError(f"{text}: not a report, and the other one is")
        paths.append(path)
    if len(paths := paths or store.saved(workspace.reports)[-2:]) < 2:
        place = shown(workspace.reports)
        raise InputError(f"{place}: fewer than two reports; run `{workspace.program}`")
    return paths


def _report_path(workspace: Workspace, text: str) -> Path | None:
    if re.fullmatch("[0-9]{1,18}", text):
        return store.numbered(workspace.reports, int(text))
    path = Path(text)
    is_report = path.suffix.lower() == ".json" or (os.path.isfile(path) and path.suffix != ".py")
    return path if is_report else None


def _race(
    workspace: Workspace, pair: Sequence[str], sizes: Sequence[int], families: Sequence[str]
) -> Comparison:
    picks = [(each.path, each.pick) for each in map(workspace.find_one, pair)]
    named, limits = name_all(picks), limits_for(max(sizes), None, None)
    tracks = [
        Track.make(family, size)
        for family in dict.fromkeys(families)
        for size in sorted(set(sizes))
    ]
    with (
        Runner(named[0], limits) as old,
        Runner(named[-1], limits) as new,
        progress_bar("Racing") as bar,
    ):
        return race(old, new, tracks, bar)


@click.command(short_help="Write a saved report as one offline page.")
@click.argument("which", required=False, metavar="[REPORT]")
@click.option("--html", "html_file", type=options.Output(), help="Default: beside the report.")
@click.pass_obj
def report(workspace: Workspace, /, which: str | None, html_file: Path | None) -> None:
    """Write a saved report, by path or number, as one HTML page. The default is the last."""
    from minejudge.views.page import MARK, render

    if which:
        path = _report_path(workspace, which) or Path(which)
    elif saved := store.saved(workspace.reports):
        path = saved[-1]
    else:
        raise InputError(
            f"{shown(workspace.reports)}: no saved report yet; run `{workspace.program}`"
        )
    current, out = store.load(path), output.terminal(html_file)
    target = html_file or path.with_suffix(".html")
    if target.resolve() == path.resolve() or (
        not html_file and target.exists() and MARK not in files.read_text(target, store.MAX_BYTES)
    ):
        raise InputError(f"{target}: is not a page of ours to replace; choose a name with --html")
    history: dict[str, Report] = {}
    neighbours = store.saved(path.parent)
    for earlier in neighbours[: neighbours.index(path) if path in neighbours else 0][-HISTORY:]:
        try:
            history[earlier.stem] = store.load(earlier)
        except InputError as error:
            out.say(f"Left out of the history: {error}", "yellow")
    comparisons = (
        compare_reports(history[name], current, name, path.stem) for name in reversed(history)
    )
    change = next((each for each in comparisons if any(row.ratio for row in each.rows)), None)
    if change is None and history:
        name = list(history)[-1]
        change = compare_reports(history[name], current, name, path.stem)
    output.write(target, render(path.stem, current, change, history))
    out.say(f"Wrote {shown(target)}")
