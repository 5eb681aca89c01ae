"""Timings in the terminal."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from rich.text import Text

from minejudge.kata import english
from minejudge.kata.english import listed
from minejudge.kata.families import FAMILIES, HEADLINE_FAMILIES, title
from minejudge.results.model import Benchmark, ExtraInfo, Report
from minejudge.results.solution import SolutionResult, Timing, WhyUntimed
from minejudge.results.summary import MemoryUse, memory_use, ranking
from minejudge.timing import profiling
from minejudge.timing.duel import Duel, times_in
from minejudge.timing.growth import MAX_LINEAR
from minejudge.timing.profiling import Profile
from minejudge.views import words
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_beyond_the_kata, show_failures

CANNOT_TELL = "cannot tell"  # In place of a ratio that the rounds do not bear out.
MAX_COLUMNS = 5  # More columns of times would not fit a terminal 80 wide.

TIMED = """
A line's share leaves out the solution's own functions that it calls.
The profiler slows short lines the most, so check a change with `compare`."""
COUNTED = """
These are counts of lines run, not times: once optimised, a line has no time of its own.
One run of a line may cost far more than another's, so check a change with `compare`."""
HOTTEST = 5
HOT = 0.1
NOTICEABLE = 0.005


HEADINGS = ("solution", ">median", ">95% interval", ">relative", ">per cell", ">memory")


class TableRow(NamedTuple):
    """A row under HEADINGS."""

    solution: str
    median: str
    interval: str = "-"
    relative: str = "-"
    per_cell: str = "-"
    memory: str = "-"


class Place(NamedTuple):
    rank: str  # It ends in `=` if this solution cannot be told from the one above.
    result: SolutionResult
    relative: str


def leaderboard(report: Report) -> list[Place]:
    """Word the ranking. A ratio to the fastest is given only where the rounds bear it out."""
    ranks, places = ranking(report), list[Place]()
    largest = set(dict(sorted(report.by_board())).items())
    timed = {
        name: [benchmark for benchmark in benchmarks if benchmark.board in largest] or benchmarks
        for name, benchmarks in report.by_solution().items()
    }
    for number, (result, relative, _) in enumerate(ranks):
        if relative is None:
            places.append(Place(str(number + 1), result, "-"))
            continue
        fastest, above = (timed[ranks[at].result.name] for at in (0, max(0, number - 1)))
        is_tied = _relative(above, timed[result.name], relative) == CANNOT_TELL
        rank = f"{number + 1}{'=' * is_tied}"
        places.append(Place(rank, result, _relative(fastest, timed[result.name], relative)))
    return places


def _relative(faster: list[Benchmark], slower: list[Benchmark], ratio: float) -> str:
    duel = Duel("", times_in(faster), times_in(slower))
    is_shown = faster == slower or duel.overall().change == "slower"
    return words.relative(ratio) if is_shown else CANNOT_TELL


def show_first_times(out: Terminal, graded: Report, timed: Report, program: str) -> None:
    """Show what the bare command's timing found: any failures, and then the times."""
    accepted = {result.name for result in graded.solutions if result.is_accepted}
    if accepted:
        out.say()
    show_failures(out, [result for result in timed.solutions if result.name in accepted], program)
    limited = {result.name: result for result in timed.solutions if result.timing.beyond_the_kata}
    for result in limited.values():
        assert result.timing.beyond_the_kata
        show_beyond_the_kata(out, result.timing.beyond_the_kata, program)
    _show_medians(out, _only(timed, accepted - limited.keys()))
    _show_medians(out, _only(timed, limited.keys()))
    for result in timed.solutions:
        if family := steepest(result):
            growth = f"its time on {family} boards is {result.timing.growth_words[family]}"
            out.say(
                f"{words.one_line(result.name)}: {growth}. To see which lines take it:",
                "yellow",
                hang=2,
            )
            path = words.path_argument(result)
            out.verbatim(f"{program} profile {path} --family {family}", indent=2)


def steepest(result: SolutionResult) -> str | None:
    """Name a family of boards on which a solution's time grows much faster than the board."""
    steep = [family for family, exponent in result.timing.growth.items() if exponent > MAX_LINEAR]
    return profiling.FAMILY if profiling.FAMILY in steep else next(iter(steep), None)


def _only(report: Report, names: Collection[str]) -> Report:
    """Keep only these solutions in a report, without the boards that they fail on."""
    solutions = tuple(
        replace(result, timing=_without_failing_boards(result.timing))
        for result in report.solutions
        if result.name in names
    )
    benchmarks = tuple(timed for timed in report.benchmarks if timed.params.solution in names)
    return replace(report, solutions=solutions, benchmarks=benchmarks)


def _without_failing_boards(timing: Timing) -> Timing:
    gaps = tuple(gap for gap in timing.untimed if gap.reason != WhyUntimed.FAILS)
    return replace(timing, untimed=gaps)


def _show_medians(out: Terminal, timed: Report) -> None:
    """Show a table with a row for each solution, and a column for each board."""
    if not (places := leaderboard(timed)):
        return
    tables = measurement_tables(timed)
    medians = [{row.solution: row.median for row in rows} for rows in tables.values()]
    out.say(f"Median time of one click on {max(_sizes(tables))} boards", "bold")
    rows = [
        [rank, result.name, *(column[result.name] for column in medians), relative]
        for rank, result, relative in places
    ]
    headings = ["#", "solution", *(f">{family}" for family, _ in tables), ">relative"]
    shown_columns = slice(None) if len(places) > 1 else slice(1, -1)  # One alone has no rank.
    out.table(headings[shown_columns], [row[shown_columns] for row in rows])
    _explain_ties(out, places)


def _explain_ties(out: Terminal, places: Sequence[Place]) -> None:
    if any(place.rank.endswith("=") for place in places):
        out.say("= too close to the one above to tell. `compare` races two for longer.", "dim")


def _sizes(tables: dict[tuple[str, int], list[TableRow]]) -> list[str]:
    return [
        f"{size}x{size}" for size in sorted({size for name, size in tables if name in FAMILIES})
    ]


def show_summary(out: Terminal, report: Report, hints_at_more: bool) -> None:
    """Show the result of `bench` on one screen."""
    if not (places := leaderboard(report)):
        return
    tables, uses = measurement_tables(report), {use.solution: use for use in memory_use(report)}
    sizes = _sizes(tables)
    out.say("Overall, on the largest board of each family", "bold")
    headings = ["#", "solution", ">relative", ">memory", ">reads", ">writes", "growth"]
    out.table(
        headings if len(sizes) > 1 else headings[:-1],
        [_overall(place, uses.get(place.result.name), len(sizes) > 1) for place in places],
    )
    _explain_ties(out, places)
    out.say(
        "memory: the most that a warm call added. reads, writes: for each revealed cell.", "dim"
    )
    for why in dict.fromkeys(use.why_none for use in uses.values() if use.why_none):
        names = listed([use.solution for use in uses.values() if use.why_none == why])
        out.say(words.one_line(f"No memory figure for {names}: {why}."), "dim", hang=2)
    _show_largest_boards(out, tables, [place.result.name for place in places[:MAX_COLUMNS]])
    if len(sizes) == 1:
        out.say("Growth: the data cannot tell from one size. Give --size more than once.", "dim")
    if hints_at_more:
        out.say("--full prints every measurement, with its interval.", "dim")


def _overall(place: Place, use: MemoryUse | None, has_growth: bool) -> list[str]:
    result, trace = place.result, place.result.timing.trace
    cells = [
        place.rank,
        result.name,
        place.relative,
        memory(use.most.extra_info) if use and use.most else "-",
        f"{trace.reads_per_cell:.1f}" if trace else "-",
        f"{trace.writes_per_cell:.1f}" if trace else "-",
    ]
    if has_growth:
        cells.append("; ".join(words.growth(result)))
    return cells


def memory(extra: ExtraInfo) -> str:
    """Word a call's memory no more exactly than it is known."""
    if extra.memory_bytes is None:
        return "-"
    if extra.memory_bytes < extra.memory_resolution:
        return f"under {english.memory(extra.memory_resolution)}"
    return english.memory(extra.memory_bytes)


def _show_largest_boards(
    out: Terminal, tables: dict[tuple[str, int], list[TableRow]], names: list[str]
) -> None:
    largest = dict(tables.keys())  # Each family's sizes are in order, so the last one stays.
    rows = []
    for (family, size), table in tables.items():
        if size == largest[family]:
            medians = {row.solution: row.median for row in table}
            rows.append(
                [title(family, size, is_short=True), *(medians.get(name, "-") for name in names)]
            )
    out.say("\nMedian time of one click", "bold")
    out.table(["board", *(f">{words.one_line(name)}" for name in names)], rows)


def show_every_measurement(out: Terminal, report: Report) -> None:
    rows: list[Sequence[str | Text]] = []
    for (family, size), table in measurement_tables(report).items():
        rows.append([Text(words.one_line(title(family, size, is_short=True)), "bold")])
        rows += [row._replace(solution=f"  {row.solution}") for row in table]
    if rows:
        out.say()
        out.table(HEADINGS, rows)


def show_profile(out: Terminal, profile: Profile, source: str) -> None:
    lines = source.rstrip("\n").split("\n")
    board = words.one_line(title(profile.family, profile.size))
    which = "the lines that run most often" if profile.is_counted else "the hottest lines"
    out.say(f"{words.one_line(profile.solution)} on {board}: {which}", "bold")
    ranked = sorted(profile.lines + profile.helper_lines, key=lambda line: -line.share)
    for line in ranked[:HOTTEST]:
        code = f"in {line.file}" if line.file else "".join(lines[line.line - 1 : line.line]).strip()
        out.clipped(f"{line.share:6.1%}  line {line.line:<4} {code}", _style(line.share))
    out.say()
    shares = {line.line: line.share for line in profile.lines}
    for number, code in enumerate(lines, 1):
        share = shares.get(number, 0)
        margin = f"{share:6.1%}" if share >= NOTICEABLE else ""
        out.clipped(f"{margin:6} {number:4}  {code.expandtabs(4)}".rstrip(), _style(share))
    out.say(COUNTED if profile.is_counted else TIMED, "dim")
    for note in profile.left_out:
        out.say(f"Warning: it ran without part of its code. {note}", "yellow", hang=2)


def _style(share: float) -> str:
    if share >= HOT:
        return "bold red"
    return "" if share >= NOTICEABLE else "dim"


def measurement_tables(report: Report) -> dict[tuple[str, int], list[TableRow]]:
    """Make a table for each board, with the fastest solution first and the untimed ones last."""
    boards = {
        board: [_row(benchmark, same[0]) for benchmark in same]
        for board, same in report.by_board().items()
    }
    for result in report.solutions:
        for gap in result.timing.untimed:
            row = TableRow(result.name, median=gap.reason.value)
            boards.setdefault((gap.family, gap.size), []).append(row)
    families = list(
        dict.fromkeys([*HEADLINE_FAMILIES, *FAMILIES, *(family for family, _ in boards)])
    )
    in_order = sorted(boards, key=lambda board: (families.index(board[0]), board[1]))
    return {board: boards[board] for board in in_order}


def _row(benchmark: Benchmark, fastest: Benchmark) -> TableRow:
    median, extra = benchmark.stats.median, benchmark.extra_info
    has_spread = benchmark.stats.rounds > 1
    return TableRow(
        solution=benchmark.params.solution,
        median=english.duration(median),
        interval=english.span(extra.median_low, extra.median_high) if has_spread else "one round",
        relative=_relative([fastest], [benchmark], median / fastest.stats.median),
        per_cell=english.duration(median / max(1, extra.revealed)),
        memory=memory(extra),
    )
