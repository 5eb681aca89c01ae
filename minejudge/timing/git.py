"""Reading a solution's files as they were in a git revision."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from minejudge.files.inputs import decode
from minejudge.kata.errors import InputError
from minejudge.languages.language import MAX_HELPERS
from minejudge.reading.source import Source

SHALLOW = (
    "This clone is shallow: run `git fetch --unshallow`, or in GitHub Actions give the checkout "
    "`fetch-depth: 0`"
)


class NotInRevisionError(InputError):
    """A git revision exists, but does not have the file."""


def code_in(revision: str, source: Source) -> dict[str, str]:
    """Read a solution's file and then its helpers, by their paths from its folder."""
    folder = source.path.parent
    texts = {source.path.name: decode(_show(folder, revision, source.path.name))}
    names = list(texts)
    for name in names:
        for path in source.language.imported(folder / name, texts[name]):
            with suppress(InputError):
                helper = os.path.relpath(path, folder).replace(os.sep, "/")
                if helper not in texts and len(names) <= MAX_HELPERS:
                    texts[helper] = decode(_show(folder, revision, helper))
                    names.append(helper)
    return texts


def files_in(revision: str, folder: Path, paths: Sequence[str]) -> dict[str, bytes]:
    """Read the files that a revision has at these paths from a folder, or under them."""
    depth = _git(folder, "rev-parse", "--show-prefix").stdout.count(b"/")
    inside = [path for path in paths if path.split("/").count("..") <= depth]
    tops = sorted({"../" * path.split("/").count("..") or "." for path in inside})
    listed = _git(folder, "ls-tree", "-rz", "--name-only", "--end-of-options", revision, *tops)
    names = os.fsdecode(listed.stdout).split("\0")
    named = [n for n in names if any(f"{n}/".startswith(f"{path}/") for path in inside)]
    return {name: _show(folder, revision, name) for name in named}


def ignores(folder: Path, name: str) -> bool:
    return _git(folder, "check-ignore", "--quiet", "--", name).returncode == 0


def _show(folder: Path, revision: str, name: str) -> bytes:
    try:
        done = _git(folder, "show", "--end-of-options", f"{revision}:./{name}")
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"{name}@{revision}: git cannot be run: {error}") from None
    if not done.returncode:
        return done.stdout
    commit = f"{revision}^{{commit}}"
    if not _git(folder, "rev-parse", "--verify", "--end-of-options", commit).returncode:
        raise NotInRevisionError(f"{name}@{revision}: that revision does not have this file")
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
    is_shallow = _git(folder, "rev-parse", "--is-shallow-repository").stdout.startswith(b"true")
    hint = f". {SHALLOW}" if is_shallow else ""
    raise InputError(f"{name}@{revision}: git has no such version ({said}){hint}")


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
