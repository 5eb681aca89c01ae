"""How long the judge itself takes, and how its time and memory grow. About ten minutes."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import psutil

from benchmarks import BASIC, JUDGE, SOLUTIONS
from minejudge.files import case_files
from minejudge.files.workspace import shipped_solutions
from minejudge.kata.sweep import seeded_cases
from tests.wrong_solutions import WRONG

BARE_PYTEST = """\
import json, pytest, runpy
solve = runpy.run_path({solution!r})["update_board"]
@pytest.mark.parametrize("case", json.load(open({cases!r}))["cases"])
def test(case):
    answer = solve([list(row) for row in case["board"]], case["click"])
    assert ["".join(row) for row in answer] == case["expected"]
"""


def measure(*command: object) -> tuple[float, float]:
    """Run a command. Return its seconds, and the peak megabytes of its own process."""
    env, start, peak = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=env) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            sleep(0.005)
    if process.returncode not in (0, 1):
        sys.exit(f"{command} ended with {process.returncode}")
    return perf_counter() - start, peak / 2**20


def everyday(folder: Path) -> None:
    cases, test = folder / "cases.json", folder / "test_it.py"
    solution = SOLUTIONS / "iterative_bfs.py"
    cases.write_text(case_files.render(seeded_cases()[:100]))
    test.write_text(BARE_PYTEST.format(solution=str(solution), cases=str(cases)))
    commands: dict[str, list[object]] = {
        "100 cases in bare pytest": [sys.executable, "-m", "pytest", test],
        "100 cases": [*JUDGE, "grade", solution, "--cases", cases],
        **{f"full grade of {name}": [*JUDGE, "grade", name] for name in BASIC},
        "the bare command": [*JUDGE, *shipped_solutions(), "--no-save"],
    }
    rounds = [[measure(*command)[0] for command in commands.values()] for _ in range(7)]
    medians = list(map(median, zip(*rounds, strict=True)))
    for label, seconds in zip(commands, medians, strict=True):
        print(f"{label}: {seconds:.2f} s ({seconds / medians[0]:.2f}x bare pytest)")


def explaining(folder: Path) -> None:
    explained: dict[str, dict[str, float]] = {"up to 9 cells": {}, "larger": {}}
    for name, wrong in WRONG.items():
        (folder / "wrong.py").write_text(wrong.source)
        cells = len(wrong.smallest.split()[0].replace("/", ""))
        seconds, _ = measure(*JUDGE, "grade", folder / "wrong.py")
        explained["up to 9 cells" if cells <= 9 else "larger"][name] = seconds
    for label, times in explained.items():
        print(f"explaining {len(times)} bugs, {label}: median {median(times.values()):.1f} s")
        for name in sorted(times, key=times.__getitem__)[-3:]:
            print(f"  {times[name]:.1f} s: {name}")


def at_scale(folder: Path) -> None:
    for students in 30, 300:
        (course := folder / str(students)).mkdir()
        for number in range(students):
            shutil.copy(SOLUTIONS / f"{BASIC[number % 3]}.py", course / f"{number}.py")
        seconds, megabytes = measure(*JUDGE, "mark", course, "--no-save")
        print(f"marking {students} students: {seconds:.0f} s, {megabytes:.0f} MB")
    for size in 1000, 3000:
        boards = ("--family", "sparse", "--size", size, "--quick", "--budget", 600, "--no-save")
        seconds, megabytes = measure(*JUDGE, "bench", "vectorized", *boards)
        print(f"bench at {size}: {seconds:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        everyday(Path(scratch))
        explaining(Path(scratch))
        at_scale(Path(scratch))
