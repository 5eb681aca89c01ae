"""Noticing that a solution, or a helper of one, has been saved."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from minejudge.files.walking import walk
from minejudge.files.workspace import Workspace
from minejudge.files.writing import real
from minejudge.reading import lookup
from minejudge.reading.source import Solution, Source

LOOK_MILLISECONDS = 30
POLL_SECONDS = 0.2

Stamps = dict[Path, tuple[int, int]]  # When each file was written, and its size.


class SavedAgainError(Exception):
    """What is being graded is out of date."""


class Saves:
    """Watches folders, not files: an editor that saves by renaming leaves the old file behind."""

    def __init__(self, workspace: Workspace, paths: Sequence[str]) -> None:
        self._workspace, self._paths = workspace, paths
        solutions = lookup.find(workspace, paths).solutions
        trees = [Path(path) for path in paths if os.path.isdir(path)]
        trees = trees if paths else [workspace.solutions]
        files = [path for solution in solutions for path in _files_of(solution)]
        places = [*trees, *(path.parent for path in files)]
        self._folders = {real(place) for place in places if os.path.isdir(place)}
        self._is_recursive = bool(trees)
        self.is_polling = False
        self._batches = self._watch()
        self._saved = set(files)  # All are due at first.
        self._being_graded: set[Path] = set()
        self._look()  # The watch starts here, so that a save during the first grade is seen.

    def wait_for_solutions(self) -> lookup.Chosen:
        """Wait for a save, and return the solutions that were saved or import a file that was."""
        while True:
            saved, self._saved = self._saved, set()
            if saved:
                solutions, skipped = lookup.find(self._workspace, self._paths)
                due = [
                    solution for solution in solutions if not saved.isdisjoint(_files_of(solution))
                ]
                self._being_graded = {path for solution in due for path in _files_of(solution)}
                if due:
                    return lookup.Chosen(due, skipped)
            self._look()

    def raise_if_saved_again(self) -> None:
        self._look()
        if not self._saved.isdisjoint(self._being_graded):
            self._saved |= self._being_graded
            raise SavedAgainError

    def _look(self) -> None:
        try:
            self._saved |= next(self._batches)
        except (OSError, RuntimeError):  # Such as the system's limit on watches.
            self.is_polling = True
            self._batches = self._poll(self._stamps())

    def _watch(self) -> Iterator[set[Path]]:
        import watchfiles

        def is_of_interest(_: object, path: str) -> bool:
            return not os.path.basename(path).startswith(".") and "__pycache__" not in path

        # With `ignore_permission_denied`, the library would hide that the limit is reached.
        for batch in watchfiles.watch(
            *self._folders,
            watch_filter=is_of_interest,
            recursive=self._is_recursive,
            step=LOOK_MILLISECONDS,
            rust_timeout=LOOK_MILLISECONDS,
            yield_on_timeout=True,
        ):
            yield {real(Path(path)) for _, path in batch}

    def _poll(self, before: Stamps) -> Iterator[set[Path]]:
        """Look for changes by polling. The library's own polling misses two saves in one second."""
        while True:
            time.sleep(POLL_SECONDS)
            now = self._stamps()
            yield {real(path) for path, _ in before.items() ^ now.items()}
            before = now

    def _stamps(self) -> Stamps:
        stamps = {}
        for folder in self._folders:
            for path in walk(folder).files if self._is_recursive else folder.glob("*"):
                with suppress(OSError):
                    status = path.stat()
                    stamps[path] = status.st_mtime_ns, status.st_size
        return stamps


def _files_of(solution: Solution) -> list[Path]:
    return [real(path) for path in [solution.path, *Source(solution).helpers]]
