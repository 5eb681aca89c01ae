"""Where a solution's time goes, line by line."""

from dataclasses import dataclass, replace

from minejudge.kata.errors import InputError
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.source import Source
from minejudge.results.model import SolutionResult
from minejudge.runner.outcome import LineTimes, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Pace
from minejudge.timing.measurements import failed
from minejudge.timing.plans import limits_for
from minejudge.timing.rounds import FIRST_CALL, RoundError
from minejudge.timing.timed_board import TimedBoard

FAMILY = "sparse"
SIZE = 100
TIME_LIMIT = 30.0  # The profiler makes a call several times slower.
SECONDS = 1.0  # Calls are repeated for about this long,
MOST_CALLS = 20  # but no more often than this.


@dataclass(frozen=True)
class LineShare:
    line: int
    share: float  # Of the whole time, from 0 to 1. Time in the solution's other lines is theirs.
    file: str | None = None  # For a line of a helper.


@dataclass(frozen=True)
class Profile:
    solution: str
    family: str
    size: int
    lines: tuple[LineShare, ...] = ()  # The largest share first.
    helper_lines: tuple[LineShare, ...] = ()
    left_out: tuple[str, ...] = ()


def profile(
    source: Source, family: str, size: int, time_limit: float | None, memory_limit: int | None
) -> tuple[SolutionResult, Profile]:
    if Mode.PROFILE not in source.language.modes:
        raise InputError(f"{source.name}: is {source.language.title}; only Python can be profiled")
    board = TimedBoard(family, size)
    result, found = source.result(), Profile(source.name, family, size)
    totals: dict[tuple[str, int], float] = {}
    limits = limits_for(size, time_limit or TIME_LIMIT, memory_limit)
    with source.runner(limits, Purpose.TIMING) as runner:
        try:
            loaded = runner.load()
        except StoppedError as stop:
            return source.refusal(stop), found
        runner.call(FIRST_CALL, pace=Pace.PATIENT)
        deadline = runner.stopwatch.read() + SECONDS
        for number in range(MOST_CALLS):
            variant = board.variant(number)
            outcome = runner.call(variant.position, Mode.PROFILE, Pace.PATIENT)
            if outcome.against(variant.expected) is not Verdict.AC:
                return failed(result, RoundError(board, variant, outcome)), found
            if number == 1:  # The first call paid for warming up.
                totals.clear()
            for place, seconds in (outcome.found(LineTimes) or LineTimes({})).seconds.items():
                totals[place] = totals.get(place, 0) + seconds
            if runner.stopwatch.read() > deadline:
                break
    whole = sum(totals.values()) or 1
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)
    shares = [LineShare(line, totals[file, line] / whole, file or None) for file, line in ranked]
    return result, replace(
        found,
        lines=tuple(each for each in shares if each.file is None),
        helper_lines=tuple(each for each in shares if each.file),
        left_out=loaded.left_out,
    )
