"""How often `explain` finds a repair and the faulty line, and how long it takes."""

import csv
import difflib
import json
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks import ROOT, judge

SAMPLES = ROOT / "tests" / "fixtures" / "slips"


def samples() -> dict[Path, set[int]]:
    with (SAMPLES / "index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    return {SAMPLES / row["file"]: set(map(int, row["lines"].split(","))) for row in rows}


def other_styles(folder: Path) -> dict[Path, set[int]]:
    """A line is faulty if the slip changed it. For a missing one, the lines on either side are."""
    sys.path.append(str(ROOT / "tests"))
    slips = __import__("other_slips")
    found: dict[Path, set[int]] = {}
    for name, (right, *_) in slips.SLIPS.items():
        path, wrong = folder / f"{name}.py", slips.slipped(name)
        path.write_text(wrong)
        found[path] = set()
        matcher = difflib.SequenceMatcher(None, wrong.split("\n"), right.split("\n"))
        for kind, start, end, *_ in matcher.get_opcodes():
            if kind != "equal":
                found[path].update(range(start + 1, end + 1) or (start, start + 1))
    return found


def measure(label: str, slips: dict[Path, set[int]]) -> None:
    times, repaired, located = [], 0, 0
    for path, faulty in slips.items():
        start = perf_counter()
        [result] = json.loads(judge("explain", path, "--json", "-"))["solutions"]
        times.append(perf_counter() - start)
        lines = result["repair"]["lines"] if result["repair"] else [result["line"]]
        repaired += bool(result["repair"])
        located += not faulty.isdisjoint(lines)
        if not result["repair"] or faulty.isdisjoint(lines):
            print(f"  {path.stem}: lines {lines}, repair {bool(result['repair'])}", flush=True)
    print(f"{label}: of {len(slips)}, {repaired} repaired and {located} located; ", end="")
    print(f"median {median(times):.1f} s, slowest {max(times):.1f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure("other styles", other_styles(Path(scratch)))
        measure("samples", samples())
