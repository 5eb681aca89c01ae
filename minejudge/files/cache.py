"""What is slow to make, kept between runs: boards, builds, searches, and the grades of a class.

An entry is named by a hash of all that went into it, so it cannot go stale, and carries a hash of
its content, so damage is noticed. A cache that is missing or read-only costs only time.
"""

import hashlib
import os
import sys
from contextlib import suppress
from functools import cache as once
from pathlib import Path

from minejudge.files import writing
from minejudge.kata.errors import InputError

MAX_BYTES = 600 * 2**20
_HASH_LENGTH = 64


def folder() -> Path:
    if chosen := os.environ.get("MINEJUDGE_CACHE"):
        return Path(chosen).absolute()
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(base or os.path.expanduser("~/.cache"), "minejudge").absolute()


def key(*ingredients: str | bytes) -> str:
    """Hash everything that an entry was made from, to name the entry."""
    digest = hashlib.sha256()
    for ingredient in ingredients:
        data = (
            ingredient
            if isinstance(ingredient, bytes)
            else ingredient.encode(errors="backslashreplace")
        )
        digest.update(b"%d:%b" % (len(data), data))
    return digest.hexdigest()[:32]


def hash_of(folder: Path) -> str:
    """Hash the names and contents of all the files under a folder, apart from bytecode."""
    files = sorted(
        path for path in folder.rglob("*") if path.is_file() and path.parent.name != "__pycache__"
    )
    named = ((path.relative_to(folder).as_posix(), path.read_bytes()) for path in files)
    return key(*(part for pair in named for part in pair))


@once
def this_judge() -> str:
    """Hash the judge itself, for an entry that another version might make differently."""
    return key(sys.version, os.environ.get("PYTHONPATH", ""), hash_of(Path(__file__).parents[1]))


def load(name: str) -> bytes | None:
    path = folder() / name
    with suppress(OSError):
        stored = path.read_bytes() if path.is_file() else b""
        if stored[:_HASH_LENGTH] == _hash(stored[_HASH_LENGTH:]):
            return stored[_HASH_LENGTH:]
    return None


def store(name: str, content: bytes) -> bytes:
    """Keep an entry if the cache can be written, and return its content either way."""
    with suppress(InputError, OSError):
        (folder() / name).unlink(missing_ok=True)
        writing.write(folder() / name, _hash(content) + content)
        _evict_oldest()
    return content


def _hash(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _evict_oldest() -> None:
    """Delete the least recently used entries, but no other file that the folder may hold."""
    entries = [(path.stat(), path) for path in folder().glob("*-" + "[0-9a-f]" * 32)]
    total = sum(status.st_size for status, _ in entries)
    for status, path in sorted(entries, key=lambda entry: entry[0].st_atime):
        if total <= MAX_BYTES:
            break
        path.unlink()
        total -= status.st_size
