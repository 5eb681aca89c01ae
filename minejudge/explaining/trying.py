"""`try`: one call on one board, with its recording, whether it is right or wrong."""

from dataclasses import dataclass, replace
from typing import Any

from minejudge.explaining.diagnosis import with_help
from minejudge.explaining.recording.code_map import CodeMap
from minejudge.explaining.recording.recorder import CallRecorder, CannotRecordError
from minejudge.explaining.recording.tape import Recording
from minejudge.explaining.step_history import Story
from minejudge.explaining.story import tell
from minejudge.grading.failed_case import FailedCase
from minejudge.grading.patience import Patience
from minejudge.kata.board import Position
from minejudge.kata.cases import Case, solved
from minejudge.kata.rules import why_not_standard
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Source
from minejudge.results.model import Failure, SolutionResult
from minejudge.runner.limits import MB, Limits
from minejudge.runner.outcome import StoppedError

MAX_STEPS = 20_000
NOT_COUNTED = "A plain grade does not depend on such boards."
EXAMPLE = solved("a small flood", Position(("EEEEE", "EEMEE", "EEEEE", "EEEEE"), (3, 0)))


@dataclass(frozen=True)
class TriedCall:
    result: SolutionResult  # Its verdict and message are about this call alone.
    call: Failure
    code: str
    recording: Recording | None = None
    map: CodeMap | None = None
    story: Story | None = None
    loads: bool = True

    def beside(self, graded: SolutionResult) -> "TriedCall":
        """Add what is known from the full grade that chose this board."""
        if not self.result.is_accepted:
            return replace(
                self,
                result=replace(
                    self.result,
                    diagnosis=graded.diagnosis or self.result.diagnosis,
                    rules_met=graded.rules_met,
                ),
            )
        if not graded.is_accepted:
            return replace(self, result=self.result.noting(f"But when graded, {graded.message}."))
        return self

    def as_data(self) -> dict[str, Any]:
        steps = [
            {
                "line": step.line,
                "function": step.frame.function,
                "depth": step.frame.depth,
                "values": step.values,
                "writes": [[*write.cell, write.text] for write in step.writes],
                "printed": step.printed,
            }
            for step in (self.recording.steps if self.recording else ())
        ]
        return {
            "board": self.call.board,
            "click": self.call.click,
            "expected": self.call.expected,
            "actual": self.call.actual,
            "verdict": self.result.verdict,
            "message": self.result.message,
            "story": self.result.story,
            "notes": self.result.notes,
            "printed": self.call.output,
            "is_complete": bool(self.recording and self.recording.is_complete),
            "steps": steps,
        }


def case_for(graded: SolutionResult | None) -> Case:
    """Choose the board to try when none was named: the one that failed, or else an example."""
    shown = graded and graded.shown
    return solved(shown.case, shown.position) if shown else EXAMPLE


def try_once(source: Source, case: Case, limits: Limits, needs_steps: bool = True) -> TriedCall:
    with source.runner(replace(limits, kept_bytes=MB, steps=MAX_STEPS)) as runner:
        try:
            loaded = runner.load()
        except StoppedError as stop:
            unanswered = Failure(case.name, *case.position, case.expected, None)
            return TriedCall(source.refusal(stop), unanswered, source.text, loads=False)
        failed_case = FailedCase(
            case, runner.call(case.position, overtime=Patience(source, runner))
        )
        runner.close()
        result = replace(
            source.result(failed_case.verdict), notes=loaded.notes, caveat=loaded.caveat
        )
        if why := why_not_standard(case.position):
            result = result.noting(f"This board is beyond the kata: {why}. {NOT_COUNTED}")
        is_right = failed_case.verdict is Verdict.AC
        if not is_right:
            result = replace(result, message=failed_case.message, line=failed_case.outcome.line)
        tried = TriedCall(result, failed_case.failure(), source.code.text)
        if is_right and not needs_steps:
            return tried
        recorder = CallRecorder(source, runner)
        try:
            recording = recorder.record(case.position, failed_case.outcome)
        except CannotRecordError as error:
            return replace(tried, result=result.noting(str(error)))
        story = None if is_right else tell(recording, recorder.map, case.expected)
        if not is_right:
            result = with_help(result, recorder, failed_case, recording, story, may_search=False)
    return replace(tried, result=result, recording=recording, map=recorder.map, story=story)
