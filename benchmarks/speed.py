"""How much faster grading is than at another commit: `python -m benchmarks.speed 54fdff5`.

The two take turns, on the same files, each with its bytecode compiled.
"""

import compileall
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import BASIC, ROOT, SOLUTIONS
from benchmarks.judging import measure
from tests.wrong_solutions import WRONG

SUBMISSIONS = 100


def main(revision: str, folder: Path) -> None:
    other = folder / "other"
    subprocess.run(["git", "clone", "--quiet", ROOT, other], check=True)
    subprocess.run(["git", "-C", other, "checkout", "--quiet", revision], check=True)
    for checkout in other, ROOT:
        compileall.compile_dir(checkout / "minejudge", quiet=2)
    (course := folder / "course").mkdir()
    for number in range(SUBMISSIONS):
        source = (SOLUTIONS / f"{BASIC[number % 3]}.py").read_text()
        (course / f"{number}.py").write_text(f"{source}\nSTUDENT = {number}\n")
    endless = folder / "endless.py"
    endless.write_text(WRONG["recursion goes into revealed cells"].source)

    for label, path, rounds in [
        ("a full grade of iterative_bfs", SOLUTIONS / "iterative_bfs.py", 11),
        ("endless recursion", endless, 3),
        (f"{SUBMISSIONS} submissions", course, 1),
    ]:
        runs = [
            [measure(sys.executable, each / "judge.py", "grade", path) for each in (other, ROOT)]
            for _ in range(rounds)
        ]
        then, now = (median(run[side][0] for run in runs) for side in (0, 1))
        memory = f"{runs[-1][0][1]:.0f} -> {runs[-1][1][1]:.0f} MB"
        print(f"{label}: {then:.2f} -> {now:.2f} s ({then / now:.2f}x), {memory}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
