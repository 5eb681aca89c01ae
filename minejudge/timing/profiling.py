"""Where a solution's time goes, line by line."""

from dataclasses import dataclass, replace

from minejudge.grading.failures import refused
from minejudge.kata.errors import InputError
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.results.grade import Grade
from minejudge.runner.limits import limits_for
from minejudge.runner.outcome import LineTimes, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner
from minejudge.syntax.outline import CompileError
from minejudge.timing.boards import TimedBoard
from minejudge.timing.failures import failed
from minejudge.timing.rounds import FIRST_CALL, RoundError

FAMILY = "sparse"
SIZE = 100
TIME_LIMIT = 30.0  # The profiler makes a call several times slower.
SECONDS = 1.0  # Calls are repeated for about this long.
MAX_CALLS = 20


@dataclass(frozen=True)
class LineShare:
    line: int
    share: float  # From 0 to 1. It leaves out calls of the solution's own functions.
    file: str | None = None  # For a line of a helper.


@dataclass(frozen=True)
class Profile:
    solution: str
    family: str
    size: int
    lines: tuple[LineShare, ...] = ()  # The largest share first.
    helper_lines: tuple[LineShare, ...] = ()
    left_out: tuple[str, ...] = ()
    is_counted: bool = False  # The shares are of the statements that ran, not of the time.


def profile(
    source: Source, family: str, size: int, time_limit: float | None, memory_limit: int | None
) -> tuple[Grade, Profile]:
    board, is_counted = TimedBoard(family, size), Mode.PROFILE not in source.language.modes
    found = Profile(source.name, family, size, is_counted=is_counted)
    build = Build(source, limits_for(size, time_limit or TIME_LIMIT, memory_limit))
    with build.runner(Purpose.TIMING) as runner:
        try:
            loaded = runner.load()
            totals = _counts(build, runner, board) if is_counted else _times(runner, board)
        except StoppedError as stop:
            return refused(stop).grade, found
        except RoundError as error:
            return failed(error, graded=False), found
    whole = sum(totals.values()) or 1
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)
    shares = [LineShare(line, totals[file, line] / whole, file or None) for file, line in ranked]
    return Grade(Verdict.AC, graded=False), replace(
        found,
        lines=tuple(line_share for line_share in shares if line_share.file is None),
        helper_lines=tuple(line_share for line_share in shares if line_share.file),
        left_out=loaded.left_out,
    )


def _times(runner: Runner, board: TimedBoard) -> dict[tuple[str, int], float]:
    totals: dict[tuple[str, int], float] = {}
    runner.call(FIRST_CALL)
    deadline = runner.stopwatch.read() + SECONDS
    for number in range(MAX_CALLS):
        if number == 1:  # The first call paid for warming up.
            totals.clear()
        for place, seconds in _by_line(runner, board, number, Mode.PROFILE).items():
            totals[place] = totals.get(place, 0) + seconds
        if runner.stopwatch.read() > deadline:
            break
    return totals


def _counts(build: Build, runner: Runner, board: TimedBoard) -> dict[tuple[str, int], float]:
    """Count how often each line runs. After an optimiser or a JIT, it has no time of its own."""
    # The verdict is that of the code as it is written, without the probes that count.
    _by_line(runner, board, 0, Mode.SOLVE)
    try:
        with runner.another(program=build.with_probes()()) as probed:
            return _by_line(probed, board, 0, Mode.COUNT)
    except (CompileError, StoppedError, RoundError, RecursionError):
        message = f"{build.source.name}: the judge could not count its lines as they run"
        raise InputError(message) from None


def _by_line(
    runner: Runner, board: TimedBoard, number: int, mode: Mode
) -> dict[tuple[str, int], float]:
    variant = board.variant(number)
    outcome = runner.call(variant.position, mode)
    if outcome.against(variant.expected) is not Verdict.AC:
        raise RoundError(board, variant, outcome)
    return (outcome.measured(LineTimes) or LineTimes({})).seconds
