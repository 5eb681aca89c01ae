"""What each timing command measures, and for how long."""

from collections.abc import Sequence
from dataclasses import dataclass

from minejudge.kata.families import FAMILIES
from minejudge.runner.limits import Limits

MEMORY_MB = 4096
FEW_FAMILIES = ("empty", "sparse", "serpentine")
STANDING_FAMILY = "sparse"
BARE_SIZE = 200
BENCH_SIZES = (25, 50, 100, 200)
QUICK_SIZES = (25, 50, 100)
RACE_SIZES = (100,)


@dataclass(frozen=True)
class Plan:
    families: Sequence[str]
    sizes: Sequence[int]
    limits: Limits
    passes: int  # After the first, each in new processes,
    rounds: int  # with this many rounds in each.
    seconds: float  # Slow boards get fewer rounds, to finish in about this time on a quiet machine.
    is_capped: bool = False  # Whether to stop dead at `seconds`, even with boards untimed.
    only_ranks: bool = False  # After two rounds, time goes only where the order is still in doubt.


def limits_for(size: int, seconds: float | None = None, memory_mb: int | None = None) -> Limits:
    """By default 5 s, and 10 s more for each million cells of the largest board."""
    return Limits(seconds=seconds or round(5 + size**2 / 100_000), memory_mb=memory_mb or MEMORY_MB)


def for_the_bare_command(solutions: int) -> Plan:
    return Plan(
        families=FEW_FAMILIES,
        sizes=[BARE_SIZE],
        limits=limits_for(BARE_SIZE),
        passes=4,
        rounds=2,
        seconds=max(2.0, 0.8 * solutions),
        only_ranks=True,
    )


def for_bench(
    families: Sequence[str],
    sizes: Sequence[int],
    *,
    quick: bool,
    budget: float | None,
    time_limit: float | None,
    memory_limit: int | None,
) -> Plan:
    sizes = sorted(set(sizes or (QUICK_SIZES if quick else BENCH_SIZES)))
    return Plan(
        families=list(dict.fromkeys(families or FAMILIES)),
        sizes=sizes,
        limits=limits_for(sizes[-1], time_limit, memory_limit),
        passes=4 if quick else 6,
        rounds=3,
        seconds=budget or (20 if quick else 60),
        is_capped=budget is not None,
    )


def for_a_standing() -> Plan:
    """Small boards first, so that a slow solution still has some that it shares with the models."""
    sizes = (25, 50, 100)
    return Plan([STANDING_FAMILY], sizes, limits_for(sizes[-1]), 1, 1, seconds=1.6, is_capped=True)
