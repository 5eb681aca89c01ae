"""The bare command's schedule: two passes for all, and then more where a question is still open."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import geometric_mean
from time import monotonic

from minejudge.timing.boards import BoardKey
from minejudge.timing.duel import Duel
from minejudge.timing.measurements import Measurements
from minejudge.timing.passes import START_SECONDS, Pass

PASSES = 4  # After the first. Only a race goes on for more.
QUICK_SECONDS = 0.04  # A round this quick costs less than starting a worker, so it is repeated.
# The whole series ends after about the sum of these, unless its first two passes take longer.
LEAST_SECONDS = 1.2
SECONDS_FOR_EACH = 0.55
SECONDS_FOR_MODELS = 1.2
SECONDS_FOR_RACES = 2.1


class WhileInDoubt:
    def __init__(
        self,
        ranked: Sequence[Measurements],
        last_versions: Mapping[Measurements, Measurements],
        models: Sequence[Measurements],
    ) -> None:
        self._ranked, self._last_versions, self._models = ranked, last_versions, models
        self.seconds = max(LEAST_SECONDS, SECONDS_FOR_EACH * len(ranked))
        self.seconds += SECONDS_FOR_MODELS * bool(models) + SECONDS_FOR_RACES * bool(last_versions)
        self._deadline = monotonic() + self.seconds

    def __call__(self, number: int) -> Pass:
        if number == 1:
            return _on_every_board(*self._ranked, *self._last_versions.values(), *self._models)
        due: Pass = {}
        for wish in [*self._for_races(), *sorted(self._for_ranks(number), key=_cost)]:
            more = {one: due.get(one, {}) | wish.get(one, {}) for one in due | wish}
            if monotonic() + _cost(more) < self._deadline:
                due = more
        return due

    def _for_races(self) -> Iterator[Pass]:
        for new, old in self._last_versions.items():
            if boards := Duel("", old.times, new.times).open_boards():
                yield {one: _rounds(one, boards) for one in (old, new)}

    def _for_ranks(self, number: int) -> Iterator[Pass]:
        """Time those that cannot be told apart or else all, for later comparisons."""
        if number > PASSES:
            return
        timed = sorted((one for one in self._ranked if one.series), key=_typical)
        pairs = [*pairwise(timed), *((one, model) for one in timed for model in self._models)]
        close: list[Sequence[Measurements]] = [pair for pair in pairs if _are_close(*pair)]
        yield from (_on_every_board(*some) for some in close or [(one,) for one in timed])


def _are_close(one: Measurements, other: Measurements) -> bool:
    overall = Duel("", one.times, other.times).overall()
    return overall.ratio is not None and overall.change == "same"


def _typical(entrant: Measurements) -> float:
    return geometric_mean(series.typical for series in entrant.series.values())


def _on_every_board(*entrants: Measurements) -> Pass:
    return {one: _rounds(one, list(one.series)) for one in entrants if one.series}


def _rounds(entrant: Measurements, boards: Sequence[BoardKey]) -> dict[BoardKey, int]:
    return {board: 2 if entrant.series[board].cost < QUICK_SECONDS else 1 for board in boards}


def _cost(due: Pass) -> float:
    rounds = (one.series[board].cost * count for one in due for board, count in due[one].items())
    return START_SECONDS * len(due) + sum(rounds)
