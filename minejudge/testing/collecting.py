"""Collecting solution files as pytest tests. What the tests do is in `checks.py`."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from minejudge.files.workspace import Workspace, shipped_examples, shipped_solutions
from minejudge.grading.plan import GradingOptions, GradingPlan
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError, NoVerdictError, as_no_verdict
from minejudge.kata.families import HEADLINE, SEED
from minejudge.reading import discovery
from minejudge.reading.source import Solution, Source
from minejudge.testing.checks import Checks, NotRunError, ReportedClock
from minejudge.timing.boards import BoardKey
from minejudge.views.words import one_line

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
        if config.getoption("judge"):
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
                paths, skipped = discovery.search(folder) if folder.is_dir() else ([], [])
                found |= {path: why for path, why in skipped if discovery.holds_solution(path)}
                found |= dict.fromkeys(paths, "")
        for place in self._places:
            is_ours = self._config.getoption("judge") or any(
                map(place.is_relative_to, self._folders)
            )
            if is_ours and place.is_file():
                found[place] = ""
        return {path: why for path, why in found.items() if not _is_pytests_own(path)}

    @cached_property
    def _solutions(self) -> dict[Path, Solution]:
        named = discovery.name_all((path, None) for path in self._found)
        return {solution.path: solution for solution in named}

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        """Replace pytest's own collector, which would import the solution into this process."""
        others = yield
        if file_path not in self._found:
            return others
        file = SolutionFile.from_parent(parent, path=file_path)
        file.collector, file.solution = self, self._solutions[file_path]
        if why := self._found[file_path]:
            file.add_marker(pytest.mark.skip(reason=why))
        if self._config.pluginmanager.hasplugin("timeout"):  # The judge has limits of its own.
            file.add_marker(pytest.mark.timeout(0))
        is_shipped = file_path in (*shipped_solutions(), *shipped_examples())
        if self._config.getoption("judge_shipped") and not is_shipped:
            file.add_marker(pytest.mark.xfail(reason="not a shipped solution", strict=False))
        return [file]


def _is_pytests_own(path: Path) -> bool:
    return path.match("test_*.py") or path.match("*_test.py") or path.name == "conftest.py"


class SolutionFile(pytest.File):
    collector: Collector
    solution: Solution
    checks: Checks  # It is there while this file's tests run.

    def setup(self) -> None:
        self.checks = Checks(
            Source(self.solution), self.collector.plan, self.collector.workspace.program
        )

    def teardown(self) -> None:
        self.checks.close()

    def collect(self) -> Iterator[pytest.Item]:
        try:
            cases = self.collector.plan.deciding.stored
        except InputError as error:
            raise self.CollectError(str(error)) from None
        uses: Counter[str] = Counter()
        for case in cases:
            uses[case.name] += 1
            name = one_line(case.name) + (f" #{uses[case.name]}" if uses[case.name] > 1 else "")
            yield self._test(f"test_case[{name}]", self._case_test(case))
        yield self._test("test_generated_boards", lambda: self.checks.whole_grade())
        seed = int(self.config.getoption("hypothesis_seed", None) or SEED)
        yield self._test("test_random_boards", lambda: self.checks.random_boards(seed))
        if self.config.pluginmanager.hasplugin("benchmark"):
            yield from map(self._speed_test, HEADLINE)

    def _test(self, name: str, function: Callable[..., None]) -> "SolutionTest":
        return SolutionTest.from_parent(self, name=name, callobj=function)

    def _case_test(self, case: Case) -> Callable[[], None]:
        return lambda: self.checks.stored_case(case)

    def _speed_test(self, key: BoardKey) -> pytest.Item:
        clock, board = ReportedClock(), f"{key[0]}-{key[1]}"
        is_a_gate = bool(self.config.getoption("benchmark_compare_fail"))

        def test(benchmark: "BenchmarkFixture") -> None:
            self.checks.speed(key, benchmark, clock, is_a_gate)

        item = self._test(f"test_speed[{one_line(self.solution.name)}-{board}]", test)
        item.add_marker(pytest.mark.benchmark(group=board, timer=clock.read))
        return item


class SolutionTest(pytest.Function):
    """One test of a solution. It is shown at the solution's file, and never with our traceback."""

    def runtest(self) -> None:
        try:
            with as_no_verdict():
                super().runtest()
        except (NoVerdictError, NotRunError) as error:
            reason = f"no verdict: {error}" if isinstance(error, NoVerdictError) else str(error)
            raise pytest.skip.Exception(reason, _use_item_location=True) from None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"
