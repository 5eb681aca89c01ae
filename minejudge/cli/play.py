"""`play`."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import click

from minejudge.cli import options
from minejudge.cli.judging import Flags
from minejudge.cli.workspace import Workspace, shown
from minejudge.kata import files, paste
from minejudge.kata.board import count, shape
from minejudge.kata.files import InputError, blaming
from minejudge.kata.game import MAX_SIDE, PRESETS, Game, open_block
from minejudge.kata.rules import reveal
from minejudge.play import prompt
from minejudge.play.referee import Referee
from minejudge.play.session import Session
from minejudge.runner.child import StoppedError
from minejudge.runner.runner import Runner

side = click.IntRange(1, MAX_SIDE)


@click.command(short_help="Play Minesweeper, or let a solution drive it.")
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    metavar="NAME",
    help="beginner (the default), intermediate or expert.",
)
@click.option("--rows", type=side, metavar="N", help="In place of the preset's.")
@click.option("--cols", type=side, metavar="N", help="In place of the preset's.")
@click.option("--mines", type=click.IntRange(0), metavar="N", help="Default: the preset's share.")
@click.option("--seed", type=int, metavar="N", help="Repeat a game, given the same first click.")
@click.option(
    "--board", type=click.Path(path_type=Path), metavar="FILE", help="Play this grid of E and M."
)
@click.option("--plain", is_flag=True, help="Play at a prompt, not full screen.")
@click.option("--classic", is_flag=True, help="The console game: 8x8, 3x3 blocks, no cascade.")
@click.option(
    "--solution", metavar="PATH", help="Send each click through this solution, and check it."
)
@options.limits()
@click.pass_obj
def play(
    workspace: Workspace,
    /,
    preset: str | None,
    rows: int | None,
    cols: int | None,
    mines: int | None,
    seed: int | None,
    board: Path | None,
    plain: bool,
    classic: bool,
    solution: str | None,
    **limits: Any,
) -> int:
    """Play Minesweeper with the mouse or the keyboard."""
    if (board or classic) and any(value is not None for value in (preset, rows, cols, mines)):
        fixed = "--board" if board else "--classic"
        raise click.UsageError(
            f"{fixed} sets the size and the mines: drop --preset, --rows, --cols and --mines."
        )
    if classic and solution:
        raise click.UsageError("--classic has no cascade, so a solution cannot drive it.")
    deal: Callable[[int], Game] = Game.classic
    if board:
        deal = _fixed(board, classic)
    elif not classic:
        height, width, usual = PRESETS[preset or "beginner"]
        rows, cols = rows or height, cols or width
        share = min(round(usual * rows * cols / (height * width)), Game.most_mines(rows, cols))
        deal = partial(Game.modern, rows, cols, share if mines is None else mines)

    session = Session(deal, int.from_bytes(os.urandom(2)) if seed is None else seed)
    with ExitStack() as stack:
        if solution:
            runner = stack.enter_context(
                Runner(workspace.find_one(solution), Flags(**limits).limits)
            )
            try:
                runner.load()
            except StoppedError as stop:
                raise InputError(f"{shown(runner.solution.path)}: {stop.message}") from None
            session.referee = Referee(runner, workspace.own_cases)
        if classic:
            prompt.play_classic(session)
        elif plain or not (sys.stdin.isatty() and sys.stdout.isatty()):
            prompt.play_modern(session)
        else:
            from minejudge.play.fullscreen import Minesweeper

            (app := Minesweeper(session)).run()
            return app.return_code or 0
    return 0


def _fixed(path: Path, classic: bool) -> Callable[[int], Game]:
    text = files.read_text(path, paste.MAX_BYTES)
    with blaming(path):
        board = paste.parse_layout(text)
        if max(shape(board)) > MAX_SIDE:
            raise InputError(f"a game has at most {MAX_SIDE} cells a side")
        if not count(board, "E"):
            raise InputError("every cell is a mine, so there is nothing to open")
    return lambda _: Game(board, open_block if classic else reveal)
