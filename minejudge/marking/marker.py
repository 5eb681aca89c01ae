"""Everything that marking runs on one file: its grade, the hidden cases, the rules and a repair."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from minejudge.grading.case_runner import CaseRunner, is_too_costly
from minejudge.grading.failed_case import worst
from minejudge.grading.grade import grade, unloadable
from minejudge.grading.long_runs import Progress, no_progress
from minejudge.grading.patience import Patience
from minejudge.grading.plan import GradingPlan, easiest_first
from minejudge.grading.rule_boards import boards_by_rule, shares_met
from minejudge.kata.cases import Case
from minejudge.kata.english import plural
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.marking.likeness import fingerprint
from minejudge.marking.rubric import Rubric
from minejudge.marking.scoring import MarkingFacts, by_cases, earned, is_far_below, once_repaired
from minejudge.reading.source import Source
from minejudge.repairing.diff import as_repair
from minejudge.repairing.mending import mend
from minejudge.repairing.search import Search
from minejudge.results.model import Repair, SolutionResult
from minejudge.runner.outcome import StoppedError
from minejudge.runner.runner import Runner
from minejudge.syntax.grammar import BRANCHES
from minejudge.syntax.trees import walk

# Shares of `explain`'s budget. Under the `cases` rubric, a repair only prompts a review.
EFFORT_UNDER_RULES = 0.35
EFFORT_UNDER_CASES = 0.05
A_WHOLE_TEST = "a whole `if` was missing, which counts as a second edit"


class Marker:
    def __init__(self, rubric: Rubric, public: Sequence[Case], hidden: Sequence[Case]) -> None:
        self.facts_by_student: dict[str, MarkingFacts] = {}  # By student.
        self._rubric, self._hidden = rubric, hidden
        self._boards = boards_by_rule({case.position for case in public}) if rubric.by_rules else {}
        # A hidden case where the click changes nothing earns no points, as doing nothing passes.
        self._earning = easiest_first(c for c in hidden if c.expected != c.position.board)
        self._idle = easiest_first(c for c in hidden if c.expected == c.position.board)
        self._nothing_yet = MarkingFacts(
            hidden_earning=len(self._earning.requests), hidden_total=len(hidden)
        )

    def grade(
        self, source: Source, runner: Runner, plan: GradingPlan, progress: Progress
    ) -> SolutionResult:
        return self._finish(source, *self._assess(source, runner, plan, progress), plan)

    def _assess(
        self, source: Source, runner: Runner, plan: GradingPlan, progress: Progress
    ) -> tuple[SolutionResult, MarkingFacts]:
        """Grade a file. Secret boards come last, in a new worker, so feedback cannot leak them."""
        result = self._without_hidden_boards(grade(source, runner, plan, progress))
        runner.close()
        facts = self._nothing_yet
        if result.verdict is not Verdict.CE:
            patience = Patience(source, runner) if result.is_accepted else None
            case_runner = CaseRunner(runner, plan.slots, patience)
            result, facts = self._with_hidden_cases(result, facts, case_runner)
        if not result.is_accepted and result.verdict is not Verdict.CE:
            shares = shares_met(runner, self._boards, result.verdict is Verdict.TLE)
            facts = replace(facts, shares=shares)
        runner.close()
        return result, facts

    def unloadable(self, source: Source, stop: StoppedError, plan: GradingPlan) -> SolutionResult:
        facts = self._nothing_yet
        return self._finish(source, unloadable(source, stop, plan), facts, plan)

    def _finish(
        self, source: Source, result: SolutionResult, facts: MarkingFacts, plan: GradingPlan
    ) -> SolutionResult:
        """Mend a file that does not load, and then search for a repair if that could earn more."""
        has_real_code = _has_real_code(source)
        version, standing = source, result  # The version that loads, and its result.
        if has_real_code and result.verdict is Verdict.CE and self._rubric.by_rules:
            with suppress(NoVerdictError):
                version, standing, facts = self._mended(source, plan) or (source, result, facts)
        text = version.code.text
        if has_real_code and self._is_worth_repairing(standing, facts):
            text, facts = self._with_a_repair(version, standing, facts, plan)
        self.facts_by_student[source.name] = replace(
            facts,
            repair=_as_repair(source, text, [*facts.mends, *facts.slips]),
            libraries=_libraries(source),
            fingerprint=fingerprint(source),
            has_real_code=has_real_code,
        )
        return result

    def _mended(
        self, source: Source, plan: GradingPlan
    ) -> tuple[Source, SolutionResult, MarkingFacts] | None:
        mended = mend(source, plan.limits)
        if mended is None:
            return None
        version = source.with_text(mended.text)
        with version.runner(plan.limits) as runner:
            result, facts = self._assess(version, runner, plan, no_progress)
        return (
            version,
            result,
            replace(facts, mends=mended.whys, is_right_once_mended=result.is_accepted),
        )

    def _with_hidden_cases(
        self,
        result: SolutionResult,
        facts: MarkingFacts,
        case_runner: CaseRunner,
    ) -> tuple[SolutionResult, MarkingFacts]:
        passed, failed_cases, total = [], [], len(self._hidden)
        for encoded in self._earning, self._idle:
            tally = case_runner.ask(encoded, inf, is_too_costly)
            passed.append(tally.passed + case_runner.passed_among_the_rest(encoded, tally))
            failed_cases += tally.failed_cases
        facts = replace(facts, hidden_earned=passed[0], hidden_passed=sum(passed))
        if sum(passed) == total or not result.is_accepted:
            return result, facts
        message = f"fails {total - sum(passed)} of {plural(total, 'hidden case')}"
        return replace(result, verdict=worst(failed_cases).verdict, message=message), facts

    def _without_hidden_boards(self, result: SolutionResult) -> SolutionResult:
        """Remove the failing board from a result if it happens to be one of the hidden cases."""
        shown = result.shown
        if shown is None or all(
            case.position != (shown.board, shown.click) for case in self._hidden
        ):
            return result
        message = "it fails a board that is not shown"
        unshown = replace(
            result, failure=None, counterexample=None, story=None, clues=(), diagnosis=None
        )
        return replace(unshown, message=message)

    def _is_worth_repairing(self, result: SolutionResult, facts: MarkingFacts) -> bool:
        if result.is_accepted:
            return False
        if self._rubric.by_rules:
            best = once_repaired(self._rubric, len(facts.mends) + 1)
            return earned(self._rubric, result, facts, False).score < best
        return is_far_below(by_cases(result, facts), self._rubric, 1)

    def _with_a_repair(
        self, source: Source, result: SolutionResult, facts: MarkingFacts, plan: GradingPlan
    ) -> tuple[str, MarkingFacts]:
        """Search for a repair that passes the hidden cases too, and return the text after it."""
        plan = replace(plan, cases=[*plan.cases, *self._hidden])
        effort = EFFORT_UNDER_RULES if self._rubric.by_rules else EFFORT_UNDER_CASES
        search = Search(source, plan, result, effort)
        found = search.run(no_progress)
        if found.repair is None:
            is_whole = found.search is not None and found.search.has_tried_every_single_edit
            return source.code.text, replace(facts, has_been_searched_in_part=not is_whole)
        added = _tests_in(source, search.repaired) - _tests_in(source, source.code.text)
        new_tests = 0 if result.verdict is Verdict.CE else max(0, added)
        return search.repaired, replace(facts, slips=found.repair.why + (A_WHOLE_TEST,) * new_tests)


def _tests_in(source: Source, text: str) -> int:
    """Count the branches in a text. A whole `if` that was missing counts as two edits."""
    return sum(node.type in BRANCHES for node in walk(source.language.parse(text)))


def _has_real_code(source: Source) -> bool:
    """Whether a file is more than comments, prose or a stub."""
    if source.entries and all(entry.is_stub for entry in source.entries):
        return False
    return any(
        not block.is_prose and not block.is_import for block in source.language.blocks(source.text)
    )


def _as_repair(source: Source, text: str, whys: Sequence[str]) -> Repair | None:
    """Describe the edits for the teacher. The diff has no headings, as they name a scratch file."""
    if not whys:
        return None
    repair = as_repair(source, text, whys)
    return replace(repair, diff=repair.diff.split("\n", 2)[-1].replace("\r\n", "\n"))


def _libraries(source: Source) -> tuple[str, ...]:
    own = {part for path in source.helpers for part in (path.stem, path.parent.name)}
    names = (
        n
        for text in (source.text, *source.helpers.values())
        for n in source.language.libraries(text)
    )
    return tuple(name for name in dict.fromkeys(names) if own.isdisjoint(name.split(".")))
