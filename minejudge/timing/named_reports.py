"""Which reports a command line means."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from minejudge.files.workspace import Workspace, shown
from minejudge.kata.errors import InputError
from minejudge.reading.discovery import holds_solution, is_readable_format
from minejudge.results import store
from minejudge.results.comparison import Comparison
from minejudge.results.store import History
from minejudge.timing.compare import compare, compare_with_history


def report_path(workspace: Workspace, text: str) -> Path | None:
    """A report is given by its number or its path."""
    if re.fullmatch("[0-9]{1,18}", text):
        return store.numbered(workspace.reports, int(text))
    path = Path(text)
    if path.suffix.lower() == ".json":  # But NAME@FILE is a solution as that report has it.
        return path if os.path.exists(path) or "@" not in text else None
    if not os.path.isfile(path) or (is_readable_format(path) and path.suffix != ".txt"):
        return None
    return path if _starts_as_json(path) or not holds_solution(path) else None


def _starts_as_json(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(100).lstrip().startswith(b"{")


def names_reports(workspace: Workspace, texts: Sequence[str]) -> bool:
    return not texts or any(report_path(workspace, text) for text in texts)


def last_report(workspace: Workspace) -> Path:
    if saved := store.saved(workspace.reports):
        return saved[-1]
    raise InputError(f"{shown(workspace.reports)}: no saved report yet; run `{workspace.program}`")


def compare_reports(workspace: Workspace, texts: Sequence[str]) -> Comparison:
    """Two that are named; or with none, the last one against its history."""
    if len(texts) == 1:
        raise InputError(f"{texts[0]}: is a report, so give another to compare it with")
    if not texts:
        return _last_against_history(workspace)
    paths = []
    for text in texts:
        path = report_path(workspace, text)
        if path is None:
            raise InputError(f"{text}: not a report, and the other one is")
        paths.append(path)
    old, new = paths
    return compare(store.load(old), store.load(new), shown(old), shown(new))


def _last_against_history(workspace: Workspace) -> Comparison:
    saved = store.saved(workspace.reports)
    if len(saved) < 2:
        place = shown(workspace.reports)
        raise InputError(f"{place}: fewer than two reports; run `{workspace.program}`")
    history = History(saved[:-1])
    comparison = compare_with_history(history, store.load(saved[-1]), shown(saved[-1]))
    if history.unreadable:  # It might have been the one to compare with.
        raise InputError(history.unreadable[0])
    if comparison is None:
        raise InputError(f"{shown(saved[-1])}: no earlier run to compare it with")
    return comparison
