"""Making a recording. It is believed only if the call ends just as it does unobserved."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from minejudge.explaining.recording.code_map import CodeMap, look_up, names_in
from minejudge.explaining.recording.tape import ANOTHER_BOARD, THE_BOARD, Recording, Step, read_tape
from minejudge.kata.board import Position, area
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Code, Language, Purpose
from minejudge.runner.outcome import Outcome, StoppedError
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner
from minejudge.syntax import grammar
from minejudge.syntax.outline import CompileError
from minejudge.syntax.trees import field, walk

if TYPE_CHECKING:
    from tree_sitter import Node

MOST_CELLS = 2500
MOST_CHARACTERS = 50_000  # Of the code.
BROKEN_LIMITS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)


ROUNDS_PER_CELL = 10  # A loop that goes round more often than this is not getting anywhere.
LOOK_SECONDS = 0.6
MOST_STUCK_CELLS = 400

_MAY_END_A_LOOP = grammar.CALLS | grammar.JUMPS | grammar.INDEXINGS | grammar.MEMBERS


class CannotFollowError(Exception):
    def __init__(self, why: str) -> None:
        super().__init__(f"The judge could not follow this call line by line: {why}.")


class Follower:
    """Records calls of one solution, with at most one more build."""

    def __init__(self, language: Language, code: Code, runner: Runner) -> None:
        self.language, self._code, self._runner = language, code, runner

    @cached_property
    def map(self) -> CodeMap:
        return CodeMap(self.language.parse(self._code.text))

    @cached_property
    def _instrumented(self) -> Program | None:
        try:
            return self.language.build(self._code, Purpose.RECORDING, self._runner.limits)
        except (CompileError, StoppedError, NoVerdictError, RecursionError):
            return None

    @property
    def warnings(self) -> tuple[tuple[int, str], ...]:
        """The compiler's, once a recording has been tried."""
        program = vars(self).get("_instrumented")
        return program.warnings if program else ()

    def _probed(self, **limits: Any) -> Runner:
        if len(self._code.text) > MOST_CHARACTERS:
            raise CannotFollowError(f"the code is longer than {MOST_CHARACTERS:,} characters")
        if self.language.records_as_built:
            return self._runner.another(**limits)
        if self._instrumented is None:
            raise CannotFollowError("the code does not compile with probes in it")
        return self._runner.another(program=self._instrumented, **limits)

    def follow(self, position: Position, plain: Outcome | None, **limits: Any) -> Recording:
        """`plain` is how the call ends when nobody looks."""
        if area(position.board) > MOST_CELLS:
            raise CannotFollowError(f"the board has more than {MOST_CELLS:,} cells")
        usual = self._runner.limits
        limits.setdefault("seconds", max(usual.recording_seconds, usual.seconds))
        with self._probed(**limits) as runner:
            outcome = runner.call(position, Mode.RECORD)
        recording = read_tape(runner.tape, position, outcome)
        if not recording.steps:
            raise CannotFollowError("no line of this file was seen to run")
        if plain and not recording.is_cut and not _end_alike(plain, outcome):
            raise CannotFollowError("with probes in it, the code answers differently")
        return recording._replace(outcome=plain or outcome)


def _end_alike(plain: Outcome, _probed: Outcome) -> bool:
    if plain.verdict in BROKEN_LIMITS:  # Then there is no answer to hold it against.
        return True
    return (plain.board, plain.verdict) == (_probed.board, _probed.verdict)


class Spin(NamedTuple):
    loop: "Node"
    rounds: list[Step]  # The first step of each.


def spin_in(recording: Recording, code: CodeMap) -> Spin | None:
    """Of the loops that were under way at the end, the busiest, and a `while` before any other."""
    heads: dict[Node, list[Step]] = {}
    step: Step | None = recording.steps[-1]
    frames = set()
    while step:
        heads |= {loop: [] for loop in code.loops_round(code.statement(step))}
        frames.add(step.frame)
        step = step.frame.caller
    for each in recording.steps:
        if each.frame in frames and not each.is_resumed and code.statement(each) in heads:
            heads[code.statement(each)].append(each)
    enough = ROUNDS_PER_CELL * area(recording.position.board)
    spins = []
    for loop, steps in heads.items():
        for frame, rounds in Counter(each.frame for each in steps).most_common(1):
            if rounds > enough:
                spins.append(Spin(loop, [each for each in steps if each.frame is frame]))
    return max(spins, key=lambda it: (it.loop.type in grammar.WHILES, len(it.rounds)), default=None)


def is_stuck(follower: Follower, position: Position) -> bool:
    """A cost that is paid once, as a JIT's is, does not hang on the board and gets somewhere."""
    if not follower.language.records_as_built or area(position.board) > MOST_STUCK_CELLS:
        return False
    try:
        recording = follower.follow(position, None, seconds=LOOK_SECONDS)
    except CannotFollowError:
        return False
    spin = spin_in(recording, follower.map) if recording.is_cut else None
    if spin is None or spin.loop.type not in grammar.WHILES:
        return False
    nodes, values = list(walk(spin.loop)), spin.rounds[-1].values
    if any(look_up(name, values) in (THE_BOARD, ANOTHER_BOARD) for name in names_in(*nodes)):
        return True
    tested = names_in(*walk(field(spin.loop, "condition") or spin.loop))
    changed = {name for node in nodes for name in grammar.changed_by(node)}
    return changed.isdisjoint(tested) and _MAY_END_A_LOOP.isdisjoint(n.type for n in nodes)
