"""The benchmarks of `bench` and of the bare command, with any failure in them followed up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from minejudge.grading.long_runs import Progress
from minejudge.grading.plan import GradingPlan
from minejudge.judging.timed_failures import followed_up
from minejudge.kata.families import HEADLINE_FAMILIES, HEADLINE_SIZE
from minejudge.kata.rules import STANDARD_SIDE
from minejudge.reading.source import Solution, Ungraded
from minejudge.results.comparison import WhyUntimed
from minejudge.results.model import Benchmark
from minejudge.results.solution import SolutionResult, Untimed
from minejudge.runner.limits import limits_for
from minejudge.timing import standing
from minejudge.timing.bench import Plan, entrant_for, measure
from minejudge.timing.failures import accepted_despite, fails_only_beyond_the_kata
from minejudge.timing.measurements import Measurements
from minejudge.timing.standing import Standing

MODELS_SECONDS = 1.6  # What timing the model solutions is expected to add.


class Timings(NamedTuple):
    results: list[SolutionResult | Ungraded]
    benchmarks: list[Benchmark]
    standing: Standing | None = None


def bench(
    entrants: Sequence[Measurements],
    plan: Plan,
    grading: GradingPlan,
    progress: Progress,
    models: Sequence[Measurements] = (),
) -> Timings:
    """Run a benchmark, and follow up its failures by grading. `models` stay out of the report."""
    measure([*entrants, *models], plan, progress)
    timings = Timings([], [])
    for entrant in entrants:
        result, benchmarks = entrant.finish()
        if (
            isinstance(result, SolutionResult)
            and entrant.failure
            and not plan.limits.cancel.is_set()
        ):
            result = followed_up(result, entrant.timer.source, grading, progress)
        timings.results.append(result)
        timings.benchmarks.extend(benchmarks)
    families = [family for family, _ in plan.boards]
    timings.benchmarks.sort(key=lambda timed: (families.index(timed.board[0]), timed.board[1]))
    return timings


def for_the_bare_command(solutions: int, size: int) -> Plan:
    return Plan(
        boards=[(family, size) for family in HEADLINE_FAMILIES],
        limits=limits_for(size),
        passes=4,
        rounds=2,
        seconds=max(2.0, 0.8 * solutions),
        only_ranks=True,
    )


def time_the_accepted(
    solutions: Sequence[Solution],
    outcomes: Sequence[SolutionResult | Ungraded],
    grading: GradingPlan,
    progress: Progress,
    wants_a_standing: bool,
) -> Timings:
    """Time the accepted solutions. A lone one is timed beside the model solutions.

    Unless grading is strict, one that fails only on these large boards stays accepted, and is
    timed on the kata's largest instead.
    """
    pairs = zip(solutions, outcomes, strict=True)
    graded = {solution: result for solution, result in pairs if isinstance(result, SolutionResult)}
    is_lone = wants_a_standing and sum(result.is_accepted for result in graded.values()) == 1
    large = _time(graded, HEADLINE_SIZE, grading, progress, is_lone)
    results = dict(zip(graded, large.results, strict=True))
    limited = {} if grading.strict else _limited_to_the_kata(graded, results)
    small = _time(limited, STANDARD_SIDE, grading, progress, is_lone)
    results |= zip(limited, map(_without_large_boards, small.results), strict=True)
    ungraded = [outcome for outcome in outcomes if isinstance(outcome, Ungraded)]
    return Timings(
        [*results.values(), *ungraded],
        large.benchmarks + small.benchmarks,
        large.standing or small.standing,
    )


def _limited_to_the_kata(
    graded: Mapping[Solution, SolutionResult], timed: Mapping[Solution, SolutionResult | Ungraded]
) -> dict[Solution, SolutionResult]:
    """Find the accepted solutions that have failed while timed, on a board beyond the kata's."""
    return {
        solution: accepted_despite(result, graded[solution])
        for solution, result in timed.items()
        if isinstance(result, SolutionResult) and graded[solution].is_accepted
        if fails_only_beyond_the_kata(result)
    }


def _without_large_boards(result: SolutionResult | Ungraded) -> SolutionResult | Ungraded:
    if isinstance(result, Ungraded) or not result.is_accepted:
        return result
    gaps = tuple(Untimed(family, HEADLINE_SIZE, WhyUntimed.FAILS) for family in HEADLINE_FAMILIES)
    return replace(result, timing=replace(result.timing, untimed=result.timing.untimed + gaps))


def _time(
    graded: Mapping[Solution, SolutionResult],
    size: int,
    grading: GradingPlan,
    progress: Progress,
    wants_a_standing: bool,
) -> Timings:
    plan = for_the_bare_command(sum(result.is_accepted for result in graded.values()), size)
    entrants = [entrant_for(solution, result, plan) for solution, result in graded.items()]
    accepted = [entrant for entrant in entrants if entrant.result.is_accepted]
    if not (wants_a_standing and accepted):
        return bench(entrants, plan, grading, progress)
    [lone], models = accepted, []
    plan = replace(plan, seconds=plan.seconds + MODELS_SECONDS)
    for model in standing.models_for(lone.timer.source.solution, lone.result.file.language):
        models.append(replace(entrant_for(model, None, plan), is_reported=False))
    timings = bench(entrants, plan, grading, progress, models)
    return timings._replace(standing=standing.standing(lone, models) if lone.is_right else None)
