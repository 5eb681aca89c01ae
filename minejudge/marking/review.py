"""Who needs a look, and why. An automatic mark is a lower bound, and may be far too low."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from minejudge.kata.board import area, dimensions
from minejudge.kata.english import listed, plural
from minejudge.kata.verdict import Verdict
from minejudge.marking.choosing import Choice
from minejudge.marking.likeness import shipped_fingerprints
from minejudge.marking.marker import Assessed
from minejudge.marking.rubric import Rubric
from minejudge.marking.scoring import earned, is_far_below, once_repaired, tidy
from minejudge.results.model import StudentMark
from minejudge.results.solution import SolutionResult

TINY_CELLS = 16
MAX_QUOTED = 160  # Characters of a compiler's or an exception's message.


class Urgency(IntEnum):
    """How much a reason matters. docs/formats.md gives these numbers."""

    ASIDE = 1  # The mark is probably fair, but there is something to know.
    PART_OF_THE_WORK = 2
    WHOLE_WORK = 3  # The whole solution seems to be there.
    SHOWN = 4  # Something that was run, or that the teacher said, is worth more.


class Reason(NamedTuple):
    urgency: Urgency
    words: str


def listed_for(student: StudentMark, *reasons: Reason) -> StudentMark:
    ordered = sorted(reasons, key=lambda reason: -reason.urgency)
    urgency = max((reason.urgency.value for reason in reasons), default=0)
    return replace(student, review=tuple(reason.words for reason in ordered), urgency=urgency)


class Review:
    def __init__(self, graded: Mapping[str, Assessed], rubric: Rubric) -> None:
        self._graded, self._rubric = graded, rubric
        self._on_time = {
            name: earned(rubric, one.result.grade, one.facts, is_late=False).score
            for name, one in graded.items()
        }

    def reasons(self, name: str, choice: Choice) -> Iterator[Reason]:
        """Yield the reasons for the teacher to look at a student's mark."""
        result, facts = self._graded[name].result, self._graded[name].facts
        if too_low := next(self._why_it_may_be_too_low(name), None):
            yield too_low
        grade, shown = result.grade, result.shown
        if grade.passed == grade.total and shown and area(shown.board) <= TINY_CELLS:
            size = dimensions(shown.board)
            yield Reason(
                Urgency.ASIDE, f"passes every public case, but fails a tiny board ({size})"
            )
        if original := shipped_fingerprints(result.file.language).get(facts.fingerprint):
            copy = f"has the same code as {original}, which comes with minejudge; compare the two"
            yield Reason(Urgency.PART_OF_THE_WORK, copy)
        if choice.guess:
            yield Reason(Urgency.ASIDE, choice.guess)
        if choice.was_a_real_choice:
            yield Reason(Urgency.ASIDE, f"had more than one file to choose from; {choice.why}")
        if others := [name for name in facts.libraries if name not in self._rubric.imports]:
            yield Reason(
                Urgency.ASIDE, f"imports {listed(others)}, from outside the standard library"
            )

    def _why_it_may_be_too_low(self, name: str) -> Iterator[Reason]:
        """Yield the reasons, the most telling first."""
        rubric, score = self._rubric, self._on_time[name]
        result, facts = self._graded[name].result, self._graded[name].facts
        if right := facts.right_version:
            place = f"in {right.file}" if right.file else f"at line {right.line}"
            yield Reason(Urgency.SHOWN, f"the version {place} is right, but another was marked")
        if facts.edits and not rubric.by_rules and is_far_below(score, rubric, facts.edits):
            edits, would = plural(facts.edits, "edit"), tidy(once_repaired(rubric, facts.edits))
            yield Reason(
                Urgency.SHOWN, f"{edits} would make it right, which is worth {would} by rules"
            )
        if facts.has_real_code and not result.is_accepted:
            yield from self._why_it_may_be_a_slip(name)

    def _why_it_may_be_a_slip(self, name: str) -> Iterator[Reason]:
        rubric, score = self._rubric, self._on_time[name]
        result, facts = self._graded[name].result, self._graded[name].facts
        is_whole = not result.explanation.has_no_flood and (
            score or result.verdict is not Verdict.WA
        )
        urgency = Urgency.WHOLE_WORK if is_whole else Urgency.PART_OF_THE_WORK
        if 2 * score < rubric.total:
            yield Reason(urgency, f"under half marks for an attempt; {_what_to_read(result)}")
        if rubric.by_rules and not facts.edits and is_far_below(score, rubric, 1):
            yield Reason(
                urgency, f"no repair was found, yet it may be a slip; {_what_to_read(result)}"
            )
        if rubric.by_rules and (other := self._better_off_with_the_same_fault(name)):
            yield Reason(
                urgency, f"fails like {other}, who earns {self._on_time[other]}; compare them"
            )

    def _better_off_with_the_same_fault(self, name: str) -> str | None:
        """Find a student with a higher mark for what may be the same fault in another spelling."""
        own = self._graded[name]

        def is_alike(other: Assessed) -> bool:
            mistake = own.result.explanation.mistake
            if mistake and not own.facts.edits and mistake == other.result.explanation.mistake:
                return True
            return own.result.verdict is not Verdict.CE and _behaviour(own) == _behaviour(other)

        higher = (other for other, score in self._on_time.items() if score > self._on_time[name])
        return next((other for other in higher if is_alike(self._graded[other])), None)


def _behaviour(graded: Assessed) -> tuple[object, ...]:
    return graded.result.verdict, graded.result.grade.passed, graded.facts.shares


def _what_to_read(result: SolutionResult) -> str:
    place = f"start at line {result.line}" if result.line else "read the whole file"
    message = "" if result.verdict is Verdict.WA else result.grade.message.partition("\n")[0]
    if cause := result.explanation.diagnosis:
        return f"{place} ({cause})"
    return f"read this first: {message[:MAX_QUOTED]}" if message else place
