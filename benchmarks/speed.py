"""How long whole commands take: `python -m benchmarks.speed [REVISION]`.

It times HEAD in a clone of its own. Given a revision, the two take turns on the same files.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from uuid import uuid4

from benchmarks import BASIC, ROOT, SOLUTIONS
from benchmarks.judging import measure
from benchmarks.noise import plant
from benchmarks.slips import FIXTURES
from tests.wrong_solutions import WRONG

SUBMISSIONS = 100
NEEDS_A_NEWER_NODE = shutil.ignore_patterns("*.ts")
BEYOND_REPAIR = ("assign_in_if.cpp", "NoFlood.java", "never_pops.py", "three_faults.py")
UNFINISHED = "def update_board(board, click):\n    total = {}\n    return board\n"
ENDLESS_LOOP = """\
def update_board(board, click):
    todo = [click]
    while todo:
        row, col = todo[-1]
        board[row][col] = "B"
    return board
"""


def jobs(folder: Path) -> dict[str, list[object]]:
    (course := folder / "course").mkdir()
    for number in range(SUBMISSIONS):
        source = (SOLUTIONS / f"{BASIC[number % 3]}.py").read_text()
        (course / f"{number}.py").write_text(f"{source}\nSTUDENT = {number}\n")
    (recursion := folder / "recursion.py").write_text(
        WRONG["recursion goes into revealed cells"].source
    )
    (loop := folder / "loop.py").write_text(ENDLESS_LOOP)
    old, equal, slow = (
        plant(folder / name, factor) / "iterative_bfs.py"
        for name, factor in [("old", 1.0), ("equal", 1.0), ("slow", 1.5)]
    )
    slow_to_fail, hints, attempts = (
        shutil.copytree(FIXTURES / name, folder / name)
        for name in ("slow_to_fail", "hints", "several_faults")
    )
    unused = "".join(f"def helper{n}(x):\n    return x + {n}\n\n" for n in range(3000))
    (long_file := folder / "long_file.py").write_text(unused + UNFINISHED.format("0"))
    (long_sum := folder / "long_sum.py").write_text(UNFINISHED.format(" + ".join(["1"] * 900)))
    return {
        "set-up": ["--help"],
        "drivers": [
            "grade",
            shutil.copytree(ROOT / "examples", folder / "examples", ignore=NEEDS_A_NEWER_NODE),
        ],
        "bare": [],
        "one": ["iterative_bfs", "--no-save"],
        "grade": ["grade", "iterative_bfs"],
        "race-gap": ["compare", old, slow],
        "race-equal": ["compare", old, equal],
        "loop": ["grade", loop],
        "recursion": ["grade", recursion],
        "class": ["grade", course],
        **{f"slow-{path.name}": ["grade", path] for path in sorted(slow_to_fail.iterdir())},
        "edited-cpp": ["grade", hints / "uninitialised_count.cpp"],
        "edited-java": ["grade", hints / "ClickStaysHidden.java"],
        "first-cpp": ["grade", ROOT / "examples" / "recursive_dfs.cpp"],
        **{f"no-repair-{name}": ["explain", attempts / name] for name in BEYOND_REPAIR},
        "mark": ["mark", FIXTURES / "marking" / "class", "--rubric", "rules", "--no-save"],
        "long-file": ["explain", long_file],
        "long-sum": ["explain", long_sum],
    }


def clone(revision: str, into: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", ROOT, into], check=True)
    subprocess.run(["git", "-C", into, "checkout", "--quiet", revision], check=True)
    return into


def seconds(checkout: Path, job: str, arguments: list[object]) -> float:
    if job == "set-up":
        shutil.rmtree(checkout / ".venv", ignore_errors=True)
    # Each checkout has a cache of its own, and no build of a solution is found in it.
    is_cold = job in ("first-cpp", "mark")
    os.environ["MINEJUDGE_CACHE"] = str(checkout / ".cache" / (uuid4().hex if is_cold else "kept"))
    for path in arguments:
        if isinstance(path, Path) and path.suffix in (".cpp", ".java") and not is_cold:
            path.write_text(f"{path.read_text()}// {uuid4()}\n")
    python = Path(sys.base_prefix, "bin", "python3")  # One without the dependencies.
    return measure(python, checkout / "judge.py", *arguments)[0]


def main(folder: Path) -> None:
    known = jobs(folder)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision", nargs="?")
    parser.add_argument("--job", action="append", choices=known, help="default: all")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    revisions = [args.revision, "HEAD"] if args.revision else ["HEAD"]
    checkouts = [clone(revision, folder / f"clone{n}") for n, revision in enumerate(revisions)]
    for job in dict.fromkeys(["set-up", "drivers", *(args.job or known)]):
        rounds = 1 if job in ("set-up", "drivers", "class") else args.rounds
        runs = [[seconds(path, job, known[job]) for path in checkouts] for _ in range(rounds)]
        *then, now = map(median, zip(*runs, strict=True))
        beside = "".join(f", against {old:.2f} s ({now / old:.2f} of the time)" for old in then)
        print(f"{job}: {now:.2f} s{beside}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
