"""The slips of tests/fixtures/slips_in_styles.txt, as files. Half were unseen in development."""

import difflib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


class Slipped(NamedTuple):
    path: Path
    faulty: set[int]  # For a missing line, those on either side.
    is_unseen: bool
    words: str


def slipped_files(folder: Path) -> Iterator[Slipped]:
    counts: Counter[str] = Counter()
    for line in (FIXTURES / "slips_in_styles.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            name, old, new = line.replace("¶", "\n").split(" :: ")
            right, suffix = (FIXTURES / "styles" / name).read_text("utf-8"), Path(name).suffix
            assert old in right, line
            counts[suffix] += 1
            path, wrong = folder / f"{counts[suffix]}_{name}", right.replace(old, new, 1)
            path.write_text(wrong, "utf-8")
            yield Slipped(path, faulty_lines(wrong, right), counts[suffix] % 2 == 0, line)


def faulty_lines(wrong: str, right: str) -> set[int]:
    found: set[int] = set()
    matcher = difflib.SequenceMatcher(None, wrong.split("\n"), right.split("\n"))
    for kind, start, end, *_ in matcher.get_opcodes():
        if kind != "equal":
            found.update(range(start + 1, end + 1) or (start, start + 1))
    return found
