"""How time grows with the cells of the board: the slope of log time against log cells."""

from collections.abc import Sequence
from math import log
from statistics import linear_regression

from minejudge.results.model import Benchmark
from minejudge.results.units import rough_duration

FITTED_SIZES = 3  # The largest ones: on small boards, fixed costs hide the growth.
NOISE = 0.15  # How far off any one time is taken to be, at the least.
MOST_DOUBT = 0.35  # With more doubt about the exponent than this, no word for it is safe.
PROJECTED_SIZE = 1000
MOST_LINEAR = 1.35
WORDS = (  # Each up to its exponent.
    (0.7, "less than linear at these sizes"),
    (MOST_LINEAR, "linear"),
    (1.65, "worse than linear"),
    (2.4, "quadratic"),
    (float("inf"), "worse than quadratic"),
)


def fit_growth(
    benchmarks: Sequence[Benchmark], families: Sequence[str]
) -> tuple[dict[str, float], dict[str, str]]:
    """For one solution: the exponent of each family where the data tell it, and words for all."""
    exponents, words = {}, dict.fromkeys(families, "the data cannot tell")
    for family in families:
        own = [benchmark for benchmark in benchmarks if benchmark.params.family == family]
        own = sorted(own, key=lambda benchmark: benchmark.params.size)[-FITTED_SIZES:]
        if len(own) < 2:
            continue
        xs, ys = [2 * log(b.params.size) for b in own], [log(b.stats.min) for b in own]
        slope, intercept = linear_regression(xs, ys)
        misfit = max(abs(y - intercept - slope * x) for x, y in zip(xs, ys, strict=True))
        if 2 * max(NOISE, misfit) / (xs[-1] - xs[0]) <= MOST_DOUBT:
            exponents[family], words[family] = round(slope, 2), _in_words(slope, own[0], own[-1])
    return exponents, words


def _in_words(exponent: float, smallest: Benchmark, largest: Benchmark) -> str:
    if exponent < 0.3 and largest.extra_info.revealed < 2 * smallest.extra_info.revealed:
        return "flat, like the opening"
    word = next(word for most, word in WORDS if exponent < most)
    if exponent < MOST_LINEAR:
        return word
    if word == "quadratic":  # Far out, the noise in the exponent would swamp the projection.
        exponent = 2
    size = PROJECTED_SIZE if largest.params.size < PROJECTED_SIZE else 2 * largest.params.size
    seconds = largest.stats.median * (size / largest.params.size) ** (2 * exponent)
    return f"{word}: about {rough_duration(seconds)} at {size}x{size}"
