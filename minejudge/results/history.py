"""The saved reports before a given one, read only as far back as they are needed."""

from collections.abc import Iterator
from pathlib import Path

from minejudge.kata.errors import InputError
from minejudge.results import store
from minejudge.results.model import Report

LONGEST = 50  # Reports.


class History:
    def __init__(self, paths: list[Path]) -> None:
        """`paths` has the oldest first."""
        self._paths = paths[::-1][:LONGEST]
        self._read: dict[Path, Report | None] = {}
        self.unreadable: list[str] = []  # A message for each report that was left out.

    @classmethod
    def of(cls, folder: Path) -> "History":
        return cls(store.saved(folder))

    @classmethod
    def before(cls, path: Path) -> "History":
        neighbours = store.saved(path.parent)
        return cls(neighbours[: neighbours.index(path)] if path in neighbours else [])

    def __iter__(self) -> Iterator[tuple[Path, Report]]:
        """The newest first."""
        for path in self._paths:
            if path not in self._read:
                self._read[path] = self._load(path)
            report = self._read[path]
            if report and not report.students:  # A class's marks are no part of anyone's history.
                yield path, report

    def _load(self, path: Path) -> Report | None:
        try:
            return store.load(path)
        except InputError as error:
            self.unreadable.append(str(error))
            return None
