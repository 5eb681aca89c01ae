"""Where one accepted solution stands among the model solutions of its language.

The models are timed in the same benchmark as the solution, but stay out of its report.
"""

from collections.abc import Sequence
from typing import NamedTuple

from minejudge.files.workspace import shipped_examples, shipped_solutions
from minejudge.languages.registry import LANGUAGES, by_suffix
from minejudge.reading.discovery import name_all
from minejudge.reading.source import Solution
from minejudge.results.model import SolutionResult
from minejudge.timing.measurements import Measurements, fit_growth

FAMILY = "sparse"
# Small boards show how its time grows, and a slow solution may finish only those.
BOARDS = [(FAMILY, size) for size in (25, 50, 100, 200)]


class Standing(NamedTuple):
    result: SolutionResult
    size: int  # Of the largest board that the solution and all the models finished, or 0.
    ratios: dict[Solution, float]  # The solution's time over each model's, the fastest model first.
    exponent: float | None  # Of its own time, as a power of the number of cells.
    growth: str


def models_for(solution: Solution, language: str) -> list[Solution]:
    shipped = shipped_solutions() + shipped_examples()
    paths = [path for path in shipped if by_suffix(path) is LANGUAGES[language]]
    return name_all([(solution.path, solution.pick), *((path, None) for path in paths)])[1:]


def standing(own: Measurements, models: Sequence[Measurements]) -> Standing:
    exponents, words = fit_growth(own.benchmarks(BOARDS), [FAMILY])
    models = [model for model in models if model.series]
    shared = [key for key in BOARDS if all(key in timed.series for timed in (own, *models))]
    size, ratios = 0, {}
    if shared:
        _, size = board = shared[-1]
        for model in sorted(models, key=lambda model: model.series[board].typical):
            ratio = own.series[board].typical / model.series[board].typical
            ratios[model.timer.source.solution] = ratio
    return Standing(own.result, size, ratios, exponents.get(FAMILY), words[FAMILY])
