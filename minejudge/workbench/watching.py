"""What is on the disk: the watched solutions, and a version for each that changes with any input.

The files are polled. The system's notifications would be a little quicker, but they stop when a
folder is replaced, have a limit, and do not cross into WSL or a container.
"""

import os
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from minejudge.files import cache, inputs
from minejudge.files.walking import Skipped, has_more_files_than, walk
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.errors import InputError
from minejudge.reading import lookup
from minejudge.reading.source import Solution, Source
from minejudge.timing.identity import named_paths

POLL_SECONDS = 0.08
POLLING_SHARE = 0.1  # Of the time. A large folder is looked at less often.
SETTLE_SECONDS = 0.02  # A file counts as saved once it has not changed for this long.
COARSE_SECONDS = 3.0  # A file's time may not tell two saves apart if they are closer than this.


class Stamp(NamedTuple):
    status: tuple[int, ...]
    digest: str  # Of its content, if it was ever seen within COARSE_SECONDS of a save.


class Snapshot(NamedTuple):
    versions: dict[Solution, str]  # Each depends on the file, its helpers, its data and the cases.
    cases_version: str
    skipped: list[Skipped]
    problem: str  # Why a PATH has no solution just now, or there is none at all.


class Watcher:
    def __init__(
        self,
        workspace: Workspace,
        paths: Sequence[str],
        case_paths: Sequence[Path],
        past: Sequence[Solution] = (),
    ) -> None:
        """Raises InputError if a PATH stands for nothing to begin with. `past` never changes."""
        self._workspace, self._past = workspace, past
        self._case_places = [path.absolute() for path in case_paths or [workspace.root / "cases"]]
        self._given_folders = [text for text in paths if os.path.isdir(text)]
        names = [text for text in paths if text not in self._given_folders]
        # A name stays with the file that it stood for at first, even while that is gone.
        self._named = lookup.find(workspace, names).solutions if names else []
        self._is_unasked = not (paths or past)
        self._trees = [
            workspace.solutions,
            *(Path(text).absolute() for text in self._given_folders),
        ]
        if self._is_unasked and not workspace.is_checkout:
            is_too_large = has_more_files_than(lookup.MAX_FILES, workspace.root)
            self._trees += [] if is_too_large else [workspace.root]
        self._folders: set[Path] = set()  # Every folder that has held a solution or a helper.
        self._data: set[Path] = set()  # Every path that a string in a solution could stand for.
        self._stamps: dict[Path, Stamp] = {}
        self._next_look = 0.0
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
        sources = list(map(Source, solutions))
        files = {source.solution: [source.path, *source.helpers] for source in sources}
        data = {source.solution: _named_by(source) for source in sources}
        folders = {path.parent for paths in files.values() for path in paths}
        if not (folders <= self._folders and set().union(*data.values()) <= self._data):
            self._folders |= folders
            self._data.update(*data.values())
            return self._take_a_snapshot()
        cases = self._version(self._within(self._case_places))
        versions = {
            solution: cache.key(
                cases, self._version({*files[solution], *self._within(data[solution])})
            )
            for solution in files
        }
        return Snapshot(versions, cases, skipped, problem)

    def _within(self, places: Collection[Path]) -> list[Path]:
        """List the stamped files that are one of these paths, or inside one."""
        folders = [place for place in places if os.path.isdir(place)]
        inside = (path for path in self._stamps if any(map(path.is_relative_to, folders)))
        return [*(place for place in places if place in self._stamps), *(inside if folders else ())]

    def _version(self, paths: Iterable[Path]) -> str:
        return cache.key(*(repr((path, self._stamps.get(path))) for path in sorted(paths)))

    def _find(self) -> tuple[lookup.Chosen, str]:
        """Find the solutions, leaving out a PATH that has none just now."""
        present, problems = [], []
        for solution in self._named:
            if solution.path.is_file():
                present.append(
                    f"{solution.path}::{solution.pick}" if solution.pick else str(solution.path)
                )
            else:
                problems.append(f"{shown(solution.path)} has been deleted, moved or renamed.")
        for text in self._given_folders:
            try:
                lookup.find(self._workspace, [os.path.abspath(text)])
                present.append(os.path.abspath(text))
            except InputError as error:
                problems.append(str(error))
        solutions, skipped = list[Solution](), list[Skipped]()
        with suppress(InputError):  # A file may have gone meanwhile. The next look will see that.
            if present or self._is_unasked:
                solutions, skipped = lookup.find(self._workspace, present)
        solutions += self._past
        if not solutions and not problems:
            problems.append(
                f"There is no solution in {shown(self._workspace.solutions)} yet. Save one there, "
                f"or start one: {self._workspace.program} new mine"
            )
        return lookup.Chosen(solutions, skipped), "\n".join(problems)

    def _stamped(self) -> dict[Path, Stamp]:
        trees = [*self._trees, *self._case_places, *filter(os.path.isdir, self._data)]
        paths = [path for tree in trees for path in walk(tree).files]
        paths += [*self._case_places, *self._data]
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


def _named_by(source: Source) -> set[Path]:
    """List the paths that a solution's strings could stand for, as a data file may come later."""
    names = named_paths(source.language, source.snapshot().values())
    return {Path(os.path.normpath(source.code.path.parent / name)) for name in names}
