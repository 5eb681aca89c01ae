"""What is on the disk: the watched solutions, and a version for each that changes with any input.

The files are polled. The system's notifications would be a little quicker, but they stop when a
folder is replaced, have a limit, and do not cross into WSL or a container.
"""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from minejudge.files import cache, inputs
from minejudge.files.walking import Skipped, walk
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.errors import InputError
from minejudge.reading import lookup
from minejudge.reading.source import Solution, Source

POLL_SECONDS = 0.08
POLLING_SHARE = 0.1  # Of the time. A large folder is looked at less often.
SETTLE_SECONDS = 0.02  # A file counts as saved once it has not changed for this long.
COARSE_SECONDS = 3.0  # A file's time may not tell two saves apart if they are closer than this.


class Stamp(NamedTuple):
    status: tuple[int, ...]
    digest: str  # Of its content, if it was ever seen within COARSE_SECONDS of a save.


class Snapshot(NamedTuple):
    versions: dict[Solution, str]  # Each depends on the file, its helpers and the cases.
    cases_version: str
    skipped: list[Skipped]
    problem: str  # Why a PATH has no solution just now, or there is none at all.


class Watcher:
    def __init__(
        self, workspace: Workspace, paths: Sequence[str], case_paths: Sequence[Path]
    ) -> None:
        """Raises InputError if a PATH stands for nothing to begin with."""
        self._workspace, self._paths = workspace, paths
        self._case_places = [path.absolute() for path in case_paths or [workspace.root / "cases"]]
        self._trees = [
            workspace.solutions,
            *(Path(p).absolute() for p in paths if os.path.isdir(p)),
        ]
        self._folders: set[Path] = set()  # Every folder that has held a solution or a helper.
        self._stamps: dict[Path, Stamp] = {}
        self._next_look = 0.0
        if named := [text for text in paths if not os.path.isdir(text)]:
            lookup.find(workspace, named)
        self.snapshot = self._take_a_snapshot()

    def has_changed(self) -> bool:
        """Bring `snapshot` up to date if it is time to look, and say whether it has changed."""
        start = time.monotonic()
        if start < self._next_look:
            return False
        stamps = self._stamped()
        self._next_look = start + max(POLL_SECONDS, (time.monotonic() - start) / POLLING_SHARE)
        if stamps == self._stamps:
            return False
        time.sleep(SETTLE_SECONDS)
        before, self.snapshot = self.snapshot, self._take_a_snapshot()
        return self.snapshot != before

    def wait_for_a_change(self) -> None:
        while not self.has_changed():
            time.sleep(max(0, self._next_look - time.monotonic()))

    def _take_a_snapshot(self) -> Snapshot:
        """Stamp the files before reading them, so that a save in between is seen next time."""
        self._stamps = self._stamped()
        (solutions, skipped), problem = self._find()
        files = {solution: [solution.path, *Source(solution).helpers] for solution in solutions}
        folders = {path.parent for paths in files.values() for path in paths}
        if not folders <= self._folders:
            self._folders |= folders
            return self._take_a_snapshot()
        cases = self._version(
            path for path in self._stamps if any(map(path.is_relative_to, self._case_places))
        )
        versions = {
            solution: cache.key(cases, self._version(files[solution])) for solution in files
        }
        return Snapshot(versions, cases, skipped, problem)

    def _version(self, paths: Iterable[Path]) -> str:
        return cache.key(*(repr((path, self._stamps.get(path))) for path in sorted(paths)))

    def _find(self) -> tuple[lookup.Chosen, str]:
        """Find the solutions, leaving out a PATH that has none just now."""
        present, problems = [], []
        for text in self._paths:
            try:
                lookup.find(self._workspace, [text])
                present.append(text)
            except InputError as error:
                problems.append(str(error))
        solutions, skipped = list[Solution](), list[Skipped]()
        with suppress(InputError):  # A file may have gone meanwhile. The next look will see that.
            if present or not self._paths:
                solutions, skipped = lookup.find(self._workspace, present)
        if not solutions and not problems:
            problems.append(
                f"There is no solution in {shown(self._workspace.solutions)} yet. Save one there, "
                f"or start one: {self._workspace.program} new mine"
            )
        return lookup.Chosen(solutions, skipped), "\n".join(problems)

    def _stamped(self) -> dict[Path, Stamp]:
        paths = [path for tree in (*self._trees, *self._case_places) for path in walk(tree).files]
        paths += self._case_places
        for folder in self._folders:
            with suppress(OSError):
                paths += folder.iterdir()
        stamps = {}
        for path in dict.fromkeys(paths):
            with suppress(OSError):
                if path.is_file():
                    stamps[path] = self._stamp(path)
        return stamps

    def _stamp(self, path: Path) -> Stamp:
        found = path.stat()
        status = found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
        if abs(time.time() - found.st_mtime) < COARSE_SECONDS and found.st_size <= inputs.MAX_BYTES:
            return Stamp(status, cache.key(path.read_bytes()))
        known = self._stamps.get(path)
        return known if known and known.status == status else Stamp(status, "")
