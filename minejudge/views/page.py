"""A saved report as one HTML page that needs nothing else."""

from collections.abc import Iterable, Mapping, Sequence
from math import log
from pathlib import Path
from typing import NamedTuple

from minejudge.kata import families
from minejudge.languages.registry import LANGUAGES
from minejudge.results import store, summary
from minejudge.results.comparison import Comparison, Row
from minejudge.results.model import Benchmark, Report, StudentMark
from minejudge.results.solution import SolutionResult, Trace
from minejudge.results.summary import ranking
from minejudge.runner.protocol import Mode
from minejudge.timing.compare import compare_with_history
from minejudge.timing.history import Past, Version, versions_of
from minejudge.views import charts, comparing, history, timings, words
from minejudge.views.boards import crop
from minejudge.views.charts import Chart, Column, time_chart
from minejudge.views.templating import templates

CHARTED = 8  # The solutions in a chart: the page has this many colours and shapes.
HISTORY = 10  # The versions of a solution that the page shows.
BAR_REACH = 2  # The interval bars run from this many times faster to this many times slower.


class Page(NamedTuple):
    html: str
    unreadable: list[str]  # A message for each report that was left out of the history.


def page_of_saved(path: Path) -> Page:
    report = store.load(path)
    change = compare_with_history(store.History.before(path), report, path.stem)
    neighbours, names = store.saved(path.parent), {result.name for result in report.solutions}
    files = {result.file.path for result in report.solutions}
    so_far = neighbours[: neighbours.index(path) + 1] if path in neighbours else []
    past = Past(
        [] if report.students else so_far, lambda name, file: name in names or file in files
    )
    histories = {result.name: versions_of(past.of(result)) for result in report.solutions}
    return Page(render(path.stem, report, change, histories), past.unreadable)


def render(
    title: str, report: Report, change: Comparison | None, histories: Mapping[str, list[Version]]
) -> str:
    environment = templates()
    places = ranking(report)
    charted = [place.result.name for place in places if place.boards][:CHARTED]
    failed = [result for result in report.solutions if not result.is_accepted]
    environment.globals.update(
        summary=summary,
        comparing=comparing,
        timings=timings,
        charts=charts,
        past=history,
        board_title=families.title,
        crop=crop,
        interval_bar=_interval_bar,
        excerpt=_excerpt,
        charted=charted,
        whole_file=_whole_file,
        cards={one.student: f"student-{number}" for number, one in enumerate(report.students, 1)}
        or {result.name: f"failure-{number}" for number, result in enumerate(failed, 1)},
    )
    return environment.get_template("page.html").render(
        title=title,
        report=report,
        failed=failed,
        notes=words.notes_by_text(report.solutions),
        change=change,
        changes=comparing.by_outcome(change) if change and not report.students else None,
        ranking=places,
        growth_charts=_growth_charts(report, charted),
        floods=floods(place.result for place in places[:CHARTED]),
        not_flooded=left_out([place.result for place in places], CHARTED),
        was_busy=any(benchmark.extra_info.busy for benchmark in report.benchmarks),
        memory=summary.memory_use(report),
        places=timings.leaderboard(report),
        history={name: versions for name, versions in histories.items() if len(versions) > 1},
        most_versions=HISTORY,
    )


def _growth_charts(report: Report, charted: list[str]) -> dict[str, Chart]:
    """Chart time against size, for each family that was timed at more than one size."""
    by_family: dict[str, list[Column]] = {}
    for (family, size), benchmarks in sorted(
        report.by_board().items(), key=lambda item: item[0][1]
    ):
        if own := _of(charted, benchmarks):
            column = Column(log(size), str(size), families.title(family, size), own)
            by_family.setdefault(family, []).append(column)
    return {
        name: time_chart(columns, charted)
        for name, columns in by_family.items()
        if len(columns) > 1
    }


def _of(names: list[str], benchmarks: list[Benchmark]) -> dict[str, Benchmark]:
    return {
        benchmark.params.solution: benchmark
        for benchmark in benchmarks
        if benchmark.params.solution in names
    }


def _excerpt(result: SolutionResult) -> list[tuple[int, str, bool]]:
    """List each quoted line's number and text, and whether it is cited."""
    lines = result.explanation.excerpt or summary.excerpt(
        result.cited_lines, next(iter(result.timing.sources.values()), "")
    )
    if not lines and result.line and result.source_line:
        lines = ((result.line, result.source_line),)
    margin = min((len(text) - len(text.lstrip()) for _, text in lines if text.strip()), default=0)
    return [(number, text[margin:], number in result.cited_lines) for number, text in lines]


def _whole_file(student: StudentMark) -> list[tuple[int, str, bool]]:
    """List each line's number and text, and whether it is in question."""
    lines = student.code.rstrip().expandtabs(4).split("\n") if student.code.strip() else []
    return [(number, text, number in student.lines) for number, text in enumerate(lines, 1)]


def _interval_bar(row: Row) -> tuple[float, float]:
    """Return the percentages to leave free on either side of an interval's bar."""
    low, high = (50 + 50 * log(bound or 1, BAR_REACH) for bound in (row.low, row.high))
    if row.ratio and not 1 / BAR_REACH < row.ratio < BAR_REACH:
        low, high = (min(low, 50), 100) if row.ratio > 1 else (0, max(high, 50))
    return round(max(0, low), 1), round(max(0, 100 - high), 1)


class Flood(NamedTuple):
    """A solution's writes to the traced board, for the page to play."""

    name: str
    trace: Trace
    order: Sequence[tuple[int, int, str]]  # Without a first attempt that the solution took back.
    undone: int  # How many cells that attempt had opened.


def floods(results: Iterable[SolutionResult]) -> list[Flood]:
    return [_flood(result.name, result.timing.trace) for result in results if result.timing.trace]


def _flood(name: str, trace: Trace) -> Flood:
    before = {(r, c): symbol for r, row in enumerate(trace.board) for c, symbol in enumerate(row)}
    # A solution that pads its rows can also write beyond the board.
    order = [(row, col, symbol) for row, col, symbol in trace.order if (row, col) in before]
    opened: set[tuple[int, int]] = set()
    start = most = undone = 0
    for number, (row, col, symbol) in enumerate(order, 1):
        if symbol != before[row, col]:
            opened.add((row, col))
            most = max(most, len(opened))
        elif (row, col) in opened:
            opened.remove((row, col))
            if not opened:
                start, undone = number, most
    return Flood(name, trace, order[start:], undone)


def left_out(ranked: Sequence[SolutionResult], most: int) -> dict[str, list[str]]:
    """Group the names of the solutions that have no flood on the page, by the reason."""
    names: dict[str, list[str]] = {}
    for place, result in enumerate(ranked):
        if place >= most:
            names.setdefault(f"only the fastest {most} are shown", []).append(result.name)
        elif not result.timing.trace:
            names.setdefault(_why_untraced(result), []).append(result.name)
    return names


def _why_untraced(result: SolutionResult) -> str:
    language = LANGUAGES.get(result.file.language)
    if language and Mode.TRACE not in language.modes:
        return f"reads are not counted in {language.title}, but `try --html` shows its writes"
    return result.timing.why_untraced or "this run did not trace it"
