"""The intervals that timing needs."""

from collections.abc import Sequence
from math import comb, sqrt
from statistics import fmean, median, stdev

# Wider than the 1.96 that gives 95% for independent rounds: those of one process are not.
STANDARD_ERRORS = 2.15
# Student's t by the number of values. The look at 3 takes half of the risk, that at 4 a fifth and
# that at 12 a tenth. Those at 5 and 6 take a twentieth each, and the others a fiftieth.
LOOKS = {3: 14.1, 4: 10.3, 5: 10.4, 6: 7.98, 7: 8.03}
LOOKS |= {8: 7.07, 9: 6.45, 10: 6.02, 11: 5.7, 12: 4.44}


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
