"""Everything that marking runs on one file: its grade, the hidden cases, the rules and a repair."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from minejudge.grading.grade import grade
from minejudge.grading.hidden_cases import on_hidden_cases, unless_hidden
from minejudge.grading.long_runs import Progress, no_progress
from minejudge.grading.plan import Extent, GradingPlan
from minejudge.judging.judge import explained
from minejudge.kata.cases import Case
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.marking.choosing import Choice
from minejudge.marking.likeness import fingerprint
from minejudge.marking.rubric import Rubric
from minejudge.marking.scoring import (
    MarkingFacts,
    RightVersion,
    by_cases,
    earned,
    is_far_below,
    once_repaired,
)
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.repairing.diff import as_repair
from minejudge.repairing.loading import make_it_load
from minejudge.repairing.search import Search
from minejudge.results.solution import Repair, SolutionResult
from minejudge.runner.runner import Runner
from minejudge.syntax.choosing import by_preference
from minejudge.syntax.grammar import BRANCHES
from minejudge.syntax.trees import walk

# Shares of `explain`'s budget. Under the `cases` rubric, a repair only prompts a review.
EFFORT_UNDER_RULES = 0.35
EFFORT_UNDER_CASES = 0.05
SHARE_FOR_OTHER_VERSIONS = 0.2  # Of the total time limit, for edited and passed-over versions.
MAX_OTHER_VERSIONS = 4
A_WHOLE_TEST = "a whole `if` was missing, which counts as a second edit"


@dataclass(frozen=True)
class Assessed:
    """All that running a student's file found out."""

    result: SolutionResult
    facts: MarkingFacts


class Marker:
    def __init__(
        self, rubric: Rubric, hidden: Sequence[Case], choices: Mapping[str, Choice]
    ) -> None:
        """`choices` says, for each student, which other files hold a solution."""
        self._rubric, self._hidden, self._choices = rubric, hidden, choices

    def assess(
        self, build: Build, runner: Runner, plan: GradingPlan, progress: Progress
    ) -> Assessed:
        """Grade a file, make it load if it does not, and search for a repair if that earns more."""
        own = standing = self._graded(build, runner, plan, progress)
        plan = replace(plan, total_seconds=SHARE_FOR_OTHER_VERSIONS * plan.total_seconds)
        version, has_real_code = build, _has_real_code(build.source)
        if has_real_code and own.result.verdict is Verdict.CE and self._rubric.by_rules:
            with suppress(NoVerdictError):
                version, standing = self._once_it_loads(build, plan) or (build, own)
        text, facts = version.code.text, standing.facts
        if has_real_code and self._is_worth_repairing(standing.result, facts):
            text, facts = self._with_a_repair(version, standing.result, facts, plan)
        facts = replace(
            facts,
            repair=_as_repair(build, text, [*facts.mends, *facts.slips]),
            libraries=_libraries(build.source),
            fingerprint=fingerprint(build.source),
            has_real_code=has_real_code,
            right_version=None if own.result.is_accepted else self._right_version(build, plan),
        )
        return Assessed(own.result, facts)

    def _right_version(self, build: Build, plan: GradingPlan) -> RightVersion | None:
        """Grade the versions that were passed over, in this file and in the student's others."""
        solution, entries = build.source.solution, build.source.entries
        others = {
            RightVersion(line=entry.line): replace(solution, pick=str(entry.line))
            for entry in by_preference(entries, None)
            if len(entries) > 1 and not entry.is_outline
        } | {
            RightVersion(file): replace(solution, path=path)
            for file, path in self._choices[solution.name].other_attempts
        }
        plan = replace(plan, cases=[*plan.cases, *self._hidden], extent=Extent.VERDICT_ONLY)
        for version, other in islice(others.items(), MAX_OTHER_VERSIONS):
            with (
                suppress(NoVerdictError),
                Build(Source(other), build.limits) as built,
                built.runner() as runner,
            ):
                if grade(built, runner, plan).grade.is_accepted:
                    return version
        return None

    def _graded(
        self, build: Build, runner: Runner, plan: GradingPlan, progress: Progress
    ) -> Assessed:
        run, passed = grade(build, runner, plan, progress), list[Case]()
        result = explained(run, build, runner, plan)
        runner.close()
        if self._hidden and run.grade.verdict is not Verdict.CE:
            run, passed = on_hidden_cases(run, runner, plan, self._hidden)
        facts = MarkingFacts(
            hidden_earned=_earning(passed),
            hidden_earning=_earning(self._hidden),
            hidden_passed=len(passed),
            hidden_total=len(self._hidden),
            shares=dict(run.rule_shares),
        )
        return Assessed(unless_hidden(replace(result, grade=run.grade), self._hidden), facts)

    def _once_it_loads(self, build: Build, plan: GradingPlan) -> tuple[Build, Assessed] | None:
        loadable = make_it_load(build)
        if loadable is None:
            return None
        with build.edited(loadable.text) as version, version.runner() as runner:
            found = self._graded(version, runner, plan, no_progress)
        facts = replace(
            found.facts, mends=loadable.whys, is_right_once_mended=found.result.is_accepted
        )
        return version, Assessed(found.result, facts)

    def _is_worth_repairing(self, result: SolutionResult, facts: MarkingFacts) -> bool:
        if result.is_accepted:
            return False
        if self._rubric.by_rules:
            best = once_repaired(self._rubric, len(facts.mends) + 1)
            return earned(self._rubric, result.grade, facts, False).score < best
        return is_far_below(by_cases(result.grade, facts), self._rubric, 1)

    def _with_a_repair(
        self, build: Build, result: SolutionResult, facts: MarkingFacts, plan: GradingPlan
    ) -> tuple[str, MarkingFacts]:
        """Search for a repair that passes the hidden cases too, and return the text after it."""
        plan, text = replace(plan, cases=[*plan.cases, *self._hidden]), build.code.text
        effort = EFFORT_UNDER_RULES if self._rubric.by_rules else EFFORT_UNDER_CASES
        _, found = Search(build, plan, result, effort).run(no_progress)
        if found is None:
            return text, facts
        added = _tests_in(build.source, found.text) - _tests_in(build.source, text)
        new_tests = 0 if result.verdict is Verdict.CE else max(0, added)
        return found.text, replace(facts, slips=found.whys + (A_WHOLE_TEST,) * new_tests)


def _earning(cases: Sequence[Case]) -> int:
    """Count the cases that earn points. Where the click changes nothing, doing nothing passes."""
    return sum(case.expected != case.position.board for case in cases)


def _tests_in(source: Source, text: str) -> int:
    """Count the branches in a text. A whole `if` that was missing counts as two edits."""
    return sum(node.type in BRANCHES for node in walk(source.language.parse(text)))


def _has_real_code(source: Source) -> bool:
    """Whether a file is more than comments, prose or a stub."""
    if source.entries and all(entry.is_stub for entry in source.entries):
        return False
    return any(
        not block.is_prose and not block.is_import
        for block in source.language.blocks(source.code.text)
    )


def _as_repair(build: Build, text: str, whys: Sequence[str]) -> Repair | None:
    """Describe the edits for the teacher. The diff has no headings, as they name a scratch file."""
    if not whys:
        return None
    repair = as_repair(build, text, whys)
    return replace(repair, diff=repair.diff.split("\n", 2)[-1].replace("\r\n", "\n"))


def _libraries(source: Source) -> tuple[str, ...]:
    own = {part for path in source.helpers for part in (path.stem, path.parent.name)}
    names = (
        n
        for text in (source.code.text, *source.helpers.values())
        for n in source.language.libraries(text)
    )
    return tuple(name for name in dict.fromkeys(names) if own.isdisjoint(name.split(".")))
