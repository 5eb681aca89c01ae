"""Making a recording. It is believed only if the call ends just as it does unobserved."""

from functools import cached_property

from minejudge.kata.board import Position, area
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Code, Language, Purpose
from minejudge.languages.outline import CompileError
from minejudge.recording.code_map import CodeMap
from minejudge.recording.tape import Recording, read_tape
from minejudge.runner.outcome import Outcome, StoppedError
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

MOST_CELLS = 2500
MOST_CHARACTERS = 50_000  # Of the code.
LEAST_SECONDS = 5.0  # The steps bound a recording. The clock is for a line that never ends.
BROKEN_LIMITS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)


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

    def probed(self, **limits: float) -> Runner:
        if len(self._code.text) > MOST_CHARACTERS:
            raise CannotFollowError(f"the code is longer than {MOST_CHARACTERS:,} characters")
        if self.language.records_as_built:
            return self._runner.another(0, {}, None, **limits)
        if self._instrumented is None:
            raise CannotFollowError("the code does not compile with probes in it")
        return self._runner.another(0, {}, self._instrumented, **limits)

    def follow(self, position: Position, plain: Outcome | None, **limits: float) -> Recording:
        """`plain` is how the call ends when nobody looks."""
        if area(position.board) > MOST_CELLS:
            raise CannotFollowError(f"the board has more than {MOST_CELLS:,} cells")
        limits.setdefault("seconds", max(LEAST_SECONDS, self._runner.limits.seconds))
        with self.probed(**limits) as runner:
            outcome = runner.call(position, Mode.RECORD)
        recording = read_tape(runner.tape, position, outcome)
        if not recording.steps:
            raise CannotFollowError("no line of this file was seen to run")
        if plain and not recording.is_cut and not _end_alike(plain, outcome):
            raise CannotFollowError("with probes in it, the code answers differently")
        return recording._replace(outcome=plain or outcome)


def _end_alike(plain: Outcome, probed: Outcome) -> bool:
    if plain.verdict in BROKEN_LIMITS:  # Then there is no answer to hold it against.
        return True
    return (plain.board, plain.verdict) == (probed.board, probed.verdict)
