"""One solution's measurements in a benchmark, and what follows: statistics, growth and trace."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from statistics import median
from time import monotonic

from minejudge.kata.board import Position, count_opened, differences, paint
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.families import FAMILIES
from minejudge.kata.rules import reveal
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Ungraded
from minejudge.results.grade import Grade
from minejudge.results.model import Benchmark, ExtraInfo, Params, Stats
from minejudge.results.solution import SolutionResult, Trace, Untimed, WhyUntimed
from minejudge.runner.outcome import Usage
from minejudge.runner.protocol import Mode
from minejudge.timing.boards import BoardKey, TimedBoard
from minejudge.timing.decision import median_interval
from minejudge.timing.duel import Times, by_pass
from minejudge.timing.failures import failed
from minejudge.timing.growth import Point, fit_growth
from minejudge.timing.rounds import Memory, Round, RoundError, Timer

OPTIONS = {"timer": "perf_counter", "disable_gc": False, "warmup": True}  # As pytest-benchmark's.


_MINES = [(1, 20), (2, 3), (7, 21), (7, 22), (10, 6), (12, 15), (14, 27)]
# The board for the trace. Its opening is too large for a fast solution's shortcuts.
POSITION = Position(paint(("E" * 28,) * 15, dict.fromkeys(_MINES, "M")), (6, 11))


@dataclass
class Series:
    """The rounds of one solution on one board."""

    board: TimedBoard
    rounds: list[Round]
    wall_seconds: float  # What the first round took, with its warm-up and any wait for a core.

    @property
    def cost(self) -> float:
        """The seconds that a round is expected to take on a quiet machine."""
        return self.rounds[0].cost

    @property
    def typical(self) -> float:
        return median(round_.seconds for round_ in self.rounds)


@dataclass(eq=False)
class Measurements:
    """All that one solution has been timed on so far."""

    timer: Timer
    result: SolutionResult  # As it was before this benchmark.
    boards: Sequence[BoardKey]
    is_reported: bool = True  # A model or a last version is timed only for another's sake.
    series: dict[tuple[str, int], Series] = field(default_factory=dict)
    errors: dict[str, RoundError] = field(default_factory=dict)  # By family, on its smallest board.
    memory: dict[tuple[str, int], Memory | None] = field(default_factory=dict)
    trouble: NoVerdictError | None = None
    failure: Grade | None = None  # Set by a wrong answer or an error.
    trace: Trace | None = None
    why_untraced: str = ""

    @property
    def is_right(self) -> bool:
        return self.result.is_accepted and not self.failure

    def start(self) -> None:
        try:
            self.timer.start()
        except NoVerdictError as error:
            self.drop(error)

    def prepare(self, board: TimedBoard, with_memory: bool) -> None:
        """Do the work on a board that is not timed, which can run beside another solution's."""
        try:
            if self.may_run(board) and self.is_reported and with_memory:
                self.memory[board.key] = self.timer.memory_added(board)
            elif self.may_run(board):
                self.timer.start_for(board)
        except (RoundError, NoVerdictError) as error:
            self.drop(error)

    def run_a_round(self, board: TimedBoard, number: int, core: int | None) -> None:
        if not self.may_run(board):
            return
        start = monotonic()
        try:
            timed = self.timer.round_on(core, board)._replace(number=number)
        except (RoundError, NoVerdictError) as error:
            self.drop(error)
        else:
            series = self.series.setdefault(board.key, Series(board, [], monotonic() - start))
            series.rounds.append(timed)

    @property
    def times(self) -> Times:
        return {
            key: by_pass((one.number, one.seconds) for one in series.rounds)
            for key, series in self.series.items()
        }

    def ran_out_on(self, family: str, size: int) -> WhyUntimed | None:
        """Say which limit it broke on this board, or on a smaller one of the family."""
        error = self.errors.get(family)
        return error.ran_out if error and error.board.size <= size else None

    def may_run(self, board: TimedBoard) -> bool:
        return self.is_right and not self.trouble and not self.ran_out_on(*board.key)

    def drop(self, error: RoundError | NoVerdictError) -> None:
        """Handle a failed round. A broken limit skips larger boards; a wrong answer drops all."""
        if isinstance(error, NoVerdictError):
            self.trouble = error
        else:
            self.errors[error.board.family] = error
            self.failure = None if error.ran_out else failed(error, self.result.grade.graded)
        self.series = {
            key: series for key, series in self.series.items() if self.may_run(series.board)
        }

    def finish(self) -> tuple[SolutionResult | Ungraded, list[Benchmark]]:
        """Return what goes into the report."""
        result, loaded = self.result, self.timer.loaded
        if self.trouble and not result.grade.graded:
            return Ungraded(self.timer.source.solution, str(self.trouble)), []
        notes = [*result.timing.notes, *loaded.notes, *loaded.left_out]
        notes += [f"Not timed: {self.trouble}."] if self.trouble else []
        notes += [f"Cannot be traced: {self.why_untraced}."] if self.why_untraced else []
        timing = replace(result.timing, notes=tuple(notes), left_out=loaded.left_out)
        if self.trouble or not self.is_right:
            return replace(result, grade=self.failure or result.grade, timing=timing), []
        growth, words = self._growth()
        missing = (key for key in self.boards if key not in self.series)
        timing = replace(
            timing,
            growth=growth,
            growth_words=words,
            untimed=tuple(Untimed(*key, self._why_untimed(*key)) for key in missing),
            trace=self.trace,
            why_untraced=self.why_untraced,
        )
        benchmarks = [
            _benchmark(result.name, series, self.memory.get(key))
            for key, series in self.series.items()
        ]
        return replace(result, timing=timing), benchmarks

    def take_the_trace(self) -> None:
        """Count the solution's reads and writes on one board, where its language allows."""
        if Mode.TRACE not in self.timer.source.language.modes:
            return
        self.timer.runner.freeze(False)
        outcome, expected = self.timer.runner.call(POSITION, Mode.TRACE), reveal(POSITION)
        usage, revealed = outcome.measured(Usage), count_opened(POSITION.board, expected)
        if outcome.against(expected) is not Verdict.AC or usage is None:
            self.why_untraced = "it fails on a board that records its use"
        elif set(differences(POSITION.board, expected)) - {(r, c) for r, c, _ in usage.order}:
            self.why_untraced = "it does not write the cells of the board that it is given"
        else:
            reads, writes = round(usage.reads / revealed, 2), round(usage.writes / revealed, 2)
            self.trace = Trace(*POSITION, usage.order, reads, writes)

    def _growth(self) -> tuple[dict[str, float], dict[str, str]]:
        points = {family: self._points(family) for family, _ in self.boards if family in FAMILIES}
        is_busy = any(one.busy for series in self.series.values() for one in series.rounds)
        return fit_growth(points, is_busy)

    def _points(self, family: str) -> list[Point]:
        """List a family's times by size. The probes stand in only where it has a single size."""
        points = [
            Point(size, min(round_.seconds for round_ in series.rounds), series.board.revealed)
            for (own, size), series in self.series.items()
            if own == family
        ]
        sizes = {point.size for point in points}
        probes = [point for point in self.timer.probes.get(family, []) if point.size not in sizes]
        return points if len(points) > 1 else points + probes

    def _why_untimed(self, family: str, size: int) -> WhyUntimed:
        if not (reason := self.ran_out_on(family, size)):
            return WhyUntimed.BUDGET
        first = self.errors[family].board
        return WhyUntimed.SKIPPED if size > first.size and first.key in self.boards else reason


def _benchmark(name: str, series: Series, memory: Memory | None) -> Benchmark:
    from pytest_benchmark.stats import Stats as Summary

    board, rounds = series.board, series.rounds
    times = tuple(round_.seconds for round_ in rounds)
    summary = Summary()
    for seconds in times:
        summary.update(seconds)
    known = summary.as_dict() | {"iterations": 1, "data": times}
    low, high = median_interval(times)
    param = f"{board.family}-{board.size}"
    return Benchmark(
        name=f"{name}[{param}]",
        fullname=f"minejudge::{name}[{param}]",
        group=param,
        param=param,
        params=Params(name, board.family, board.size),
        stats=Stats(**{field.name: known[field.name] for field in fields(Stats)}),
        options=OPTIONS | {"min_rounds": 1, "min_time": 0.0, "max_time": series.cost * len(rounds)},
        extra_info=ExtraInfo(
            board_hash=board.hash,
            revealed=board.revealed,
            median_low=low,
            median_high=high,
            calibration=tuple(round_.calibration for round_ in rounds),
            process=tuple(round_.number for round_ in rounds),
            memory_bytes=memory.added if memory else None,
            memory_resolution=memory.resolution if memory else 0,
            busy=2 * sum(round_.busy for round_ in rounds) > len(rounds),
            disturbed=3 * sum(round_.disturbed for round_ in rounds) > len(rounds),
        ),
    )
