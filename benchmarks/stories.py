"""How many solutions can be followed, and how often a story shows the faulty line."""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks import ROOT, judge
from benchmarks.slips import FIXTURES, slipped_files


def followed() -> None:
    folders = (FIXTURES / "styles", ROOT / "solutions", ROOT / "examples")
    paths = [path for folder in folders for path in sorted(folder.glob("*.*"))]
    count = 0
    for path in paths:
        tried = json.loads(judge("try", path, "EEEE/EEEE/EEEM", "--click", "0,0", "--json", "-"))
        writes = {(r, c) for step in tried["steps"] for r, c, _ in step["writes"]}
        count += len(writes) == 11
        if len(writes) != 11:
            print(f"  {path.name}: {tried['verdict']}, {len(writes)} cells", flush=True)
    print(f"Followed, with every write seen: {count} of {len(paths)}")


def located(folder: Path, is_unseen: bool) -> None:
    slips = [slip for slip in slipped_files(folder) if slip.is_unseen == is_unseen]
    report = json.loads(judge("grade", *(slip.path for slip in slips), "--json", "-"))
    results = {Path(solution["path"]).name: solution for solution in report["solutions"]}
    count = 0
    for slip in slips:
        result = results[slip.path.name]
        lines = [clue["line"] for clue in result["clues"]] or [result["line"]]
        count += not slip.faulty.isdisjoint(lines)
        if slip.faulty.isdisjoint(lines) and not is_unseen:
            print(f"  {slip.words} {slip.faulty}: {result['story']} {result['clues']}")
    half = "Unseen" if is_unseen else "Seen"
    print(f"{half} slips with the faulty line among those shown: {count} of {len(slips)}")


if __name__ == "__main__":
    jobs = sys.argv[1:] or ["followed", "seen", "unseen"]
    with tempfile.TemporaryDirectory() as scratch:
        for job in jobs:
            followed() if job == "followed" else located(Path(scratch), job == "unseen")
