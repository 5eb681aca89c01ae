"""Timed rounds of one solution: calibrate, call on boards that it has not seen, calibrate again."""

from collections import Counter
from contextlib import closing
from statistics import median
from typing import NamedTuple

from minejudge.kata.board import Position
from minejudge.kata.variants import Variant
from minejudge.kata.verdict import Verdict
from minejudge.languages.source import Source
from minejudge.results.model import WhyUntimed
from minejudge.runner import protocol
from minejudge.runner.outcome import Clocks, Fault, Loaded, Outcome, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner
from minejudge.runner.system import system
from minejudge.timing.boards import TimedBoard
from minejudge.timing.clocks import own_seconds, suffers_from_load

FIRST_CALL = Position(("EEEEEE",) * 4 + ("EEEEEM",), (0, 0))  # It pays for lazy imports.
BURST_SECONDS = 0.014  # Short calls are repeated for about this long, so that they are timed warm,
MOST_CALLS = 6  # but no more often than this.
SECONDS_PER_CELL = 4e-8  # What sending a board and checking its answer add to a call.
JIT_PATIENCE = 25  # A JIT has settled once this many calls in a row have brought no gain,
JIT_GAIN = 1.1  # that is, none was this much quicker than the best before it.
JIT_SECONDS = 1.5
ONE_OFF_GAIN = 1.7  # Without a JIT of the language's own, only a drop this large shows a warm-up.
SLOW_SECONDS = 4.0

_RAN_OUT = {
    Verdict.TLE: WhyUntimed.TIME,
    Verdict.MLE: WhyUntimed.MEMORY,
    Verdict.OLE: WhyUntimed.OUTPUT,
}


class Round(NamedTuple):
    seconds: float
    calibration: tuple[float, float]
    process: int
    cost: float  # About what the whole round takes on a quiet machine.
    disturbed: bool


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


class Timer:
    """Times one solution. Its worker is frozen between turns, so that it cannot slow another."""

    def __init__(self, source: Source, runner: Runner) -> None:
        self.source, self.runner = source, runner
        self.loaded = Loaded()
        self._process = -1
        self._calls: Counter[tuple[str, int]] = Counter()  # In this process, by board.
        self._usual: dict[tuple[str, int], float] = {}  # What a warm call takes, by board.
        self._warms_up = source.language.has_jit
        self._refusal: Outcome | None = None

    def start(self) -> None:
        """Start a worker unless one is running. Any failure is raised by the next round."""
        if self.runner.is_running:
            return
        self._process += 1
        self._calls.clear()
        try:
            self.loaded = self.runner.load()
            first = self.runner.call(FIRST_CALL)
            self._refusal = first if first.stopped else None
        except StoppedError as stop:
            self._refusal = stop.outcome
        self.runner.freeze(True)

    def round(self, board: TimedBoard) -> Round:
        self._ready_for(board)
        usual = self._usual[board.key]
        handling = SECONDS_PER_CELL * board.size**2
        calls = max(1, min(MOST_CALLS, int(BURST_SECONDS / (usual + handling))))
        is_busy = system.is_busy()
        first, *timed, last = map(_clocks, self._ask(board, Mode.TIME, calls, calibrated=True))
        times = [own_seconds(clocks) for clocks in timed]
        before, after = own_seconds(first), own_seconds(last)
        return Round(
            seconds=median(times[1:] or times),  # The first of a burst runs on cold caches.
            calibration=(before, after),
            process=self._process,
            cost=sum(times) + calls * handling + before + after,
            disturbed=is_busy and any(map(suffers_from_load, timed)),
        )

    def memory_added(self, board: TimedBoard) -> int | None:
        if Mode.MEMORY not in self.source.language.modes:
            return None
        self._ready_for(board)
        [outcome] = self._ask(board, Mode.MEMORY, 1)
        return outcome.memory

    def _ready_for(self, board: TimedBoard) -> None:
        self.start()
        if self._refusal:
            raise RoundError(board, board.variant(0), self._refusal)
        is_cold = self._warms_up and not self._calls[board.key]
        if is_cold or board.key not in self._usual:
            self._usual[board.key] = self._warm_up(board)

    def _warm_up(self, board: TimedBoard) -> float:
        """Call until the calls stop getting quicker, and return what one takes then."""
        has_jit = self.source.language.has_jit
        patience, gain = (JIT_PATIENCE, JIT_GAIN) if has_jit else (1, ONE_OFF_GAIN)
        best = spent = self._time_once(board)
        idle = 0
        if board.key not in self._usual and best < BURST_SECONDS and not has_jit:
            best = self._time_once(board)  # Cold caches alone can double so short a call.
        while idle < patience:
            seconds = self._time_once(board)
            spent += seconds + SECONDS_PER_CELL * board.size**2
            idle += 1
            if seconds * gain < best:
                idle, self._warms_up = 0, True
            best = min(best, seconds)
            if spent > (JIT_SECONDS if idle else SLOW_SECONDS):
                break
        return best

    def _time_once(self, board: TimedBoard) -> float:
        [outcome] = self._ask(board, Mode.TIME, 1)
        return own_seconds(_clocks(outcome))

    def _ask(
        self, board: TimedBoard, mode: Mode, calls: int, calibrated: bool = False
    ) -> list[Outcome]:
        """Each call is on a variant that is new to this process, and each answer is checked."""
        seen = self._calls[board.key]
        self._calls[board.key] += calls
        asked: list[Variant | None] = [board.variant(seen + number) for number in range(calls)]
        if calibrated:
            asked = [None, *asked, None]
        requests = [
            protocol.request(each.position, mode) if each else protocol.CALIBRATE for each in asked
        ]
        # A call that counts gets no second try: on a board it has seen, a cache could answer.
        allowed = self.runner.allows_one_offs
        self.runner.allows_one_offs = allowed and not calibrated
        self.runner.freeze(False)
        outcomes = []
        with closing(self.runner.outcomes(requests)) as replies:
            for variant, outcome in zip(asked, replies, strict=True):
                if outcome.verdict or (variant and outcome.board != variant.expected):
                    raise RoundError(board, variant or board.variant(seen), outcome)
                outcomes.append(outcome)
        self.runner.freeze(True)
        self.runner.allows_one_offs = allowed
        return outcomes


def _clocks(outcome: Outcome) -> Clocks:
    assert outcome.clocks, "the protocol refuses a timed reply without them"
    return outcome.clocks
