"""How often `explain` repairs a slip at the right line, and how long it takes.

python -m benchmarks.repairs [samples | others | seen | unseen]... [SUFFIX]...
"""

import csv
import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks import ROOT, judge
from benchmarks.slips import FIXTURES, faulty_lines, slipped_files

Slips = dict[Path, set[int]]  # With the faulty lines.


def samples() -> Slips:
    with (FIXTURES / "slips" / "index.tsv").open() as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    return {
        FIXTURES / "slips" / row["file"]: set(map(int, row["lines"].split(","))) for row in rows
    }


def others(folder: Path) -> Slips:
    sys.path.append(str(ROOT / "tests"))
    slips, found = __import__("other_slips"), {}
    for name, (right, *_) in slips.SLIPS.items():
        path, wrong = folder / f"{name}.py", slips.slipped(name)
        path.write_text(wrong)
        found[path] = faulty_lines(wrong, right)
    return found


def measure(label: str, slips: Slips) -> None:
    times, repaired, located = [], 0, 0
    for path, faulty in slips.items():
        start = perf_counter()
        [result] = json.loads(judge("explain", path, "--json", "-"))["solutions"]
        times.append(perf_counter() - start)
        lines = result["repair"]["lines"] if result["repair"] else []
        repaired += bool(lines)
        located += not faulty.isdisjoint(lines)
        if faulty.isdisjoint(lines):
            print(
                f"  {path.name}: {result['verdict']}, lines {lines}, not {sorted(faulty)}",
                flush=True,
            )
    print(f"{label}: of {len(slips)}, {repaired} repaired, {located} at the right line; ", end="")
    print(f"median {median(times):.1f} s, slowest {max(times):.1f} s", flush=True)


def main(words: list[str], folder: Path) -> None:
    sets = {"samples": samples(), "others": others(folder)}
    for path, faulty, is_unseen, _ in slipped_files(folder):
        sets.setdefault(f"{'unseen' if is_unseen else 'seen'} {path.suffix}", {})[path] = faulty
    suffixes = [word for word in words if word.startswith(".")]
    for label, slips in sorted(sets.items()):
        if label.split()[0] in words and (not suffixes or label.split()[-1] in suffixes):
            measure(label, slips)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MINEJUDGE_CACHE"] = os.path.join(scratch, "cache")  # No build is reused.
        main(sys.argv[1:] or ["samples", "others", "unseen"], Path(scratch))
