"""Where one accepted solution stands among the model solutions of its language."""

from contextlib import suppress
from typing import NamedTuple

from minejudge.files.workspace import shipped_examples, shipped_solutions
from minejudge.kata.errors import NoVerdictError
from minejudge.languages import registry
from minejudge.languages.language import Purpose
from minejudge.reading.discovery import name_all
from minejudge.reading.source import Solution, Source
from minejudge.results.model import Benchmark, SolutionResult
from minejudge.runner.outcome import StoppedError
from minejudge.timing.bench import STANDING_FAMILY, bench, for_a_standing
from minejudge.timing.measurements import fit_growth
from minejudge.timing.rounds import side_by_side


class Standing(NamedTuple):
    size: int  # Of the largest board that all of them were timed on, if there is one.
    seconds: float
    models: list[tuple[Solution, float]]  # With their times, the fastest first.
    exponent: float | None  # Of its own time, in the cells of the board.
    growth: str


def standing(solution: Solution, result: SolutionResult, timed: list[Benchmark]) -> Standing:
    """`timed` has its times on larger boards, which tell more of its growth."""
    language, plan = registry.LANGUAGES[result.language], for_a_standing()
    paths = [
        path
        for path in shipped_solutions() + shipped_examples()
        if registry.by_suffix(path) is language
    ]
    everyone = name_all([(solution.path, solution.pick), *((path, None) for path in paths)])

    def build(model: Solution) -> None:  # Once, for the cache: the clock must not cut that short.
        with suppress(NoVerdictError, StoppedError):
            Source(model).build(plan.limits, Purpose.TIMING)

    side_by_side(build, everyone[1:] if language.products else [], plan.limits)
    _, benchmarks = bench([(each, None) for each in everyone], plan, lambda done, total: None)
    times = {(each.params.solution, each.params.size): each.stats.min for each in benchmarks}
    own = [each for each in benchmarks if each.params.solution == everyone[0].name]
    exponents, words = fit_growth(own + timed, [STANDING_FAMILY])
    shared = [size for size in plan.sizes if all((each.name, size) in times for each in everyone)]
    size = max(shared, default=0)
    models = [(each, times[each.name, size]) for each in everyone[1:] if size]
    return Standing(
        size=size,
        seconds=times.get((everyone[0].name, size), 0),
        models=sorted(models, key=lambda model: model[1]),
        exponent=exponents.get(STANDING_FAMILY),
        growth=words[STANDING_FAMILY],
    )
