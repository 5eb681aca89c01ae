"""Making a report out of what a run found."""

import os
import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from minejudge.files.walking import Skipped
from minejudge.files.workspace import shown
from minejudge.kata.errors import NoVerdictError
from minejudge.reading.source import Ungraded
from minejudge.results.model import (
    FORMAT,
    TIMING_METHOD,
    Benchmark,
    Machine,
    Report,
    SkippedFile,
    SolutionResult,
)
from minejudge.runner.sandbox import guards
from minejudge.runner.system import system


def new_report(
    results: Sequence[SolutionResult | Ungraded],
    skipped: Sequence[Skipped] = (),
    benchmarks: Sequence[Benchmark] = (),
) -> Report:
    """A solution with no verdict is listed as skipped."""
    ungraded = [each for each in results if isinstance(each, Ungraded)]
    skipped = [*skipped, *(Skipped(each.path, f"no verdict: {why}") for each, why in ungraded)]
    return Report(
        format=FORMAT,
        datetime=datetime.now(UTC).isoformat(timespec="seconds"),
        machine_info=this_machine(),
        solutions=tuple(each for each in results if isinstance(each, SolutionResult)),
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
    """A file that was named must have one, and so must at least one in a folder."""
    ungraded = [each for each in results if isinstance(each, Ungraded)]
    owed = [each for each in ungraded if each.solution.is_named or len(ungraded) == len(results)]
    if owed:
        lines = (f"{shown(solution.path)}: no verdict: {why}" for solution, why in owed[:20])
        raise NoVerdictError("\n".join(lines))
