"""Making a report out of what a run found."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from minejudge.files.walking import Skipped
from minejudge.files.workspace import shown
from minejudge.results.model import (
    FORMAT,
    TIMING_METHOD,
    Benchmark,
    Report,
    SkippedFile,
    SolutionResult,
)
from minejudge.runner.machine import this_machine
from minejudge.runner.sandbox import guards


def new_report(
    results: Sequence[SolutionResult],
    skipped: Sequence[Skipped] = (),
    benchmarks: Sequence[Benchmark] = (),
) -> Report:
    return Report(
        format=FORMAT,
        datetime=datetime.now(UTC).isoformat(timespec="seconds"),
        machine_info=this_machine(),
        solutions=tuple(results),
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
