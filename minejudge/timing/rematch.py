"""Did my change help? A solution that changed is raced against the version that was last timed.

A report is data, and may have come from anywhere. So its code is run unasked only if this user
has had that very code timed on this machine, of which the cache keeps a mark.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from minejudge.files import cache, temporary
from minejudge.files.workspace import Workspace
from minejudge.kata.errors import InputError
from minejudge.reading.source import Solution
from minejudge.results.comparison import Comparison
from minejudge.results.model import Report, SolutionResult
from minejudge.results.store import History
from minejudge.timing.decision import code_hash, source_changed
from minejudge.timing.past import Versions, saved_in
from minejudge.timing.race import race


def mark_as_timed_here(report: Report) -> None:
    for result in report.solutions:
        if result.is_accepted and result.sources and not _was_timed_here(result):
            cache.store(f"timed-{code_hash(result)}", b"yes")


def _was_timed_here(result: SolutionResult) -> bool:
    return cache.load(f"timed-{code_hash(result)}") is not None


def rematches(
    workspace: Workspace,
    history: History,
    solutions: Sequence[Solution],
    report: Report,
    progress: Callable[[float, float], None],
) -> Iterator[Comparison]:
    for solution in solutions:
        now = report.solution(solution.name)
        if now is None or not now.is_accepted or not (last := _last_timed(history, solution)):
            continue
        number, then = last
        if source_changed(then, now) and then.sources and _was_timed_here(then):
            with temporary.folder() as scratch, suppress(InputError):  # The reports still compare.
                old = Versions(workspace, scratch).written_out(solution, number, then.sources)
                yield race(old, solution, [then, now], (), (), progress)


def _last_timed(history: History, solution: Solution) -> tuple[str, SolutionResult] | None:
    for path, report in history:
        result = saved_in(report, solution)
        if result and result.name in report.by_solution():
            return str(int(path.stem)), result
    return None
