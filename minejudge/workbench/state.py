"""What the workbench knows of the watched solutions, and the work that its page can ask for."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self, TypeVar

from minejudge.explaining.trying import Tried, case_for, try_once
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.exam import Setting
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError, our_own_trouble
from minejudge.reading.source import Solution, Source, Ungraded
from minejudge.results.model import SolutionResult
from minejudge.runner.outcome import CancelledError
from minejudge.views import words

T = TypeVar("T")

MOST_JOBS = 3  # At once. The others wait their turn.


@dataclass
class Watched:
    solution: Solution
    save: int  # It changes whenever the file is saved.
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
            "verdict": words.verdict(result) if result else "No verdict",
            "trouble": words.safe(self.trouble),
            "searched": self.searched,
        }


class Desk:
    """Leaving the `with` block ends whatever is still running."""

    def __init__(self, workspace: Workspace, setting: Setting) -> None:
        self.workspace, self.setting = workspace, setting
        self.error = ""  # Why nothing can be graded just now.
        self._watched: dict[str, Watched] = {}
        self._saves = count(1)
        self._limits = replace(setting.limits, cancel=threading.Event())
        self._pool = ThreadPoolExecutor(MOST_JOBS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._limits.cancel.set()
        self._pool.shutdown(cancel_futures=True)

    def note_saves(self, solutions: Sequence[Solution]) -> None:
        self.error = ""
        saved = {each.name: Watched(each, next(self._saves)) for each in solutions}
        self._watched = self._watched | saved

    def note_grades(self, grades: Sequence[SolutionResult | Ungraded]) -> None:
        for each in grades:
            name = each.solution.name if isinstance(each, Ungraded) else each.name
            self._watched[name].graded = each

    def as_data(self) -> dict[str, Any]:
        solutions = [each.as_data() for _, each in sorted(self._watched.items())]
        return {"solutions": solutions, "error": words.safe(self.error)}

    def try_(self, name: str, case: Case | None) -> Tried:
        """With no case, on the board that its grade shows."""
        watched = self._find(name)
        graded = watched.graded if isinstance(watched.graded, SolutionResult) else None
        tried = self._run(
            lambda: try_once(Source(watched.solution), case or case_for(graded), self._limits)
        )
        return tried.beside(graded) if graded and not case else tried

    def explain(self, name: str) -> SolutionResult:
        from minejudge.repairing.search import grade_and_repair

        watched = self._find(name)
        exam = replace(
            self.setting._replace(case_paths=()).exam(self.workspace), limits=self._limits
        )

        def progress(done: float, total: float) -> None:
            watched.searched = done / total

        return self._run(lambda: grade_and_repair(Source(watched.solution), exam, progress))

    def _find(self, name: str) -> Watched:
        watched = self._watched.get(name)
        if watched is None:
            raise InputError(f"{name[:80]!r} is not one of the watched solutions")
        if not os.path.exists(watched.solution.path):
            raise InputError(watched.trouble)
        return watched

    def _run(self, job: Callable[[], T]) -> T:
        try:
            with our_own_trouble():
                return self._pool.submit(job).result()
        except CancelledError:
            raise InputError("the workbench has stopped") from None
