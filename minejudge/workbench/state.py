"""What the workbench knows of the watched solutions, and the work that its page can ask for."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self, TypeVar

from minejudge.explaining.trying import TriedCall, case_for, try_once
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.plan import GradingOptions
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError, as_no_verdict
from minejudge.reading.source import Solution, Source, Ungraded
from minejudge.results.model import SolutionResult
from minejudge.runner.outcome import CancelledError
from minejudge.views import words

T = TypeVar("T")

MAX_JOBS = 3  # The jobs that run at once. Others wait their turn.


@dataclass
class Watched:
    solution: Solution
    save: int  # A number that changes whenever the file is saved.
    graded: SolutionResult | Ungraded | None = None  # None while it is being graded.
    searched: float = 0  # The share of `explain` that is done.

    @property
    def trouble(self) -> str:
        if not os.path.exists(self.solution.path):
            return f"{shown(self.solution.path)} has been deleted or moved. Save it again to go on."
        if isinstance(self.graded, Ungraded):
            return words.sentence(f"no verdict: {self.graded.reason}")
        return ""

    def as_data(self) -> dict[str, Any]:
        result = self.graded if isinstance(self.graded, SolutionResult) else None
        return {
            "name": self.solution.name,
            "save": self.save,
            "isGrading": self.graded is None,
            "isAccepted": bool(result and result.is_accepted),
            "hasABoard": bool(result and result.shown),
            "verdict": result.verdict.words if result else "No verdict",
            "trouble": words.safe(self.trouble),
            "searched": self.searched,
        }


class WorkbenchState:
    """The watched solutions, and the page's jobs. Leaving its `with` block ends those jobs."""

    def __init__(self, workspace: Workspace, grading_options: GradingOptions) -> None:
        self.workspace, self.grading_options = workspace, grading_options
        self.error = ""  # Why nothing can be graded just now.
        self._watched: dict[str, Watched] = {}
        self._saves = count(1)
        self._limits = replace(grading_options.limits, cancel=threading.Event())
        self._pool = ThreadPoolExecutor(MAX_JOBS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._limits.cancel.set()
        self._pool.shutdown(cancel_futures=True)

    def note_saves(self, solutions: Sequence[Solution]) -> None:
        self.error = ""
        saved = {solution.name: Watched(solution, next(self._saves)) for solution in solutions}
        self._watched = self._watched | saved

    def note_grades(self, grades: Sequence[SolutionResult | Ungraded]) -> None:
        for result in grades:
            name = result.solution.name if isinstance(result, Ungraded) else result.name
            self._watched[name].graded = result

    def as_data(self) -> dict[str, Any]:
        solutions = [watched.as_data() for _, watched in sorted(self._watched.items())]
        return {"solutions": solutions, "error": words.safe(self.error)}

    def try_(self, name: str, case: Case | None) -> TriedCall:
        """Record one call: on this case, or else on the board that the solution's grade shows."""
        watched = self._find(name)
        graded = watched.graded if isinstance(watched.graded, SolutionResult) else None
        tried = self._run(
            lambda: try_once(Source(watched.solution), case or case_for(graded), self._limits)
        )
        return tried.beside(graded) if graded and not case else tried

    def explain(self, name: str) -> SolutionResult:
        from minejudge.repairing.search import grade_and_repair

        watched = self._find(name)
        plan = replace(
            self.grading_options._replace(case_paths=()).plan(self.workspace), limits=self._limits
        )

        def progress(done: float, total: float) -> None:
            watched.searched = done / total

        return self._run(lambda: grade_and_repair(Source(watched.solution), plan, progress))

    def _find(self, name: str) -> Watched:
        watched = self._watched.get(name)
        if watched is None:
            raise InputError(f"{name[:80]!r} is not one of the watched solutions")
        if not os.path.exists(watched.solution.path):
            raise InputError(watched.trouble)
        return watched

    def _run(self, job: Callable[[], T]) -> T:
        try:
            with as_no_verdict():
                return self._pool.submit(job).result()
        except CancelledError:
            raise InputError("the workbench has stopped") from None
