"""The files under a folder, and the places that could not be looked into."""

import os
from pathlib import Path
from typing import NamedTuple

from minejudge.kata.errors import cause_of

TOOL_FOLDERS = ("site-packages", "node_modules", "__pycache__", "__MACOSX")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Skipped(NamedTuple):
    path: Path
    reason: str


class Listing(NamedTuple):
    files: list[Path]  # Everything that is not a folder, including broken links and pipes.
    set_aside: list[Path]  # Files whose own name, or a folder's, starts with _ or a dot.
    unopened: list[Skipped]  # Folders that cannot be read, and links to folders.
    folders: list[Path]


def walk(top: Path) -> Listing:
    """List all that is under a folder, in order, without the folders of tools and environments."""
    listing = Listing([], [], [], [])
    waiting = [(top, False)]
    while waiting:
        folder, aside = waiting.pop()
        try:
            names = sorted(os.listdir(folder))
        except OSError as error:
            listing.unopened.append(Skipped(folder, f"cannot be read ({cause_of(error)})"))
            continue
        inner = []
        for name in names:
            path = folder / name
            is_aside = aside or name.startswith(("_", "."))
            if not os.path.isdir(path):
                (listing.set_aside if is_aside else listing.files).append(path)
            elif belongs_to_a_tool(path):
                continue
            elif os.path.islink(path):
                reason = "a link to a folder, which is followed only if you name it"
                listing.unopened.append(Skipped(path, reason))
            else:
                inner.append((path, is_aside))
                listing.folders.append(path)
        waiting += reversed(inner)
    return listing


def has_more_files_than(most: int, top: Path) -> bool:
    """Whether `walk` would list more than so many files. This stops counting there."""
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if not belongs_to_a_tool(Path(folder, name))]
        if (most := most - len(files)) < 0:
            return True
    return False


def belongs_to_a_tool(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in TOOL_FOLDERS:
        return True
    return any(os.path.exists(folder / mark) for mark in _ENVIRONMENT_MARKS)
