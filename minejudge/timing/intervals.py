"""The two confidence intervals that timing needs, both at 95%."""

from collections.abc import Sequence
from math import comb

# Student's t for 1, 2, ... degrees of freedom.
_T = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18, 2.16, 2.14, 2.13)


def student(degrees: int) -> float:
    return _T[min(degrees, len(_T)) - 1]


def median_interval(values: Sequence[float]) -> tuple[float, float]:
    """Bounds on the median that assume nothing about the noise. Below six values, their range."""
    ordered, n = sorted(values), len(values)
    cut = 0
    while sum(comb(n, k) for k in range(cut + 2)) / 2**n <= 0.025:
        cut += 1
    return ordered[cut], ordered[-1 - cut]
