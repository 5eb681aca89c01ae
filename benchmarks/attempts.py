"""The help that attempts with several faults get: `python -m benchmarks.attempts HALF [rounds]`.

HALF is `seen` or `unseen`. Each hint is printed beside the faults, as only a reader can tell
whether it is true. With `rounds`, each finished attempt follows `explain` as far as that goes.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import judge
from benchmarks.slips import FIXTURES, faulty_lines

MAX_ROUNDS = 6


class Attempt(NamedTuple):
    path: Path
    faulty: set[int]
    faults: list[str]

    @property
    def is_finished(self) -> bool:
        return not any(fault.startswith("!") for fault in self.faults)


def attempts(folder: Path, half: str) -> Iterator[Attempt]:
    lines = (FIXTURES / "attempts_in_styles.txt").read_text("utf-8").splitlines()
    numbered = list(enumerate(line for line in lines if not line.startswith("#")))
    for number, line in numbered[half == "unseen" :: 2]:
        name, *faults = line.split(" :: ")
        wrong = right = (FIXTURES / "styles" / name).read_text("utf-8")
        for fault in faults:
            old, new = fault.removeprefix("!").split(" => ")
            pattern = re.escape(old).replace("¶", r"\s+").replace("…", ".*?")
            wrong, count = re.subn(pattern, new, wrong, count=1, flags=re.DOTALL)
            assert count, fault
        (path := folder / f"{number}_{name}").write_text(wrong, "utf-8")
        yield Attempt(path, faulty_lines(wrong, right), faults)


def show_hints(chosen: list[Attempt]) -> None:
    report = json.loads(judge("grade", *(attempt.path for attempt in chosen), "--json", "-"))
    results = {Path(result["path"]).name: result for result in report["solutions"]}
    hinted = located = 0
    for path, faulty, faults in chosen:
        result = results[path.name]
        shown = {result["line"], *(clue["line"] for clue in result["clues"] + result["warnings"])}
        hinted += bool(result["diagnosis"])
        located += not faulty.isdisjoint(shown)
        print(f"{path.name}: {result['verdict']}, faulty {sorted(faulty)}, shown {shown}")
        print(f"  faults: {' | '.join(faults)}\n  hint: {result['diagnosis']}")
    print(f"Of {len(chosen)}: {hinted} have a hint, and {located} a faulty line among those shown")


def follows_explain(path: Path) -> bool:
    for _ in range(MAX_ROUNDS):
        [result] = json.loads(judge("explain", path, "--json", "-"))["solutions"]
        change = result["repair"] or (result["first_step"] or {}).get("change")
        if not change:
            break
        print(f"  {path.name}: {re.findall(r'(?m)^[+] +(.*)', change['diff'])}", flush=True)
        if result["repair"]:
            return True
        subprocess.run(["patch", "--silent", path], input=change["diff"], text=True, check=True)
    print(f"  {path.name}: stuck", flush=True)
    return False


def main(folder: Path) -> None:
    chosen = list(attempts(folder, sys.argv[1]))
    if "rounds" not in sys.argv:
        show_hints(chosen)
        return
    finished = [attempt.path for attempt in chosen if attempt.is_finished]
    print(f"Of {len(finished)} finished ones, {sum(map(follows_explain, finished))} get accepted")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
