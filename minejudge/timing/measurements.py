"""One solution's measurements in a benchmark, and the results that are made of them."""

from dataclasses import dataclass, field, fields, replace
from statistics import median

from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Ungraded
from minejudge.results.comparison import WhyUntimed
from minejudge.results.model import (
    Benchmark,
    ExtraInfo,
    Failure,
    Params,
    SolutionResult,
    Stats,
    Untimed,
)
from minejudge.timing.growth import fit_growth
from minejudge.timing.intervals import median_interval
from minejudge.timing.rounds import Round, RoundError, Timer
from minejudge.timing.timed_board import TimedBoard

LARGEST_KEPT = 500  # The side of the largest failing board that goes into a report.
OPTIONS = {"timer": "perf_counter", "disable_gc": False, "warmup": True}  # As pytest-benchmark's.


@dataclass
class Series:
    """The rounds of one solution on one board."""

    board: TimedBoard
    rounds: list[Round]
    cost: float  # Seconds that a round is expected to take.
    further: int = 0  # Rounds that it gets after the first.

    @property
    def typical(self) -> float:
        return median(each.seconds for each in self.rounds)


@dataclass
class Measurements:
    timer: Timer
    result: SolutionResult
    series: dict[tuple[str, int], Series] = field(default_factory=dict)
    ran_out: dict[str, tuple[int, WhyUntimed]] = field(default_factory=dict)  # Size, by family.
    memory: dict[tuple[str, int], int | None] = field(default_factory=dict)
    trouble: NoVerdictError | None = None

    def start(self) -> None:
        try:
            self.timer.start()
        except NoVerdictError as error:
            self.drop(error)

    def weigh(self, board: TimedBoard) -> None:
        try:
            if self.may_run(board):
                self.memory[board.key] = self.timer.memory_added(board)
        except (RoundError, NoVerdictError) as error:
            self.drop(error)

    def cost_of_a_pass(self, passes: int) -> float:
        return sum(each.cost * each.further / passes for each in self.series.values())

    def may_run(self, board: TimedBoard) -> bool:
        if board.family in self.ran_out and self.ran_out[board.family][0] <= board.size:
            return False
        return self.result.is_accepted and not self.trouble

    def drop(self, error: RoundError | NoVerdictError) -> None:
        """Out of a resource, it skips this family's larger boards. Wrong, it loses all times."""
        if isinstance(error, NoVerdictError):
            self.trouble = error
        elif error.ran_out:
            self.ran_out[error.board.family] = error.board.size, error.ran_out
        else:
            self.result = failed(self.result, error)
        self.series = {key: each for key, each in self.series.items() if self.may_run(each.board)}

    def finish(
        self, boards: list[tuple[str, int]]
    ) -> tuple[SolutionResult | Ungraded, list[Benchmark]]:
        if self.trouble and self.result.graded:
            return self.result.noting(f"Not timed: {self.trouble}."), []
        if self.trouble:
            return Ungraded(self.timer.source.solution, str(self.trouble)), []
        loaded = self.timer.loaded
        left_out = self.result.left_out or loaded.left_out
        result = replace(self.result.noting(*loaded.notes, *left_out), left_out=left_out)
        if not result.is_accepted:
            return result, []
        benchmarks = [
            _benchmark(result.name, each, self.memory[key]) for key, each in self.series.items()
        ]
        untimed = [
            Untimed(family, size, self._why_untimed(family, size))
            for family, size in boards
            if (family, size) not in self.series
        ]
        growth, words = fit_growth(benchmarks, list(dict.fromkeys(family for family, _ in boards)))
        return replace(
            result, growth=growth, growth_words=words, untimed=tuple(untimed)
        ), benchmarks

    def _why_untimed(self, family: str, size: int) -> WhyUntimed:
        if family not in self.ran_out or size < self.ran_out[family][0]:
            return WhyUntimed.BUDGET
        first_size, reason = self.ran_out[family]
        return reason if size == first_size else WhyUntimed.SKIPPED


def failed(result: SolutionResult, error: RoundError) -> SolutionResult:
    outcome, (position, expected) = error.outcome, error.variant
    result = replace(result, verdict=error.verdict, line=outcome.line, message=error.message)
    if error.verdict is Verdict.CE:
        return result
    failure = Failure(
        case=error.board.label,
        board=position.board,
        click=position.click,
        expected=expected,
        actual=outcome.board,
        output=outcome.output,
        message=error.message,
        traceback=outcome.traceback,
    )
    kept = failure if error.board.size <= LARGEST_KEPT else None
    return replace(result, message=str(error), failure=kept)


def _benchmark(name: str, series: Series, memory: int | None) -> Benchmark:
    from pytest_benchmark.stats import Stats as Summary

    board, rounds = series.board, series.rounds
    times = tuple(each.seconds for each in rounds)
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
        stats=Stats(**{each.name: known[each.name] for each in fields(Stats)}),
        options=OPTIONS | {"min_rounds": 1, "min_time": 0.0, "max_time": series.cost * len(rounds)},
        extra_info=ExtraInfo(
            board_hash=board.hash,
            revealed=board.revealed,
            median_low=low,
            median_high=high,
            calibration=tuple(each.calibration for each in rounds),
            process=tuple(each.process for each in rounds),
            memory_bytes=memory,
            busy=2 * sum(each.busy for each in rounds) > len(rounds),
            disturbed=3 * sum(each.disturbed for each in rounds) > len(rounds),
        ),
    )
