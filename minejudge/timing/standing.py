"""Where one accepted solution stands among the model solutions of its language.

The models are timed in the same benchmark as the solution, but stay out of its report.
"""

from collections.abc import Sequence
from statistics import geometric_mean
from typing import NamedTuple

from minejudge.files.workspace import shipped_examples, shipped_solutions
from minejudge.languages.registry import LANGUAGES, by_suffix
from minejudge.reading.discovery import name_all
from minejudge.reading.source import Solution
from minejudge.timing.boards import BoardKey
from minejudge.timing.measurements import Measurements


class Standing(NamedTuple):
    name: str
    boards: Sequence[BoardKey]
    # The solution's time over each model's, on the boards that both finished.
    # The model that it does best against comes first.
    ratios: dict[Solution, dict[BoardKey, float]]


def models_for(solution: Solution, language: str) -> list[Solution]:
    shipped = shipped_solutions() + shipped_examples()
    paths = [path for path in shipped if by_suffix(path) is LANGUAGES[language]]
    return name_all([(solution.path, solution.pick), *((path, None) for path in paths)])[1:]


def standing(own: Measurements, models: Sequence[Measurements]) -> Standing:
    ratios = {
        model.timer.source.solution: {
            board: own.series[board].typical / model.series[board].typical
            for board in own.boards
            if board in own.series and board in model.series
        }
        for model in models
    }
    in_order = sorted(ratios, key=lambda model: geometric_mean(ratios[model].values() or [1]))
    return Standing(own.result.name, own.boards, {model: ratios[model] for model in in_order})
