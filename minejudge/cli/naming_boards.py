"""The ways to name one board on the command line."""

import os
import re
import sys
from difflib import get_close_matches
from pathlib import Path

import click

from minejudge.cli.options import stacked
from minejudge.files import inputs, paste
from minejudge.kata.board import Cell
from minejudge.kata.cases import Case, make_case
from minejudge.kata.errors import InputError, blaming


def _to_click(_: click.Context, __: click.Parameter, text: str | None) -> Cell | None:
    found = re.fullmatch(r"[\[( ]*(-?\d{1,9}) *[, ] *(-?\d{1,9})[\]) ]*", text or "")
    if text is not None and not found:
        raise click.BadParameter(f"{text!r} is not a row and a column, such as 0,2.")
    return (int(found[1]), int(found[2])) if found else None


parameters = stacked(
    click.argument("board", required=False),
    click.option("--click", "cell", metavar="R,C", callback=_to_click, help="Counted from 0."),
    click.option("--case", "name", metavar="NAME", help="A stored case, or one in BOARD."),
)


def pasted(source: Path, cell: Cell | None = None) -> paste.Paste:
    """The cases in a file, or with `-` in what is pasted into the terminal."""
    from_stdin = source == Path("-")
    if from_stdin and sys.stdin.isatty():
        print("Paste, then press Ctrl-D on a new line (Windows: Ctrl-Z, Enter).", file=sys.stderr)
    with blaming("standard input" if from_stdin else source):
        if from_stdin and sys.__stdin__ is None:
            raise InputError("is closed")
        if from_stdin:
            data = inputs.read_limited(sys.stdin.buffer, paste.MAX_BYTES)
        else:
            data = inputs.read_bytes(source, paste.MAX_BYTES)
        return paste.parse(inputs.decode(data), cell)


def named_case(
    board: str | None, cell: Cell | None, name: str | None, stored: list[Case]
) -> Case | None:
    if board is None and name is None:
        if cell:
            raise click.UsageError("--click needs a BOARD or a --case to click on.")
        return None
    if board is None:
        cases = stored
    elif board == "-" or os.path.exists(board):
        cases = pasted(Path(board), cell).cases
    else:
        with blaming(f"{board[:60]}: is no file, and as a board"):
            cases = paste.parse(board, cell).cases
    if name is None and len(cases) > 1:
        print(f"Taking the first of {len(cases)} cases; --case names another.", file=sys.stderr)
    case = cases[0] if name is None else _called(name, cases)
    return make_case(case.name, list(case.position.board), list(cell)) if cell else case


def _called(name: str, cases: list[Case]) -> Case:
    exact = [case for case in cases if case.name == name]
    found = exact[:1] or [case for case in cases if name.lower() in case.name.lower()]
    if len(found) == 1:
        return found[0]
    names = [each.name for each in found] or get_close_matches(name, [c.name for c in cases])
    advice = f"did you mean {' or '.join(map(repr, names[:3]))}?" if names else "see `cases list`"
    raise InputError(
        f"--case {name}: {'several cases have' if found else 'no case has'} that name; {advice}"
    )
