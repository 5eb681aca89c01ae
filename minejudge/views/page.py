"""A saved report as one HTML page that needs nothing else."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log
from pathlib import Path
from typing import NamedTuple

from minejudge.kata.families import HEADLINE
from minejudge.languages.registry import LANGUAGES
from minejudge.results import store, summary
from minejudge.results.comparison import Comparison, Row
from minejudge.results.model import Benchmark, Report, StudentMark
from minejudge.results.solution import SolutionResult, Trace
from minejudge.results.summary import ranking
from minejudge.runner.protocol import Mode
from minejudge.timing.boards import BoardKey
from minejudge.timing.compare import compare_with_history
from minejudge.views import charts, comparing, timings, words
from minejudge.views.boards import crop
from minejudge.views.charts import Chart, Column, time_chart
from minejudge.views.templating import templates

CHARTED = 8  # The solutions in a chart: the page has this many colours and shapes.
HISTORY = 10  # The reports that the history shows.
BAR_REACH = 2  # The interval bars run from this many times faster to this many times slower.


class Timeline(NamedTuple):
    board: str  # The board that its times are for, if there is one.
    columns: list[Column]  # The oldest first.
    reports: list[Report]
    chart: Chart | None


class Page(NamedTuple):
    html: str
    unreadable: list[str]  # A message for each report that was left out of the history.


def page_of_saved(path: Path) -> Page:
    report, history = store.load(path), store.History.before(path)
    change = compare_with_history(history, report, path.stem)
    earlier = {file.stem: saved for file, saved in reversed(list(history))}
    return Page(render(path.stem, report, change, earlier), history.unreadable)


def render(
    title: str, report: Report, change: Comparison | None, earlier: Mapping[str, Report]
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
        history=None if report.students else _history({**earlier, title: report}, charted),
    )


def _growth_charts(report: Report, charted: list[str]) -> dict[str, Chart]:
    """Chart time against size, for each family that was timed at more than one size."""
    families: dict[str, list[Column]] = {}
    for (family, size), benchmarks in sorted(
        report.by_board().items(), key=lambda item: item[0][1]
    ):
        if own := _of(charted, benchmarks):
            column = Column(log(size), str(size), f"{family} {size}x{size}", own)
            families.setdefault(family, []).append(column)
    return {
        name: time_chart(columns, charted) for name, columns in families.items() if len(columns) > 1
    }


def _of(names: list[str], benchmarks: list[Benchmark]) -> dict[str, Benchmark]:
    return {
        benchmark.params.solution: benchmark
        for benchmark in benchmarks
        if benchmark.params.solution in names
    }


def _history(runs: Mapping[str, Report], charted: list[str]) -> Timeline | None:
    """Tabulate the last reports, with times on the board that most of them share."""
    *_, now = runs.values()
    names = [result.name for result in now.solutions]
    related = {name: run for name, run in runs.items() if any(map(run.solution, names))}
    (family, size), times = _on_the_commonest_board(related, names, now.timing_method)
    kept = [
        name
        for name, run in related.items()
        if times[name] or run is now or _has_a_verdict(run, names)
    ]
    columns = [
        Column(place, name.lstrip("0"), f"Report {name}, {words.date(runs[name])}", times[name])
        for place, name in enumerate(kept[-HISTORY:])
    ]
    if len(columns) < 2:
        return None
    label = f"{family} {size}x{size}" if size else ""
    return Timeline(
        label, columns, [runs[name] for name in kept[-HISTORY:]], _chart(columns, charted)
    )


def _on_the_commonest_board(
    runs: Mapping[str, Report], names: list[str], method: int
) -> tuple[BoardKey, dict[str, dict[str, Benchmark]]]:
    timed = {
        name: run.by_board() if run.timing_method == method else {} for name, run in runs.items()
    }
    shares = Counter(board for boards in [*timed.values()][-HISTORY:] for board in boards)
    board = max(shares, key=lambda key: (shares[key], key in HEADLINE, key[1]), default=("", 0))
    return board, {name: _of(names, boards.get(board, [])) for name, boards in timed.items()}


def _chart(columns: list[Column], charted: list[str]) -> Chart | None:
    drawn = [
        column._replace(benchmarks=_of(charted, [*column.benchmarks.values()]))
        for column in columns
    ]
    return time_chart(drawn, charted) if sum(bool(one.benchmarks) for one in drawn) > 1 else None


def _has_a_verdict(run: Report, names: list[str]) -> bool:
    return any(
        result.grade.graded or not result.is_accepted
        for result in filter(None, map(run.solution, names))
    )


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
