"""Reading a solution's files as they were in a git revision."""

import os
import subprocess
from pathlib import Path

from minejudge.files.inputs import decode
from minejudge.files.workspace import shown
from minejudge.kata.errors import InputError, errors_about
from minejudge.languages.language import MAX_HELPERS, MAX_SOURCE_BYTES, Language
from minejudge.reading.source import Source
from minejudge.syntax.outline import entries_in

SHALLOW = (
    "This clone is shallow: run `git fetch --unshallow`, or in GitHub Actions give the checkout "
    "`fetch-depth: 0`"
)


class NotInRevisionError(InputError):
    """A git revision exists, but does not have the file."""


class Revision:
    """One revision of the repository that holds a file. Paths are those of the working tree."""

    def __init__(self, name: str, file: Path) -> None:
        """Raises InputError if git has no such revision."""
        self._name = name
        self._top = folder = next(parent for parent in file.parents if parent.is_dir())
        with errors_about(f"{file.name}@{name}"):
            found = self._git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
            if found.returncode:
                said = found.stderr.decode(errors="replace").strip().partition("\n")[0]
                is_shallow = self._words("rev-parse", "--is-shallow-repository") == ["true\n"]
                raise InputError(f"git has no such version ({said})" + f". {SHALLOW}" * is_shallow)
        self._commit = found.stdout.decode().strip()
        way_up = self._git("rev-parse", "--show-cdup").stdout.decode().strip()
        self._top = Path(os.path.normpath(folder / way_up))
        listed = self._words("ls-tree", "-rz", "--name-only", self._commit)
        self.files = {self._top / name for name in listed}

    def read(self, path: Path) -> bytes:
        return self._git("show", f"{self._commit}:{path.relative_to(self._top).as_posix()}").stdout

    def ignores(self, path: Path) -> bool:
        """Whether a file is none of git's business: ignored, or outside the repository."""
        return self._git("check-ignore", "--quiet", "--", str(path)).returncode != 1

    def earlier_path(self, source: Source) -> Path:
        """Find a solution's file in this revision, under its own name or under an earlier one.

        Git misses a rename that came with a rewrite, so a solution that is gone counts too.
        """
        if source.path in self.files:
            return source.path
        words = self._words("diff", "-z", "--name-status", "-M", "--diff-filter=R", self._commit)
        renamed = {
            self._top / new: self._top / old
            for old, new in zip(words[1::3], words[2::3], strict=True)
        }
        if source.path in renamed:
            return renamed[source.path]
        gone = [
            path
            for path in sorted(self.files.difference(renamed.values()))
            if path.suffix in source.language.suffixes and not os.path.lexists(path)
            if entries_in(source.language.blocks(decode(self.read(path)[:MAX_SOURCE_BYTES])))
        ]
        if len(gone) > 1:
            names = " or ".join(f"{shown(path)}@{self._name}" for path in gone[:5])
            raise InputError(
                f"{source.name}@{self._name}: may have been renamed; race it against {names}"
            )
        if not gone:
            raise NotInRevisionError(
                f"{source.path.name}@{self._name}: that revision does not have this file"
            )
        return gone[0]

    def code(self, path: Path, language: Language) -> dict[Path, str]:
        """Read a solution's file, and then its helpers."""
        texts, waiting = {path: decode(self.read(path))}, [path]
        for file in waiting:
            for helper in map(Path, map(os.path.normpath, language.imported(file, texts[file]))):
                if helper in self.files and helper not in texts and len(texts) <= MAX_HELPERS:
                    texts[helper] = decode(self.read(helper))
                    waiting.append(helper)
        return texts

    def _words(self, *arguments: str) -> list[str]:
        return list(filter(None, os.fsdecode(self._git(*arguments).stdout).split("\0")))

    def _git(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        command = ["git", "-C", str(self._top), *arguments]
        try:
            return subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise InputError(f"git cannot be run: {error}") from None
