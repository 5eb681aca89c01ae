"""The grades of the watched solutions, and the work that the page can ask for.

A grade belongs to one version of a solution. When the disk has another, it is dropped, and so is
any work that was started for it.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from minejudge.explaining.trying import EXAMPLE, TriedCall, case_for, try_once
from minejudge.files.workspace import Workspace
from minejudge.grading.plan import GradingOptions
from minejudge.kata.board import area
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError, as_no_verdict
from minejudge.reading.source import Solution, Source, Ungraded
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import MAX_RECORDED_CELLS, Limits
from minejudge.runner.outcome import CancelledError
from minejudge.views import words
from minejudge.workbench.watching import Snapshot

T = TypeVar("T")
MAX_JOBS = 3  # The jobs that run at once. Others wait their turn.


@dataclass
class Watched:
    """One version of a solution."""

    solution: Solution
    version: str
    limits: Limits  # They are cancelled when this version is replaced.
    graded: SolutionResult | Ungraded | None = None  # It may still lack its story and its hint.
    is_done: bool = False
    searched: float = 0  # The share of `explain` that is done.

    @property
    def result(self) -> SolutionResult | None:
        return self.graded if isinstance(self.graded, SolutionResult) else None

    def as_data(self) -> dict[str, Any]:
        result, trouble, position = self.result, "", None
        if isinstance(self.graded, Ungraded):
            trouble = words.sentence(f"no verdict: {self.graded.reason}")
        if result and result.shown and area(result.shown.board) <= MAX_RECORDED_CELLS:
            position = {"board": result.shown.board, "click": result.shown.click}
        said = {
            paragraph.kind: paragraph.text
            for paragraph in (words.about_the_failure(result) if result else ())
        }
        return {
            "name": self.solution.name,
            "version": self.version,
            "isGrading": self.graded is None,
            "isAccepted": bool(result and result.is_accepted),
            "verdict": result.verdict.words if result else "No verdict",
            "position": position,
            **{kind: words.safe(said.get(kind, "")) for kind in ("message", "hint", "progress")},
            "trouble": words.safe(trouble),
            "searched": self.searched,
        }


class WorkbenchState:
    """The watched solutions, and the page's jobs. Leaving its `with` block ends those jobs."""

    def __init__(self, workspace: Workspace, grading_options: GradingOptions) -> None:
        self.workspace, self.grading_options = workspace, grading_options
        self._snapshot = Snapshot({}, "", [], "")
        self._watched: dict[str, Watched] = {}
        self._limits = replace(grading_options.limits, cancel=threading.Event())
        self._jobs: dict[str, Limits] = {}  # The running ones, by their kind and their page.
        self._pool = ThreadPoolExecutor(MAX_JOBS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._limits.cancel.set()
        self._pool.shutdown(cancel_futures=True)

    def follow(self, snapshot: Snapshot) -> list[Solution]:
        """Keep only what is still true of the disk, and return the solutions that need a grade."""
        old = {(watched.solution, watched.version): watched for watched in self._watched.values()}
        now = [
            old.pop(key) if key in old else Watched(*key, self._limits.for_a_side_job())
            for key in snapshot.versions.items()
        ]
        self._snapshot, self._watched = (
            snapshot,
            {watched.solution.name: watched for watched in now},
        )
        for outdated in old.values():
            outdated.limits.cancel.set()
        return [watched.solution for watched in now if not watched.is_done]

    def note_grades(
        self, grades: Sequence[SolutionResult | Ungraded], is_done: bool = True
    ) -> None:
        for result in grades:
            name = result.solution.name if isinstance(result, Ungraded) else result.name
            self._watched[name].graded, self._watched[name].is_done = result, is_done

    def as_data(self) -> dict[str, Any]:
        return {
            "solutions": [watched.as_data() for _, watched in sorted(self._watched.items())],
            "error": words.safe(self._snapshot.problem),
            "casesVersion": self._snapshot.cases_version,
            "example": EXAMPLE.position._asdict(),
        }

    def try_(self, name: str, case: Case | None, page: str) -> TriedCall:
        """Record one call: on this case, or else on the board that the solution's grade shows."""
        watched = self._find(name)
        chosen = case or case_for(watched.result)
        return self._run(
            watched,
            f"try {page}",
            lambda limits: try_once(Source(watched.solution), chosen, limits),
        )

    def explain(self, name: str, page: str) -> SolutionResult:
        from minejudge.repairing.explain import grade_and_repair

        watched = self._find(name)
        plan = self.grading_options._replace(case_paths=()).plan(self.workspace)

        def progress(done: float, total: float) -> None:
            watched.searched = done / total

        def search(limits: Limits) -> SolutionResult:
            return grade_and_repair(
                Source(watched.solution), replace(plan, limits=limits), progress
            )

        return self._run(watched, f"explain {page}", search)

    def _find(self, name: str) -> Watched:
        if name not in self._watched:
            raise InputError(f"{name[:80]!r} is not one of the watched solutions")
        return self._watched[name]

    def _run(self, watched: Watched, asker: str, job: Callable[[Limits], T]) -> T:
        """Run a job, in place of any that the same page is still waiting for."""
        limits = watched.limits.for_a_side_job()
        if older := self._jobs.get(asker):
            older.cancel.set()
        self._jobs[asker] = limits
        try:
            with as_no_verdict():
                return self._pool.submit(job, limits).result()
        except CancelledError:
            raise InputError("a newer request, or a newer version, has taken its place") from None
        finally:
            if self._jobs.get(asker) is limits:
                self._jobs.pop(asker, None)
