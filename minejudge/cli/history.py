"""`history`."""

import sys
from pathlib import Path

import click

from minejudge.cli import options, output
from minejudge.files import inputs
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.english import plural
from minejudge.kata.errors import InputError
from minejudge.reading.source import Source
from minejudge.results import store
from minejudge.results.solution import SolutionResult
from minejudge.timing.compare import Side
from minejudge.timing.history import Past, as_it_was_saved, distinct, named, versions_of
from minejudge.views import history as views
from minejudge.views import words


@click.command()
@click.argument("name", required=False)
@click.argument("later", required=False, type=click.IntRange(1), metavar="[M]")
@click.option("--show", type=int, metavar="N", help="Print version N, exactly.")
@click.option(
    "--diff", type=int, metavar="N", help="Show what changed from version N to M, or to now."
)
@click.option(
    "--json",
    "json_file",
    type=options.Output(is_json=True),
    is_flag=False,
    flag_value="-",
    metavar="[FILE]",
    help="Write the versions as JSON; with no FILE, print them alone.",
)
@options.gathered
def history(
    workspace: Workspace,
    /,
    name: str | None,
    later: int | None,
    show: int | None,
    diff: int | None,
    json_file: Path | None,
) -> None:
    """Show each version of a solution that a saved report holds, and which is fastest.

    A version is numbered by its report, and can be run as NAME@N. With no NAME, list the solutions
    that have a history.
    """
    asked = [value for value in (show, diff, json_file) if value is not None]
    if len(asked) > 1 or (later and diff is None):
        raise click.UsageError("Give one of --show N, --diff N [M] and --json.")
    if name is None:
        if (show, diff) != (None, None):
            raise click.UsageError("--show and --diff need a solution's NAME.")
        return _list_solutions(workspace, json_file)
    past, now = named(workspace, name)
    sides = past.of(now)
    if show is not None:
        return _show(_in_report(sides, show, name))
    if diff is not None:
        old, file = _in_report(sides, diff, name), Source.at(Path(now.file.path))
        if not later and file.problem:
            raise InputError(f"{shown(file.path)}: {file.problem}; give a second version")
        new = _in_report(sides, later, name).timing.sources if later else file.snapshot()
        labels = f"(version {diff})", f"(version {later})" if later else "(now)"
        return _print_code(views.diff(old.timing.sources, new, labels).encode(errors="replace"))
    return _list_versions(workspace, past, now, json_file)


def _list_solutions(workspace: Workspace, json_file: Path | None) -> None:
    past = Past(store.saved(workspace.reports), lambda *_: True)
    counts = [(one, len(distinct(past.of(one)))) for one in past.latest()]
    counts.sort(key=lambda found: found[0].name)
    found = [{"name": one.name, "path": one.file.path, "versions": count} for one, count in counts]
    output.write_json(json_file, {"solutions": found})
    out = output.terminal(json_file)
    if counts:
        rows = ([one.name, str(count), shown(Path(one.file.path))] for one, count in counts)
        out.table(["solution", ">versions", "file"], rows)
        out.say(f"To see one: {workspace.program} history NAME", "dim")
    else:
        out.say(f"No solution has a history yet. Each run of `{workspace.program}` adds to it.")
    _name_the_unreadable(past)


def _list_versions(
    workspace: Workspace, past: Past, now: SolutionResult, json_file: Path | None
) -> None:
    versions = versions_of(past.of(now))
    output.write_json(json_file, {"solution": now.name, "versions": versions})
    if json_file != output.STDOUT:
        out, name = output.terminal(), words.quoted(words.one_line(now.name))
        out.say(words.one_line(views.heading(now.name)), "bold")
        print(words.safe("\n".join(views.as_lines(versions))))
        out.say(views.LEGEND, "dim", hang=2)
        out.say("To see what has changed since a version, or to get it back:", "dim")
        for flag in "--diff N", "--show N":
            out.verbatim(f"{workspace.program} history {name} {flag}", indent=2)
    _name_the_unreadable(past)


def _name_the_unreadable(past: Past) -> None:
    for message in past.unreadable:
        print(words.safe(f"Left out of the history: {message}"), file=sys.stderr)


def _in_report(sides: dict[int, Side], number: int, name: str) -> SolutionResult:
    result = sides[number].result if number in sides else None
    if result is None:
        numbers = ", ".join(map(str, list(distinct(sides))[-10:]))
        raise InputError(f"{name}: has no version {number}; the latest are {numbers}")
    if not result.timing.sources:
        raise InputError(f"{name}: report {number} does not hold its code")
    return result


def _show(result: SolutionResult) -> None:
    _print_code(as_it_was_saved(result))
    if helpers := list(result.timing.sources)[1:]:
        said = f"It used {plural(len(helpers), 'helper file')} too, which --diff covers."
        print(said, file=sys.stderr)


def _print_code(data: bytes) -> None:
    """Write code exactly, except that a terminal gets no control characters."""
    if sys.stdout.isatty():
        print(words.safe(inputs.decode(data)), end="")
    else:
        output.write_bytes(data)
