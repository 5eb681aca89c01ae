"""Recording a call. A recording is used only if the call ends as it does without probes."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from minejudge.explaining.recording.code_map import CodeMap
from minejudge.explaining.recording.stretch import place_of_the_fault
from minejudge.explaining.recording.tape import Frame, Recording, Step, read_tape
from minejudge.kata.board import Position, area
from minejudge.kata.cases import Case
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.runner.limits import MAX_RECORDED_CELLS, Limits
from minejudge.runner.outcome import Fault, Outcome, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner
from minejudge.syntax import grammar
from minejudge.syntax.outline import CompileError

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_CHARACTERS = 50_000  # Longer code is not recorded.
BROKEN_LIMITS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)
ROUNDS_PER_CELL = 10  # A loop that goes round more often than this is not getting anywhere.
IDLE_ROUNDS = 100  # Nor is a `while` that goes round this often in a call that has stalled.

# A call that is not known to end is recorded only until one line has taken this long.
STALL_SECONDS = 1.0
# The fault is looked for in this many steps of a call that ends, and of one that does not.
MAX_SKIPPED = 5_000_000
ENDLESS_STEPS_PER_CELL = 250
SKIPPING_SECONDS = 60.0


class CannotRecordError(Exception):
    def __init__(self, why: str, other_call: Recording | None = None) -> None:
        super().__init__(f"The judge could not follow this call line by line: {why}.")
        self.other_call = other_call  # One on the same board, which ended differently.


class CallRecorder:
    """Records calls of one solution, with at most one more build."""

    def __init__(self, build: Build, runner: Runner) -> None:
        self.build, self.runner = build, runner
        self.warnings: tuple[tuple[int, str], ...] = ()  # The compiler's, once it has recorded.

    @cached_property
    def map(self) -> CodeMap:
        return CodeMap(self.build.language.parse(self.build.code.text))

    def probed(self, limits: Limits) -> Runner:
        """Make a runner that can record calls, and count their steps. Raises CannotRecordError."""
        if len(self.build.code.text) > MAX_CHARACTERS:
            raise CannotRecordError(f"the code is longer than {MAX_CHARACTERS:,} characters")
        try:
            program = self.build.with_probes()()
        except (CompileError, StoppedError, NoVerdictError, RecursionError):
            raise CannotRecordError("the code does not compile with probes in it") from None
        self.warnings = program.warnings
        return self.runner.another(replace(limits, patience=0), program=program)

    def record(self, position: Position, plain: Outcome | None) -> Recording:
        """Record one call. `plain` is its outcome without probes, if that is known.

        Raises CannotRecordError.
        """
        if area(position.board) > MAX_RECORDED_CELLS:
            raise CannotRecordError(f"the board has more than {MAX_RECORDED_CELLS:,} cells")
        recording = self._run(position, plain, self.runner.limits)
        if not recording.steps:
            raise CannotRecordError("no line of this file was seen to run")
        return recording

    def record_a_failure(self, case: Case, plain: Outcome) -> Recording:
        """Record a failing call or, if it has too many steps, the stretch round its fault.

        That takes two more runs: one notes only when each cell is written, and the other skips to
        the place that this points to. Raises CannotRecordError.
        """
        beginning, limits = self.record(case.position, plain), self.runner.limits
        is_endless = plain.verdict in BROKEN_LIMITS or plain.fault is Fault.STACK
        most = ENDLESS_STEPS_PER_CELL * area(case.expected) if is_endless else MAX_SKIPPED
        if not beginning.is_cut or most <= limits.steps:
            return beginning
        limits = replace(limits, recording_seconds=SKIPPING_SECONDS)
        whole = self._run(case.position, plain, replace(limits, steps=0, skipped_steps=most))
        place = place_of_the_fault(whole, case.expected, is_endless)
        if place is None:
            return beginning
        skipped, found = place.step - int(place.lead * limits.steps), beginning
        if skipped > 0:
            found = self._run(case.position, plain, replace(limits, skipped_steps=skipped))
            if not found.steps[found.first :]:
                return beginning
        return found._replace(skipped=max(0, skipped), focus=place.cell, has_stalled=is_endless)

    def _run(self, position: Position, plain: Outcome | None, limits: Limits) -> Recording:
        seconds = max(limits.recording_seconds, limits.seconds)
        if plain is None or plain.verdict in BROKEN_LIMITS:
            seconds = min(seconds, STALL_SECONDS + self.runner.patience.loading_seconds)
        with self.probed(replace(limits, seconds=seconds)) as runner:
            outcome = runner.call(position, Mode.RECORD)
        recording = read_tape(runner.tape, position, outcome)
        if outcome.verdict is Verdict.TLE and plain and plain.verdict not in BROKEN_LIMITS:
            recording = recording._replace(is_cut=True)  # Only the recording was too slow.
        has_run = recording.steps or recording.skipped
        if plain and has_run and not recording.is_cut and not _end_alike(plain, outcome):
            other_call = recording if recording.steps else None
            raise CannotRecordError("with probes in it, the code answers differently", other_call)
        return recording._replace(outcome=plain or outcome)


def _end_alike(plain: Outcome, probed: Outcome) -> bool:
    if plain.verdict in BROKEN_LIMITS:  # There is no answer to compare with.
        return True
    return (plain.board, plain.verdict) == (probed.board, probed.verdict)


class BusyLoop(NamedTuple):
    loop: "Node"
    rounds: list[Step]  # The first step of each round.


def busy_loop_in(recording: Recording, code: CodeMap) -> BusyLoop | None:
    """Find the loop that a recording ended in, if it has run far too often. A `while` is
    preferred.
    """
    steps_in: dict[Frame, list[Step]] = defaultdict(list)
    for step in recording.steps:
        steps_in[step.frame].append(step)
    unfinished: list[BusyLoop] = []
    running: Step | None = recording.steps[-1]
    while running:
        loops = code.loops_round(code.statement(running))
        unfinished += _latest_runs(loops, steps_in[running.frame], code)
        running = running.frame.caller
    enough = ROUNDS_PER_CELL * area(recording.position.board)
    if recording.has_stalled:
        unfinished = [run for run in unfinished if run.loop.type in grammar.WHILES]
        enough = IDLE_ROUNDS
    return max(
        (run for run in unfinished if len(run.rounds) > enough),
        key=lambda run: (run.loop.type in grammar.WHILES, len(run.rounds)),
        default=None,
    )


def _latest_runs(loops: list["Node"], steps: list[Step], code: CodeMap) -> list[BusyLoop]:
    """List the rounds that each of these nested loops, innermost first, has made since it began.

    A loop begins afresh in each round of a loop that holds it.
    """
    runs = [BusyLoop(loop, []) for loop in loops]
    for step in steps:
        if not step.is_resumed and (statement := code.statement(step)) in loops:
            depth = loops.index(statement)
            runs[depth].rounds.append(step)
            for inner in runs[:depth]:
                inner.rounds.clear()
    return runs
