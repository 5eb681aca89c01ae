"""The modern game, full screen."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ScrollableContainer, VerticalScroll
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from minejudge.kata.game import IllegalMoveError
from minejudge.play.field import CELL_WIDTH, Field
from minejudge.play.referee import Dispute
from minejudge.play.session import Session
from minejudge.views import words
from minejudge.views.boards import boards

HELP = """\
Open every cell that has no mine. A digit counts the mines round it.

  arrows, h j k l            move
  space, enter, left click   open a cell
  f, right click             flag a cell, or take the flag off
  t                          a tip: one safe cell, and why
  u                          undo
  n                          new game
  q                          quit

Opening a digit whose mines are all flagged chords it: its other
neighbours open. 3BV is the fewest clicks that could clear the board."""


class Notice(ModalScreen[bool]):
    """A page of text, with the keys that close it on a line of their own."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,space,n,q,question_mark", "dismiss(False)", show=False),
        Binding("y,s", "dismiss(True)", show=False),
    ]

    def __init__(self, text: Text, keys: str) -> None:
        super().__init__()
        self._text, self._keys = text, keys

    def compose(self) -> ComposeResult:
        yield VerticalScroll(Static(self._text, id="notice"))
        yield Static(self._keys, id="keys")


class Minesweeper(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #status, #message, #keys { text-align: center; }
    #status { padding: 1 0; text-style: bold; }
    #message { height: 4; }
    #ground { align: center middle; }
    Notice { background: $background; }
    #notice { padding: 1 0 0 1; }
    #keys { background: $panel; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,enter", "open", "Open"),
        Binding("f", "flag", "Flag"),
        Binding("t", "tip", "Tip"),
        Binding("u", "undo", "Undo"),
        Binding("n", "new_game", "New game"),
        Binding("question_mark", "help", "Help"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
        Binding("up,k", "move(-1, 0)", show=False),
        Binding("down,j", "move(1, 0)", show=False),
        Binding("left,h", "move(0, -1)", show=False),
        Binding("right,l", "move(0, 1)", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.field = session, Field(session)
        self._status, self._message = Static(id="status"), Static(id="message")
        self._ground = ScrollableContainer(self.field, id="ground", can_focus=False)

    def compose(self) -> ComposeResult:
        yield from (self._status, self._ground, self._message, Footer())

    def on_mount(self) -> None:
        self.set_interval(0.25, self._show_status)
        self._show()

    def _show_status(self) -> None:
        session = self.session
        parts = [f"Mines {session.game.mines_left}", f"Time {int(session.seconds)}"]
        parts.append(
            words.one_line(session.referee.score) if session.referee else f"Seed {session.seed}"
        )
        self._status.update(Text("     ".join(parts)))

    def _show(self, message: str = "") -> None:
        if self.session.game.over:
            hint = message or "n starts a new game, u takes the move back."
            message = f"{self.session.ending()}\n{hint}"
        elif self.session.tip and not message:
            message = self.session.tip.words
        self._message.update(Text(words.safe(message), "bold" if self.session.game.over else ""))
        self._show_status()
        self.field.refresh()

    def _attempt(self, move: Callable[[], object]) -> bool:
        try:
            move()
        except IllegalMoveError as error:
            self._show(str(error))
            return False
        self._show()
        return True

    def on_field_clicked(self, clicked: Field.Clicked) -> None:
        self.field.cursor = clicked.cell
        (self.action_flag if clicked.flags else self.action_open)()

    def action_move(self, down: int, right: int) -> None:
        self.field.move(down, right)
        row, col = self.field.cursor
        self._ground.scroll_to_region(Region(CELL_WIDTH * col, row, CELL_WIDTH, 1), animate=False)
        self._show()

    def action_open(self) -> None:
        referee = self.session.referee
        if self._attempt(lambda: self.session.open(self.field.cursor)) and referee:
            if dispute := referee.check(self.session.game.asked):
                keys = "Save this position as a case?   y save   n carry on without"
                self.push_screen(
                    Notice(_disputed(dispute), keys),
                    lambda save: self._show(referee.save(dispute) if save else ""),
                )
            self._show_status()

    def action_flag(self) -> None:
        self._attempt(lambda: self.session.flag(self.field.cursor))

    def action_undo(self) -> None:
        self._attempt(self.session.undo)

    def action_tip(self) -> None:
        if self._attempt(self.session.ask_for_a_tip) and (tip := self.session.tip):
            self.field.cursor = tip.cell
            self.action_move(0, 0)

    def action_new_game(self) -> None:
        def start(is_wanted: bool | None) -> None:
            if is_wanted:
                self._attempt(self.session.new_game)

        if self.session.is_in_progress:
            question = Text("Throw this game away, and start a new one?")
            self.push_screen(Notice(question, "y new game   n keep playing"), start)
        else:
            start(True)

    def action_help(self) -> None:
        self.push_screen(Notice(Text(HELP), "escape goes back"))

    def action_interrupt(self) -> None:
        self.exit(return_code=130)


def _disputed(dispute: Dispute) -> Text:
    failure = dispute.miss.failure()
    parts = [
        Text(words.one_line(f"{dispute.title} ({words.size_and_click(failure)})"), "bold red"),
        boards(failure),
        Text(words.safe(words.sentence(failure.message))),
        Text(words.safe(failure.traceback)),
        Text(words.safe(failure.output and f"It printed:\n{failure.output}")),
        Text("The game carries on from the right board.", "dim"),
    ]
    return Text("\n\n").join(filter(None, parts))
