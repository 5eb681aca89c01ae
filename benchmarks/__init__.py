"""Scripts that measure the figures in docs/figures.md. Run one with `python -m benchmarks.NAME`."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOLUTIONS = ROOT / "solutions"
BASIC = ("recursive_dfs", "iterative_bfs", "stack_dfs")
JUDGE = [sys.executable, str(ROOT / "judge.py")]


def judge(*arguments: object) -> str:
    """Run the judge and return what it prints. Exit status 2 ends the benchmark."""
    done = subprocess.run([*JUDGE, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode not in (0, 1) or done.stderr:
        sys.exit(done.stderr)
    return done.stdout
