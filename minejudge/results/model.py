"""A report, field for field as its JSON file has it. docs/formats.md says what each one means.

Fields may be added, with a default. None may be renamed or removed: saved reports have them.
"""

from dataclasses import dataclass, field
from typing import Literal

from minejudge.kata.board import Cell, Grid
from minejudge.kata.verdict import Verdict

FORMAT = 1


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


@dataclass(frozen=True)
class Counterexample(Failure):
    # Which smaller boards are known to pass: all standard ones, all fresh ones, or those tried.
    smallest: Literal["proven", "proven_fresh", "found"] = "found"
    python: str = ""
    imports: str = ""  # What plain Python needs at the top, of the names that LeetCode provides.
    leetcode: str = ""


@dataclass(frozen=True)
class Sweep:
    run: int
    total: int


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
    reason: str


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


@dataclass(frozen=True)
class ExtraInfo:
    board_hash: str
    revealed: int
    median_low: float
    median_high: float
    calibration: tuple[tuple[float, float], ...]  # Before and after each round in `Stats.data`,
    process: tuple[int, ...]  # and which process ran it.
    memory_bytes: int | None = None


@dataclass(frozen=True)
class Benchmark:
    name: str
    fullname: str
    group: str
    params: Params
    stats: Stats
    extra_info: ExtraInfo
    param: str = ""


@dataclass(frozen=True)
class SkippedFile:
    path: str
    reason: str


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

    @property
    def all_accepted(self) -> bool:
        return all(solution.verdict is Verdict.AC for solution in self.solutions)

    def by_board(self) -> dict[tuple[str, int], list[Benchmark]]:
        """The benchmarks of each family and size, fastest first."""
        boards: dict[tuple[str, int], list[Benchmark]] = {}
        for each in self.benchmarks:
            boards.setdefault((each.params.family, each.params.size), []).append(each)
        return {key: sorted(same, key=lambda b: b.stats.median) for key, same in boards.items()}
