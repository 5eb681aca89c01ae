"""How long a tuner waits: `python -m benchmarks.tuning CHECKOUT [OTHER ...] [--rounds N]`.

Each checkout must be a scratch clone, as files are written to its solutions/ and reports/. They
take turns, so that their times can be held against each other.
"""

import argparse
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

PYTHON = Path(sys.base_prefix, "bin", "python3")  # Without the dependencies, like a user's.


def seconds(checkout: Path, *arguments: str) -> float:
    start = perf_counter()
    subprocess.run([PYTHON, "judge.py", *arguments], cwd=checkout, capture_output=True, check=True)
    return perf_counter() - start


def one_round(checkout: Path) -> Iterator[tuple[str, float]]:
    mine, reports = checkout / "solutions/tuned.py", checkout / "reports"
    text = (checkout / "solutions/iterative_bfs.py").read_text()
    seconds(checkout, "grade", "bitboard")  # It sets up, and fills the cache.
    yield "--help", median(seconds(checkout, "--help") for _ in range(5))
    yield "grade", median(seconds(checkout, "grade", "iterative_bfs") for _ in range(5))
    yield "the five shipped solutions", seconds(checkout)
    try:
        for job, more in ("first", ""), ("a comment", "# Hm.\n"), ("an idle edit", "UNUSED = 1\n"):
            mine.write_text(text := text + more)
            yield f"one solution, {job}", seconds(checkout, "tuned")
    finally:
        mine.unlink()
        shutil.rmtree(reports)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    asked = parser.parse_args()
    if used := [checkout for checkout in asked.checkouts if (checkout / "reports").exists()]:
        sys.exit(f"{used[0]} has saved reports: give a scratch clone")
    times: dict[str, dict[Path, list[float]]] = defaultdict(lambda: defaultdict(list))
    for checkout in asked.checkouts * asked.rounds:
        for job, taken in one_round(checkout):
            times[job][checkout].append(taken)
    for job, by_checkout in times.items():
        first, *others = map(median, by_checkout.values())
        print(f"{job}: {first:.2f} s", *(f"{one:.2f} s ({first / one:.2f}x)" for one in others))


if __name__ == "__main__":
    main()
