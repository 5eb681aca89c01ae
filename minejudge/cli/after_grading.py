"""The second half of the bare command: time the accepted solutions, and say what has changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from minejudge.cli import options, output
from minejudge.files.workspace import Workspace
from minejudge.grading.plan import GradingPlan
from minejudge.judging.benchmarking import BareTiming
from minejudge.judging.reports import new_report
from minejudge.reading.lookup import Chosen
from minejudge.reading.source import Ungraded
from minejudge.results import store
from minejudge.results.model import Report
from minejudge.results.solution import SolutionResult
from minejudge.timing.compare import compare_with_history
from minejudge.timing.last_versions import mark_as_timed_here
from minejudge.views.changes import show_changes
from minejudge.views.standing import show_standing
from minejudge.views.terminal import Terminal
from minejudge.views.timings import show_first_times


def time_and_compare(
    workspace: Workspace,
    chosen: Chosen,
    graded: Sequence[SolutionResult | Ungraded],
    plan: GradingPlan,
    out: Terminal,
    export: Callable[[Report], None],
    is_saved: bool,
) -> list[SolutionResult | Ungraded]:
    """Return the results as they stand after timing, which may have met a failure."""
    history, versions = store.History.of(workspace.reports), options.versions(workspace)
    with output.ProgressBar("Timing") as progress:
        timing = BareTiming(plan, history, versions, progress, wants_a_standing=not out.is_quiet)
        timed = timing.of(chosen.solutions, graded)
    report = new_report(timed.results, chosen.skipped, timed.benchmarks)
    report = replace(report, races=timed.races, standing=timed.standing)
    show_first_times(out, new_report(graded), report, workspace.program)
    export(report)
    if is_saved and report.solutions:
        output.say_saved(workspace, store.save(report, workspace.reports), out)
        mark_as_timed_here(report)
    if report.solutions:
        comparison = compare_with_history(history, report, "this run")
        show_changes(out, comparison, history.unreadable, workspace.program)
    show_standing(out, report, timed.last_standing, workspace.program)
    return timed.results
