"""A report, field for field as its JSON file has it. docs/formats.md says what each one means.

Fields may be added, with a default. None may be renamed or removed: saved reports have them.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from minejudge.kata.board import Cell, Grid, Position
from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Comparison, WhyUntimed

FORMAT = 1
# Raised whenever a change in how times are taken makes them unlike those of earlier reports.
TIMING_METHOD = 2


@dataclass(frozen=True)
class Failure:
    """One call of a solution, with the expected and the actual board."""

    case: str
    board: Grid
    click: Cell
    expected: Grid
    actual: Grid | None
    output: str = ""
    message: str = ""
    traceback: str = ""
    mistyped: tuple[Cell, ...] = ()  # Cells of `actual` that are not strings, such as 1 for "1".

    @property
    def position(self) -> Position:
        return Position(self.board, self.click)


@dataclass(frozen=True)
class Counterexample(Failure):
    """The smallest failing board that was found, with code to reproduce the failure."""

    # Which smaller boards are known to pass: all standard ones, all fresh ones, or those tried.
    smallest: Literal["proven", "proven_fresh", "found"] = "found"
    imports: str = ""  # What the file needs at its top to run outside LeetCode.
    leetcode: str = ""
    reproduction: str = ""  # Code that calls the solution on this board, in its own language.


@dataclass(frozen=True)
class Clue:
    """A line of the solution that had a part in a failure."""

    line: int
    did: str  # What the line did. The line itself need not be wrong.
    source_line: str
    is_the_diagnosis: bool = False  # For a warning: whether it is also the likely mistake.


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
class Sweep:
    """How many of the generated boards were run."""

    run: int
    total: int

    @property
    def is_complete(self) -> bool:
        return self.run >= self.total


@dataclass(frozen=True)
class Trace:
    """How a solution reads and writes the cells of one fixed board."""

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
    """Everything that a run found out about one solution."""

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
    source_line: str = ""  # The text of `line`.
    mistake: str | None = None
    story: str | None = None
    repair: Repair | None = None
    left_out: tuple[str, ...] = ()  # Skipped imports and decorators, which affect speed.
    sources: dict[str, str] = field(default_factory=dict)  # The code that was timed, by file name.
    caveat: str = ""  # Set if a later copy of the solution is damaged, and was passed over.
    toolchain_may_be_at_fault: bool = False  # Only stored reports have it set.
    not_run: int = 0  # Stored cases that grading never reached. They did not fail.
    clues: tuple[Clue, ...] = ()  # The lines that `story` leads to.
    warnings: tuple[Clue, ...] = ()  # Traps and the compiler's warnings, on lines that ran.
    rules_met: tuple[str, ...] | None = None  # For a failure: the kata's rules that already work.
    has_no_flood: bool = False  # For a failure: nothing in its code could flood.
    related_lines: tuple[int, ...] = ()  # Other lines that `message` and `story` mention.
    excerpt: tuple[tuple[int, str], ...] = ()  # Numbered lines of code round each cited line.
    search: SearchSummary | None = None  # Set by `explain`, as are `repair` and `first_step`.
    first_step: FirstStep | None = None
    size: int = 0  # If set, it takes `--size` with this number to see the failure.
    is_found_by_grade: bool = True  # False for a failure that only `fuzz` or timing has met.
    # For an accepted solution that fails on a board larger than the kata's: that failure.
    beyond_the_kata: "SolutionResult | None" = None

    @property
    def is_accepted(self) -> bool:
        return self.verdict is Verdict.AC

    @property
    def shown(self) -> Failure | None:
        """The one failure that `message`, `line` and every view are about."""
        return self.counterexample or self.failure

    @property
    def change(self) -> Repair | None:
        """The edit that `explain` offers: a whole repair, or else a first step."""
        return self.repair or (self.first_step.change if self.first_step else None)

    @property
    def full_message(self) -> str:
        return "; ".join(filter(None, [self.caveat, self.message]))

    def noting(self, *notes: str | None) -> "SolutionResult":
        """Return a copy with these notes added, leaving out None and repeats."""
        new = [note for note in notes if note and note not in self.notes]
        return replace(self, notes=(*self.notes, *new))

    def citing(self, *lines: int | None) -> "SolutionResult":
        """Return a copy that also points to these lines."""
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
    calibration: tuple[tuple[float, float], ...]  # Before and after each round in `Stats.data`.
    process: tuple[int, ...]  # For each round, which worker process ran it.
    memory_bytes: int | None = None
    memory_resolution: int = 2**20  # A smaller `memory_bytes` is only known to be below this.
    busy: bool = False  # Other programs wanted every core.
    disturbed: bool = False  # The machine was busy, and the solution waited for its own threads.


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
class Slip:
    """One edit that a student's file needs, and the points that it costs."""

    why: str
    cost: int | float


@dataclass(frozen=True)
class TeachersMark:
    """A mark that the teacher has set in the rubric."""

    mark: int | float
    comment: str = ""
    upload: str = ""  # The upload that it was given for.
    is_used: bool = True  # False once the student has handed in something else.


@dataclass(frozen=True)
class StudentMark:
    student: str
    file: str | None = None  # This and the verdict are None where there is nothing to grade.
    language: str | None = None
    verdict: Verdict | None = None
    score: int | float | None = None  # A whole number where `out_of` is 100.
    late: bool | None = None  # None where the download does not tell.
    mistake: str | None = None
    message: str = ""
    choice: str = ""  # Which file was taken, and why.
    had_rivals: bool = False  # Other files of the student's held a solution too.
    needs_the_teacher: bool = False  # This machine could not grade it, or may have been unfair.
    hidden_passed: int = 0
    hidden_total: int = 0
    caveat: str = ""
    id: str | None = None  # The student's id in Canvas or Moodle.
    out_of: int | float = 100
    parts: dict[str, int | float] = field(default_factory=dict)  # Points that add up to `score`.
    most: dict[str, int | float] = field(default_factory=dict)  # What each rule is worth.
    review: tuple[str, ...] = ()  # Reasons for the teacher to look at this mark.
    same_as: tuple[str, ...] = ()  # Students whose code differs only in names, comments and layout.
    upload: str = ""  # A short hash of the work, which changes if other work is handed in.
    slips: tuple[Slip, ...] = ()  # The edits that make it load, or make it right.
    repair: Repair | None = None  # Those edits as a diff. It is for the teacher alone.
    teachers_mark: TeachersMark | None = None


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
    # From `mark`, which names each solution after its student.
    students: tuple[StudentMark, ...] = ()
    races: tuple[Comparison, ...] = ()  # Each changed solution against its last version.
    warnings: tuple[str, ...] = ()  # From `mark`: what it had to guess about the whole download.
    timing_method: int = 1
    missing_guards: tuple[str, ...] = ()
    version: str = ""  # This and `commit_info` are for pytest-benchmark.
    commit_info: dict[str, Any] = field(default_factory=dict)

    @property
    def all_accepted(self) -> bool:
        return all(solution.is_accepted for solution in self.solutions)

    def solution(self, name: str) -> SolutionResult | None:
        return next((result for result in self.solutions if result.name == name), None)

    def by_board(self) -> dict[tuple[str, int], list[Benchmark]]:
        """Group the benchmarks by family and size, fastest first."""
        boards: dict[tuple[str, int], list[Benchmark]] = {}
        for benchmark in self.benchmarks:
            boards.setdefault(benchmark.board, []).append(benchmark)
        return {key: sorted(same, key=lambda b: b.stats.median) for key, same in boards.items()}

    def by_solution(self) -> dict[str, list[Benchmark]]:
        solutions: dict[str, list[Benchmark]] = {}
        for benchmark in self.benchmarks:
            solutions.setdefault(benchmark.params.solution, []).append(benchmark)
        return solutions
