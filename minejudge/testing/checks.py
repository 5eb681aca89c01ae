"""What the pytest plug-in's tests do. Whether a solution is accepted is left to `grade`."""

from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

import pytest

from minejudge.grading.case_runner import CaseRunner, EncodedCases
from minejudge.grading.failed_case import FailedCase
from minejudge.grading.plan import GradingPlan
from minejudge.judging.judge import explained, judge_alone
from minejudge.kata.cases import Case
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import limits_for
from minejudge.runner.outcome import StoppedError
from minejudge.timing.boards import BoardKey, TimedBoard
from minejudge.timing.rounds import RoundError, Timer
from minejudge.views import words
from minejudge.views.terminal import TextTerminal
from minejudge.views.verdicts import show_boards, show_failures

if TYPE_CHECKING:
    from pytest_benchmark.fixture import BenchmarkFixture

RANDOM_BOARDS = 100
SPEED_SECONDS = 0.5  # A benchmark gets about as many rounds as fit into this time.
FEWEST_ROUNDS, MOST_ROUNDS = 5, 20


def not_run(why: str) -> BaseException:
    """Make the exception that skips a test, and shows the skip at the solution's file."""
    return pytest.skip.Exception(why, _use_item_location=True)


class ReportedClock:
    """A clock for pytest-benchmark that moves only by the time that the worker measured."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def read(self) -> float:
        return self.seconds


class Checks:
    """The tests of one solution, which share its worker and its grade."""

    def __init__(self, source: Source, plan: GradingPlan, program: str) -> None:
        self._source, self._plan, self._program = source, plan, program
        self._build = Build(source, plan.limits)
        self._runner = self._build.runner()
        self._case_runner = CaseRunner(self._runner, plan.slots)
        self._why_no_more = ""  # Set by a failure that the remaining cases would only repeat.

    def close(self) -> None:
        self._runner.close()

    def give_up(self, why: str) -> None:
        self._why_no_more = why

    @cached_property
    def _grade_or_error(self) -> SolutionResult | NoVerdictError:
        try:
            return judge_alone(self._source, self._plan)
        except NoVerdictError as error:
            return error

    @property
    def _graded(self) -> SolutionResult:
        if isinstance(self._grade_or_error, NoVerdictError):
            raise self._grade_or_error
        return self._grade_or_error

    def _load(self) -> None:
        """Start the worker, unless it has been found that the tests cannot go on."""
        if self._why_no_more:
            raise not_run(self._why_no_more)
        try:
            self._runner.load()
        except StoppedError:
            self._why_no_more = "not run, as the file does not load"
            self._fail(self._graded)

    def stored_case(self, case: Case) -> None:
        self._load()
        with self._plan.slots.shared():
            tally = self._case_runner.ask(EncodedCases.of([case]))
        for failed_case in tally.failed_cases:
            self._fail_on(failed_case)

    def whole_grade(self) -> None:
        if not self._graded.is_accepted:
            self._fail(self._graded)

    def random_boards(self, seed: int | str) -> None:
        from minejudge.grading.fuzz import on_random_boards

        self._load()
        with self._plan.slots.shared():
            build, runner, plan = self._build, self._runner, self._plan
            run = on_random_boards(build, runner, plan, seed, most_boards=RANDOM_BOARDS)
            if not run.grade.is_accepted:
                self._fail(explained(run, build, runner, plan))

    def speed(
        self, key: BoardKey, benchmark: "BenchmarkFixture", clock: ReportedClock, is_a_gate: bool
    ) -> None:
        """Time the call alone, in the worker, on a new variant of the board in every round."""
        if self._why_no_more:
            raise not_run(self._why_no_more)
        if not self._graded.is_accepted:
            self._why_no_more = "not timed, as the solution is not accepted"
            self._fail(self._graded)
        board = TimedBoard(*key)
        timer = Timer(self._source, limits_for(board.size), calibrates=False)
        with timer.runner:
            try:
                fitting = int(SPEED_SECONDS / timer.round(board).cost)
                rounds = 1 if benchmark.disabled else max(FEWEST_ROUNDS, min(MOST_ROUNDS, fitting))
                times = [timer.round(board).seconds for _ in range(rounds)]
            except RoundError as error:
                self._cannot_be_timed(error, is_a_gate)

        def replay_a_round() -> None:
            clock.seconds += times.pop(0)

        benchmark.pedantic(replay_a_round, rounds=len(times))

    def _cannot_be_timed(self, error: RoundError, is_a_gate: bool) -> NoReturn:
        why = words.safe(f"accepted, but it fails beyond the kata's size, {error}")
        if is_a_gate:
            raise pytest.fail.Exception(why, pytrace=False) from None
        raise not_run(why)

    def _fail_on(self, failed_case: FailedCase) -> NoReturn:
        """Fail with this case's own boards, and the mistake that the whole grade has found."""
        failure, graded = failed_case.failure(), self._graded
        if failed_case.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE):
            self._why_no_more = "not run, as an earlier case broke a limit"
        out = TextTerminal()
        out.say(f"{failed_case.verdict.words}: {failure.message} ({words.size_and_click(failure)})")
        show_boards(out, failure)
        if line := failed_case.outcome.line:
            out.verbatim(words.place(graded, line), indent=2)
        for paragraph in words.about_the_failure(graded):
            if paragraph.kind == "hint":
                out.say(paragraph.text, indent=2)
        raise pytest.fail.Exception(out.text, pytrace=False) from None

    def _fail(self, result: SolutionResult) -> NoReturn:
        out = TextTerminal()
        show_failures(out, [result], self._program)
        raise pytest.fail.Exception(out.text, pytrace=False) from None
