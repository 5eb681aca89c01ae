"""Timings in the terminal."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import geometric_mean
from typing import NamedTuple

from rich.text import Text

from minejudge.files.workspace import shown
from minejudge.kata import english
from minejudge.kata.english import listed
from minejudge.kata.families import FAMILIES, HEADLINE_FAMILIES
from minejudge.languages.registry import PYTHON
from minejudge.results.comparison import WhyUntimed
from minejudge.results.model import Benchmark, ExtraInfo, Report
from minejudge.results.solution import SolutionResult, Timing
from minejudge.results.summary import MemoryUse, Rank, memory_use, ranking
from minejudge.timing import profiling
from minejudge.timing.growth import MAX_LINEAR
from minejudge.timing.profiling import Profile
from minejudge.timing.standing import Standing
from minejudge.views import comparing, words
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_beyond_the_kata, show_failures

LEVEL = 1.3  # Two rounds cannot tell a smaller ratio from noise.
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
        if family := _steepest(result):
            growth = f"its time on {family} boards is {result.timing.growth_words[family]}"
            out.say(
                f"{words.one_line(result.name)}: {growth}. To see which lines take it:",
                "yellow",
                hang=2,
            )
            board = "" if family == profiling.FAMILY else f" --family {family}"
            out.verbatim(f"{program} profile {words.path_argument(result)}{board}", indent=2)


def _steepest(result: SolutionResult) -> str | None:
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
    if not (places := ranking(timed)):
        return
    tables = measurement_tables(timed)
    medians = [{row.solution: row.median for row in rows} for rows in tables.values()]
    out.say(f"Median time of one click on {max(_sizes(tables))} boards", "bold")
    rows = [
        [
            str(rank),
            result.name,
            *(column[result.name] for column in medians),
            words.relative(relative),
        ]
        for rank, (result, relative, _) in enumerate(places, 1)
    ]
    headings = [">#", "solution", *(f">{family}" for family, _ in tables), ">relative"]
    shown_columns = slice(None) if len(places) > 1 else slice(1, -1)  # One alone has no rank.
    out.table(headings[shown_columns], [row[shown_columns] for row in rows])


def _sizes(tables: dict[tuple[str, int], list[TableRow]]) -> list[str]:
    return [f"{size}x{size}" for size in sorted({size for _, size in tables})]


def show_summary(out: Terminal, report: Report, hints_at_more: bool) -> None:
    """Show the result of `bench` on one screen."""
    if not (places := ranking(report)):
        return
    tables, uses = measurement_tables(report), {use.solution: use for use in memory_use(report)}
    sizes = _sizes(tables)
    out.say("Overall, on the largest board of each family", "bold")
    headings = [">#", "solution", ">relative", ">memory", ">reads", ">writes", "growth"]
    out.table(
        headings if len(sizes) > 1 else headings[:-1],
        [
            [str(rank), *_overall(place, uses.get(place.result.name), len(sizes) > 1)]
            for rank, place in enumerate(places, 1)
        ],
    )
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


def _overall(place: Rank, use: MemoryUse | None, has_growth: bool) -> list[str]:
    result, trace = place.result, place.result.timing.trace
    cells = [
        result.name,
        words.relative(place.relative),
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
            rows.append([f"{family} {size}", *(medians.get(name, "-") for name in names)])
    out.say("\nMedian time of one click", "bold")
    out.table(["board", *(f">{words.one_line(name)}" for name in names)], rows)


def show_every_measurement(out: Terminal, report: Report) -> None:
    rows: list[Sequence[str | Text]] = []
    for (family, size), table in measurement_tables(report).items():
        rows.append([Text(f"{family} {size}", "bold")])
        rows += [row._replace(solution=f"  {row.solution}") for row in table]
    if rows:
        out.say()
        out.table(HEADINGS, rows)


def show_profile(out: Terminal, profile: Profile, source: str) -> None:
    lines = source.rstrip("\n").split("\n")
    board = f"{profile.family} {profile.size}x{profile.size}"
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


def show_standing(out: Terminal, standing: Standing, report: Report, program: str) -> None:
    """Compare a solution with the model solutions, and suggest the next command."""
    result, ratios, size = report.solution(standing.name), standing.ratios, standing.boards[0][1]
    assert result
    name = words.one_line(result.name)
    if any(ratios.values()):
        out.say(
            f"\n{name} beside the model solutions, by a quick look at {size}x{size} boards", "bold"
        )
        out.table(
            ["against", *(f">{family}" for family, _ in standing.boards)],
            (
                [model.name, *(_beside(own.get(board)) for board in standing.boards)]
                for model, own in ratios.items()
            ),
        )
    else:
        why = "it finished no board that they did" if ratios else "its language has no other"
        out.say(f"\n{name} has no standing among the model solutions, as {why}.", "dim")
    if result.timing.beyond_the_kata or _steepest(result):  # It has been told what to run next.
        return
    if profiling.FAMILY in result.timing.growth:
        growth = result.timing.growth_words[profiling.FAMILY]
        out.say(f"Its time, as {profiling.FAMILY} boards grow: {growth}.")
    advice, command = _next_step(result, standing)
    out.say(f"Next, {advice}:", "dim")
    out.verbatim(f"{program} {command}", indent=2)


def _next_step(result: SolutionResult, standing: Standing) -> tuple[str, str]:
    """Choose a command for a tuner, with words for what it does."""
    path, ratios = words.path_argument(result), standing.ratios
    ahead = [model for model, own in ratios.items() if own and geometric_mean(own.values()) > LEVEL]
    if not ahead:
        return "time it on every kind of board", f"bench {path}"
    if len(ahead) == len(ratios):
        return "see which lines take the time", f"profile {path}"
    rival = ahead[0]
    is_known_by_name = result.file.language == PYTHON.name and "/" not in rival.name
    other = rival.name if is_known_by_name else words.quoted(shown(rival.path))
    return f"race {rival.name}, whose idea is in docs/approaches.md", f"compare {path} {other}"


def _beside(ratio: float | None) -> str:
    if ratio is None:
        return "not timed"
    return "about level" if 1 / LEVEL < ratio < LEVEL else comparing.times(ratio)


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
        relative=words.relative(median / fastest.stats.median),
        per_cell=english.duration(median / max(1, extra.revealed)),
        memory=memory(extra),
    )
