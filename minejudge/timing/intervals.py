"""The intervals that timing needs. All go by rank, so a few wild rounds do not sway them."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb, sqrt
from statistics import median

# Wider than the 1.96 that gives 95% for independent rounds: those of one process are not.
STANDARD_ERRORS = 2.15


def median_interval(values: Sequence[float]) -> tuple[float, float]:
    """95% bounds on the median. Below six values, their range."""
    ordered, n = sorted(values), len(values)
    cut = 0
    while sum(comb(n, k) for k in range(cut + 2)) / 2**n <= 0.025:
        cut += 1
    return ordered[cut], ordered[-1 - cut]


def centre_interval(values: Sequence[float]) -> tuple[float, float, float]:
    """The median of the means of all pairs (Hodges-Lehmann), and its Wilcoxon bounds."""
    means = sorted((one + other) / 2 for one, other in combinations_with_replacement(values, 2))
    error = sqrt(len(means) * (2 * len(values) + 1) / 12)
    cut = max(0, int(len(means) / 2 - 2 * error))
    return median(means), means[cut], means[-1 - cut]


def shift_between(before: Sequence[float], after: Sequence[float]) -> tuple[float, float, float]:
    """The median of all differences (Hodges-Lehmann), and its Mann-Whitney bounds."""
    differences = sorted(new - old for new in after for old in before)
    error = sqrt(len(differences) * (len(before) + len(after) + 1) / 12)
    cut = max(0, int(len(differences) / 2 - STANDARD_ERRORS * error))
    return median(differences), differences[cut], differences[-1 - cut]
