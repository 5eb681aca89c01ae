"""Finding the solutions among the files in a folder, and naming them."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from minejudge.kata import files

MAX_SOURCE_BYTES = 2**20

_IMPORT = re.compile(r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+\(?([\w., \t]*)")
_DEFINES_ENTRY = re.compile(r"\bdef\s+(?:update_board|updateBoard)\b")
_TEST = re.compile(r"tests?|test_.*|.*_tests?|conftest")


@dataclass(frozen=True)
class Solution:
    name: str
    path: Path
    pick: str | None = None  # The NAME of FILE::NAME.


class Skipped(NamedTuple):
    path: Path
    reason: str


def search(folder: Path) -> tuple[list[Path], list[Skipped]]:
    """The solution files under a folder, and the tests and helpers that were left out."""
    paths = [path for path in files.walk(folder, ".py") if path.is_file() or path.is_symlink()]
    importers: dict[Path, Path] = {}
    solving = set()
    for path in paths:
        source = _source(path)
        if _DEFINES_ENTRY.search(source):
            solving.add(path)
        if not _TEST.fullmatch(path.stem):
            importers.update({helper: path for helper in _imported(source, path) if helper != path})

    def reason(path: Path) -> str | None:
        in_tests = not {"test", "tests"}.isdisjoint(path.relative_to(folder).parts[:-1])
        if path.stem.startswith("test_") or (
            path not in solving and (in_tests or _TEST.fullmatch(path.stem))
        ):
            return "a test"
        if path in importers and path not in solving:
            return f"a helper that {importers[path].name} imports"
        return None

    skipped = [Skipped(path, why) for path in paths if (why := reason(path))]
    left_out = {skip.path for skip in skipped}
    return [path for path in paths if path not in left_out], skipped


def helpers_of(path: Path) -> list[Path]:
    """The files beside a solution that it imports, and that those import."""
    found = [path]
    for file in found:
        imported = {each for each in _imported(_source(file), file) if each.is_file()}
        found += imported.difference(found)
    return found[1:]


def _source(path: Path) -> str:
    try:
        return files.read_text(path, MAX_SOURCE_BYTES)
    except files.InputError:
        return ""  # Grading reports it.


def _imported(source: str, path: Path) -> Iterable[Path]:
    for package, names in _IMPORT.findall(source):
        members = [name.split()[0] for name in names.split(",") if name.strip()]
        for module in [package, *(f"{package}.{member}" for member in members)]:
            parts = [part for part in module.split(".") if part]
            if parts and (parts[0] not in sys.stdlib_module_names or package.startswith(".")):
                yield path.parent.joinpath(*parts[:-1], f"{parts[-1]}.py")


def name_all(picks: Iterable[tuple[Path, str | None]]) -> list[Solution]:
    """A solution for each distinct file, named by its stem and as much folder as it takes."""
    distinct = list(dict.fromkeys((Path(os.path.abspath(path)), pick) for path, pick in picks))
    depths = dict.fromkeys(distinct, 1)

    def name(path: Path, pick: str | None) -> str:
        parts, depth = [*path.parent.parts[1:], path.stem], depths[path, pick]
        text = "/".join(parts[-depth:]) + (path.suffix if depth > len(parts) else "")
        return f"{text}::{pick}" if pick else text

    for _ in range(max((len(path.parts) for path, _ in distinct), default=0)):
        uses = Counter(name(*key) for key in distinct)
        for key in [key for key in distinct if uses[name(*key)] > 1]:
            depths[key] += 1
    return [Solution(name(path, pick), path, pick) for path, pick in distinct]
