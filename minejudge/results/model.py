"""A report: one run's results, benchmarks and marks. docs/formats.md says what each one means.

Fields may be added, with a default. None may be renamed or removed: saved reports have them.
"""

from dataclasses import dataclass, field
from typing import Any

from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Comparison, Standing
from minejudge.results.solution import Repair, SolutionResult

FORMAT = 1
# Raised whenever a change in how times are taken makes them unlike those of earlier reports.
TIMING_METHOD = 2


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
    process: tuple[int, ...]  # For each round, its pass. Every pass has new worker processes.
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
    name: str = ""  # Set for a solution that should have had a verdict, and got none.


@dataclass(frozen=True)
class ChargedEdit:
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
    slips: tuple[ChargedEdit, ...] = ()  # The edits that make it load, or make it right.
    repair: Repair | None = None  # Those edits as a diff. It is for the teacher alone.
    teachers_mark: TeachersMark | None = None
    urgency: int = 0  # How much the first of `review` matters, from 0 to 4.
    code: str = ""  # The whole text of `file`.
    lines: tuple[int, ...] = ()  # The lines of `code` that are in question.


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
    standing: Standing | None = None  # For a lone solution, against the model solutions.
    warnings: tuple[str, ...] = ()  # From `mark`: what it had to guess about the whole download.
    timing_method: int = 1
    missing_guards: tuple[str, ...] = ()
    version: str = ""  # This and `commit_info` are for pytest-benchmark.
    commit_info: dict[str, Any] = field(default_factory=dict)

    @property
    def without_a_verdict(self) -> list[SkippedFile]:
        return [file for file in self.skipped if file.name]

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
