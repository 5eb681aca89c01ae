"""A report, field for field as its JSON file has it. docs/formats.md says what each one means.

Fields may be added, with a default. None may be renamed or removed: saved reports have them.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from minejudge.kata.board import Cell, Grid
from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Comparison, WhyUntimed

FORMAT = 1
# Raised whenever a change in how times are taken makes them unlike those of earlier reports.
TIMING_METHOD = 2


@dataclass(frozen=True)
class Failure:
    case: str
    board: Grid
    click: Cell
    expected: Grid
    actual: Grid | None
    output: str = ""
    message: str = ""
    traceback: str = ""
    mistyped: tuple[Cell, ...] = ()  # Of `actual`: they are no strings, though they may look right.


@dataclass(frozen=True)
class Counterexample(Failure):
    # Which smaller boards are known to pass: all standard ones, all fresh ones, or those tried.
    smallest: Literal["proven", "proven_fresh", "found"] = "found"
    imports: str = ""  # What plain Python needs at the top, of the names that LeetCode provides.
    leetcode: str = ""
    reproduction: str = ""  # Code that calls the solution on this board, in its own language.


@dataclass(frozen=True)
class Clue:
    line: int
    did: str  # What the line did, which is not to say that it is wrong.
    source_line: str


@dataclass(frozen=True)
class Repair:
    lines: tuple[int, ...]
    diff: str
    why: tuple[str, ...] = ()  # For each edit, what was wrong.


@dataclass(frozen=True)
class FirstStep:
    """It is not the whole fix."""

    change: Repair
    cures: str  # A kind of failure, in words.


@dataclass(frozen=True)
class Searched:
    tried: int  # Versions.
    has_tried_every_single_edit: bool
    gave_up: str = ""  # Why. It is empty if a repair was found, or nothing was left to try.


@dataclass(frozen=True)
class Sweep:
    run: int
    total: int

    @property
    def is_complete(self) -> bool:
        return self.run >= self.total


@dataclass(frozen=True)
class Trace:
    board: Grid
    click: Cell
    order: tuple[tuple[int, int, str], ...]
    reads_per_cell: float
    writes_per_cell: float


@dataclass(frozen=True)
class Untimed:
    family: str
    size: int
    reason: WhyUntimed


@dataclass(frozen=True)
class SolutionResult:
    name: str
    path: str
    source_hash: str
    verdict: Verdict
    passed: int = 0
    total: int = 0
    message: str = ""
    notes: tuple[str, ...] = ()
    diagnosis: str | None = None
    failure: Failure | None = None
    counterexample: Counterexample | None = None
    graded: bool = True
    sweep: Sweep | None = None
    growth: dict[str, float] = field(default_factory=dict)
    growth_words: dict[str, str] = field(default_factory=dict)
    untimed: tuple[Untimed, ...] = ()
    trace: Trace | None = None
    why_untraced: str = ""
    language: str = "python"
    toolchain: str = ""
    line: int | None = None
    source_line: str = ""  # The text of that line.
    mistake: str | None = None
    story: str | None = None
    repair: Repair | None = None
    left_out: tuple[str, ...] = ()  # Skipped imports and decorators, which bear on its speed.
    sources: dict[str, str] = field(default_factory=dict)  # What was timed: its file, then helpers.
    caveat: str = ""  # Set where an older version was graded, as the newest does not compile.
    toolchain_may_be_at_fault: bool = False  # For CE by a compiler that is older than LeetCode's.
    not_run: int = 0  # Of `total`: cases that grading stopped before. They did not fail.
    clues: tuple[Clue, ...] = ()  # The lines that `story` leads to.
    warnings: tuple[Clue, ...] = ()  # The compiler's.
    related_lines: tuple[int, ...] = ()  # Other lines that `message` and `story` mention.
    excerpt: tuple[tuple[int, str], ...] = ()  # Numbered lines, round each one that is cited.
    search: Searched | None = None  # For a repair.
    first_step: FirstStep | None = None

    @property
    def is_accepted(self) -> bool:
        return self.verdict is Verdict.AC

    @property
    def shown(self) -> Failure | None:
        """The one board that `message`, `line` and every view of a failure are about."""
        return self.counterexample or self.failure

    @property
    def change(self) -> Repair | None:
        """What `explain` has to offer, whole or not."""
        return self.repair or (self.first_step.change if self.first_step else None)

    @property
    def full_message(self) -> str:
        return "; ".join(filter(None, [self.caveat, self.message]))

    def noting(self, *notes: str | None) -> "SolutionResult":
        new = [note for note in notes if note and note not in self.notes]
        return replace(self, notes=(*self.notes, *new))

    def citing(self, *lines: int | None) -> "SolutionResult":
        return replace(self, related_lines=(*self.related_lines, *filter(None, lines)))

    @property
    def cited_lines(self) -> list[int]:
        """Every line of the solution that this result points to."""
        clues = (clue.line for clue in (*self.clues, *self.warnings))
        return list(dict.fromkeys(filter(None, [self.line, *clues, *self.related_lines])))


@dataclass(frozen=True, order=True)
class Params:
    solution: str
    family: str
    size: int


@dataclass(frozen=True)
class Stats:
    """pytest-benchmark's statistics, in seconds."""

    min: float
    max: float
    mean: float
    stddev: float
    median: float
    iqr: float
    q1: float
    q3: float
    ld15iqr: float
    hd15iqr: float
    rounds: int
    iterations: int
    outliers: str
    ops: float
    total: float
    data: tuple[float, ...]
    iqr_outliers: int = 0
    stddev_outliers: int = 0


@dataclass(frozen=True)
class ExtraInfo:
    board_hash: str
    revealed: int
    median_low: float
    median_high: float
    calibration: tuple[tuple[float, float], ...]  # Before and after each round in `Stats.data`,
    process: tuple[int, ...]  # and which process ran it.
    memory_bytes: int | None = None
    busy: bool = False  # Other programs wanted every core,
    disturbed: bool = False  # and it waited for threads or processes of its own meanwhile.


@dataclass(frozen=True)
class Benchmark:
    name: str
    fullname: str
    group: str
    params: Params
    stats: Stats
    extra_info: ExtraInfo
    param: str = ""
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def board(self) -> tuple[str, int]:
        return self.params.family, self.params.size


@dataclass(frozen=True)
class SkippedFile:
    path: str
    reason: str


@dataclass(frozen=True)
class StudentMark:
    student: str
    file: str | None = None  # This and the verdict are None where there is nothing to grade.
    language: str | None = None
    verdict: Verdict | None = None
    score: int | float | None = None  # It is whole where `out_of` is 100.
    late: bool | None = None  # None where the download does not tell.
    mistake: str | None = None
    message: str = ""
    choice: str = ""  # Which file was taken, and why.
    had_rivals: bool = False
    needs_the_teacher: bool = False  # This machine could not grade it, or may have been unfair.
    hidden_passed: int = 0
    hidden_total: int = 0
    caveat: str = ""
    id: str | None = None  # The platform's.
    out_of: int | float = 100
    parts: dict[str, int | float] = field(default_factory=dict)  # They add up to the score.
    most: dict[str, int | float] = field(default_factory=dict)  # What each rule is worth.
    review: tuple[str, ...] = ()  # Why it needs a person's eye.
    same_as: tuple[str, ...] = ()  # Students whose code differs only in names, comments and layout.


@dataclass(frozen=True)
class Machine:
    cpu_model: str
    cores: int
    system: str
    machine: str
    python_implementation: str
    python_version: str


@dataclass(frozen=True)
class Report:
    format: int
    datetime: str
    machine_info: Machine
    solutions: tuple[SolutionResult, ...]
    benchmarks: tuple[Benchmark, ...]
    skipped: tuple[SkippedFile, ...] = ()
    students: tuple[StudentMark, ...] = ()  # From `mark`, whose `solutions` bear their names.
    races: tuple[Comparison, ...] = ()  # Of each solution that changed, against its last version.
    timing_method: int = 1
    missing_guards: tuple[str, ...] = ()
    version: str = ""  # These two are pytest-benchmark's, and filled in where there are times.
    commit_info: dict[str, Any] = field(default_factory=dict)

    @property
    def all_accepted(self) -> bool:
        return all(solution.is_accepted for solution in self.solutions)

    def solution(self, name: str) -> SolutionResult | None:
        return next((each for each in self.solutions if each.name == name), None)

    def by_board(self) -> dict[tuple[str, int], list[Benchmark]]:
        """The benchmarks of each family and size, fastest first."""
        boards: dict[tuple[str, int], list[Benchmark]] = {}
        for each in self.benchmarks:
            boards.setdefault(each.board, []).append(each)
        return {key: sorted(same, key=lambda b: b.stats.median) for key, same in boards.items()}

    def by_solution(self) -> dict[str, list[Benchmark]]:
        solutions: dict[str, list[Benchmark]] = {}
        for each in self.benchmarks:
            solutions.setdefault(each.params.solution, []).append(each)
        return solutions
