"""Grading on a teacher's hidden cases too. Nothing that is shown may give one of them away."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from minejudge.grading.case_runner import CaseRunner
from minejudge.grading.failed_case import worst
from minejudge.grading.failures import GradedRun
from minejudge.grading.plan import GradingPlan, easiest_first
from minejudge.grading.rule_boards import shares_met
from minejudge.kata.cases import Case
from minejudge.kata.english import plural
from minejudge.results.solution import SolutionResult
from minejudge.runner.runner import Runner


def unless_hidden(result: SolutionResult, hidden: Sequence[Case]) -> SolutionResult:
    """Withhold a failing board, with its story, if it happens to be one of the hidden cases."""
    if result.shown is None or all(case.position != result.shown.position for case in hidden):
        return result
    message = "it fails a board that is not shown"
    grade = replace(result.grade, failure=None, counterexample=None, message=message)
    explanation = replace(result.explanation, story=None, clues=(), diagnosis=None)
    return SolutionResult(result.file, grade, explanation)


def on_hidden_cases(
    run: GradedRun, runner: Runner, plan: GradingPlan, hidden: Sequence[Case]
) -> tuple[GradedRun, list[Case]]:
    """Return the grade with the hidden cases counted in, and those of them that pass.

    They run last, and in a worker of their own, so that no print or error can show them.
    """
    encoded = easiest_first(hidden)
    with runner.another() as own:
        tally = CaseRunner(own, plan.slots).ask(encoded, until=lambda _: False)
    missed = [*(failed.case for failed in tally.failed_cases), *tally.cut_short]
    passed = list((Counter(hidden) - Counter(missed)).elements())
    if not missed or not run.grade.is_accepted:
        return run, passed
    message = f"fails {len(missed)} of {plural(len(hidden), 'hidden case')}"
    failed = GradedRun(
        replace(run.grade, verdict=worst(tally.failed_cases).verdict, message=message)
    )
    with runner.another() as own:
        return failed.with_the_rules(shares_met(own, plan)), passed
