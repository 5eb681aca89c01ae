"""Gathering the results of a run into a report."""

import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from minejudge.files.walking import Skipped
from minejudge.files.workspace import shipped_examples, shown
from minejudge.kata.errors import NoVerdictError
from minejudge.reading.source import Solution, Source, Ungraded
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
    left_out = [SkippedFile(shown(path), reason) for path, reason in skipped]
    for solution, why in (result for result in results if isinstance(result, Ungraded)):
        name = "" if may_go_ungraded(solution) else solution.name
        left_out.append(SkippedFile(shown(solution.path), f"no verdict: {why}", name))
    return Report(
        format=FORMAT,
        datetime=datetime.now(UTC).isoformat(timespec="seconds"),
        machine_info=this_machine(),
        solutions=tuple(result for result in results if isinstance(result, SolutionResult)),
        benchmarks=tuple(benchmarks),
        skipped=tuple(left_out),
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


def may_go_ungraded(solution: Solution) -> bool:
    """Whether a solution is a shipped example, found in a folder, that lacks its toolchain."""
    if solution.is_named or solution.path not in shipped_examples():
        return False
    with suppress(NoVerdictError):
        return not Source(solution).language.toolchain()
    return True


def exit_status(results: Sequence[SolutionResult | Ungraded]) -> int:
    """Return 0 if every solution was run and is right, or 1 if one has failed.

    Otherwise raise NoVerdictError. A file that was named must have a verdict in any case.
    """
    judged = [result for result in results if isinstance(result, SolutionResult)]
    has_failed = not all(result.is_accepted for result in judged)
    lines = [
        f"{shown(solution.path)}: no verdict: {why}"
        for solution, why in (result for result in results if isinstance(result, Ungraded))
        if solution.is_named or not (has_failed or (judged and may_go_ungraded(solution)))
    ]
    if lines:
        raise NoVerdictError("\n".join(lines[:20]))
    return int(has_failed)
