"""Timed rounds of one solution: calibrate, call on boards that it has not seen, calibrate again."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise
from statistics import harmonic_mean
from typing import NamedTuple, TypeVar

from minejudge.kata.board import Position, area
from minejudge.kata.english import rough_duration
from minejudge.kata.families import FAMILIES, HEADLINE_SIZE
from minejudge.kata.variants import Variant
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.results.solution import WhyUntimed
from minejudge.runner import protocol
from minejudge.runner.limits import MB, Limits
from minejudge.runner.outcome import Clocks, Fault, Loaded, MemoryAdded, Outcome, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Asking
from minejudge.runner.system import system
from minejudge.timing.boards import BoardKey, TimedBoard, kept_board
from minejudge.timing.growth import MAX_LINEAR, Point, exponent_between, projected

# A warm-up call, which pays for lazy imports.
FIRST_CALL = Position(("EEEEEE",) * 4 + ("EEEEEM",), (0, 0))
BURST_SECONDS = 0.02  # Short calls are repeated for about this long, so that they are timed warm.
MAX_CALLS = 4
SECONDS_PER_CELL = 4e-8  # What sending a board and checking its answer add to a call.
JIT_PATIENCE = 25  # A JIT has settled once this many calls in a row have brought no gain.
JIT_GAIN = 1.1  # A call is a gain if it is this many times as fast as the best before it.
JIT_SECONDS = 1.5
ONE_OFF_GAIN = 1.9  # In a language with no JIT, only a speed-up this large shows a warm-up.
SLOW_SECONDS = 4.0
# Before a larger board is run, boards of these sizes show whether it could finish. The middle one
# is run first, and the others only if it is slow.
PROBE_SIZES = (25, 50, 70)
HOPELESS = 1.5  # A board is not run if it would take this many times the time limit.
RESIDENT_RESOLUTION = MB  # Resident memory rises in steps, so a smaller rise says little.

_RAN_OUT = {
    Verdict.TLE: WhyUntimed.TIME,
    Verdict.MLE: WhyUntimed.MEMORY,
    Verdict.OLE: WhyUntimed.OUTPUT,
}

SHORTEST = 1e-9

T = TypeVar("T")


class Round(NamedTuple):
    seconds: float
    calibration: tuple[float, float]
    cost: float  # About what the whole round takes on a quiet machine.
    disturbed: bool
    busy: bool = False
    number: int = 0  # Of the pass that it belongs to.


class RoundError(Exception):
    """A call gave no right answer."""

    def __init__(self, board: TimedBoard, variant: Variant, outcome: Outcome) -> None:
        self.board, self.variant, self.outcome = board, variant, outcome
        self.verdict = outcome.against(variant.expected)
        self.message = outcome.complaint(variant.expected)
        super().__init__(f"on the {board.label} board: {self.message}")

    @property
    def ran_out(self) -> WhyUntimed | None:
        """The resource that was lacking, or None if the solution is at fault."""
        return WhyUntimed.STACK if self.outcome.fault is Fault.STACK else _RAN_OUT.get(self.verdict)


class ForeseenTimeOutError(RoundError):
    """A board was not run, as by the growth on smaller ones it could not have finished."""

    def __init__(self, board: TimedBoard, seconds: float) -> None:
        message = (
            f"it would take over {rough_duration(seconds / HOPELESS)}, going by smaller boards"
        )
        super().__init__(board, board.variant(0), Outcome(verdict=Verdict.TLE, message=message))

    @property
    def ran_out(self) -> WhyUntimed:
        return WhyUntimed.TOO_SLOW


class Memory(NamedTuple):
    """What one call added, in bytes. Less than `resolution` is only known to be less than that."""

    added: int
    resolution: int


class Timer:
    """Times one solution. Its worker is frozen between turns, so that it cannot slow another."""

    def __init__(self, source: Source, limits: Limits, calibrates: bool = True) -> None:
        """A race needs no calibration, as the machine's speed affects both sides alike."""
        self.source, self._calibrates = source, calibrates
        self.runner = Build(source, limits).runner(Purpose.TIMING)
        self.loaded = Loaded()
        self._calls: Counter[BoardKey] = Counter()  # In this process, by board.
        self._usual: dict[BoardKey, float] = {}  # What a warm call takes, by board.
        self._needs_no_warm_up: set[BoardKey] = set()
        self._spreads_work: dict[BoardKey, bool] = {}  # Whether it used threads or processes.
        self._warms_up = source.language.has_jit
        self._refusal: Outcome | None = None
        self.probes: dict[str, list[Point]] = {}  # By family, its times on the probe sizes.

    def start(self) -> None:
        """Start a worker unless one is running. Any failure is raised by the next round."""
        if self.runner.is_running:
            return
        self._calls.clear()
        try:
            self.loaded = self.runner.load()
            first = self.runner.call(FIRST_CALL)
            self._refusal = first if first.stopped else None
        except StoppedError as stop:
            self._refusal = stop.outcome
        self.runner.freeze(True)

    def round_on(self, core: int | None, board: TimedBoard) -> Round:
        """Time a round on one core, because cores differ in speed.

        A solution that may spread its work over threads or processes keeps every core.
        """
        self._ready_for(board)
        may_spread = (
            self._spreads_work.get(board.key, True) or self.source.language.hides_its_threads
        )
        self.runner.pin(None if may_spread else core)
        try:
            return self.round(board)
        finally:
            self.runner.pin(None)

    def round(self, board: TimedBoard) -> Round:
        self._ready_for(board)
        found = self._round(board)
        self._usual.setdefault(board.key, found.seconds)
        while _is_warming_up(self._usual[board.key], found.seconds):
            self._usual[board.key] = found.seconds
            self._warms_up = True  # A library has a JIT, so every process must warm up.
            found = self._round(board)
        return found

    def _round(self, board: TimedBoard) -> Round:
        handling = SECONDS_PER_CELL * area(board.expected)
        usual = self._usual.get(board.key, BURST_SECONDS)
        calls = max(1, min(MAX_CALLS, int(BURST_SECONDS / (usual + handling))))
        is_busy = system.is_busy()
        timed = list(map(_clocks, self._ask(board, Mode.TIME, calls, is_scored=True)))
        before = after = SHORTEST
        if self._calibrates:
            before, after = own_seconds(timed.pop(0)), own_seconds(timed.pop())
        times = sorted(map(own_seconds, timed))
        self._spreads_work[board.key] = any(clocks.shared for clocks in timed)
        if paces := [seconds for clocks in timed for seconds in clocks.paces if seconds > 0]:
            before = after = harmonic_mean([before, *paces, after])
        return Round(
            seconds=times[0],  # The slower calls of a burst ran on cold caches.
            calibration=(before, after),
            cost=sum(times) + calls * handling + before + after,
            busy=is_busy,
            disturbed=is_busy and any(map(suffers_from_load, timed)),
        )

    def memory_added(self, board: TimedBoard) -> Memory | None:
        """Measure the memory that a warm call adds. A long call also serves as the warm-up.

        The rise in resident memory covers everything, but is coarse. Where it is small or unknown,
        what Python allocates is traced, which is exact but slow.
        """
        if Mode.MEMORY not in self.source.language.modes:
            return None
        self.start_for(board)
        is_warm = any(family == board.family for family, _ in self._calls)
        [outcome] = self._ask(board, Mode.MEMORY, 1)
        if outcome.seconds <= BURST_SECONDS or not is_warm:
            [outcome] = self._ask(board, Mode.MEMORY, 1)
        is_long = outcome.seconds > BURST_SECONDS
        if is_long:
            self._needs_no_warm_up.add(board.key)
        resident = outcome.measured(MemoryAdded)
        if resident is None or (resident.added < RESIDENT_RESOLUTION and not is_long):
            [outcome] = self._ask(board, Mode.ALLOCATIONS, 1)
            traced = outcome.measured(MemoryAdded)
            # A deep stack is resident, but not traced.
            if traced and (not resident or resident.added < traced.added + RESIDENT_RESOLUTION / 4):
                return Memory(traced.added, 0)
        return Memory(resident.added, RESIDENT_RESOLUTION) if resident else None

    def start_for(self, board: TimedBoard) -> None:
        """Start a worker, and see from smaller boards whether this one could finish."""
        self.start()
        if self._refusal:
            raise RoundError(board, board.variant(0), self._refusal)
        can_be_probed = board.family in FAMILIES and board.size > max(PROBE_SIZES)
        if can_be_probed and board.key not in self._usual:
            seconds = self._least_expected(board)
            if seconds > HOPELESS * self.runner.limits.seconds:
                raise ForeseenTimeOutError(board, seconds)
            # The probe has paid any one-off cost, and cold caches add little to a long call.
            if projected(self.probes[board.family][-1], 1, board.size) > BURST_SECONDS:
                self._needs_no_warm_up.add(board.key)

    def _least_expected(self, board: TimedBoard) -> float:
        """Estimate a call on a large board from small ones. It is 0 unless the growth is steep."""
        smallest, middle, largest = PROBE_SIZES
        points = self.probes.setdefault(board.family, [])
        if not points:
            points.append(self._probe(board.family, middle))
        if len(points) == 1 and projected(points[0], 2, HEADLINE_SIZE) > self.runner.limits.seconds:
            points[:] = [
                self._probe(board.family, smallest),
                *points,
                self._probe(board.family, largest),
            ]
        if len(points) == 1:
            return 0
        exponent = min(exponent_between(*pair) for pair in pairwise(points))
        return projected(points[-1], exponent, board.size) if exponent > MAX_LINEAR else 0

    def _probe(self, family: str, size: int) -> Point:
        board = kept_board(family, size)
        seconds = self._warm_up(board)
        if seconds > BURST_SECONDS and size < max(PROBE_SIZES):  # The first may have been cold.
            seconds = min(seconds, self._time_once(board))
        return Point(size, seconds, board.revealed)

    def _ready_for(self, board: TimedBoard) -> None:
        self.start_for(board)
        is_cold = self._warms_up and not self._calls[board.key]
        if is_cold or board.key not in {*self._usual, *self._needs_no_warm_up}:
            seconds = self._warm_up(board)
            self._usual[board.key] = min(seconds, self._usual.get(board.key, seconds))

    def _warm_up(self, board: TimedBoard) -> float:
        """Call until the calls stop getting quicker, and return what one takes then."""
        best = spent = self._time_once(board)
        if not self.source.language.has_jit:
            return self._time_once(board) if best < BURST_SECONDS else best
        idle = 0
        while idle < JIT_PATIENCE and spent < (JIT_SECONDS if idle else SLOW_SECONDS):
            seconds = self._time_once(board)
            spent += seconds + SECONDS_PER_CELL * area(board.expected)
            idle = 0 if seconds * JIT_GAIN < best else idle + 1
            best = min(best, seconds)
        return best

    def _time_once(self, board: TimedBoard) -> float:
        [outcome] = self._ask(board, Mode.TIME, 1)
        self._spreads_work[board.key] = _clocks(outcome).shared
        return own_seconds(_clocks(outcome))

    def _ask(
        self, board: TimedBoard, mode: Mode, calls: int, is_scored: bool = False
    ) -> list[Outcome]:
        """Make calls on variants that this process has not seen, and check each answer."""
        seen = self._calls[board.key]
        self._calls[board.key] += calls
        asked: list[Variant | None] = [board.variant(seen + number) for number in range(calls)]
        if self._calibrates and is_scored:
            asked = [None, *asked, None]
        requests = [
            protocol.request(variant.position, mode) if variant else protocol.CALIBRATE
            for variant in asked
        ]
        self.runner.freeze(False)
        outcomes = []
        # A scored call gets no second try: on a board that it has seen, a cache could answer.
        how = Asking.IN_BATCHES if calls > 1 else Asking.NEVER_AGAIN if is_scored else Asking.SINGLY
        with closing(self.runner.outcomes(requests, how)) as replies:
            for variant, outcome in zip(asked, replies, strict=True):
                if outcome.verdict or (variant and outcome.board != variant.expected):
                    raise RoundError(board, variant or board.variant(seen), outcome)
                outcomes.append(outcome)
        self.runner.freeze(True)
        return outcomes


def side_by_side(
    work: Callable[[T], object], items: Sequence[T], limits: Limits, threads: int = 2
) -> None:
    """Run work that is not timed."""
    with ThreadPoolExecutor(threads) as pool:
        try:
            list(pool.map(work, items))
        except KeyboardInterrupt:
            limits.cancel.set()
            raise


def _clocks(outcome: Outcome) -> Clocks:
    assert isinstance(outcome.measurement, Clocks), (
        "the protocol refuses a timed reply without them"
    )
    return outcome.measurement


def _is_warming_up(usual: float, now: float) -> bool:
    is_long = usual > BURST_SECONDS
    return is_long and now * ONE_OFF_GAIN < usual


def own_seconds(clocks: Clocks) -> float:
    """Estimate what the work would have taken with the machine to itself.

    Work that never blocks takes its CPU time. Other work takes the wall time less its wait for
    a core, so sleeping and waiting for children count. The estimate is never less than the time
    that it computed.
    """
    computing = min(clocks.wall, clocks.cpu)
    if not clocks.blocked and computing > 0:
        return computing
    # A longer wait was outside the call.
    waited = clocks.waited if clocks.waited < clocks.wall else 0
    return max(clocks.wall - waited, computing, SHORTEST)


def suffers_from_load(clocks: Clocks) -> bool:
    """Whether a busy machine would add time to it that `own_seconds` cannot take off again."""
    return clocks.blocked and (clocks.shared or not system.tells_queueing)
