"""A saved report as one HTML page that needs nothing else."""

from collections.abc import Mapping
from math import log
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from minejudge.kata import english as english
from minejudge.results import glance, units
from minejudge.results.comparison import Comparison, Row, Summary
from minejudge.results.model import Benchmark, Report, SolutionResult
from minejudge.results.ranking import ranking
from minejudge.views import charts, leaderboard, words
from minejudge.views.boards import crop
from minejudge.views.charts import Chart, Column, time_chart

MARK = '<meta name="generator" content="minejudge">'
CHARTED = 8  # Solutions: the page has this many colours and shapes.
HISTORY = 10  # Reports.
BAR_REACH = 2  # The interval bars run from this many times faster to this many times slower.
CONTEXT = 2  # Lines on either side of a faulty one.


class Changes(NamedTuple):
    """The solutions of a comparison, by what there is to say."""

    worse: list[Summary]
    other_news: list[Summary]
    unsure: list[Summary]
    same: list[Summary]
    rows: dict[str, list[Row]]


class Timeline(NamedTuple):
    board: str  # The one that its times are for, if there is one.
    columns: list[Column]  # The oldest first.
    reports: list[Report]
    chart: Chart | None


def render(
    title: str, report: Report, change: Comparison | None, earlier: Mapping[str, Report]
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: words.safe(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    places = ranking(report)
    charted = [place.result.name for place in places if place.boards][:CHARTED]
    failed = [result for result in report.solutions if not result.is_accepted]
    environment.globals.update(
        words=words,
        english=english,
        units=units,
        glance=glance,
        leaderboard=leaderboard,
        charts=charts,
        crop=crop,
        along_bar=_along_bar,
        excerpt=_excerpt,
        charted=charted,
        cards={result.name: f"failure-{number}" for number, result in enumerate(failed, 1)},
    )
    return environment.get_template("page.html").render(
        mark=Markup(MARK),
        title=title,
        report=report,
        failed=failed,
        notes=words.notes_by_text(report.solutions),
        change=change,
        changes=_changes(change) if change else None,
        ranking=places,
        growth_charts=_growth_charts(report, charted),
        floods=[place.result for place in places[:CHARTED] if place.result.trace],
        memory=_memory(report),
        history=None if report.students else _history({**earlier, title: report}, charted),
    )


def _changes(comparison: Comparison) -> Changes | None:
    changes = Changes([], [], [], [], {})
    for row in comparison.rows:
        if row.ratio or row.unfinished:
            changes.rows.setdefault(row.solution, []).append(row)
    for each in comparison.worst_first():
        if each.is_worse:
            changes.worse.append(each)
        elif each.faster or each.verdict_changed:
            changes.other_news.append(each)
        elif each.inconclusive:
            changes.unsure.append(each)
        elif each.same:
            changes.same.append(each)
    return changes if any(changes[:4]) else None


def _growth_charts(report: Report, charted: list[str]) -> dict[str, Chart]:
    """For the families that were timed at more than one size."""
    families: dict[str, list[Column]] = {}
    for (family, size), benchmarks in sorted(
        report.by_board().items(), key=lambda item: item[0][1]
    ):
        if own := _of(charted, benchmarks):
            column = Column(log(size), str(size), f"{family} {size}x{size}", own)
            families.setdefault(family, []).append(column)
    return {name: time_chart(each, charted) for name, each in families.items() if len(each) > 1}


def _of(names: list[str], benchmarks: list[Benchmark]) -> dict[str, Benchmark]:
    return {each.params.solution: each for each in benchmarks if each.params.solution in names}


def _history(runs: Mapping[str, Report], charted: list[str]) -> Timeline | None:
    """Its times are on the board that the most reports have, by the present method."""
    *_, now = runs.values()
    names = [result.name for result in now.solutions]
    related = [(name, run) for name, run in runs.items() if any(map(run.solution, names))]
    related = related[-HISTORY:]
    if len(related) < 2:
        return None
    timed = [run.by_board() if run.timing_method == now.timing_method else {} for _, run in related]
    board = max(timed[-1], key=lambda b: (sum(b in each for each in timed), b[1]), default=("", 0))
    columns = [
        Column(
            place,
            name.lstrip("0"),
            f"Report {name}, {words.date(run)}",
            _of(names, each.get(board, [])),
        )
        for place, ((name, run), each) in enumerate(zip(related, timed, strict=True))
    ]
    drawn = [
        each._replace(benchmarks=_of(charted, [*each.benchmarks.values()])) for each in columns
    ]
    chart = time_chart(drawn, charted) if sum(bool(each.benchmarks) for each in drawn) > 1 else None
    label = f"{board[0]} {board[1]}x{board[1]}" if board[1] else ""
    return Timeline(label, columns, [run for _, run in related], chart)


def _memory(report: Report) -> list[Benchmark]:
    """Each solution's hungriest call, the most frugal solution first."""

    def added(each: Benchmark) -> int:
        return each.extra_info.memory_bytes or 0

    hungriest = [max(own, key=added) for own in report.by_solution().values()]
    return sorted(
        (each for each in hungriest if each.extra_info.memory_bytes is not None), key=added
    )


def _excerpt(result: SolutionResult) -> list[tuple[int, str]]:
    """The faulty line, among its neighbours if the report has them."""
    if not result.line:
        return []
    if not result.sources:
        return [(result.line, result.source_line)] if result.source_line else []
    lines = next(iter(result.sources.values())).rstrip().split("\n")
    first = max(1, result.line - CONTEXT)
    near = [line.expandtabs(4)[:300] for line in lines[first - 1 : result.line + CONTEXT]]
    margin = min((len(line) - len(line.lstrip()) for line in near if line.strip()), default=0)
    return [(number, line[margin:]) for number, line in enumerate(near, first)]


def _along_bar(ratio: float) -> float:
    return round(min(100, max(0, 50 + 50 * log(ratio, BAR_REACH))), 1)
