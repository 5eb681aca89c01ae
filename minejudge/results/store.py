"""Report files: numbered, never overwritten, and checked when read."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from itertools import chain, count
from pathlib import Path

from minejudge.files import inputs, writing
from minejudge.kata.errors import InputError, errors_about
from minejudge.results.model import FORMAT, Report
from minejudge.results.solution import SolutionResult

MAX_BYTES = 256 * 2**20

MAX_HISTORY = 50  # A history looks back through this many reports.
_PARTS = [part.name for part in fields(SolutionResult)]
_IN_SEVERAL_PARTS = ("notes", "line", "source_line", "related_lines")


def to_json(result: object) -> str:
    """Serialise a report, a comparison or another result."""
    return json.dumps(result, default=_fields_of, indent=1) + "\n"


def _fields_of(value: object) -> dict[str, object]:
    if isinstance(value, SolutionResult):
        return flattened(value)
    assert is_dataclass(value), f"{value!r} cannot be stored"
    return {field.name: getattr(value, field.name) for field in fields(value)}


def flattened(result: SolutionResult) -> dict[str, object]:
    """Merge the parts of a result into the one object that a report has for a solution."""
    flat = {name: value for part in _PARTS for name, value in vars(getattr(result, part)).items()}
    shared = {name: getattr(result, name) for name in _IN_SEVERAL_PARTS}
    return flat | shared | {"left_out": result.timing.left_out or result.grade.left_out}


def in_parts(flat: object) -> object:
    """Undo `flattened`, for msgspec: each part takes its own fields, and passes over the rest."""
    if not isinstance(flat, dict):
        return flat
    if isinstance(found := flat.get("counterexample"), dict):  # Early reports call it `python`.
        found["reproduction"] = found.get("reproduction") or found.get("python", "")
    return dict.fromkeys(_PARTS, flat | {"beyond_the_kata": in_parts(flat.get("beyond_the_kata"))})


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
    text = inputs.read_text(path, MAX_BYTES)
    with errors_about(path):
        report = _parsed(text)
        if problem := next(_problems(report), None):
            raise InputError(f"corrupt report: {problem}")
    return report


def skimmed(path: Path, is_wanted: Callable[[str, str], bool]) -> Report:
    """Read only the versions and times of some solutions, which is far quicker than `load`.

    `is_wanted` is given each solution's name and path. Raises InputError.
    """
    from msgspec import DecodeError

    from minejudge.results.skimming import skim

    with suppress(OSError, InputError, DecodeError, ValueError, RecursionError):
        report = skim(inputs.read_bytes(path, MAX_BYTES), is_wanted)
        if report.format == FORMAT and not next(_problems(report), None):
            return report
    report = load(path)  # It has been saved again by another program, or is damaged.
    wanted = (one for one in report.solutions if is_wanted(one.name, one.file.path))
    return replace(report, solutions=() if report.students else tuple(wanted))


def _parsed(text: str) -> Report:
    import msgspec

    try:
        stored = json.loads(text)
        version = stored.get("format") if isinstance(stored, dict) else None
        if type(version) is int and version > FORMAT:
            raise InputError(f"format {version} is newer than {FORMAT}: upgrade minejudge")
        if version != FORMAT:
            raise InputError(f'not a minejudge report: it has no "format": {FORMAT}')
        if isinstance(stored.get("solutions"), list):
            stored["solutions"] = list(map(in_parts, stored["solutions"]))
        return msgspec.convert(stored, Report)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = re.sub(rf"\.({'|'.join(_PARTS)})\b", "", str(error))  # The file has no parts.
        raise InputError(f"corrupt report: {cause}") from None


def _problems(report: Report) -> Iterator[str]:
    """Yield what is wrong with a report's figures, though each has the right type."""
    names = {solution.name for solution in report.solutions}
    for number, benchmark in enumerate(report.benchmarks):
        stats, extra, place = benchmark.stats, benchmark.extra_info, f"`$.benchmarks[{number}]`"
        if not 0 < len(stats.data) == len(extra.calibration) == len(extra.process):
            yield f"each round needs a time, a calibration and a process - at {place}"
        times = [stats.median, extra.median_low, extra.median_high, *stats.data]
        if not _are_positive(*times, *chain(*extra.calibration), benchmark.params.size):
            yield f"times and sizes must be positive - at {place}"
        if benchmark.params.solution not in names:
            yield f"its solution is not listed - at {place}"
    for row in (row for race in report.races for row in race.rows if row.ratio is not None):
        if not _are_positive(row.ratio, row.low, row.high, row.detectable):
            yield "ratios must be positive - at `$.races`"


def _are_positive(*figures: float | None) -> bool:
    return all(figure and 1e-12 < figure < 1e12 for figure in figures)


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
