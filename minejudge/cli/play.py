"""`play`."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from minejudge.cli import options
from minejudge.files import inputs, paste
from minejudge.files.workspace import Workspace, shown
from minejudge.grading.plan import GradingOptions
from minejudge.kata.board import Grid, count, shape
from minejudge.kata.english import plural
from minejudge.kata.errors import InputError, errors_about
from minejudge.kata.rules import reveal
from minejudge.play import prompt
from minejudge.play.game import MAX_SIDE, PRESETS, Game, IllegalMoveError, open_block
from minejudge.play.session import Referee, Session
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.runner.outcome import StoppedError

side = click.IntRange(1, MAX_SIDE)


Deal = Callable[[int], Game]


class GameOptions(NamedTuple):
    preset: str | None
    rows: int | None
    cols: int | None
    mines: int | None
    no_guess: bool
    board: Path | None
    classic: bool

    def deal(self) -> Deal:
        preset, rows, cols, mines, no_guess, board, classic = self
        if not (board or classic):
            return modern(preset or "beginner", rows, cols, mines, no_guess)
        if any(value is not None for value in (preset, rows, cols, mines)):
            flag = "--board" if board else "--classic"
            raise click.UsageError(
                f"{flag} sets the size and the mines: drop --preset, --rows, --cols and --mines."
            )
        if no_guess:
            raise click.UsageError("--no-guess lays its own mines: drop --board and --classic.")
        if board is None:
            return Game.classic
        text = inputs.read_text(board, paste.MAX_BYTES)
        with errors_about(board):
            return fixed(paste.parse_layout(text), classic)


@click.command()
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    metavar="NAME",
    help="beginner (the default), intermediate or expert.",
)
@click.option("--rows", type=side, metavar="N", help="In place of the preset's.")
@click.option("--cols", type=side, metavar="N", help="In place of the preset's.")
@click.option("--mines", type=click.IntRange(0), metavar="N", help="Default: the preset's share.")
@click.option("--no-guess", is_flag=True, help="Deal a board that logic alone can clear.")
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
@options.gathered
def play(
    workspace: Workspace,
    /,
    game: GameOptions,
    seed: int | None,
    plain: bool,
    solution: str | None,
    grading: GradingOptions,
) -> int:
    """Play Minesweeper with the mouse or the keyboard."""
    if game.classic and solution:
        raise click.UsageError("--classic has no cascade, so a solution cannot drive it.")
    deal = game.deal()
    if sys.__stdin__ is None:
        raise InputError("standard input: is closed, so no move can be read")
    session = Session(deal, int.from_bytes(os.urandom(2)) if seed is None else seed)
    if game.no_guess:
        refuse_if_too_dense(session.game)
    with ExitStack() as stack:
        if solution:
            source = Source(options.find_one(workspace, solution))
            runner = stack.enter_context(Build(source, grading.limits).runner())
            try:
                runner.load()
            except StoppedError as stop:
                raise InputError(f"{shown(source.path)}: {stop}") from None
            session.referee = Referee(source.name, runner, workspace.own_cases)
        if game.classic:
            prompt.play_classic(session)
        elif plain or not (sys.stdin.isatty() and sys.stdout.isatty()):
            prompt.play_modern(session)
        else:
            from minejudge.play.fullscreen import Minesweeper

            app = Minesweeper(session)
            app.run()
            return app.return_code or 0
    return 0


def modern(
    preset: str, rows: int | None, cols: int | None, mines: int | None, needs_no_guess: bool = False
) -> Deal:
    """Choose a modern game. By default, any size has the preset's share of mines."""
    usual_rows, usual_cols, usual_mines = PRESETS[preset]
    rows, cols = rows or usual_rows, cols or usual_cols
    if mines is None:
        share = round(usual_mines * rows * cols / (usual_rows * usual_cols))
        mines = min(share, Game.most_mines(rows, cols))
    return partial(Game.modern, rows, cols, mines, needs_no_guess=needs_no_guess)


def refuse_if_too_dense(game: Game) -> None:
    """Raise InputError before play begins if a trial click finds no board that logic can clear."""
    rows, cols = shape(game.board)
    try:
        game.open((rows // 2, cols // 2))
    except IllegalMoveError:
        raise InputError(
            f"--no-guess: {plural(game.unlaid, 'mine')} on {rows}x{cols} cells are too dense: no "
            "board was found that logic alone can clear; lower --mines"
        ) from None


def fixed(board: Grid, is_classic: bool) -> Deal:
    if max(shape(board)) > MAX_SIDE:
        raise InputError(f"a game has at most {MAX_SIDE} cells a side")
    if not count(board, "E"):
        raise InputError("every cell is a mine, so there is nothing to open")
    return lambda _: Game(board, open_block if is_classic else reveal)
