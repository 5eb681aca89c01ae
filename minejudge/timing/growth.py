"""How a solution's time grows with the board, fitted to its times at several sizes."""

from collections.abc import Mapping, Sequence
from math import exp, log
from statistics import linear_regression
from typing import NamedTuple

from minejudge.kata.english import rough_duration
from minejudge.timing.decision import UNKNOWN_ERROR

FITTED_SIZES = 3  # Growth is fitted to the largest boards, as fixed costs hide it on small ones.
NOISE = 0.15  # The least relative error that any one time is assumed to have.
MAX_DOUBT = 0.35  # If the exponent is less certain than this, the growth is not named.
PROJECTED_SIZE = 1000
MAX_LINEAR = 1.35
# The word for growth with an exponent below each bound.
WORDS = (
    (0.7, "less than linear at these sizes"),
    (MAX_LINEAR, "linear"),
    (1.65, "worse than linear"),
    (2.4, "quadratic"),
    (float("inf"), "worse than quadratic"),
)


class Point(NamedTuple):
    """The time of one call, on a board of one size."""

    size: int
    seconds: float
    revealed: int


def exponent_between(smaller: Point, larger: Point) -> float:
    """Return the power of the number of cells that the time rises with, between two sizes."""
    return log(larger.seconds / smaller.seconds) / (2 * log(larger.size / smaller.size))


def projected(point: Point, exponent: float, size: int) -> float:
    return float(point.seconds * (size / point.size) ** (2 * exponent))


def fit_growth(
    points: Mapping[str, Sequence[Point]], is_busy: bool = False
) -> tuple[dict[str, float], dict[str, str]]:
    """Fit the growth in each family of boards. Return the exponents, and words for them.

    It is called worse than linear only if it is so even at the low end of its doubt.
    """
    exponents, words = {}, dict.fromkeys(points, "the data cannot tell")
    for family in points:
        own = sorted(points[family])[-FITTED_SIZES:]
        if len(own) < 2:
            continue
        xs, ys = [2 * log(point.size) for point in own], [log(point.seconds) for point in own]
        slope, intercept = linear_regression(xs, ys)
        misfit = max(abs(y - intercept - slope * x) for x, y in zip(xs, ys, strict=True))
        doubt = 2 * max(UNKNOWN_ERROR if is_busy else NOISE, misfit) / (xs[-1] - xs[0])
        is_surely_steep = slope - doubt > MAX_LINEAR and doubt <= 2 * MAX_DOUBT
        if is_surely_steep or (slope < MAX_LINEAR and doubt <= MAX_DOUBT):
            exponents[family] = round(slope, 2)
            words[family] = _in_words(slope, doubt, own[0], own[-1])
    return exponents, words


def _in_words(exponent: float, doubt: float, smallest: Point, largest: Point) -> str:
    if exponent < 0.3 and largest.revealed < 2 * smallest.revealed:
        return "flat, like the opening"
    word = next(word for most, word in WORDS if exponent < most)
    if exponent < MAX_LINEAR:
        return word
    size = PROJECTED_SIZE if largest.size < PROJECTED_SIZE else 2 * largest.size
    least = projected(largest, exponent - doubt, size) / exp(UNKNOWN_ERROR)
    return f"{word}: over {rough_duration(least)} at {size}x{size}"
