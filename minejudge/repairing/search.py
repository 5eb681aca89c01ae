"""The search for the smallest change that makes a file pass.

Every version that is one edit away is screened on small boards, the likeliest first. One that
passes them all goes on to the whole grade, which alone can accept it. If none is accepted, the few
that got furthest are edited again, for a file with more than one slip. Getting further is never
taken as evidence by itself. The budget is counted in work and not in time, so that a file gets
the same answer on a busy machine. Only code that is slow by itself is also charged for its time.
"""

import heapq
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import count, islice, pairwise
from typing import NamedTuple

from minejudge.editing.candidates import (
    DIALECTS,
    Candidate,
    FailureHints,
    TooLargeError,
    candidates,
    editable,
)
from minejudge.editing.file import Cost, Edited
from minejudge.editing.screen import (
    DOES_NOT_LOAD,
    LARGEST_SCREENED,
    MAX_STOPS,
    MEMORY_MB,
    Batch,
    Score,
    Screen,
)
from minejudge.grading.failed_case import run_in_new_worker
from minejudge.grading.grade import grade
from minejudge.grading.long_runs import Progress, TooSlowError
from minejudge.grading.plan import Extent, GradingPlan
from minejudge.kata.board import area
from minejudge.kata.cases import Case, generated
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.mistakes import MISTAKES_BY_ID
from minejudge.kata.rules import STANDARD_SIDE, is_oversized
from minejudge.kata.sweep import small_cases
from minejudge.kata.verdict import Verdict
from minejudge.languages.compilers import CannotShareABuildError
from minejudge.reading.building import Build
from minejudge.repairing.capacities import roomier_versions
from minejudge.repairing.diff import changed_lines, with_one_part_undone
from minejudge.repairing.first_step import first_step
from minejudge.results.solution import FirstStep, SearchSummary, SolutionResult
from minejudge.runner.limits import Limits

MAX_EDITS = 4
MAX_GRADES = 6
LEAST_CHARGE = 800  # A version costs at least this many characters of the budget.
MAX_FOLLOW_UPS = 3  # How many of a version's best edits are edited again.
DEAREST_FOLLOW_UP = Cost.POSSIBLE + Cost.NUDGE  # Dearer edits seldom complete a repair.
SHARE_FOR_FOLLOW_UPS = 0.55  # Edits are combined only until this much of the budget is spent.
SLOW_SHARE = 0.1  # Of a grade's total time: what versions that are slow may take together.


class _GaveUpError(Exception):
    """The search stops early. The message says why."""


class _Version(NamedTuple):
    """A version that may be edited further. The most promising one sorts first."""

    minus_passed: int
    cost: float
    number: int
    text: str
    whys: tuple[str, ...] = ()  # One for each edit so far.
    written: range = range(0)
    texts: tuple[str, ...] = ()  # The text after each edit.
    lines: frozenset[int] = frozenset()  # Those of the last edit.

    @property
    def reached(self) -> int:
        return -self.minus_passed

    def then(self, edit: Candidate, passed: int, number: int) -> "_Version":
        whys, texts, cost = (*self.whys, edit.why), (*self.texts, edit.text), self.cost + edit.cost
        return _Version(-passed, cost, number, edit.text, whys, edit.written, texts, edit.lines)

    def may_go_on_with(self, edit: Candidate) -> bool:
        """Whether a further edit is likely, or may finish the line that the last edit began."""
        return edit.cost <= DEAREST_FOLLOW_UP or not edit.lines.isdisjoint(self.lines)


class Search:
    def __init__(
        self, build: Build, plan: GradingPlan, graded: SolutionResult, effort: float = 1.0
    ) -> None:
        """`effort` is the share of the usual budget that this search gets."""
        self._build, self._graded = build, graded
        self._plan = replace(plan, extent=Extent.VERDICT_ONLY)
        cases = list(small_cases())
        if graded.shown and area(graded.shown.board) <= LARGEST_SCREENED:
            cases.append(generated(graded.shown.position))
        self._screen = Screen(build, cases, plan.total_seconds)
        self._budget = effort * DIALECTS[build.language.name].budget
        self._spent = self._tried = self._grades = self._stops = 0
        self._slow_seconds = 0.0
        self._numbers = count()
        self._single_edits: list[Batch] = []
        self._has_tried_every_single_edit = False
        self._reach_of_the_original = DOES_NOT_LOAD if graded.verdict is Verdict.CE else None
        self._refused: set[frozenset[str]] = set()  # The changes that did not compile.

    def run(self, progress: Progress) -> tuple[SearchSummary, Edited | None]:
        """Search, while holding one of the plan's slots."""
        gave_up, found = "", None
        try:
            found = self._with_more_room(progress) or self._repaired(progress)
        except _GaveUpError as error:
            gave_up = str(error)
        except CannotShareABuildError:
            gave_up = "copies of this code do not compile side by side"
        except TooSlowError:
            gave_up = (
                "a change that may be right is too slow to grade; --total-time-limit allows more"
            )
        except TooLargeError:
            gave_up = "the code is too long, or too deeply nested"
        return SearchSummary(self._tried, self._has_tried_every_single_edit, gave_up), found

    def first_step(self) -> FirstStep | None:
        """Find one edit that helps, after `run` has found no whole repair."""
        return first_step(self._build, self._graded, self._screen, self._single_edits)

    def _with_more_room(self, progress: Progress) -> Edited | None:
        """Look for a repair that makes a fixed size, such as `seen[50][50]`, larger.

        Each version is built alone, and is graded only if it passes the failing board.
        """
        build, plan, shown = self._build, self._plan, self._graded.grade.counterexample
        if shown is None:  # There is no failing board to try the versions on.
            return None
        failing = generated(shown.position)
        limits = plan.roomy_limits if is_oversized(shown.board) else plan.limits
        file = editable(build.code.text, build.language)
        for text, whys in roomier_versions(file, shown.board, max(plan.size, STANDARD_SIDE)):
            self._tried += 1
            if _solves(build.edited(text), failing, limits) and self._is_accepted(text, progress):
                return Edited(text, whys)
        return None

    def _repaired(self, progress: Progress) -> Edited | None:
        waiting = [_Version(0, 0, next(self._numbers), self._build.code.text)]
        while waiting:
            if repaired := self._edit(heapq.heappop(waiting), waiting, progress):
                return self._trimmed(repaired, progress)
            self._has_tried_every_single_edit = True
        return None

    def _trimmed(self, version: _Version, progress: Progress) -> Edited:
        """Take back each part of a repair that the file passes without."""
        original, text = self._build.code.text, version.text
        while len(lesser := with_one_part_undone(original, text)) > 1:
            batch = self._screen.batch([Candidate(one, 0, "") for one in lesser], text)
            total = len(self._screen.cases)
            with closing(self._screen.scores(batch, range(total))) as scores:
                passing = [score.candidate.text for score in scores if score.passed == total]
            self._grades = 0
            shorter = (one for one in passing[:MAX_GRADES] if self._is_accepted(one, progress))
            if (found := next(shorter, None)) is None:
                break
            text = found
        gone = changed_lines(original, version.text) - changed_lines(original, text)
        steps = zip(version.whys, pairwise([original, *version.texts]), strict=True)
        whys = [why for why, texts in steps if not (gone and changed_lines(*texts) <= gone)]
        return Edited(text, tuple(whys) or version.whys)

    def _edit(
        self, version: _Version, waiting: list[_Version], progress: Progress
    ) -> _Version | None:
        """Screen every edit of one version, and queue the best of them if none is accepted."""
        further = []
        edited = candidates(version.text, self._build.language, self._hints(version))
        budget = self._budget
        if version.whys:
            edited = filter(version.may_go_on_with, edited)
            budget *= SHARE_FOR_FOLLOW_UPS
        affordable = (budget - self._spent) // max(LEAST_CHARGE, len(version.text))
        with closing(self._scores(version, islice(edited, max(0, int(affordable))))) as scores:
            for score in scores:
                candidate, passed = score.candidate, score.passed
                self._charge(score)
                progress(self._spent, self._budget)
                new = version.then(candidate, max(0, passed - 1), next(self._numbers))
                if passed > len(self._screen.cases) and self._is_accepted(candidate.text, progress):
                    return new
                if _gets_further(candidate, passed, self._reach(version)):
                    further.append(new)
        if next(edited, None):
            raise _GaveUpError("its budget of work ran out")
        # One edit may turn a loop or a call into a flood, but several will not write one.
        if len(version.whys) + 1 < MAX_EDITS and not self._graded.explanation.has_no_flood:
            likeliest = heapq.nsmallest(1, further, key=lambda version: version.cost)
            for follow_up in {*heapq.nsmallest(MAX_FOLLOW_UPS, further), *likeliest}:
                heapq.heappush(waiting, follow_up)
        return None

    def _scores(self, version: _Version, edits: Iterable[Candidate]) -> Generator[Score]:
        """Screen edits, except those that did not compile in an earlier version of the file."""
        lines = set(version.text.split("\n"))

        def change_in(edit: Candidate) -> frozenset[str]:
            return frozenset(lines.symmetric_difference(edit.text.split("\n")))

        fresh = []
        for edit in edits:
            if change_in(edit) in self._refused:
                yield Score(edit, DOES_NOT_LOAD)
            else:
                fresh.append(edit)
        boards_for = partial(self._boards_for, version)
        with closing(
            self._screen.screened(version.text, fresh, boards_for, not version.whys)
        ) as batches:
            for batch, scores in batches:
                self._single_edits += [] if version.whys else [batch]
                for score in scores:
                    is_to_blame = score.passed == DOES_NOT_LOAD != self._reach(version)
                    if is_to_blame and change_in(score.candidate):
                        self._refused.add(change_in(score.candidate))
                    yield score

    def _reach(self, version: _Version) -> int:
        """Return the number of small boards that a version passes before its first failure."""
        assert self._reach_of_the_original is not None, "the first batch finds it out"
        return version.reached if version.whys else self._reach_of_the_original

    def _boards_for(self, version: _Version, batch: Batch) -> list[int]:
        """Put first the board that a version fails, as most of its edits fail there too."""
        if self._reach_of_the_original is None:
            self._reach_of_the_original = self._screen.passed_unedited(batch)
        total = len(self._screen.cases)
        return [max(0, self._reach(version)) % total, *range(total)]

    def _hints(self, version: _Version) -> FailureHints:
        graded, explanation = self._graded, self._graded.explanation
        warned = [warning.line for warning in explanation.warnings]
        if version.whys:
            return FailureHints(settled=version.written)
        lines = [graded.line, *(clue.line for clue in explanation.clues), *warned]
        mistake = MISTAKES_BY_ID[explanation.mistake] if explanation.mistake else None
        loads = graded.verdict is not Verdict.CE
        return FailureHints(list(filter(None, lines)), mistake, loads)

    def _charge(self, score: Score) -> None:
        if self._stops >= MAX_STOPS:
            raise _GaveUpError("too many of them broke a limit")
        if self._slow_seconds > SLOW_SHARE * self._plan.total_seconds:
            raise _GaveUpError("each takes too long to run; --total-time-limit allows more")
        self._spent += max(LEAST_CHARGE, len(score.candidate.text))
        self._tried += 1
        self._stops += score.was_stopped
        self._slow_seconds += score.slow_seconds

    def _is_accepted(self, text: str, progress: Progress) -> bool:
        if self._grades >= MAX_GRADES:
            raise _GaveUpError("too many passed the small boards, only to fail the whole grade")
        self._grades += 1
        with self._build.edited(text) as edited, edited.runner() as runner:
            return grade(edited, runner, self._plan, progress).grade.is_accepted


def _solves(version: Build, case: Case, limits: Limits) -> bool:
    """Whether a version with larger arrays solves a case. They may be too large even to build."""
    small = replace(limits, memory_mb=MEMORY_MB)
    with suppress(NoVerdictError), version.runner().another(small) as runner:
        return run_in_new_worker(runner, case) is None
    return False


def _gets_further(edit: Candidate, passed: int, before: int) -> bool:
    """Whether an edit gets further than the version before it.

    Making a file load counts only for an obvious edit, as dropping the faulty line would do
    that too. An obvious cure always counts, as a second fault may fail the same board.
    """
    is_obvious = edit.cost <= Cost.OBVIOUS
    if before == DOES_NOT_LOAD or (edit.mistake and is_obvious):
        return passed != DOES_NOT_LOAD and is_obvious
    return passed - 1 > before  # The first board is asked twice.
