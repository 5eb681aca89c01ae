"""One solution's measurements in a benchmark, and the results that are made of them."""

from dataclasses import dataclass, field, fields, replace

from minejudge.kata.verdict import Verdict
from minejudge.results.model import (
    Benchmark,
    ExtraInfo,
    Failure,
    Params,
    SolutionResult,
    Stats,
    Untimed,
)
from minejudge.runner.runner import Runner
from minejudge.timing.growth import fit_growth
from minejudge.timing.intervals import median_interval
from minejudge.timing.rounds import Round, RoundError, Track

LARGEST_KEPT = 500  # The side of the largest failing board that goes into a report.


@dataclass
class Timing:
    """The rounds of one solution on one track."""

    track: Track
    rounds: list[Round]
    cost: float  # Seconds that a round takes, all told.
    further: int = 0  # Rounds that it gets after the first.
    memory: int | None = None


@dataclass
class Entrant:
    runner: Runner
    result: SolutionResult
    timings: dict[str, Timing] = field(default_factory=dict)
    dropouts: dict[str, RoundError] = field(default_factory=dict)  # By family.

    def may_run(self, track: Track) -> bool:
        dropout = self.dropouts.get(track.family)
        return self.result.verdict is Verdict.AC and not (
            dropout and dropout.track.size <= track.size
        )

    def drop(self, error: RoundError) -> None:
        """Out of a resource, it skips this family's larger boards. Wrong, it loses all times."""
        track, outcome = error.track, error.outcome
        if error.ran_out_of:
            self.dropouts[track.family] = error
        else:
            boards = (*track.position, track.expected, outcome.board)
            failure = Failure(
                track.label, *boards, outcome.output, error.message, outcome.traceback
            )
            kept = (
                failure if track.size <= LARGEST_KEPT and error.verdict is not Verdict.CE else None
            )
            message = str(error) if error.verdict is not Verdict.CE else error.message
            self.result = replace(self.result, verdict=error.verdict, message=message, failure=kept)
        self.timings = {key: t for key, t in self.timings.items() if self.may_run(t.track)}

    def finish(self, boards: list[tuple[str, int]]) -> tuple[SolutionResult, list[Benchmark]]:
        if self.result.verdict is not Verdict.AC:
            return self.result, []
        benchmarks = [_benchmark(self.result.name, timing) for timing in self.timings.values()]
        timed = {(b.params.family, b.params.size) for b in benchmarks}
        untimed = tuple(
            Untimed(*board, self._why_not(*board)) for board in boards if board not in timed
        )
        growth, words = fit_growth(benchmarks, list(dict.fromkeys(family for family, _ in boards)))
        return replace(self.result, growth=growth, growth_words=words, untimed=untimed), benchmarks

    def _why_not(self, family: str, size: int) -> str:
        dropout = self.dropouts.get(family)
        if dropout is None or size < dropout.track.size:
            return "over budget"
        return f"out of {dropout.ran_out_of}" if size == dropout.track.size else "skipped"


def _benchmark(name: str, timing: Timing) -> Benchmark:
    from pytest_benchmark.stats import Stats as Summary

    track, (seconds, calibration, process) = timing.track, zip(*timing.rounds, strict=True)
    summary = Summary()
    for value in seconds:
        summary.update(value)
    known = summary.as_dict() | {"iterations": 1, "data": seconds}
    stats = Stats(**{each.name: known[each.name] for each in fields(Stats)})
    low, high = median_interval(seconds)
    extra = ExtraInfo(track.hash, track.revealed, low, high, calibration, process, timing.memory)
    param = f"{track.family}-{track.size}"
    title, params = f"{name}[{param}]", Params(name, track.family, track.size)
    return Benchmark(title, f"minejudge::{title}", param, params, stats, extra, param)
