"""What one run of `mark` keeps for the next: each student's grade, and the marks that it gave."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeVar

import msgspec

from minejudge.files import cache
from minejudge.files.workspace import Workspace
from minejudge.files.writing import real
from minejudge.grading.plan import GradingPlan
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError
from minejudge.marking.marker import Assessed
from minejudge.marking.rubric import Rubric
from minejudge.reading.source import Solution, Source
from minejudge.results import store
from minejudge.results.model import StudentMark

T = TypeVar("T")

MAX_REPORTS = 10  # How many saved reports are searched for the marks that have changed.


class GradeStore:
    """Grades in the cache, each under a hash of everything that could change it."""

    def __init__(self, plan: GradingPlan, hidden: Sequence[Case], rubric: Rubric) -> None:
        limits = plan.limits.seconds, plan.limits.memory_mb, plan.total_seconds, plan.strict
        scoring = rubric.by_rules, rubric.total, rubric.slip, sorted(rubric.weights.items())
        self._conditions = cache.key(
            repr((plan.cases, hidden, limits, scoring)), cache.this_judge()
        )
        self._names: dict[Solution, str] = {}

    def load(self, solution: Solution, is_fresh: bool) -> Assessed | None:
        """Return a solution's stored grade. Call it before grading, which `store` relies on."""
        assert solution.home
        with suppress(InputError, OSError):  # With no toolchain, there is no grade to keep.
            source = Source(solution)
            chosen = solution.path.relative_to(solution.home).as_posix()
            toolchain = source.language.toolchain(), *source.language.surroundings()
            key = cache.key(self._conditions, chosen, cache.hash_of(solution.home), *toolchain)
            self._names[solution] = f"grade-{key}"
            stored = None if is_fresh else _load(f"grade-{key}", dict[str, object])
            if stored:
                return msgspec.convert(
                    stored | {"result": store.in_parts(stored["result"])}, Assessed
                )
        return None

    def store(self, solution: Solution, graded: Assessed) -> None:
        if solution in self._names:
            cache.store(self._names[solution], store.to_json(graded).encode())


def last_marks(workspace: Workspace) -> dict[tuple[str, str | None], StudentMark]:
    """Find the last mark that this workspace gave each student, by name and id."""
    marks = _load(_name_of_the_marks(workspace), list[StudentMark])
    if marks is None:
        marks = list(_in_reports(workspace, MAX_REPORTS))
    return {(mark.student, mark.id): mark for mark in reversed(marks)}


def past_marks(workspace: Workspace) -> Iterator[StudentMark]:
    """Yield every mark that this workspace remembers, the newest first.

    The cache has those of runs that saved no report, and the reports outlive the cache.
    """
    yield from _load(_name_of_the_marks(workspace), list[StudentMark]) or ()
    yield from _in_reports(workspace)


def _in_reports(workspace: Workspace, most: int | None = None) -> Iterator[StudentMark]:
    for path in islice(reversed(store.saved(workspace.reports)), most):
        with suppress(InputError):
            yield from store.load(path).students


def keep_marks(workspace: Workspace, marks: Sequence[StudentMark]) -> None:
    cache.store(_name_of_the_marks(workspace), store.to_json(marks).encode())


def _name_of_the_marks(workspace: Workspace) -> str:
    return f"marks-{cache.key(str(real(workspace.root)))}"


def _load(name: str, kind: type[T]) -> T | None:
    if stored := cache.load(name):
        with suppress(ValueError, msgspec.ValidationError):
            return msgspec.convert(json.loads(stored), kind)
    return None
