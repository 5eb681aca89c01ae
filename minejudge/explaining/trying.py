"""`try`: one call on one board, with its recording, whether it is right or wrong."""

from dataclasses import dataclass, replace
from typing import Any

from minejudge.explaining.explain import explain, explanation_of, first_fault, quoting_the_code
from minejudge.explaining.recording.code_map import CodeMap
from minejudge.explaining.recording.recorder import CallRecorder, CannotRecordError
from minejudge.explaining.recording.tape import Recording
from minejudge.explaining.step_history import FirstFault
from minejudge.grading.failed_case import FailedCase
from minejudge.grading.failures import refused
from minejudge.grading.plan import GradingPlan
from minejudge.kata.board import Position
from minejudge.kata.cases import Case, solved
from minejudge.kata.rules import why_not_standard
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.results.grade import Failure, Grade
from minejudge.results.solution import Explanation, SolutionResult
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
    fault: FirstFault | None = None
    loads: bool = True

    def beside(self, graded: SolutionResult) -> "TriedCall":
        """Add what is known from the full grade that chose this board."""
        grade, explanation = self.result.grade, self.result.explanation
        if not grade.is_accepted:
            grade = replace(grade, rules_met=graded.grade.rules_met)
            diagnosis = graded.explanation.diagnosis or explanation.diagnosis
            explanation = replace(explanation, diagnosis=diagnosis)
        elif not graded.is_accepted:
            grade = grade.noting(f"But when graded, {graded.grade.message}.")
        return replace(self, result=SolutionResult(self.result.file, grade, explanation))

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
            for step in (self.recording.steps[self.recording.first :] if self.recording else ())
        ]
        return {
            "board": self.call.board,
            "click": self.call.click,
            "expected": self.call.expected,
            "actual": self.call.actual,
            "verdict": self.result.verdict,
            "message": self.result.grade.message,
            "story": self.result.explanation.story,
            "notes": self.result.notes,
            "printed": self.call.output,
            "is_complete": bool(self.recording and self.recording.is_complete),
            "skipped_steps": self.recording.skipped if self.recording else 0,
            "steps": steps,
        }


def case_for(graded: SolutionResult | None) -> Case:
    """Choose the board to try when none was named: the one that failed, or else an example."""
    shown = graded and graded.shown
    return solved(shown.case, shown.position) if shown else EXAMPLE


def try_once(source: Source, case: Case, limits: Limits, needs_steps: bool = True) -> TriedCall:
    with (
        Build(source, replace(limits, kept_bytes=MB, steps=MAX_STEPS)) as build,
        build.runner() as runner,
    ):
        try:
            loaded = runner.load()
        except StoppedError as stop:
            unanswered = Failure(case.name, *case.position, case.expected, None)
            run = refused(stop)
            explanation = explain(run, build, runner, GradingPlan([], limits, None))
            result = SolutionResult(source.file(), run.grade, explanation)
            return TriedCall(result, unanswered, source.text, loads=False)
        call = FailedCase(case, runner.call(case.position))
        runner.close()
        grade = Grade(
            call.verdict, call.message, call.outcome.line, notes=loaded.notes, caveat=loaded.caveat
        )
        if why := why_not_standard(case.position):
            grade = grade.noting(f"This board is beyond the kata: {why}. {NOT_COUNTED}")
        tried = TriedCall(SolutionResult(source.file(), grade), call.failure(), build.code.text)
        if grade.is_accepted and not needs_steps:
            return tried
        return _recorded(tried, call, CallRecorder(build, runner))


def _recorded(tried: TriedCall, call: FailedCase, recorder: CallRecorder) -> TriedCall:
    try:
        if tried.result.is_accepted:
            recording = recorder.record(call.case.position, call.outcome)
        else:
            recording = recorder.record_a_failure(call.case, call.outcome)
    except CannotRecordError as error:
        result = replace(tried.result, explanation=Explanation(notes=(str(error),)))
        return replace(tried, result=result)
    tried = replace(tried, recording=recording, map=recorder.map)
    if tried.result.is_accepted:
        return tried
    fault = first_fault(recorder, recording, call.case.expected)
    explanation = explanation_of(recorder, call, recording, fault)
    explanation = quoting_the_code(explanation, tried.result.grade, recorder.build)
    return replace(tried, result=replace(tried.result, explanation=explanation), fault=fault)
