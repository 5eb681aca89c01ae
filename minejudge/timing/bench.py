"""The benchmark of `bench`: its boards, and how its time is shared out among them."""

from collections.abc import Sequence
from functools import cached_property
from time import monotonic
from typing import NamedTuple

from minejudge.kata.families import FAMILIES, HEADLINE
from minejudge.runner.limits import limits_for
from minejudge.timing.boards import BoardKey, Boards
from minejudge.timing.measurements import Measurements
from minejudge.timing.passes import START_SECONDS, Pass, Plan

BENCH_SIZES = (25, 50, 100, 200)
QUICK_SIZES = (25, 50, 100)
ROUNDS = 3  # The most in one pass.
CHEAP_SECONDS = 0.3  # A round this quick is run in every pass, however late it is.
FIRST_PASS_CALLS = 2  # The first pass costs two calls: one measures memory and one time.


class BenchOptions(NamedTuple):
    """The command line's options for `bench`."""

    quick: bool = False
    budget: float | None = None
    time_limit: float | None = None
    memory_limit: int | None = None

    def plan(self, asked: Boards) -> Plan:
        boards = asked.keys(FAMILIES, QUICK_SIZES if self.quick else BENCH_SIZES)
        if not any(asked):
            boards = list(dict.fromkeys([*boards, *HEADLINE]))
        return Plan(
            boards=boards,
            limits=limits_for(asked.side(boards), self.time_limit, self.memory_limit),
            passes=4 if self.quick else 6,
            seconds=self.budget or (20 if self.quick else 60),
            is_capped=self.budget is not None,
            own_boards=asked.own,
        )


class SharedTime:
    """The schedule of `bench`. Slow boards get fewer rounds, so that it ends in time."""

    def __init__(self, entrants: Sequence[Measurements], plan: Plan) -> None:
        self._entrants, self._plan = entrants, plan
        self._deadline = monotonic() + plan.seconds

    def __call__(self, number: int) -> Pass:
        due: Pass = {}
        for (entrant, board), total in self._further_rounds.items():
            rounds = len(range(number, total + 1, self._plan.passes))
            if rounds and board in entrant.series:
                due.setdefault(entrant, {})[board] = rounds
        return due

    @cached_property
    def _further_rounds(self) -> dict[tuple[Measurements, BoardKey], int]:
        """Decide how many more rounds each board gets, from what its first round cost.

        The cheapest go first. Each takes what it needs of an equal share, and leaves the rest
        to the others. A busy machine means fewer rounds only if there is a budget.
        """
        plan, further = self._plan, {}
        costs = {
            (entrant, board): max(series.cost, series.wall_seconds * plan.is_capped)
            for entrant in self._entrants
            for board, series in entrant.series.items()
        }
        if plan.is_capped:
            left = self._deadline - monotonic() - sum(costs.values())
        else:
            left = plan.seconds - FIRST_PASS_CALLS * sum(costs.values())
        left -= START_SECONDS * plan.passes * sum(bool(one.series) for one in self._entrants)
        for done, (key, cost) in enumerate(sorted(costs.items(), key=lambda item: item[1])):
            affordable = int(left / (len(costs) - done) / cost)
            fewest = plan.passes if cost < CHEAP_SECONDS else 1
            further[key] = max(fewest, min(plan.passes * ROUNDS, affordable))
            left -= further[key] * cost
        return further
