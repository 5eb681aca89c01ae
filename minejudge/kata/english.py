"""Plurals, lists, times and sizes, as messages write them."""

from collections.abc import Sequence
from typing import NamedTuple


def plural(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def listed(words: Sequence[str]) -> str:
    """Join words as `a`, `a and b`, or `a, b and c`."""
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} and {words[-1]}"


class Unit(NamedTuple):
    name: str
    seconds: float
    least: float  # A time is given in this unit once it comes to this many of them.


TIME_UNITS = (
    Unit("days", 86400, least=2),
    Unit("h", 3600, least=2),
    Unit("min", 60, least=2),
    Unit("s", 1, least=0.9995),
    Unit("ms", 1e-3, least=0.9995),
    Unit("us", 1e-6, least=0.9995),
    Unit("ns", 1e-9, least=0),
)


def unit_for(seconds: float) -> Unit:
    fitting = (unit for unit in TIME_UNITS if seconds >= unit.least * unit.seconds)
    return next(fitting, TIME_UNITS[-1])


def figure(value: float) -> str:
    """Format a number with about three significant digits, and never with an exponent."""
    if value >= 99.95:
        return f"{value:,.0f}"
    if value >= 9.995:
        return f"{value:.1f}"
    return f"{value:.2f}"


def duration(seconds: float) -> str:
    unit = unit_for(seconds)
    return f"{figure(seconds / unit.seconds)} {unit.name}"


def rough_duration(seconds: float) -> str:
    unit = unit_for(seconds)
    return f"{seconds / unit.seconds:,.0f} {unit.name}"


def span(low: float, high: float) -> str:
    """Format a range of times, such as `1.20-1.50 ms`."""
    unit = unit_for(high)
    if unit_for(low) is unit:
        return f"{figure(low / unit.seconds)}-{duration(high)}"
    return f"{duration(low)}-{duration(high)}"


def memory(size: int) -> str:
    """Format a number of bytes with two significant digits, as no more are ever known."""
    if size < 2**10:
        return "under 1 KB"
    amount, unit = (size / 2**10, "KB") if size < 995 * 2**10 else (size / 2**20, "MB")
    return f"{float(f'{amount:.2g}'):,g} {unit}"
