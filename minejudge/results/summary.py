"""Summaries of a report: the ranking by speed, a class's marks and mistakes, and code excerpts."""

from collections.abc import Iterable
from math import inf
from statistics import geometric_mean
from typing import NamedTuple

from minejudge.kata.mistakes import MISTAKES_BY_ID
from minejudge.kata.verdict import Verdict
from minejudge.results.model import Benchmark, Report, StudentMark
from minejudge.results.solution import SolutionResult

BANDS = ((100, 100), (80, 99), (60, 79), (40, 59), (20, 39), (1, 19), (0, 0))
COMMONEST = 8  # The number of mistakes that a summary names.


_BY_VERDICT = {
    Verdict.RE: "it crashes or throws an exception",
    Verdict.TLE: "it never ends, or takes too long",
    Verdict.MLE: "it uses too much memory",
    Verdict.OLE: "it prints too much",
}
CONTEXT = 2  # The lines that an excerpt shows on either side of a cited line.
MAX_COLUMNS = 300


class Rank(NamedTuple):
    result: SolutionResult
    # Its time over the fastest one's, or None if it lacks a board that counts.
    relative: float | None
    boards: int  # The number of boards that it finished.


def ranking(report: Report) -> list[Rank]:
    """Rank the solutions by the geometric mean of their times on each family's largest board.

    The boards that count are those of the solution that got the furthest. A solution that
    lacks one of them comes last, by the number of boards that it finished.
    """
    medians = {
        name: {benchmark.board: benchmark.stats.median for benchmark in benchmarks}
        for name, benchmarks in report.by_solution().items()
    }
    largest: dict[str, int] = {}
    for family, size in max(medians.values(), key=_total_size, default={}):
        largest[family] = max(size, largest.get(family, 0))
    means = {
        name: geometric_mean(own[board] for board in largest.items())
        for name, own in medians.items()
        if all(board in own for board in largest.items())
    }
    best = min(means.values(), default=1)
    places = []
    for result in report.solutions:
        if result.name in medians or result.timing.untimed:
            relative = means[result.name] / best if result.name in means else None
            places.append(Rank(result, relative, len(medians.get(result.name, {}))))
    return sorted(places, key=lambda place: (place.relative or inf, -place.boards))


def _total_size(boards: Iterable[tuple[str, int]]) -> int:
    return sum(size for _, size in boards)


class MemoryUse(NamedTuple):
    solution: str
    most: Benchmark | None  # The benchmark whose call added the most memory.
    why_none: str = ""


def memory_use(report: Report) -> list[MemoryUse]:
    """List each timed solution's largest use of memory, the smallest first."""

    def added(benchmark: Benchmark | None) -> float:
        size = benchmark.extra_info.memory_bytes if benchmark else None
        return inf if size is None else size

    uses = []
    for name, benchmarks in report.by_solution().items():
        measured = [benchmark for benchmark in benchmarks if added(benchmark) < inf]
        result = report.solution(name)
        why = "memory is measured for Python only"
        if result and result.file.language == "python":
            why = "its calls are too slow to trace, which is the only measure outside Linux"
        uses.append(
            MemoryUse(name, max(measured, key=added, default=None), "" if measured else why)
        )
    return sorted(uses, key=lambda use: added(use.most))


class ScoreBand(NamedTuple):
    label: str
    students: int


def spread(report: Report) -> list[ScoreBand]:
    """Count the students in each band of marks, as percentages of the total."""
    marked = [student for student in report.students if student.score is not None]
    scores = [int(100 * (student.score or 0) / student.out_of) for student in marked]
    counts = [
        ScoreBand(
            f"{low}-{high}" if low < high else str(low), sum(low <= s <= high for s in scores)
        )
        for low, high in BANDS
    ]
    unmarked = len(report.students) - len(scores)
    return [*counts, ScoreBand("no mark", unmarked)] if unmarked else counts


class MistakeGroup(NamedTuple):
    """A mistake, and the students who made it."""

    label: str
    students: list[str]


def mistakes(report: Report) -> list[MistakeGroup]:
    """Group the students by mistake, the commonest first."""
    makers: dict[str, list[SolutionResult]] = {}
    for result in report.solutions:
        if name := _mistake_in(result):
            makers.setdefault(name, []).append(result)
    found = []
    for name, results in makers.items():
        wordings = {result.explanation.diagnosis or name for result in results}
        label = wordings.pop() if len(wordings) == 1 else name.replace("-", " ")
        if name in MISTAKES_BY_ID and not MISTAKES_BY_ID[name].has_fields:
            label = MISTAKES_BY_ID[name].sentence  # Without any one student's line.
        found.append(MistakeGroup(label, [result.name for result in results]))
    return sorted(found, key=lambda group: -len(group.students))


def _mistake_in(result: SolutionResult) -> str | None:
    """Return the id of a result's diagnosis, or else words for what is plain without one."""
    shown = result.shown
    if result.explanation.mistake and result.explanation.diagnosis:
        return result.explanation.mistake
    if result.verdict is Verdict.CE:
        return (
            "a syntax error or another compile error"
            if result.line
            else "the function is missing or a stub"
        )
    if shown and shown.mistyped:
        return 'cells are not strings, such as the int 1 for the digit "1"'
    if result.verdict is Verdict.WA and shown and shown.actual is None:
        return "no board is returned, as when a `return` is missing"
    return _BY_VERDICT.get(result.verdict)


def undiagnosed(report: Report) -> list[str]:
    """Name the solutions that failed with no recognised mistake."""
    failed = (result for result in report.solutions if not result.is_accepted)
    return [result.name for result in failed if not _mistake_in(result)]


def to_look_at(report: Report) -> list[StudentMark]:
    """List the students who need a look: the most doubtful first, and of those the lowest mark."""
    listed = (student for student in report.students if student.review)
    return sorted(listed, key=lambda student: (-student.urgency, student.score or 0))


def alike(report: Report) -> list[list[str]]:
    """List the groups of students who have the same code."""
    groups = (
        tuple(sorted([student.student, *student.same_as]))
        for student in report.students
        if student.same_as
    )
    return list(map(list, dict.fromkeys(groups)))


def excerpt(cited_lines: Iterable[int], code: str) -> tuple[tuple[int, str], ...]:
    """Quote the numbered lines of code round each cited line."""
    lines = code.rstrip().split("\n") if code.strip() else []
    near = {n for cited in cited_lines for n in range(cited - CONTEXT, cited + CONTEXT + 1)}
    kept = sorted(number for number in near if 1 <= number <= len(lines))
    return tuple((number, lines[number - 1].expandtabs(4)[:MAX_COLUMNS]) for number in kept)
