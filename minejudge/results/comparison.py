"""What a comparison found, field for field as `compare --json` gives it."""

from dataclasses import dataclass
from typing import Literal

from minejudge.kata.verdict import Verdict

Change = Literal["faster", "slower", "same", "added", "removed"]


@dataclass(frozen=True)
class Row:
    solution: str
    family: str
    size: int
    change: Change
    ratio: float | None = None  # New time over old, between `low` and `high`.
    low: float | None = None
    high: float | None = None
    detectable: float | None = None  # The smallest ratio that would have been called slower.


@dataclass(frozen=True)
class Summary:
    solution: str
    ratio: float | None  # The geometric mean over its rows.
    faster: int
    slower: int
    same: int
    source_changed: bool | None
    old_verdict: Verdict | None
    new_verdict: Verdict | None
    verdict_changed: bool


@dataclass(frozen=True)
class Comparison:
    old: str
    new: str
    rows: tuple[Row, ...]
    solutions: tuple[Summary, ...]
    warnings: tuple[str, ...] = ()
