"""A saved report as one HTML page that needs nothing else."""

from collections.abc import Mapping
from math import log
from pathlib import Path

import jinja2
from markupsafe import Markup

from minejudge.results import units
from minejudge.results.comparison import Comparison
from minejudge.results.model import Benchmark, Report
from minejudge.results.ranking import ranking as rank
from minejudge.views import leaderboard, words
from minejudge.views.charts import MARKERS, Point, time_chart
from minejudge.views.crop import crop

MARK = '<meta name="generator" content="minejudge">'
BAR_REACH = 2  # The interval bars run from this many times faster to this many times slower.


def render(
    title: str, report: Report, change: Comparison | None, history: Mapping[str, Report]
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: words.safe(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    ranking = [place for place in rank(report) if place.boards]
    charted = [place.result.name for place in ranking[: len(MARKERS)]]
    runs = {**history, title: report}
    return environment.get_template("page.html").render(
        mark=Markup(MARK),
        title=title,
        report=report,
        change=change,
        runs=runs,
        ranking=ranking,
        legend=dict(zip(charted, MARKERS.values(), strict=False)),
        growth_charts=_growth_charts(report, charted),
        history_chart=_history_chart(runs, report, charted),
        memory=_memory(report),
        words=words,
        units=units,
        leaderboard=leaderboard,
        crop=crop,
        along_bar=_along_bar,
    )


def _point(x: float, each: Benchmark) -> Point:
    return Point(x, each.stats.median, each.extra_info.median_low, each.extra_info.median_high)


def _growth_charts(report: Report, charted: list[str]) -> dict[str, Markup]:
    families: dict[str, dict[int, list[Point]]] = {}
    for each in sorted(report.benchmarks, key=lambda each: each.params.size):
        if each.params.solution in charted:
            series = families.setdefault(each.params.family, {})
            points = series.setdefault(charted.index(each.params.solution), [])
            points.append(_point(each.params.size, each))
    ticks = {float(each.params.size): str(each.params.size) for each in report.benchmarks}
    return {name: time_chart(name, series, ticks, log_x=True) for name, series in families.items()}


def _history_chart(
    runs: Mapping[str, Report], report: Report, charted: list[str]
) -> tuple[str, Markup] | None:
    """Times on the one board of this report that the most reports have."""

    def reports_with(each: Benchmark) -> int:
        return sum(each.extra_info.board_hash in hashes for hashes in boards)

    boards = [{each.extra_info.board_hash for each in run.benchmarks} for run in runs.values()]
    chosen = max(
        report.benchmarks, key=lambda each: (reports_with(each), each.params.size), default=None
    )
    if chosen is None or reports_with(chosen) < 2:
        return None
    series: dict[int, list[Point]] = {}
    for x, run in enumerate(runs.values()):
        for each in run.benchmarks:
            same = (each.group, each.extra_info.board_hash) == (
                chosen.group,
                chosen.extra_info.board_hash,
            )
            if same and each.params.solution in charted:
                series.setdefault(charted.index(each.params.solution), []).append(_point(x, each))
    ticks = {float(x): name for x, name in enumerate(runs) if name.isdecimal()}
    label = f"{chosen.params.family} {chosen.params.size}x{chosen.params.size}"
    return label, time_chart("history", series, ticks, log_x=False)


def _memory(report: Report) -> list[Benchmark]:
    """Each solution's hungriest call, the most frugal solution first."""
    measured = [each for each in report.benchmarks if each.extra_info.memory_bytes is not None]
    measured.sort(key=lambda each: each.extra_info.memory_bytes or 0)
    worst = {each.params.solution: each for each in measured}
    return [each for each in measured if worst[each.params.solution] is each]


def _along_bar(ratio: float) -> float:
    return round(min(100, max(0, 50 + 50 * log(ratio, BAR_REACH))), 1)
