"""What a comparison found, field for field as `compare --json` gives it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from minejudge.kata.verdict import Verdict

Change = Literal["faster", "slower", "same", "added", "removed"]


class WhyUntimed(StrEnum):
    TIME = "out of time"
    MEMORY = "out of memory"
    STACK = "out of stack"
    OUTPUT = "out of output"
    SKIPPED = "skipped"  # It ran out on a smaller board of the family.
    BUDGET = "over budget"  # No fault of the solution's.


class Doubt(StrEnum):
    """Why the data cannot tell."""

    NOISE = "noise"
    FEW_ROUNDS = "few rounds"
    BUSY = "busy machine"
    COLD = "cold caches"
    METHOD = "other method"


@dataclass(frozen=True)
class Row:
    solution: str
    family: str
    size: int
    change: Change  # Where the row is not conclusive, "same" only means that no change was shown.
    ratio: float | None = None  # New time over old, between `low` and `high`.
    low: float | None = None
    high: float | None = None
    detectable: float | None = None  # The smallest ratio that would have been called slower.
    conclusive: bool = False
    doubt: Doubt | None = None
    unfinished: WhyUntimed | None = None  # Set where only the old one finishes the board.
    old_seconds: float | None = None  # The median times, as they were measured.
    new_seconds: float | None = None
    is_corrected: bool = False  # For the machine's speed, so `ratio` is not their quotient.


@dataclass(frozen=True)
class Summary:
    solution: str
    ratio: float | None  # The geometric mean over its rows.
    faster: int
    slower: int
    same: int  # Those that cannot tell are among these.
    source_changed: bool | None
    old_verdict: Verdict | None
    new_verdict: Verdict | None
    verdict_changed: bool
    inconclusive: int = 0
    doubts: tuple[Doubt, ...] = ()
    unfinished: int = 0  # Boards that it no longer finishes.
    no_longer_accepted: bool = False
    baseline: str = ""  # The report that its old times come from.
    is_race: bool = False  # Whether its rows come from a race.

    @property
    def is_worse(self) -> bool:
        return bool(self.no_longer_accepted or self.unfinished or self.slower)


@dataclass(frozen=True)
class Comparison:
    old: str
    new: str
    rows: tuple[Row, ...]
    solutions: tuple[Summary, ...]
    warnings: tuple[str, ...] = ()
    old_code: str = ""  # Of a race: a hash of the old one's `sources`.

    @property
    def settles_anything(self) -> bool:
        return any(row.conclusive for row in self.rows)

    @property
    def passes_the_gate(self) -> bool:
        """Nothing got worse, and that is known: a comparison of nothing is no pass."""
        return self.settles_anything and not any(each.is_worse for each in self.solutions)

    def worst_first(self) -> list[Summary]:
        def urgency(each: Summary) -> tuple[bool, ...]:
            news = (each.no_longer_accepted, each.unfinished, each.slower, each.faster)
            return tuple(not item for item in news)

        return sorted(self.solutions, key=urgency)
