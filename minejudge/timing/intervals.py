"""The two intervals that timing needs. Both go by rank, so a few wild rounds do not sway them."""

from collections.abc import Sequence
from math import comb, sqrt
from statistics import median

# Wider than the 1.96 that gives 95% for independent rounds: those of one process are not.
STANDARD_ERRORS = 2.4


def median_interval(values: Sequence[float]) -> tuple[float, float]:
    """95% bounds on the median. Below six values, their range."""
    ordered, n = sorted(values), len(values)
    cut = 0
    while sum(comb(n, k) for k in range(cut + 2)) / 2**n <= 0.025:
        cut += 1
    return ordered[cut], ordered[-1 - cut]


def shift_between(before: Sequence[float], after: Sequence[float]) -> tuple[float, float, float]:
    """The median of all differences (Hodges-Lehmann), and its Mann-Whitney bounds."""
    differences = sorted(new - old for new in after for old in before)
    error = sqrt(len(differences) * (len(before) + len(after) + 1) / 12)
    cut = max(0, int(len(differences) / 2 - STANDARD_ERRORS * error))
    return median(differences), differences[cut], differences[-1 - cut]
