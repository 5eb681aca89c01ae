"""The game at a prompt: the classic one, and the modern one for where there is no full screen."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from minejudge.kata.board import Cell, shape
from minejudge.play.game import IllegalMoveError
from minejudge.play.session import Session
from minejudge.views import words
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_boards

HELP = """\
LINE COLUMN    open a cell, or chord a number whose mines are all flagged
f LINE COLUMN  put a flag on a cell, or take it off
t tip, u undo, n new game, h help, q quit"""

T = TypeVar("T")

_CLASSIC_LOOKS = {"E": "_", "B": "0", "M": "*", "X": "*"}
_MODERN_LOOKS = {"E": "_", "B": ".", "M": "*"}


def play_classic(session: Session) -> None:
    with suppress(EOFError):
        while not session.game.over:
            print(f"\nTurn {session.game.clicks + 1}\n{_draw(session, _CLASSIC_LOOKS)}")
            session.open(_ask_hidden_cell(session))
        print(f"\n{_draw(session, _CLASSIC_LOOKS)}")
        if session.game.won:
            print(f"Congratulations, you cleared the board in {session.game.clicks} turns")
        else:
            print("You hit a mine. Game over.")


def _ask_hidden_cell(session: Session) -> Cell:
    rows, cols = shape(session.game.board)

    def ask_line() -> tuple[int, int | None]:
        typed = _words(_ask("Line: "))
        if len(typed) == 2:
            return _index(typed[0], "line", rows), _index(typed[1], "column", cols)
        return _index(" ".join(typed), "line", rows), None

    while True:
        row, col = _until_valid(ask_line)
        if col is None:
            col = _until_valid(lambda: _index(_ask("Column: ").strip(), "column", cols))
        if session.game.is_hidden((row, col)):
            return row, col
        print("That cell is already shown. Choose another.")


def _until_valid(ask: Callable[[], T]) -> T:
    while True:
        try:
            return ask()
        except IllegalMoveError as error:
            print(error)


def play_modern(session: Session) -> None:
    print(HELP)
    with suppress(EOFError):
        while not session.game.over:
            game = session.game
            print(f"\nMines left: {game.mines_left}\n{_draw(session, _MODERN_LOOKS)}")
            if session.tip:
                Terminal().say(f"{session.tip.words} (> marks the cell, # the numbers.)")
            if not _until_valid(lambda: _take_turn(session)):
                break
        else:
            print(f"\n{_draw(session, _MODERN_LOOKS)}\n{session.ending()}")
    if session.referee:
        print(words.one_line(session.referee.score))


def _take_turn(session: Session) -> bool:
    """Read one move and make it. Return False if the player quits."""
    rows, cols = shape(session.game.board)
    match _words(_ask("Move: ").lower()):
        case ["q" | "quit"]:
            return False
        case ["u" | "undo"]:
            session.undo()
        case ["t" | "tip"]:
            session.ask_for_a_tip()
        case ["n" | "new"]:
            if not session.is_in_progress or _agrees("Throw this game away?"):
                session.new_game()
        case ["f" | "flag", line, column]:
            session.flag((_index(line, "line", rows), _index(column, "column", cols)))
        case [line, column] if line not in ("f", "flag"):
            session.open((_index(line, "line", rows), _index(column, "column", cols)))
            _consult_referee(session)
        case _:
            raise IllegalMoveError(HELP)
    return True


def _consult_referee(session: Session) -> None:
    if session.referee and (dispute := session.referee.check(session.game.asked)):
        out = Terminal()
        out.say(f"\n{words.one_line(dispute.title)}", "bold red")
        show_boards(out, dispute.failed_case.failure())
        out.say(
            f"{words.sentence(dispute.failed_case.message)} (Code counts rows and columns from 0.)"
        )
        with suppress(EOFError):
            if _agrees("Save this position as a case?"):
                out.say(session.referee.save(dispute))
        out.say("The game carries on from the right board.")


def _agrees(question: str) -> bool:
    return _ask(f"{question} [y/N] ").strip().lower() in ("y", "yes")


def _ask(question: str) -> str:
    try:
        return input(question)
    except UnicodeDecodeError:
        return "?"
    except (EOFError, KeyboardInterrupt):
        print()
        raise


def _words(line: str) -> list[str]:
    return line.replace(",", " ").split()


def _index(text: str, axis: str, most: int) -> int:
    if not re.fullmatch(r"[-+]?\d{1,99}", text):
        raise IllegalMoveError(f"{text[:20]!r} is not a number. Give a {axis} from 1 to {most}.")
    if not 1 <= int(text) <= most:
        raise IllegalMoveError(f"{text[:20]} is out of range. Give a {axis} from 1 to {most}.")
    return int(text) - 1


def _draw(session: Session, looks: dict[str, str]) -> str:
    """Draw the board. Two-digit column numbers take two lines, so that expert fits 80 columns."""
    rows, cols = shape(session.game.board)
    margin, numbers = len(str(rows)), range(1, cols + 1)
    heads = [[str(n % 10) for n in numbers]]
    if cols > 9:
        heads.insert(0, [str(n // 10 or " ") for n in numbers])
    lines = [f"{'':{margin}}  {' '.join(head)}" for head in heads]
    tip = session.tip
    marks = dict.fromkeys(tip.numbers, "#") | {tip.cell: ">"} if tip else {}
    for r in range(rows):
        seen = ((marks.get((r, c), " "), session.look((r, c))) for c in range(cols))
        lines.append(
            f"{r + 1:{margin}} {''.join(mark + looks.get(look, look) for mark, look in seen)}"
        )
    return "\n".join(lines)
