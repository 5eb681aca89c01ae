"""What the bare command needs of a solution's past: the version that was last timed."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from minejudge.files import cache
from minejudge.kata.errors import InputError
from minejudge.reading.source import Solution
from minejudge.results.comparison import Standing
from minejudge.results.model import Report
from minejudge.results.solution import SolutionResult
from minejudge.results.store import History
from minejudge.timing.identity import code_hash, is_only_reworded, saved_in, source_changed
from minejudge.timing.versions import Versions


class LastVersion(NamedTuple):
    number: int  # Of its report.
    report: Report
    result: SolutionResult

    @property
    def standing(self) -> Standing | None:
        standing = self.report.standing
        return standing if standing and standing.solution == self.result.name else None

    def noted_in(self, now: SolutionResult) -> SolutionResult:
        """Note in a new result if only its comments or its layout have changed."""
        if not (source_changed(self.result, now) and is_only_reworded(self.result, now)):
            return now
        return replace(now, timing=replace(now.timing, reworded_from=code_hash(self.result)))

    def to_race(self, now: Solution, versions: Versions) -> Solution | None:
        """Write it out, if it has run here before. A report may hold anyone's code."""
        if self.result.timing.sources and _was_timed_here(self.result):
            with suppress(InputError):  # The two reports are still compared.
                return versions.from_a_report(now, str(self.number), self.result)
        return None


def last_timed(history: History, solution: Solution) -> LastVersion | None:
    for path, report in history:
        result = saved_in(report, solution)
        if result and result.name in report.by_solution():
            return LastVersion(int(path.stem), report, result)
    return None


def mark_as_timed_here(report: Report) -> None:
    """Remember that this code has run on this machine, so that it may be raced again unasked."""
    for result in report.solutions:
        if result.is_accepted and result.timing.sources and not _was_timed_here(result):
            cache.store(f"timed-{code_hash(result)}", b"yes")


def _was_timed_here(result: SolutionResult) -> bool:
    return cache.load(f"timed-{code_hash(result)}") is not None
