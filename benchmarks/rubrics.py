"""How much longer `mark --rubric rules` takes than `cases`, for a class of 100."""

import os
import sys
import tempfile
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from time import perf_counter, sleep

import psutil

from benchmarks import ROOT

STUDENTS = 100
SHIPPED = ("stack_dfs", "iterative_bfs", "recursive_dfs")


def write_class(folder: Path) -> None:
    """Write a class's files, a third of them wrong. All differ, so no build is shared."""
    right = cycle(ROOT / "solutions" / f"{name}.py" for name in SHIPPED)
    attempts = (ROOT / "tests" / "fixtures" / "attempts").iterdir()
    wrong = cycle(sorted(file for file in attempts if file.suffix != ".tsv"))
    for number in range(STUDENTS):
        path = next(wrong if number % 3 == 1 else right)
        comment = "#" if path.suffix == ".py" else "//"
        text = f"{path.read_text('utf-8')}\n{comment} {folder} {number}\n"
        (folder / f"student{number}{path.suffix}").write_text(text, "utf-8")


def measure(rubric: str) -> float:
    with tempfile.TemporaryDirectory() as scratch, open(os.devnull, "w") as nowhere:
        write_class(Path(scratch))
        command = [
            sys.executable,
            str(ROOT / "judge.py"),
            "mark",
            scratch,
            "--no-save",
            "--fresh",
            "--rubric",
            rubric,
        ]
        start, peak, process = perf_counter(), 0, psutil.Popen(command, stdout=nowhere)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            sleep(0.2)
    print(f"{rubric}: {perf_counter() - start:.0f} s, {peak / 2**20:.0f} MB", flush=True)
    return perf_counter() - start


if __name__ == "__main__":
    print(f"{measure('rules') / measure('cases'):.2f} times as long")
