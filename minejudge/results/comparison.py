"""What a comparison found, field for field as `compare --json` gives it."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Literal

from minejudge.kata.verdict import Verdict
from minejudge.results.solution import WhyUntimed

Change = Literal["faster", "slower", "same", "added", "removed"]


class Doubt(StrEnum):
    """Why a comparison cannot tell whether the speed has changed."""

    NOISE = "noise"
    FEW_ROUNDS = "few rounds"
    BUSY = "busy machine"
    COLD = "cold caches"
    METHOD = "other method"


@dataclass(frozen=True)
class Row:
    """One solution's old and new times on one board."""

    solution: str
    family: str
    size: int
    change: Change  # Where the row is not conclusive, "same" only means that no change was shown.
    ratio: float | None = None  # New time over old, between `low` and `high`.
    low: float | None = None
    high: float | None = None
    detectable: float | None = None  # The smallest change that is ruled out, or would have shown.
    conclusive: bool = False
    doubt: Doubt | None = None
    unfinished: WhyUntimed | None = None  # Why the new version no longer finishes this board.
    old_seconds: float | None = None  # The median times, as they were measured.
    new_seconds: float | None = None
    is_corrected: bool = False  # `ratio` allows for the machine's speed in each run.
    was_unfinished: bool = False  # Only the new version finishes this board.


@dataclass(frozen=True)
class Summary:
    """What changed for one solution, over all its boards."""

    solution: str
    ratio: float | None  # The geometric mean over its rows.
    faster: int
    slower: int
    same: int  # This includes the inconclusive rows.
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
    fails_beyond_the_kata: bool = False  # The new version is accepted, but fails larger boards.
    is_the_same_code: bool = False  # It is the same program, on the same machine.
    lacks_a_verdict: bool = False  # The new run has it, but could not grade it.
    changed_in_between: bool = False  # A report since the baseline has other code.

    @property
    def is_not_known_to_be_right(self) -> bool:
        return self.lacks_a_verdict or self.new_verdict not in (None, Verdict.AC)

    @property
    def was_accepted_in_both(self) -> bool:
        return self.old_verdict is self.new_verdict is Verdict.AC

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
    old_code: str = ""  # For a race: a hash of the old version's `sources`.
    is_of_two_files: bool = False  # A race of two solutions, of which neither is the other's past.

    @property
    def settles_anything(self) -> bool:
        is_unchanged = (
            summary.is_the_same_code and summary.was_accepted_in_both for summary in self.solutions
        )
        return any(row.conclusive or row.was_unfinished for row in self.rows) or (
            bool(self.solutions) and all(is_unchanged)
        )

    @property
    def passes_the_gate(self) -> bool:
        """Whether `--fail-on-slower` passes: something was compared, and nothing is amiss."""
        return self.settles_anything and not any(
            summary.is_worse or summary.fails_beyond_the_kata or summary.is_not_known_to_be_right
            for summary in self.solutions
        )

    def rows_of(self, summary: Summary) -> list[Row]:
        return self._rows_by_solution.get(summary.solution, [])

    @cached_property
    def _rows_by_solution(self) -> dict[str, list[Row]]:
        rows: dict[str, list[Row]] = {}
        for row in self.rows:
            rows.setdefault(row.solution, []).append(row)
        return rows


@dataclass(frozen=True)
class Rival:
    """A model solution. The rows give another solution's time over this one's."""

    name: str
    path: str
    overall: Row
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Standing:
    """Where one accepted solution stands among the model solutions of its language."""

    solution: str
    rivals: tuple[Rival, ...]  # The slowest first.

    @property
    def places(self) -> dict[str, Change]:
        """Whether the solution is faster or slower than each model that could be timed."""
        return {rival.name: rival.overall.change for rival in self.rivals if rival.rows}
