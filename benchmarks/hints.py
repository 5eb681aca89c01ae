"""How true the hints are: `python -m benchmarks.hints [--seed N] [--programs N]`.

It grades generated programs with one or two planted faults, and holds each hint against them.
"""

import argparse
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from minejudge.files.workspace import Workspace
from minejudge.grading.plan import GradingOptions
from minejudge.grading.slots import WorkerSlots
from minejudge.judging.judge import judge_alone
from minejudge.reading.source import Source
from tests.generated_programs import SUFFIXES, drawn

CAUSE, NONE, FALSE, HARMLESS = "names a cause", "has no hint", "false or a symptom", "accepted"


class Graded(NamedTuple):
    language: str
    kind: str
    account: str


def graded(seed: str, folder: Path) -> Graded:
    rng = Random(seed)
    program = drawn(rng, rng.choice([1, 2]))
    (path := folder / f"{seed}{program.suffix}").write_text(program.text, "utf-8")
    plan = GradingOptions().plan(Workspace(folder, is_checkout=False))
    result = judge_alone(Source.at(path), replace(plan, slots=WorkerSlots(1)))
    mistake = result.explanation.mistake
    kind = CAUSE if program.is_named_by(mistake) else FALSE if mistake else NONE
    account = f"{path.name} {result.verdict} {program.faults}: {result.explanation.diagnosis}"
    return Graded(program.language, HARMLESS if result.is_accepted else kind, account)


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--programs", type=int, default=1000)
    parser.add_argument("--keep", type=Path, default=scratch, help="a folder for the programs")
    asked = parser.parse_args()
    seeds = [f"{asked.seed}_{number}" for number in range(asked.programs)]
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(graded, seeds, [asked.keep] * len(seeds)))
    for kind in NONE, FALSE:
        print(*sorted(f"{kind}: {one.account}" for one in results if one.kind == kind), sep="\n")
    for language in *SUFFIXES, "all":
        counts = Counter(one.kind for one in results if language in (one.language, "all"))
        print(language, *(f"{kind}: {counts[kind]};" for kind in (CAUSE, NONE, FALSE, HARMLESS)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
