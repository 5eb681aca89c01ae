"""Where one accepted solution stands among the model solutions of its language.

The models are timed in the same series as the solution, but stay out of its report.
"""

from collections.abc import Sequence
from math import inf

from minejudge.files.workspace import shipped_examples, shipped_solutions
from minejudge.kata.families import FAMILIES
from minejudge.languages.registry import LANGUAGES, by_suffix
from minejudge.reading.discovery import name_all
from minejudge.reading.source import Solution
from minejudge.results.comparison import Rival, Standing
from minejudge.results.model import Report
from minejudge.results.solution import SolutionResult, WhyUntimed
from minejudge.results.store import History
from minejudge.timing.duel import Duel, times_in
from minejudge.timing.identity import saved_in
from minejudge.timing.measurements import Measurements

_FOR_TIME = (WhyUntimed.TIME, WhyUntimed.TOO_SLOW)


def models_for(solution: Solution, language: str) -> list[Solution]:
    shipped = shipped_solutions() + shipped_examples()
    paths = [path for path in shipped if by_suffix(path) is LANGUAGES[language]]
    return name_all([(solution.path, solution.pick), *((path, None) for path in paths)])[1:]


def standing(own: Measurements, models: Sequence[Measurements]) -> Standing:
    rivals = []
    for model in models:
        duel, source = Duel(own.result.name, model.times, own.times), model.timer.source
        rivals.append(
            Rival(source.name, str(source.path), duel.overall(), (*duel.rows().values(),))
        )
    rivals.sort(key=lambda rival: rival.overall.ratio or 1)
    return Standing(own.result.name, tuple(rivals))


def furthest_behind(history: History, solution: Solution) -> str | None:
    """Name the family on which a solution did worst beside others, when it last ran with some."""
    for _, report in history:
        result = saved_in(report, solution)
        gaps = [gap for gap in _gaps(report, result) if gap[1] in FAMILIES] if result else []
        if gaps:
            return max(gaps)[1]
    return None


def _gaps(report: Report, result: SolutionResult) -> list[tuple[float, str]]:
    """List each ratio by which a solution was shown to be slower than another, with its family."""
    times = {name: times_in(own) for name, own in report.by_solution().items()}
    duels = (Duel("", other, times.get(result.name, {})) for other in times.values())
    rows = [row for duel in duels for row in duel.rows().values()]
    if report.standing and report.standing.solution == result.name:
        rows += [row for rival in report.standing.rivals for row in rival.rows]
    gaps = [(row.ratio or 1, row.family) for row in rows if row.change == "slower"]
    return gaps + [(inf, gap.family) for gap in result.timing.untimed if gap.reason in _FOR_TIME]
