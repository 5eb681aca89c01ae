"""One call on one board, with all that can be said of it, whether it is right or wrong."""

from dataclasses import dataclass, replace
from typing import Any

from minejudge.explaining.explain import as_clues
from minejudge.explaining.recording.code_map import CodeMap
from minejudge.explaining.recording.recorder import CannotFollowError, Follower
from minejudge.explaining.recording.tape import Recording
from minejudge.explaining.step_history import Story
from minejudge.explaining.story import tell
from minejudge.grading.failed_case import Miss
from minejudge.grading.patience import Patience
from minejudge.kata.board import Position
from minejudge.kata.cases import Case, solved
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Source
from minejudge.results.model import Failure, SolutionResult
from minejudge.runner.limits import MB, Limits
from minejudge.runner.outcome import StoppedError

MOST_STEPS = 20_000
EXAMPLE = solved("a small flood", Position(("EEEEE", "EEMEE", "EEEEE", "EEEEE"), (3, 0)))


@dataclass(frozen=True)
class Tried:
    result: SolutionResult  # Its verdict and its words are about this call alone.
    call: Failure
    code: str
    recording: Recording | None = None
    map: CodeMap | None = None
    story: Story | None = None
    loads: bool = True

    def beside(self, graded: SolutionResult) -> "Tried":
        """With what the whole grade, which chose its board, can add."""
        if not self.result.is_accepted:
            return replace(self, result=replace(self.result, diagnosis=graded.diagnosis))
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
                "writes": [[*each.cell, each.text] for each in step.writes],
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
    shown = graded and graded.shown
    return solved(shown.case, Position(shown.board, shown.click)) if shown else EXAMPLE


def try_once(source: Source, case: Case, limits: Limits, needs_steps: bool = True) -> Tried:
    with source.runner(replace(limits, kept_bytes=MB, steps=MOST_STEPS)) as runner:
        try:
            loaded = runner.load()
        except StoppedError as stop:
            unanswered = Failure(case.name, *case.position, case.expected, None)
            return Tried(source.refusal(stop), unanswered, source.text, loads=False)
        miss = Miss(case, runner.call(case.position, overtime=Patience(source, runner)))
        runner.close()
        result = replace(source.result(miss.verdict), notes=loaded.notes, caveat=loaded.caveat)
        is_right = miss.verdict is Verdict.AC
        if not is_right:
            result = replace(result, message=miss.message, line=miss.outcome.line)
        tried = Tried(result, miss.failure(), source.code.text)
        if is_right and not needs_steps:
            return tried
        follower = Follower(source.language, source.code, runner)
        try:
            recording = follower.follow(case.position, miss.outcome)
        except CannotFollowError as error:
            return replace(tried, result=result.noting(str(error)))
    story = None if is_right else tell(recording, follower.map, case.expected)
    if story:
        result = replace(result, story=story.words, clues=as_clues(story.leads, source))
    if not is_right:
        result = replace(result, warnings=as_clues(follower.warnings, source))
    return replace(tried, result=result, recording=recording, map=follower.map, story=story)
