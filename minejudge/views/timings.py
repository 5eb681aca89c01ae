"""Timings and comparisons in the terminal."""

from collections.abc import Sequence

from rich.text import Text

from minejudge.results.comparison import Comparison, Row
from minejudge.results.model import Report, Trace
from minejudge.views import leaderboard, words
from minejudge.views.terminal import Terminal

_STYLES = {"faster": "green", "slower": "red"}


def show_leaderboard(out: Terminal, report: Report) -> None:
    """One line for each solution, with a column for each board: for a run of a few boards."""
    tables = leaderboard.tables(report)
    times = [
        {row[0]: row[2] if row[1] == "-" else row[1] for row in rows} for rows in tables.values()
    ]
    places = {place.result.name: place.relative for place in leaderboard.ranking(report)}
    places |= {r.name: None for r in report.solutions if r.untimed and r.name not in places}
    sizes = ", ".join(f"{size}x{size}" for size in sorted({size for _, size in tables}))
    out.say(f"Median time of one click on {sizes} boards", "bold")
    out.table(
        [">#", "solution", *(f">{family}" for family, _ in tables), ">relative"],
        [
            [str(rank), name, *(board[name] for board in times), _relative(relative)]
            for rank, (name, relative) in enumerate(places.items(), 1)
        ],
    )


def show_benchmarks(out: Terminal, report: Report) -> None:
    """Every measurement, then what they add up to."""
    tables = leaderboard.tables(report)
    rows: list[Sequence[str | Text]] = []
    for (family, size), table in tables.items():
        rows += [
            [Text(f"{family} {size}", "bold")],
            *([f"  {name}", *rest] for name, *rest in table),
        ]
    out.table(leaderboard.HEADINGS, rows)
    places = leaderboard.ranking(report)
    if not places:
        return
    out.say("\nOverall, on the largest boards", "bold")
    out.table(
        [">#", "solution", ">relative", ">reads per cell", ">writes per cell"],
        [
            [str(rank), result.name, _relative(relative), *_costs(result.trace)]
            for rank, (result, relative, _) in enumerate(places, 1)
        ],
    )
    out.say("\nGrowth of time with the number of cells", "bold")
    if len({size for _, size in tables}) == 1:
        out.say("The data cannot tell from one size: give --size more than once.", indent=2)
        return
    for result, _, _ in places:
        parts = leaderboard.growth(result)
        joint = " " if len(parts) == 1 else "\n  "
        out.say(f"{words.one_line(result.name)}:{joint}{joint.join(parts)}", indent=2, hang=4)


def _costs(trace: Trace | None) -> list[str]:
    return [f"{trace.reads_per_cell:.1f}", f"{trace.writes_per_cell:.1f}"] if trace else ["-", "-"]


def _relative(ratio: float | None) -> str:
    return f"{words.figure(ratio)}x" if ratio else "-"


def show_comparison(out: Terminal, comparison: Comparison) -> None:
    out.say(f"New time over old: {comparison.new} against {comparison.old}", "bold")
    if comparison.rows:
        headings = ["solution", "board", ">ratio", ">95% interval", "change", ">detects"]
        out.table(headings, map(_comparison_row, comparison.rows))
        out.say("detects: the smallest change that this data could have shown.\n", "dim")
    _show_summaries(out, comparison)


def show_changes(out: Terminal, comparison: Comparison) -> None:
    """The short form, for the end of a run: nothing about solutions that did not take part."""
    out.say(f"Since {comparison.old}", "bold")
    _show_summaries(out, comparison, only_present=True)


def _comparison_row(row: Row) -> list[str | Text]:
    board, change = f"{row.family} {row.size}", Text(words.change(row), _STYLES.get(row.change, ""))
    if row.ratio is None or row.detectable is None:
        return [row.solution, board, "-", "-", change, "-"]
    interval = f"{row.low:.2f}-{row.high:.2f}"
    return [row.solution, board, f"{row.ratio:.2f}", interval, change, f"{row.detectable:.2f}x"]


def _show_summaries(out: Terminal, comparison: Comparison, *, only_present: bool = False) -> None:
    for each in comparison.solutions:
        if each.new_verdict or not only_present:
            out.say(f"{words.one_line(each.solution)}: {words.summary(each)}", indent=2, hang=2)
    for warning in comparison.warnings:
        out.say(f"Warning: {warning}", "yellow", hang=2)
