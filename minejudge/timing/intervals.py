"""The intervals that timing needs."""

from collections.abc import Sequence
from math import comb, sqrt
from statistics import fmean, median, stdev

# Wider than the 1.96 that gives 95% for independent rounds: those of one process are not.
STANDARD_ERRORS = 2.15
# Student's t by the number of values. The looks at 4 and at 12 each take a quarter of the risk,
# those at 3, 5 and 6 a tenth, and the others a twenty-fifth.
LOOKS = {3: 31.6, 4: 9.47, 5: 8.62, 6: 6.87, 7: 7.08}
LOOKS |= {8: 6.32, 9: 5.82, 10: 5.47, 11: 5.21, 12: 3.9}


def median_interval(values: Sequence[float]) -> tuple[float, float]:
    """95% bounds on the median. Below six values, their range."""
    ordered, n = sorted(values), len(values)
    cut = 0
    while sum(comb(n, k) for k in range(cut + 2)) / 2**n <= 0.025:
        cut += 1
    return ordered[cut], ordered[-1 - cut]


def interval_so_far(values: Sequence[float]) -> tuple[float, float, float]:
    """The mean, and bounds that may be looked at after every new value.

    Each look takes a share of one chance in a hundred. So the chance that any of them excludes
    the true mean is at most 1%, whenever the looking stops.
    """
    mean = fmean(values)
    margin = LOOKS[len(values)] * stdev(values) / sqrt(len(values))
    return mean, mean - margin, mean + margin


def shift_between(before: Sequence[float], after: Sequence[float]) -> tuple[float, float, float]:
    """The median of all differences (Hodges-Lehmann), and its Mann-Whitney bounds."""
    differences = sorted(new - old for new in after for old in before)
    error = sqrt(len(differences) * (len(before) + len(after) + 1) / 12)
    cut = max(0, int(len(differences) / 2 - STANDARD_ERRORS * error))
    return median(differences), differences[cut], differences[-1 - cut]
