"""The versions of a solution that saved reports hold. Nothing is run.

Times from two reports are never held against each other directly, but only as `compare` does it.
"""

import functools
import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path, PurePath

from minejudge.files.inputs import ENCODINGS
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.errors import InputError
from minejudge.kata.families import HEADLINE, HEADLINE_FAMILIES
from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.results.model import Report
from minejudge.results.solution import SolutionResult
from minejudge.timing.compare import Side, rows_between


@dataclass(frozen=True)
class Version:
    """One version, field for field as `history --json` gives it."""

    report: int
    datetime: str
    source_hash: str
    verdict: Verdict
    graded: bool  # False if it was only run on the boards that it was timed on.
    seconds: dict[str, float | None]  # This and `changes` are by headline family.
    changes: dict[str, str | None]  # Against the last version before it that has times.
    best_on: list[str]  # The families on which no other version was shown to be faster.
    is_only_reworded: bool


class Past:
    """Saved reports, with only some of their solutions."""

    def __init__(self, paths: Sequence[Path], is_wanted: Callable[[str, str], bool]) -> None:
        self.unreadable: list[str] = []  # A message for each report that was left out.
        self._reports: dict[int, Report] = {}
        for path in paths:
            try:
                self._reports[int(path.stem)] = store.skimmed(path, is_wanted)
            except InputError as error:
                self.unreadable.append(str(error))

    def latest(self) -> list[SolutionResult]:
        """List each solution's last result. A file that is gone counts as its namesake, moved."""
        results = (result for report in self._reports.values() for result in report.solutions)
        last = {_identity(one): one for one in results if not _is_a_past_version(one)}
        there = [result for result in last.values() if os.path.exists(result.file.path)]
        names = {result.name for result in there}
        gone = {result.name: result for result in last.values() if result.name not in names}
        return there + [result for result in gone.values() if result not in there]

    def of(self, now: SolutionResult) -> dict[int, Side]:
        """Find a solution in each report that has it: by its path or, if it has moved, its name."""
        sides, identity, is_there = {}, _identity(now), functools.cache(os.path.exists)
        for number, report in self._reports.items():
            for result in report.solutions:
                has_moved = result.name == now.name and not is_there(result.file.path)
                if _identity(result) == identity or (has_moved and number not in sides):
                    own = (one for one in report.benchmarks if one.params.solution == result.name)
                    headline = {one.board: one for one in own if one.board in HEADLINE}
                    sides[number] = Side(report, str(number), result, headline)
        return sides


def _identity(result: SolutionResult) -> tuple[str, str]:
    return result.file.path, result.name.partition("::")[2]


def _is_a_past_version(result: SolutionResult) -> bool:
    """Whether a result is of a version that was run as NAME@VERSION, and so has no file."""
    return "@" in result.name and not os.path.isabs(result.file.path)


def named(workspace: Workspace, text: str) -> tuple[Past, SolutionResult]:
    """Find a solution by a name or a path that a saved report has for it. Raises InputError."""
    place, _, pick = text.partition("::")
    whole = os.path.abspath(place)

    @functools.cache
    def fits(name: str, path: str) -> bool:
        names = name.partition("::")[0], PurePath(path).stem, PurePath(path).name
        return (path == whole or place in names) and name.partition("::")[2] == pick

    past = Past(store.saved(workspace.reports), fits)
    found = past.latest()
    found = (
        [one for one in found if one.file.path == whole]
        or [one for one in found if Path(one.file.path).parent == workspace.solutions]
        or found
    )
    if len(found) > 1:
        choices = " or ".join(shown(Path(result.file.path)) for result in found)
        raise InputError(f"{text}: could be {choices}; say which")
    if not found:
        advice = f"`{workspace.program} history` lists those that have a history"
        raise InputError(
            "\n".join([f"{text}: no saved report holds it; {advice}", *past.unreadable])
        )
    return past, found[0]


def distinct(sides: dict[int, Side]) -> dict[int, Side]:
    """Keep one report for each version, oldest first: the first with times, if any has."""
    first: dict[object, int] = {}
    for number, side in sides.items():
        assert side.result
        timing = side.result.timing
        helpers, data = list(timing.sources.items())[1:], sorted((timing.data_files or {}).items())
        version = side.result.file.source_hash, *helpers, *data
        if version not in first or (side.benchmarks and not sides[first[version]].benchmarks):
            first[version] = number
    return {number: sides[number] for number in sorted(first.values())}


def versions_of(sides: dict[int, Side]) -> list[Version]:
    sides, before = distinct(sides), None
    changes = functools.cache(lambda old, new: _changes(sides[old], sides[new]))
    leaders: dict[str, list[int]] = {family: [] for family in HEADLINE_FAMILIES}
    steps: dict[int, dict[str, str]] = {}
    for number, side in sides.items():
        steps[number] = changes(before, number) if before else {}
        for family, _ in side.benchmarks:
            _challenge(leaders[family], before, number, family, changes)
        before = number if side.benchmarks else before
    best_on = {family: set(numbers) for family, numbers in leaders.items()}
    return [
        _version(number, side, steps[number], [one for one in best_on if number in best_on[one]])
        for number, side in sides.items()
    ]


def _challenge(
    best: list[int],
    before: int | None,
    number: int,
    family: str,
    changes: Callable[[int, int], dict[str, str]],
) -> None:
    """Hold a version against the one before it, and against the first of the best so far."""
    step = changes(before, number).get(family) if before else None
    if step == "faster" and best[-1:] == [before]:
        best.pop()
    found = changes(best[0], number).get(family) if best and step != "slower" else step
    if found == "faster":
        best.clear()
    if found != "slower":
        best.append(number)


def _changes(old: Side, new: Side) -> dict[str, str]:
    assert new.result
    rows = rows_between(new.result.name, old, new)
    return {row.family: row.change for row in rows if row.ratio and row.conclusive}


def _version(number: int, side: Side, changes: dict[str, str], best_on: list[str]) -> Version:
    assert side.result
    medians = {family: timed.stats.median for (family, _), timed in side.benchmarks.items()}
    return Version(
        report=number,
        datetime=side.report.datetime,
        source_hash=side.result.file.source_hash,
        verdict=side.result.verdict,
        graded=side.result.grade.graded,
        seconds={family: medians.get(family) for family in HEADLINE_FAMILIES},
        changes={family: changes.get(family) for family in HEADLINE_FAMILIES},
        best_on=best_on,
        is_only_reworded=bool(side.result.timing.reworded_from),
    )


def as_it_was_saved(result: SolutionResult) -> bytes:
    """Give a version's text the line ends and the encoding that its hash shows it to have had."""
    text = next(iter(result.timing.sources.values()))
    for mark, encoding, ending in product(("", "\ufeff"), ENCODINGS, ("\n", "\r\n", "\r")):
        data = (mark + text.replace("\n", ending)).encode(encoding, "replace")
        if hashlib.sha256(data).hexdigest().startswith(result.file.source_hash):
            return data
    return text.encode(errors="backslashreplace")
