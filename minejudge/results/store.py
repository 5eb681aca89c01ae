"""Report files: numbered, never overwritten, and checked when read."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from minejudge.files import inputs, writing
from minejudge.kata.errors import InputError, errors_about
from minejudge.results.model import FORMAT, Benchmark, Report

MAX_BYTES = 256 * 2**20

MAX_HISTORY = 50  # A history looks back through this many reports.


def to_json(result: Any) -> str:
    """Serialise a report, a comparison or another result."""
    return json.dumps(result, default=asdict, indent=1) + "\n"


def numbered(folder: Path, number: int) -> Path:
    return folder / f"{number:04}.json"


def saved(folder: Path) -> list[Path]:
    """List the reports in a folder, oldest first."""
    paths = [path for path in folder.glob("*.json") if re.fullmatch("[0-9]+", path.stem)]
    return sorted(paths, key=lambda path: int(path.stem))


def save(report: Report, folder: Path) -> Path:
    """Write a report under the next free number, and return its path."""
    text, last = to_json(report), max((int(path.stem) for path in saved(folder)), default=0)
    names = (numbered(folder, number) for number in count(last + 1))
    return next(path for path in names if writing.create(path, text))


def load(path: Path) -> Report:
    """Read and validate a report. Raises InputError."""
    import msgspec

    text = inputs.read_text(path, MAX_BYTES)
    with errors_about(path):
        try:
            fields = json.loads(text)
            version = fields.get("format") if isinstance(fields, dict) else None
            if type(version) is int and version > FORMAT:
                raise InputError(f"format {version} is newer than {FORMAT}: upgrade minejudge")
            if version != FORMAT:
                raise InputError(f'not a minejudge report: it has no "format": {FORMAT}')
            report = msgspec.convert(_migrated(fields), Report)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise InputError(f"corrupt report: {error}") from None
        names = {solution.name for solution in report.solutions}
        for number, benchmark in enumerate(report.benchmarks):
            if problem := _problem(benchmark, names):
                raise InputError(f"corrupt report: {problem} - at `$.benchmarks[{number}]`")
        for row in (row for race in report.races for row in race.rows):
            figures = (row.ratio, row.low, row.high, row.detectable)
            if row.ratio is not None and not all(
                figure and 1e-12 < figure < 1e12 for figure in figures
            ):
                raise InputError("corrupt report: ratios must be positive - at `$.races`")
    return report


def _migrated(fields: dict[str, Any]) -> dict[str, Any]:
    """Move a stored report's `counterexample.python` to `reproduction`, where that is empty."""
    solutions = fields.get("solutions")
    for solution in solutions if isinstance(solutions, list) else ():
        match solution:
            case {"counterexample": {"python": str(code)} as found}:
                found["reproduction"] = found.get("reproduction") or code
    return fields


def _problem(benchmark: Benchmark, solutions: set[str]) -> str | None:
    stats, extra = benchmark.stats, benchmark.extra_info
    if not 0 < len(stats.data) == len(extra.calibration) == len(extra.process):
        return "each round needs a time, a calibration and a process"
    times = [stats.median, extra.median_low, extra.median_high, *stats.data]
    times += [seconds for pair in extra.calibration for seconds in pair]
    if not all(1e-12 < value < 1e12 for value in [*times, benchmark.params.size]):
        return "times and sizes must be positive"
    if benchmark.params.solution not in solutions:
        return "its solution is not listed"
    return None


class History:
    """The saved reports of a workspace. Each is read when it is first needed."""

    def __init__(self, paths: list[Path]) -> None:
        """`paths` has the oldest report first."""
        self._paths = paths[::-1][:MAX_HISTORY]
        self._read: dict[Path, Report | None] = {}
        self.unreadable: list[str] = []  # A message for each report that was left out.

    @classmethod
    def of(cls, folder: Path) -> "History":
        return cls(saved(folder))

    @classmethod
    def before(cls, path: Path) -> "History":
        neighbours = saved(path.parent)
        return cls(neighbours[: neighbours.index(path)] if path in neighbours else [])

    def __iter__(self) -> Iterator[tuple[Path, Report]]:
        """Yield each readable report with its path, the newest first."""
        for path in self._paths:
            if path not in self._read:
                self._read[path] = self._load(path)
            report = self._read[path]
            if report and not report.students:  # Reports from `mark` are about other people's code.
                yield path, report

    def _load(self, path: Path) -> Report | None:
        try:
            return load(path)
        except InputError as error:
            self.unreadable.append(str(error))
            return None
