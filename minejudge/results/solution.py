"""All that is known of one solution: its grade, and what each later step has added beside it."""

from dataclasses import dataclass, field
from enum import StrEnum

from minejudge.kata.board import Cell, Grid
from minejudge.kata.verdict import Verdict
from minejudge.results.grade import Failure, Grade


@dataclass(frozen=True)
class SolutionFile:
    """Which file a result is about, and what ran it."""

    name: str
    path: str
    source_hash: str
    language: str = "python"
    toolchain: str = ""


@dataclass(frozen=True)
class Clue:
    """A line of the solution that had a part in a failure."""

    line: int
    did: str  # What the line did. The line itself need not be wrong.
    source_line: str = ""
    is_the_story: bool = False  # Whether the explanation's `story` is this clue as a sentence.
    is_the_diagnosis: bool = False  # For a warning: whether it is also the likely mistake.


@dataclass(frozen=True)
class Explanation:
    """Where and why the call that a grade shows went wrong."""

    mistake: str | None = None  # The id of the likely mistake.
    diagnosis: str | None = None  # That mistake in words.
    story: str | None = None  # What went wrong first.
    line: int | None = None
    source_line: str = ""  # The text of `line`.
    clues: tuple[Clue, ...] = ()
    warnings: tuple[Clue, ...] = ()  # Traps and the compiler's warnings, on lines that ran.
    related_lines: tuple[int, ...] = ()  # Other lines that `story` mentions.
    excerpt: tuple[tuple[int, str], ...] = ()  # Numbered lines of code round each cited line.
    has_no_flood: bool = False  # Nothing in the code could flood.
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Repair:
    """A change to a solution's file."""

    lines: tuple[int, ...]
    diff: str
    why: tuple[str, ...] = ()  # For each edit, what was wrong.


@dataclass(frozen=True)
class FirstStep:
    """A change that cures one kind of failure, though the solution still fails."""

    change: Repair
    cures: str  # That kind of failure, in words.


@dataclass(frozen=True)
class SearchSummary:
    """How far the search for a repair went."""

    tried: int  # The number of edited versions that were run.
    has_tried_every_single_edit: bool
    gave_up: str = ""  # Why it stopped early. Empty if it found a repair, or tried everything.


@dataclass(frozen=True)
class Repairs:
    """What the search for a repair found."""

    search: SearchSummary | None = None  # None if there was no search.
    repair: Repair | None = None
    source_line: str = ""  # The text of the repair's first line.
    first_step: FirstStep | None = None

    @property
    def change(self) -> Repair | None:
        """The edit that `explain` offers: a whole repair, or else a first step."""
        return self.repair or (self.first_step.change if self.first_step else None)


@dataclass(frozen=True)
class Trace:
    """How a solution reads and writes the cells of one fixed board."""

    board: Grid
    click: Cell
    order: tuple[tuple[int, int, str], ...]
    reads_per_cell: float
    writes_per_cell: float


class WhyUntimed(StrEnum):
    TIME = "out of time"
    MEMORY = "out of memory"
    STACK = "out of stack"
    OUTPUT = "out of output"
    TOO_SLOW = "too slow"  # By its growth on smaller boards it would run out, so it was not run.
    FAILS = "fails"  # It is accepted, but goes wrong on boards larger than the kata's.
    SKIPPED = "skipped"  # It broke a limit on a smaller board of the same family.
    BUDGET = "over budget"  # The benchmark's time ran out, which is no fault of the solution.


@dataclass(frozen=True)
class Untimed:
    family: str
    size: int
    reason: WhyUntimed


@dataclass(frozen=True)
class Timing:
    """What timing found out about a solution. The times themselves are the report's benchmarks."""

    sources: dict[str, str] = field(default_factory=dict)  # The code that was timed, by file name.
    # A hash of each data file that the code names. None in a report that did not record them.
    data_files: dict[str, str] | None = None
    # A hash of the last version's `sources`, if only comments or layout have changed since.
    reworded_from: str = ""
    growth: dict[str, float] = field(default_factory=dict)
    growth_words: dict[str, str] = field(default_factory=dict)
    untimed: tuple[Untimed, ...] = ()
    trace: Trace | None = None
    why_untraced: str = ""
    left_out: tuple[str, ...] = ()  # Imports and decorators that it was timed without.
    notes: tuple[str, ...] = ()
    # For an accepted solution that fails on a board larger than the kata's: that failure.
    beyond_the_kata: "SolutionResult | None" = None


@dataclass(frozen=True)
class SolutionResult:
    """The parts of one solution's result. `store.py` flattens them into one JSON object."""

    file: SolutionFile
    grade: Grade
    explanation: Explanation = Explanation()
    repairs: Repairs = Repairs()
    timing: Timing = field(default_factory=Timing)

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def verdict(self) -> Verdict:
        return self.grade.verdict

    @property
    def is_accepted(self) -> bool:
        return self.grade.is_accepted

    @property
    def shown(self) -> Failure | None:
        return self.grade.shown

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.grade.notes + self.explanation.notes + self.timing.notes))

    @property
    def line(self) -> int | None:
        """The line to look at first: that of the repair, or else that of the failure."""
        repaired = self.repairs.repair.lines if self.repairs.repair else ()
        return next(iter(repaired), self.grade.line or self.explanation.line)

    @property
    def source_line(self) -> str:
        return (self.repairs if self.repairs.repair else self.explanation).source_line

    @property
    def related_lines(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.grade.related_lines + self.explanation.related_lines))

    @property
    def cited_lines(self) -> list[int]:
        """Every line of the solution that this result points to."""
        clues = (clue.line for clue in (*self.explanation.clues, *self.explanation.warnings))
        return list(dict.fromkeys(filter(None, [self.line, *clues, *self.related_lines])))
