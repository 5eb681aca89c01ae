"""What commands do with a result: wrap it as a report, and write it where it was asked for."""

import os
import platform
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from minejudge.cli.workspace import Workspace, shown
from minejudge.kata import files
from minejudge.results import store
from minejudge.results.model import FORMAT, Benchmark, Machine, Report, SkippedFile, SolutionResult
from minejudge.runner.discovery import Skipped
from minejudge.runner.system import system

if TYPE_CHECKING:
    from minejudge.results.comparison import Comparison
    from minejudge.views.terminal import Terminal

STDOUT = Path("-")


def terminal(*outputs: Path | None) -> "Terminal":
    """Where words for people go: nowhere, if stdout is wanted for a file."""
    from minejudge.views.terminal import Terminal

    return Terminal(quiet=STDOUT in outputs)


def new_report(
    results: Sequence[SolutionResult],
    skipped: Sequence[Skipped],
    benchmarks: Sequence[Benchmark] = (),
) -> Report:
    machine = Machine(
        system.cpu_model(),
        os.cpu_count() or 1,
        platform.system(),
        platform.machine(),
        platform.python_implementation(),
        platform.python_version(),
    )
    left_out = tuple(SkippedFile(shown(path), reason) for path, reason in skipped)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Report(FORMAT, now, machine, tuple(results), tuple(benchmarks), left_out)


def write(path: Path, text: str) -> None:
    if path == STDOUT:
        sys.stdout.write(text)
    else:
        files.write(path, text)


def write_json(path: Path | None, result: "Report | Comparison") -> None:
    if path:
        write(path, store.to_json(result))


def save(workspace: Workspace, report: Report, out: "Terminal") -> None:
    path = store.save(report, workspace.reports)
    out.say(f"Saved {shown(path)}. See it as a page: {workspace.program} report", "dim")
