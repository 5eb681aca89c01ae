"""The bare command's short benchmark, of the solutions that were accepted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from minejudge.grading.long_runs import Progress
from minejudge.grading.plan import GradingPlan
from minejudge.kata.families import HEADLINE_FAMILIES, HEADLINE_SIZE
from minejudge.kata.rules import STANDARD_SIDE
from minejudge.reading.source import Solution, Ungraded
from minejudge.results.comparison import WhyUntimed
from minejudge.results.model import SolutionResult, Untimed
from minejudge.runner.limits import limits_for
from minejudge.timing import standing
from minejudge.timing.bench import Plan, Timings, entrant_for, measure
from minejudge.timing.failures import accepted_despite, fails_only_beyond_the_kata

MODELS_SECONDS = 1.6  # What timing the model solutions is expected to add.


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
    gaps = tuple(Untimed(family, HEADLINE_SIZE, WhyUntimed.FAILS) for family in HEADLINE_FAMILIES)
    limited = {
        solution: accepted_despite(timed, graded[solution])
        for solution, timed in results.items()
        if isinstance(timed, SolutionResult) and graded[solution].is_accepted
        if fails_only_beyond_the_kata(timed) and not grading.strict
    }
    small = _time(limited, STANDARD_SIDE, grading, progress, is_lone)
    for solution, timed in zip(limited, small.results, strict=True):
        assert isinstance(timed, SolutionResult), "a solution that was graded keeps its verdict"
        results[solution] = (
            replace(timed, untimed=timed.untimed + gaps) if timed.is_accepted else timed
        )
    ungraded = [outcome for outcome in outcomes if isinstance(outcome, Ungraded)]
    return Timings(
        [*results.values(), *ungraded],
        large.benchmarks + small.benchmarks,
        large.standing or small.standing,
    )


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
        return measure(entrants, plan, grading, progress)
    [lone], models = accepted, []
    plan = replace(plan, seconds=plan.seconds + MODELS_SECONDS)
    for model in standing.models_for(lone.timer.source.solution, lone.result.language):
        models.append(replace(entrant_for(model, None, plan), is_reported=False))
    timings = measure(entrants, plan, grading, progress, models)
    return timings._replace(
        standing=standing.standing(lone, models) if lone.result.is_accepted else None
    )
