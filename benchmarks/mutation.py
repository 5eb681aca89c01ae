"""Do the stored cases alone kill every mutant of the basic solutions that behaves differently?

Needs the `mutation` extra. A survivor counts as equivalent if it also passes the whole sweep and
5,000 boards of the extended suite. The standard cases are held to the same test by themselves.
"""

import difflib
import json
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

from cosmic_ray import mutating, plugins

from benchmarks import BASIC, SOLUTIONS, judge
from minejudge.files import case_files
from minejudge.files.workspace import shipped_cases
from minejudge.kata.board import Position
from minejudge.kata.cases import Case, solved


def mutants(source: str) -> Iterator[str]:
    for name in plugins.operator_names():
        operator = plugins.get_operator(name)
        if not operator.arguments():
            for occurrence in count():
                if (mutant := mutating.mutate_code(source, operator(), occurrence)) is None:
                    break
                yield mutant


def wild_cases() -> Iterator[Case]:
    rng = Random(1)
    for _ in range(5000):
        rows, cols = rng.randint(1, 7), rng.randint(1, 7)
        symbols = "E" * rng.randint(2, 40) + "MXB18"
        board = tuple("".join(rng.choices(symbols, k=cols)) for _ in range(rows))
        yield solved("wild", Position(board, (rng.randrange(rows), rng.randrange(cols))))


def accepted(paths: set[Path], *options: object) -> set[Path]:
    limits = ("--time-limit", 0.5, "--memory-limit", 300)
    report = json.loads(judge("grade", *paths, *options, *limits, "--json", "-"))
    return {Path(result["path"]) for result in report["solutions"] if result["verdict"] == "AC"}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        originals: dict[Path, str] = {}
        for name in BASIC:
            source = (SOLUTIONS / f"{name}.py").read_text()
            for number, mutant in enumerate(dict.fromkeys(mutants(source))):
                (path := Path(scratch, f"{name}_{number}.py")).write_text(mutant)
                originals[path] = source
        (wild := Path(scratch, "wild.json")).write_text(case_files.render(list(wild_cases())))
        stored = [option for path in shipped_cases() for option in ("--cases", path)]

        pass_standard = accepted(set(originals), *stored)
        pass_all = accepted(pass_standard, *stored, "--strict")
        missed = (pass_standard - accepted(pass_standard)) | (
            pass_all - accepted(pass_all, "--cases", wild)
        )
        for path in sorted(missed):
            lines = difflib.ndiff(originals[path].splitlines(), path.read_text().splitlines())
            print(path.stem, *(line for line in lines if line[0] in "+-"), sep="\n")
    print(
        f"{len(originals)} mutants: {len(originals) - len(pass_all)} killed by the stored cases, "
        f"{len(pass_all - missed)} equivalent, {len(missed)} missed"
    )
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
