"""Everything that marking runs on one file: its grade, the hidden cases, the rules and a repair."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from minejudge.grading.case_runner import CaseRunner, is_too_costly
from minejudge.grading.failed_case import worst
from minejudge.grading.grade import grade, unloadable
from minejudge.grading.long_runs import Progress, no_progress
from minejudge.grading.patience import Patience
from minejudge.grading.plan import GradingPlan, easiest_first
from minejudge.kata.cases import Case
from minejudge.kata.english import plural
from minejudge.kata.verdict import Verdict
from minejudge.marking.rubric import Rubric
from minejudge.marking.rule_boards import boards_by_rule, shares_met
from minejudge.marking.scoring import MarkingFacts, by_cases, earned, is_far_below, once_repaired
from minejudge.reading.source import Source
from minejudge.repairing.search import Search
from minejudge.results.model import SolutionResult
from minejudge.runner.outcome import StoppedError
from minejudge.runner.runner import Runner
from minejudge.syntax import grammar
from minejudge.syntax.grammar import BRANCHES
from minejudge.syntax.trees import text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

# Shares of `explain`'s budget. Under the `cases` rubric, a repair only prompts a review.
EFFORT_UNDER_RULES = 0.35
EFFORT_UNDER_CASES = 0.05


_PUNCTUATION = frozenset("()[]{},;:")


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
        """Grade a file. Secret boards come last, in a new worker, so that feedback cannot leak
        them.
        """
        result = self._without_hidden_boards(grade(source, runner, plan, progress))
        runner.close()
        facts = self._nothing_yet
        if result.verdict is not Verdict.CE:
            patience = Patience(source, runner) if result.is_accepted else None
            case_runner = CaseRunner(runner, plan.slots, patience)
            result, facts = self._with_hidden_cases(result, facts, case_runner)
        if not result.is_accepted and result.verdict is not Verdict.CE:
            facts = facts._replace(
                shares=shares_met(runner, self._boards, result.verdict is Verdict.TLE)
            )
        runner.close()
        return self._finish(source, result, facts, plan)

    def unloadable(self, source: Source, stop: StoppedError, plan: GradingPlan) -> SolutionResult:
        facts = self._nothing_yet
        return self._finish(source, unloadable(source, stop, plan), facts, plan)

    def _finish(
        self, source: Source, result: SolutionResult, facts: MarkingFacts, plan: GradingPlan
    ) -> SolutionResult:
        if self._is_worth_repairing(source, result, facts):
            facts = self._with_a_repair(source, result, facts, plan)
        self.facts_by_student[source.name] = facts._replace(
            libraries=_libraries(source), fingerprint=fingerprint(source)
        )
        return result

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
        facts = facts._replace(hidden_earned=passed[0], hidden_passed=sum(passed))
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
        unshown = replace(result, failure=None, counterexample=None, story=None, clues=())
        return replace(unshown, message=message)

    def _is_worth_repairing(
        self, source: Source, result: SolutionResult, facts: MarkingFacts
    ) -> bool:
        if result.is_accepted or source.problem:
            return False
        if self._rubric.by_rules:
            return earned(self._rubric, result, facts, False).score < once_repaired(self._rubric, 1)
        return is_far_below(by_cases(result, facts), self._rubric, 1)

    def _with_a_repair(
        self, source: Source, result: SolutionResult, facts: MarkingFacts, plan: GradingPlan
    ) -> MarkingFacts:
        """Search for a repair that passes the hidden cases too, and count its edits."""
        plan = replace(plan, cases=[*plan.cases, *self._hidden])
        effort = EFFORT_UNDER_RULES if self._rubric.by_rules else EFFORT_UNDER_CASES
        search = Search(source, plan, result, effort)
        found = search.run(no_progress)
        if found.repair is None:
            is_whole = found.search is not None and found.search.has_tried_every_single_edit
            return facts._replace(has_been_searched_in_part=not is_whole)
        added = _tests_in(source, search.repaired) - _tests_in(source, source.code.text)
        new_tests = 0 if result.verdict is Verdict.CE else max(0, added)
        return facts._replace(edits=len(found.repair.why) + new_tests)


def _tests_in(source: Source, text: str) -> int:
    """Count the branches in a text. A whole `if` that was missing counts as two edits."""
    return sum(node.type in BRANCHES for node in walk(source.language.parse(text)))


def _libraries(source: Source) -> tuple[str, ...]:
    own = {part for path in source.helpers for part in (path.stem, path.parent.name)}
    names = (
        n
        for text in (source.text, *source.helpers.values())
        for n in source.language.libraries(text)
    )
    return tuple(name for name in dict.fromkeys(names) if own.isdisjoint(name.split(".")))


def fingerprint(source: Source) -> str:
    """Hash a solution without its names, comments and layout. An untouched stub gives no hash."""
    if all(entry.is_stub or entry.is_outline for entry in source.entries):
        return ""
    roots = [source.language.parse(text) for text in (source.text, *source.helpers.values())]
    own = {name for node in walk(*roots) for name in _chosen_at(node)}
    numbers: dict[str, int] = {}
    words = [source.language.name]
    waiting: list[Node | None] = [*reversed(roots)]
    while waiting:
        node = waiting.pop()
        if node is None:
            words.append(")")
        elif _is_layout(node):
            continue
        elif node.type in grammar.TEXTS:
            words.append(repr(text_of(node)[1:-1]))
        elif node.children:
            words.append("(")
            waiting += [None, *reversed(node.children)]
        elif node.type in grammar.NAMES and text_of(node) in own:
            words.append(f"${numbers.setdefault(text_of(node), len(numbers))}")
        else:
            words.append(text_of(node))
    return hashlib.sha256(" ".join(words).encode()).hexdigest()


def _chosen_at(node: "Node") -> list[str]:
    """List the names that a node introduces, which the author was free to choose."""
    if node.type in grammar.FUNCTIONS:
        return [grammar.name_of(node), *map(text_of, grammar.bound_by(grammar.parameters_of(node)))]
    if node.type == "for_in_clause":
        return list(map(text_of, grammar.bound_by(grammar.loop_variables(node))))
    return grammar.changed_by(node)


def _is_layout(node: "Node") -> bool:
    is_a_docstring = node.type == "expression_statement" and node.children[0].type in grammar.TEXTS
    return is_a_docstring or node.is_extra or node.type in _PUNCTUATION
