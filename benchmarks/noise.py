"""How often `compare` calls a change that is not there, and misses one that is.

Options that this script does not know go to `bench`.
"""

import argparse
import json
import tempfile
from collections import Counter
from itertools import combinations, product
from pathlib import Path

from benchmarks import judge
from minejudge.files.workspace import shipped_solutions
from minejudge.results import store
from minejudge.timing.compare import compare

SLOWED = """
import time
def update_board(board, click, solve=update_board):
    start = time.perf_counter()
    answer = solve(board, click)
    end = start + (time.perf_counter() - start) * {factor}
    while time.perf_counter() < end:
        pass
    return answer
"""


def plant(folder: Path, factor: float) -> Path:
    """The shipped solutions, each spinning after its work to take `factor` times as long."""
    folder = folder / str(factor)
    folder.mkdir(exist_ok=True)
    for path in shipped_solutions():
        (folder / path.name).write_text(path.read_text() + SLOWED.format(factor=factor))
    return folder


def share(label: str, changes: Counter[str], *wanted: str) -> None:
    if rows := changes.total():
        hits = sum(changes[each] for each in wanted)
        print(f"{label}: {hits:,} of {rows:,} rows ({hits / rows:.1%})", flush=True)


def reports(folder: Path, runs: int, options: list[str]) -> None:
    for run, factor in product(range(runs), (1.0, 1.25)):
        if not (path := folder / f"{factor}-{run}.json").exists():
            judge("bench", plant(folder, factor), "--no-save", "--json", path, *options)
    plain, slow = ([store.load(p) for p in folder.glob(f"{f}-*.json")] for f in (1.0, 1.25))
    same = [*combinations(plain, 2), *combinations(slow, 2)]
    for label, pairs, wanted in [
        ("Identical runs called changed", same, ("faster", "slower")),
        ("25% slower called slower", list(product(plain, slow)), ("slower",)),
    ]:
        rows = (row for old, new in pairs for row in compare(old, new, "", "").rows)
        share(label, Counter(row.change for row in rows), *wanted)


def races(folder: Path, runs: int) -> None:
    for label, factor, wanted in [
        ("Race of equals called changed", 1.0, ("faster", "slower")),
        ("Race, 10% slower called slower", 1.1, ("slower",)),
    ]:
        changes: Counter[str] = Counter()
        for _, path in product(range(runs), shipped_solutions()):
            old, new = (plant(folder, each) / path.name for each in (1.0, factor))
            found = json.loads(judge("compare", old, new, "--json", "-"))
            changes.update(row["change"] for row in found["rows"])
        share(label, changes, *wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=6, help="benchmarks of each kind")
    parser.add_argument("--races", type=int, default=3, help="races of each kind and solution")
    parser.add_argument("--keep", type=Path, help="keep the reports here, and reuse those found")
    args, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        reports(folder, args.runs, options)
        races(folder, args.races)


if __name__ == "__main__":
    main()
