"""The benchmark: who runs what, in which order and how often.

A first pass gives every solution one round on every board, smallest first, which shows what a
round costs. The time that is left is shared out, and spent in further passes, each in new
processes: one process's luck with memory layout and cores is noise that rounds cannot average out.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from time import monotonic

from minejudge.kata.verdict import Verdict
from minejudge.results.model import Benchmark, SolutionResult
from minejudge.runner.child import CancelledError
from minejudge.runner.discovery import Solution
from minejudge.runner.limits import Limits
from minejudge.runner.runner import Runner
from minejudge.timing.entrant import Entrant, Timing
from minejudge.timing.rounds import RoundError, Track, memory_added, time_round, warm_up
from minejudge.timing.trace import with_trace

HEAT = 8  # Solutions alive at once; a whole class would not fit in memory.
START_SECONDS = 0.1  # What starting a worker is expected to add to a pass.
CHEAP_SECONDS = 0.3  # A round this quick is run in every pass, however late it is.


@dataclass(frozen=True)
class Plan:
    families: Sequence[str]
    sizes: Sequence[int]
    limits: Limits
    passes: int  # After the first,
    rounds: int  # with this many rounds in each.
    seconds: float  # Slow boards get fewer rounds, to finish in about this time.
    cap: bool = False  # Whether to stop dead at `seconds`, even with boards untimed.


def bench(
    entries: Sequence[tuple[Solution, SolutionResult | None]],
    plan: Plan,
    progress: Callable[[float, float], None],
) -> tuple[list[SolutionResult], list[Benchmark]]:
    """Time each solution, and add what is found to its result from grading, if it has one."""
    run = _Run(entries, plan, progress)
    timer = threading.Timer(plan.seconds, run.cancel.set)
    with ExitStack() as stack, suppress(CancelledError):
        for entrant in run.entrants:
            stack.enter_context(entrant.runner)
        if plan.cap:
            stack.callback(timer.cancel)
            timer.start()
        run.first_pass()
        run.share_out_time()
        for number in range(1, plan.passes + 1):
            run.further_pass(number)
    finished = [entrant.finish(run.boards) for entrant in run.entrants]
    benchmarks = [benchmark for _, own in finished for benchmark in own]
    benchmarks.sort(key=lambda b: (plan.families.index(b.params.family), b.params.size))
    return [result for result, _ in finished], benchmarks


class _Run:
    def __init__(
        self,
        entries: Sequence[tuple[Solution, SolutionResult | None]],
        plan: Plan,
        progress: Callable[[float, float], None],
    ) -> None:
        self.plan, self.progress, self.cancel = plan, progress, threading.Event()
        self.deadline = monotonic() + plan.seconds
        self.boards = [(family, size) for size in sorted(plan.sizes) for family in plan.families]
        self.tracks: dict[tuple[str, int], Track] = {}
        self.entrants = []
        for solution, graded in entries:
            runner = Runner(solution, plan.limits, self.cancel)
            result = graded or SolutionResult(*runner.identity, Verdict.AC, graded=False)
            self.entrants.append(Entrant(runner, result))

    def visits(self, number: int) -> Iterator[tuple[list[Entrant], Track]]:
        """One pass: each heat of solutions visits each track, then its processes end."""
        field = [entrant for entrant in self.entrants if entrant.result.verdict is Verdict.AC]
        heats = [field[start : start + HEAT] for start in range(0, len(field), HEAT)]
        steps = len(heats) * len(self.boards)
        for h, heat in enumerate(heats):
            due = [
                e
                for e in heat
                if not number or any(t.further >= number for t in e.timings.values())
            ]
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(warm_up, (entrant.runner for entrant in due)))
            for b, (family, size) in enumerate(self.boards):
                self.progress(number + (h * len(self.boards) + b) / steps, self.plan.passes + 1)
                if self.cancel.is_set():
                    raise CancelledError
                if (family, size) not in self.tracks:
                    self.tracks[family, size] = Track.make(family, size)
                yield heat, self.tracks[family, size]
            for entrant in heat:
                if number == 0 and entrant.timings:
                    entrant.result = with_trace(entrant.result, entrant.runner)
                entrant.runner.close()

    def first_pass(self) -> None:
        for heat, track in self.visits(0):
            for entrant in heat:
                if entrant.may_run(track):
                    start = monotonic()
                    try:
                        first = time_round(entrant.runner, track, 0)
                    except RoundError as error:
                        entrant.drop(error)
                        continue
                    entrant.timings[track.label] = Timing(track, [first], monotonic() - start)

    def share_out_time(self) -> None:
        """The cheapest first: each takes what it needs of an equal share, and leaves the rest."""
        timings = sorted(
            (t for e in self.entrants for t in e.timings.values()), key=lambda t: t.cost
        )
        starts = START_SECONDS * self.plan.passes * len(self.entrants)
        left = self.deadline - monotonic() - starts - sum(timing.cost for timing in timings)
        for done, timing in enumerate(timings):
            affordable = int(left / (len(timings) - done) / timing.cost)
            fewest = self.plan.passes if timing.cost < CHEAP_SECONDS else 1
            timing.further = max(fewest, min(self.plan.passes * self.plan.rounds, affordable))
            left -= timing.further * timing.cost

    def further_pass(self, number: int) -> None:
        for heat, track in self.visits(number):
            for turn in range(self.plan.rounds):
                lead = (number + turn) % len(heat)
                for entrant in heat[lead:] + heat[:lead]:
                    timing = entrant.timings.get(track.label)
                    if timing and turn * self.plan.passes + number <= timing.further:
                        self.further_round(entrant, timing, number)

    def further_round(self, entrant: Entrant, timing: Timing, process: int) -> None:
        runner, track = entrant.runner, timing.track
        try:
            if timing.memory is None:  # Here, because a new process holds no freed memory to reuse.
                timing.memory = memory_added(runner, track)
            timing.rounds.append(time_round(runner, track, process))
        except RoundError as error:
            entrant.drop(error)
