"""Where a solution's time goes, line by line."""

from dataclasses import dataclass, replace
from math import inf

from minejudge.grading.failures import refused
from minejudge.kata.board import Position
from minejudge.kata.errors import InputError
from minejudge.kata.families import HEADLINE_SIZE
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.results.grade import Grade
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import LineTimes, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner
from minejudge.syntax.outline import CompileError
from minejudge.timing.boards import BoardKey, TimedBoard
from minejudge.timing.failures import failed
from minejudge.timing.rounds import FIRST_CALL, SHORTEST, RoundError

FAMILY = "sparse"
SMALLER_SIZES = (50, 100)
SLOWED = 10  # The profiler makes a call up to this many times slower.
TIME_LIMIT = 30.0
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
    source: Source, key: BoardKey, own: Position | None, limits: Limits
) -> tuple[Grade, Profile]:
    """Profile on one board. A size of 0 asks for the headline size, or the nearest that it can."""
    (family, size), is_counted = key, Mode.PROFILE not in source.language.modes
    found, build = Profile(source.name, family, size, is_counted=is_counted), Build(source, limits)
    with build.runner(Purpose.TIMING) as runner:
        try:
            loaded = runner.load()
            board = TimedBoard(family, size or _affordable_size(runner, family), own)
            found = replace(found, size=board.size)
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


def _affordable_size(runner: Runner, family: str) -> int:
    """Double the side up to the headline size, while the next board looks as if it would finish."""
    runner.call(FIRST_CALL)
    last = inf
    for size in SMALLER_SIZES:
        board, start = TimedBoard(family, size), runner.stopwatch.read()
        _by_line(runner, board, 0, Mode.SOLVE)
        seconds = runner.stopwatch.read() - start
        if SLOWED * seconds * max(4, seconds / last) > runner.limits.seconds:
            return size
        last = max(seconds, SHORTEST)
    return HEADLINE_SIZE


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
