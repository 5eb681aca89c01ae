"""Collecting solution files as pytest tests. What the tests do is in `checks.py`."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import pytest

from minejudge.files.walking import Skipped
from minejudge.files.workspace import Workspace, shipped_examples, shipped_solutions
from minejudge.grading.plan import GradingOptions, GradingPlan
from minejudge.judging.reports import may_go_ungraded
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError, NoVerdictError, as_no_verdict
from minejudge.kata.families import HEADLINE, SEED
from minejudge.languages.registry import PYTHON
from minejudge.reading import discovery
from minejudge.reading.discovery import Found
from minejudge.reading.lookup import nothing_found
from minejudge.reading.source import Solution, Source
from minejudge.testing.checks import Checks, ReportedClock, not_run
from minejudge.timing.boards import BoardKey
from minejudge.views.words import one_line, safe

if TYPE_CHECKING:
    from pytest_benchmark.fixture import BenchmarkFixture


class Collector:
    """The plug-in's hooks, in a run that has solutions to collect."""

    def __init__(self, config: pytest.Config, places: list[Path], root: Path) -> None:
        self._config = config
        self.workspace = Workspace(root, is_checkout=(root / "judge.py").is_file())
        self._places = [Path(os.path.abspath(place)) for place in places]
        self._folders = [
            self.workspace.solutions,
            *[root / "examples"] * self.workspace.is_checkout,
        ]
        if config.getoption("minejudge"):
            self._folders = [place for place in self._places if place.is_dir()]

    @cached_property
    def plan(self) -> GradingPlan:
        return GradingOptions().plan(self.workspace)

    @cached_property
    def _found(self) -> dict[Path, str]:
        """Map each file to collect to the reason why it cannot be graded, if there is one."""
        found: dict[Path, str] = {}
        for folder in self._folders:
            if any(
                folder.is_relative_to(place) or place.is_relative_to(folder)
                for place in self._places
            ):
                paths, skipped, _ = (
                    discovery.search(self.workspace, folder) if folder.is_dir() else Found([], [])
                )
                found |= {path: why for path, why in skipped if discovery.holds_solution(path)}
                found |= dict.fromkeys(paths, "")
        for place in self._places:
            is_ours = self._config.getoption("minejudge") or any(
                map(place.is_relative_to, self._folders)
            )
            if is_ours and place.is_file():
                found[place] = ""
        return {path: why for path, why in found.items() if not _is_pytests_own(path)}

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        """Replace pytest's own collector, which would import the solution into this process."""
        others = yield
        if file_path not in self._found:
            return others
        file = SolutionTests.from_parent(parent, path=file_path)
        file.collector, file.solution = self, Solution(_name_of(file_path), file_path)
        if why := self._found[file_path]:
            file.add_marker(pytest.mark.skip(reason=why))
        if self._config.pluginmanager.hasplugin("timeout"):  # The judge has limits of its own.
            file.add_marker(pytest.mark.timeout(0))
        is_shipped = file_path in (*shipped_solutions(), *shipped_examples())
        if self._config.getoption("minejudge_shipped") and not is_shipped:
            file.add_marker(pytest.mark.xfail(reason="not a shipped solution", strict=False))
        return [file]

    def pytest_collection_finish(self) -> None:
        """Fail a run that was asked for solutions and found none, whatever other tests pass."""
        is_asked = self._config.getoption("minejudge") or self.workspace.solutions in self._places
        if is_asked and all(self._found.values()):
            skipped = [Skipped(path, why) for path, why in self._found.items()]
            raise pytest.UsageError(str(nothing_found(", ".join(self._config.args), skipped)))


def _name_of(path: Path) -> str:
    """Name a solution by its own file alone, so that its tests' ids never change."""
    return path.stem if path.suffix == PYTHON.suffixes[0] else path.name


def _is_pytests_own(path: Path) -> bool:
    return path.match("test_*.py") or path.match("*_test.py") or path.name == "conftest.py"


class SolutionTests(pytest.Module):
    """A solution's file, as a module of tests. The file itself is never imported here."""

    collector: Collector
    solution: Solution
    checks: Checks  # It is there while this file's tests run.

    def setup(self) -> None:
        self.checks = Checks(
            Source(self.solution), self.collector.plan, self.collector.workspace.program
        )

    def teardown(self) -> None:
        self.checks.close()

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        for item in super().collect():
            item.__class__ = SolutionTest  # pytest has no way to choose the class of a test.
            yield item

    def _getobj(self) -> ModuleType:
        try:
            cases = self.collector.plan.deciding.stored
        except InputError as error:
            raise self.CollectError(str(error)) from None

        @pytest.mark.parametrize("case", cases, ids=list(_distinct_names(cases)))
        def test_case(case: Case) -> None:
            self.checks.stored_case(case)

        def test_generated_boards() -> None:
            self.checks.whole_grade()

        def test_random_boards() -> None:
            self.checks.random_boards(self.config.getoption("hypothesis_seed", None) or SEED)

        tests: list[Callable[..., None]] = [test_case, test_generated_boards, test_random_boards]
        tests += [self._speed_test()] if self.config.pluginmanager.hasplugin("benchmark") else []
        module = ModuleType(self.solution.name)
        for test in tests:
            vars(test)["__test__"] = True  # Whatever this project's tests must be called.
            vars(module)[test.__name__] = test
        return module

    def _speed_test(self) -> Callable[..., None]:
        clock, is_a_gate = ReportedClock(), bool(self.config.getoption("benchmark_compare_fail"))
        boards = [
            pytest.param(
                (family, size),
                id=f"{one_line(self.solution.name)}-{family}-{size}",
                marks=pytest.mark.benchmark(group=f"{family}-{size}", timer=clock.read),
            )
            for family, size in HEADLINE
        ]

        def test_speed(benchmark: "BenchmarkFixture", board: BoardKey) -> None:
            self.checks.speed(board, benchmark, clock, is_a_gate)

        pytest.mark.parametrize("board", boards)(test_speed)
        return test_speed


def _distinct_names(cases: Sequence[Case]) -> Iterator[str]:
    uses: Counter[str] = Counter()
    for case in cases:
        uses[case.name] += 1
        yield one_line(case.name) + (f" #{uses[case.name]}" if uses[case.name] > 1 else "")


class SolutionTest(pytest.Function):
    """One test of a solution. It is shown at the solution's file, and never with our traceback."""

    parent: SolutionTests

    def runtest(self) -> None:
        try:
            with as_no_verdict():
                super().runtest()
        except NoVerdictError as error:
            reason = safe(f"no verdict: {error}")
            if may_go_ungraded(self.parent.solution):
                raise not_run(reason) from None
            self.parent.checks.give_up("not run, as the solution gets no verdict")
            raise pytest.fail.Exception(reason, pytrace=False) from None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"
