"""How often `compare` calls a change that is not there, and misses one that is.

Each kind of report is made on a quiet machine, and with six busy processes running. Every copy of
a solution differs from the others by a comment.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import combinations, product
from pathlib import Path

from benchmarks import judge
from minejudge.files.workspace import shipped_solutions
from minejudge.results import store
from minejudge.results.model import Report
from minejudge.timing.compare import compare

BUSY_PROCESSES = 6
SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**5))"
SLOWED = """
import time  # {comment}
def update_board(board, click, solve=update_board):
    start = time.thread_time()
    answer = solve(board, click)
    end = start + (time.thread_time() - start) * {factor}
    while time.thread_time() < end:
        pass
    return answer
"""
COMMANDS = {"bare": ["run"], "bench": ["bench"], "quick": ["bench", "--quick"]}
CHANGED = ("faster", "slower")

Finding = tuple[str, bool]  # A row's change, and whether it is conclusive.


def plant(folder: Path, factor: float) -> Path:
    """Copy the shipped solutions, each with a busy loop to take `factor` times as long."""
    folder.mkdir(exist_ok=True)
    for path in shipped_solutions():
        slowed = SLOWED.format(factor=factor, comment=folder.name)
        (folder / path.name).write_text(path.read_text() + slowed)
    return folder


@contextmanager
def load(is_busy: bool) -> Iterator[None]:
    """Keep the machine busy. Each process has its own session, or Linux would group them."""
    command = [sys.executable, "-c", SPIN]
    count = BUSY_PROCESSES if is_busy else 0
    spinners = [subprocess.Popen(command, start_new_session=True) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def show(label: str, findings: Iterable[Finding], wanted: tuple[str, ...]) -> None:
    if rows := list(findings):
        hits = sum(change in wanted for change, _ in rows) / len(rows)
        unsure = sum(not conclusive for _, conclusive in rows) / len(rows)
        print(f"{label}: {hits:.1%} of {len(rows):,} rows; cannot tell {unsure:.1%}", flush=True)


def make(folder: Path, kind: str, factor: float, is_busy: bool, run: int) -> Report:
    path = folder / f"{kind}-{factor}-{'busy' if is_busy else 'quiet'}-{run}.json"
    if not path.exists():
        with load(is_busy):
            solutions = plant(folder / path.stem, factor)
            judge(*COMMANDS[kind], solutions, "--no-save", "--json", path)
    return store.load(path)


def reports(folder: Path, kind: str, runs: int, busy_runs: int) -> None:
    made: dict[tuple[float, bool], list[Report]] = {}
    for run, is_busy, factor in product(range(runs), (False, True), (1.0, 1.25)):
        group = made.setdefault((factor, is_busy), [])
        if not is_busy or run < busy_runs:
            group.append(make(folder, kind, factor, is_busy, run))
    plain, slow, busy_plain, busy_slow = (made[f, b] for b in (False, True) for f in (1.0, 1.25))
    for label, pairs, wanted in [
        (
            "quiet, equal, called changed",
            [*combinations(plain, 2), *combinations(slow, 2)],
            CHANGED,
        ),
        ("quiet, 25% slower, caught", [*product(plain, slow)], ("slower",)),
        (
            "busy, equal, called changed",
            [*product(plain, busy_plain), *product(busy_slow, slow)],
            CHANGED,
        ),
        (
            "busy, 25% slower, caught",
            [*product(plain, busy_slow), *product(busy_plain, slow)],
            ("slower",),
        ),
    ]:
        rows = (row for old, new in pairs for row in compare(old, new, "", "").rows)
        show(f"{kind}, {label}", ((row.change, row.conclusive) for row in rows), wanted)


def races(folder: Path, runs: int, is_busy: bool) -> None:
    for label, factor, wanted in [
        ("equal, called changed", 1.0, CHANGED),
        ("25% slower, caught", 1.25, ("slower",)),
    ]:
        old, new = plant(folder / "old", 1.0), plant(folder / "new", factor)
        findings: list[Finding] = []
        with load(is_busy):
            for _, path in product(range(runs), shipped_solutions()):
                said = judge("compare", old / path.name, new / path.name, "--json", "-")
                findings += [(row["change"], row["conclusive"]) for row in json.loads(said)["rows"]]
        show(f"race, {'busy' if is_busy else 'quiet'}, {label}", findings, wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=[*COMMANDS, "race"])
    parser.add_argument("--runs", type=int, default=3, help="of each kind, on a quiet machine")
    parser.add_argument("--busy-runs", type=int, default=1, help="of each kind, on a busy one")
    parser.add_argument("--keep", type=Path, help="keep the reports here, and reuse those found")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        if args.kind == "race":
            races(folder, args.runs, is_busy=False)
            races(folder, args.busy_runs, is_busy=True)
        else:
            reports(folder, args.kind, args.runs, args.busy_runs)


if __name__ == "__main__":
    main()
