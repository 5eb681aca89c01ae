"""The benchmarks of `bench` and of the bare command, with any failure in them followed up."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from time import monotonic
from typing import NamedTuple

from minejudge.grading.long_runs import Progress
from minejudge.grading.plan import GradingPlan
from minejudge.judging.reports import this_machine
from minejudge.judging.timed_failures import followed_up
from minejudge.kata.families import HEADLINE_FAMILIES, HEADLINE_SIZE
from minejudge.kata.rules import STANDARD_SIDE
from minejudge.reading.source import Solution, Ungraded
from minejudge.results.comparison import Comparison, Standing
from minejudge.results.model import Benchmark
from minejudge.results.solution import SolutionResult, Untimed, WhyUntimed
from minejudge.results.store import History
from minejudge.runner.limits import limits_for
from minejudge.timing.bench import SharedTime
from minejudge.timing.decision import LOOKS
from minejudge.timing.failures import accepted_despite, fails_only_beyond_the_kata
from minejudge.timing.identity import is_the_same_program, source_changed
from minejudge.timing.last_versions import LastVersion, last_timed
from minejudge.timing.measurements import Measurements
from minejudge.timing.passes import Plan, entrant_for, measure
from minejudge.timing.race import comparison_of
from minejudge.timing.ranking import WhileInDoubt
from minejudge.timing.standing import models_for, standing
from minejudge.timing.versions import Versions


class Timings(NamedTuple):
    results: list[SolutionResult | Ungraded]
    benchmarks: list[Benchmark]
    races: tuple[Comparison, ...] = ()
    standing: Standing | None = None
    last_standing: Standing | None = None  # That of the version before.


def bench(
    solutions: Sequence[Solution], plan: Plan, grading: GradingPlan, progress: Progress
) -> Timings:
    entrants = [entrant_for(solution, None, plan) for solution in solutions]
    measure(entrants, plan, SharedTime(entrants, plan), progress)
    return _followed_up(entrants, plan, grading, progress)


def _followed_up(
    entrants: Sequence[Measurements], plan: Plan, grading: GradingPlan, progress: Progress
) -> Timings:
    """Gather what a series has found, and follow up its failures by grading."""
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


@dataclass(frozen=True)
class BareTiming:
    """The bare command's timing. One series feeds its table, its races and its standing."""

    grading: GradingPlan
    history: History
    versions: Versions
    progress: Progress
    wants_a_standing: bool

    def of(
        self, solutions: Sequence[Solution], outcomes: Sequence[SolutionResult | Ungraded]
    ) -> Timings:
        """Time the accepted solutions.

        Unless grading is strict, one that fails only on these large boards stays accepted, and is
        timed on the kata's largest instead.
        """
        pairs = zip(solutions, outcomes, strict=True)
        graded = {one: result for one, result in pairs if isinstance(result, SolutionResult)}
        is_lone = sum(result.is_accepted for result in graded.values()) == 1
        large = self._series(graded, HEADLINE_SIZE, is_lone)
        results = dict(zip(graded, large.results, strict=True))
        limited = {} if self.grading.strict else _limited_to_the_kata(graded, results)
        small = self._series(limited, STANDARD_SIDE, is_lone)
        results |= zip(limited, map(_without_large_boards, small.results), strict=True)
        ungraded = [outcome for outcome in outcomes if isinstance(outcome, Ungraded)]
        return (small if limited and is_lone else large)._replace(
            results=[*results.values(), *ungraded],
            benchmarks=large.benchmarks + small.benchmarks,
            races=large.races + small.races,
        )

    def _series(
        self, graded: Mapping[Solution, SolutionResult], size: int, is_lone: bool
    ) -> Timings:
        boards = [(family, size) for family in HEADLINE_FAMILIES]
        plan = Plan(
            boards, limits_for(size), max(LOOKS) - 1, shares_a_core=True, measures_all_memory=False
        )
        entrants = [entrant_for(solution, result, plan) for solution, result in graded.items()]
        ranked = [entrant for entrant in entrants if entrant.is_right]
        pasts = {one: past for one in ranked if (past := self._past_of(one))}
        olds = {one: old for one in pasts if (old := self._to_race(one, pasts[one], plan))}
        lone = next(iter(ranked), None) if is_lone and self.wants_a_standing else None
        placing = _Placing(lone, pasts.get(lone), plan) if lone else None
        self._measure(ranked, olds, placing.models if placing else [], plan)
        timings = _followed_up(entrants, plan, self.grading, self.progress)
        timings = timings._replace(races=tuple(_races(olds, pasts)))
        return placing.added_to(timings) if placing else timings

    def _measure(
        self,
        ranked: Sequence[Measurements],
        olds: Mapping[Measurements, Measurements],
        models: Sequence[Measurements],
        plan: Plan,
    ) -> None:
        schedule = WhileInDoubt(ranked, olds, models)
        start = monotonic()
        everyone = [one for own in ranked for one in (own, olds.get(own)) if one]
        measure(
            [*everyone, *models],
            plan,
            schedule,
            lambda *_: self.progress(min(monotonic() - start, schedule.seconds), schedule.seconds),
        )

    def _past_of(self, entrant: Measurements) -> LastVersion | None:
        past = last_timed(self.history, entrant.timer.source.solution)
        if past:
            entrant.result = past.noted_in(entrant.result)
        return past

    def _to_race(self, entrant: Measurements, past: LastVersion, plan: Plan) -> Measurements | None:
        """Enter the last version, if the code has changed and that one can run these boards."""
        now, then = entrant.result, past.result
        if now.timing.reworded_from or not source_changed(then, now):
            return None
        if then.timing.beyond_the_kata and not now.timing.beyond_the_kata:
            return None
        old = past.to_race(entrant.timer.source.solution, self.versions)
        return entrant_for(old, None, plan, is_reported=False) if old else None


def _races(
    olds: Mapping[Measurements, Measurements], pasts: Mapping[Measurements, LastVersion]
) -> Iterator[Comparison]:
    for new, old in olds.items():
        if new.is_right:
            yield comparison_of([old, new], [pasts[new].result, new.result])


class _Placing:
    """A lone solution's standing. The models are timed only if its program is a new one."""

    def __init__(self, lone: Measurements, past: LastVersion | None, plan: Plan) -> None:
        self._lone, self._last = lone, past.standing if past else None
        is_here = past and past.report.machine_info == this_machine()
        self._still_holds = bool(
            past and is_here and self._last and is_the_same_program(past.result, lone.result)
        )
        models = models_for(lone.timer.source.solution, lone.result.file.language)
        self.models = [
            entrant_for(model, None, plan, is_reported=False)
            for model in ([] if self._still_holds else models)
        ]

    def added_to(self, timings: Timings) -> Timings:
        if not self._lone.is_right:
            return timings
        now = self._last if self._still_holds else standing(self._lone, self.models)
        now = now and replace(now, solution=self._lone.result.name)
        return timings._replace(standing=now, last_standing=self._last)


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
