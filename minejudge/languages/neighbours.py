"""The files beside a solution that it may open by their relative names.

It runs in a scratch folder, so they are brought there. One that the code names is copied, so that
writing to it works and harms nothing. The others, and folders, are linked.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from minejudge.languages.language import Code

MOST_LINKS = 200
MOST_COPIED_BYTES = 16 * 2**20


class Neighbours(NamedTuple):
    copies: tuple[Path, ...]
    links: tuple[Path, ...]


def neighbours(code: Code, source_suffixes: tuple[str, ...]) -> Neighbours:
    """Other sources come only if they are named: a class's folder has hundreds."""
    copies, named, others = [], [], []
    room = MOST_COPIED_BYTES
    with suppress(OSError):
        for entry in sorted(os.scandir(code.path.parent), key=lambda entry: entry.name):
            path, is_named = Path(entry.path), entry.name in code.text
            if is_named and os.path.isfile(path) and entry.stat().st_size <= room:
                room -= entry.stat().st_size
                copies.append(path)
            elif is_named:
                named.append(path)
            elif not entry.name.startswith(".") and not entry.name.endswith(source_suffixes):
                others.append(path)
    return Neighbours(tuple(copies), tuple((named + others)[:MOST_LINKS]))
