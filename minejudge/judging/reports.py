"""Gathering the results of a run into a report."""

import os
import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from minejudge.files.walking import Skipped
from minejudge.files.workspace import shown
from minejudge.kata.errors import NoVerdictError
from minejudge.reading.source import Ungraded
from minejudge.results.model import FORMAT, TIMING_METHOD, Benchmark, Machine, Report, SkippedFile
from minejudge.results.solution import SolutionResult
from minejudge.runner.sandbox import guards
from minejudge.runner.system import system


def new_report(
    results: Sequence[SolutionResult | Ungraded],
    skipped: Sequence[Skipped] = (),
    benchmarks: Sequence[Benchmark] = (),
) -> Report:
    """Make a report of these results. A solution with no verdict is listed as skipped."""
    ungraded = [ungraded for ungraded in results if isinstance(ungraded, Ungraded)]
    skipped = [
        *skipped,
        *(Skipped(solution.path, f"no verdict: {why}") for solution, why in ungraded),
    ]
    return Report(
        format=FORMAT,
        datetime=datetime.now(UTC).isoformat(timespec="seconds"),
        machine_info=this_machine(),
        solutions=tuple(result for result in results if isinstance(result, SolutionResult)),
        benchmarks=tuple(benchmarks),
        skipped=tuple(SkippedFile(shown(path), reason) for path, reason in skipped),
        timing_method=TIMING_METHOD,
        missing_guards=guards.missing(),
        **(_for_pytest_benchmark() if benchmarks else {}),
    )


def _for_pytest_benchmark() -> dict[str, Any]:
    import pytest_benchmark
    from pytest_benchmark.utils import get_commit_info

    return {"version": pytest_benchmark.__version__, "commit_info": get_commit_info()}


def this_machine() -> Machine:
    return Machine(
        cpu_model=system.cpu_model(),
        cores=os.cpu_count() or 1,
        system=platform.system(),
        machine=platform.machine(),
        python_implementation=platform.python_implementation(),
        python_version=platform.python_version(),
    )


def insist_on_verdicts(results: Sequence[SolutionResult | Ungraded]) -> None:
    """Raise NoVerdictError if a file that was named has no verdict, or if no file has one."""
    ungraded = [ungraded for ungraded in results if isinstance(ungraded, Ungraded)]
    owed = [
        missing
        for missing in ungraded
        if missing.solution.is_named or len(ungraded) == len(results)
    ]
    if owed:
        lines = (f"{shown(solution.path)}: no verdict: {why}" for solution, why in owed[:20])
        raise NoVerdictError("\n".join(lines))
