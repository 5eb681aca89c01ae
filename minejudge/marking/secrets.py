"""What a solution under `mark` must not read, even where it lies among what it may."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from minejudge.files import cache
from minejudge.files.workspace import SHIPPED, Workspace

_PACKAGE = Path(__file__).parents[1]
_WITH_SOLUTIONS = ("solutions", "examples", "tests", "benchmarks", "reports", ".git")
_ORACLES = ("kata/rules.py", "kata/__pycache__", "explaining")


def secrets(workspace: Workspace, others: Iterable[Path]) -> tuple[Path, ...]:
    return (
        *others,
        *(root / name for root in (workspace.root, SHIPPED) for name in _WITH_SOLUTIONS),
        *(_PACKAGE / name for name in _ORACLES),
        cache.folder(),  # It has other students' builds, and the sweep's answers.
        Path(tempfile.gettempdir()),  # Their folders are here. Its own is allowed by name.
    )
