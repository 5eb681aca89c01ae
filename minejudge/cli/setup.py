"""`init` and `selftest`."""

import sys
from pathlib import Path

import click

from minejudge.cli import options, output
from minejudge.files import writing
from minejudge.files.workspace import Workspace, shipped_cases, shipped_solutions
from minejudge.kata.english import plural
from minejudge.kata.errors import InputError
from minejudge.languages.language import RULES
from minejudge.languages.registry import LANGUAGES
from minejudge.launcher import wait_for
from minejudge.runner.limits import Limits
from minejudge.views.words import PARTS_OF_A_MARK, quoted

# A later argument overrides these, so `-n 0` runs the tests one by one.
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", "--benchmark-disable")
HANDOUT = Path(__file__).parents[1] / "marking/templates/handout.md"
QUICK_TIER = ("-m", "not slow")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option("--student", is_flag=True, help="A handout: a stub, the cases and a README.")
@options.language
@click.pass_obj
def init(workspace: Workspace, /, folder: Path, student: bool, language: str | None) -> None:
    """Write the shipped solutions and cases to DIR. Files that are there already are kept."""
    out, written = output.terminal(), 0
    shipped = shipped_cases() if student else shipped_solutions() + shipped_cases()
    contents = {Path(*path.parts[-2:]): path.read_bytes() for path in shipped}
    if student:
        chosen = LANGUAGES[language or "python"]
        stub = Path("solutions", f"solution{chosen.suffixes[0]}")
        readme = _handout(stub)
        contents |= {stub: chosen.stub(False).encode(), Path("README.md"): readme.encode()}
    for name, content in contents.items():
        target = folder / name
        if writing.create(target, content):
            written += 1
        else:
            out.say(f"Kept {target}: it exists already.", "dim")
    place = quoted(str(folder))
    command = (
        f"{workspace.program} {place}" if workspace.is_checkout else f"cd {place} && minejudge"
    )
    out.say(f"Wrote {plural(written, 'file')} to {folder}. Next:\n  {command}")


def _handout(stub: Path) -> str:
    from minejudge.marking.rubric import Rubric
    from minejudge.marking.scoring import MAX_WITHOUT_ACCEPTANCE

    rubric = Rubric(by_rules=True)
    rows = (f"| {PARTS_OF_A_MARK[rule]} | {points} |" for rule, points in rubric.weights.items())
    return HANDOUT.read_text("utf-8").format(
        rules=RULES,
        file=stub.as_posix(),
        most=MAX_WITHOUT_ACCEPTANCE,
        points="\n".join(rows),
        slip=f"{rubric.slip:g}",
        seconds=f"{Limits.seconds:g}",
    )


@click.command(
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.option("--all", "with_slow", is_flag=True, help="Run the slow tests too.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[PYTEST_ARGS]...")
@click.pass_obj
def selftest(workspace: Workspace, /, with_slow: bool, arguments: tuple[str, ...]) -> int:
    """Run the project's quick tests, in parallel. Further arguments go to pytest."""
    if not workspace.is_checkout:
        raise InputError("selftest needs a checkout of the project: python judge.py selftest")
    tier = () if with_slow else QUICK_TIER
    return wait_for(
        [sys.executable, "-m", "pytest", "--minejudge-shipped", *IN_PARALLEL, *tier, *arguments],
        workspace.root,
    )
