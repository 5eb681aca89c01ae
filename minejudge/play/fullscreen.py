"""The modern game, full screen."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ScrollableContainer, VerticalScroll
from textual.geometry import Region
from textual.message import Message
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Footer, Static

from minejudge.kata.board import Cell, shape
from minejudge.play.game import IllegalMoveError
from minejudge.play.session import Dispute, Session
from minejudge.views import words
from minejudge.views.boards import boards

CELL_WIDTH = 2
RIGHT_BUTTON = 3
_DIGITS = ("#5aa9ff", "#5fd068", "#ff6b6b", "#c792ea", "#ffb454", "#4dd8d8", "#f2f2f2", "#a8a8a8")
_OPEN, _HIDDEN = "#161a20", ("#4a5462", "#414a57")
_SAFE, _PROVING = "#1e8e3e", "#ffd24a"
_LOOKS = {
    "E": ("·", "#8b96a5"),
    "B": (" ", "white"),
    "F": ("F", "bold #ffd24a"),
    "!": ("!", "bold #ff6b6b"),
    "M": ("*", "bold white"),
    "X": ("X", "bold white on #c0262d"),
    **{str(number): (str(number), f"bold {colour}") for number, colour in enumerate(_DIGITS, 1)},
}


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


class Field(Widget):
    ALLOW_SELECT = False

    class Clicked(Message):
        """A click, with its cell, as the cursor may have moved by the time that it is handled."""

        def __init__(self, cell: Cell, flags: bool) -> None:
            super().__init__()
            self.cell, self.flags = cell, flags

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows, self._cols = shape(session.game.board)
        self.cursor: Cell = (self._rows // 2, self._cols // 2)
        self.styles.width, self.styles.height = CELL_WIDTH * self._cols, self._rows

    def move(self, down: int, right: int) -> None:
        row, col = self.cursor[0] + down, self.cursor[1] + right
        self.cursor = (min(max(row, 0), self._rows - 1), min(max(col, 0), self._cols - 1))

    def render(self) -> Text:
        text, tip = Text(no_wrap=True), self._session.tip
        for r in range(self._rows):
            for c in range(self._cols):
                look = self._session.look((r, c))
                glyph, style = _LOOKS[look]
                ground = _HIDDEN[(r + c) % 2] if look in "EFM!" else _OPEN
                if tip and (r, c) == tip.cell:
                    ground, style = _SAFE, "bold white"
                if tip and (r, c) in tip.numbers and (r, c) != self.cursor:
                    text.append(f"{glyph}#", f"on {_PROVING} bold black")
                elif (r, c) == self.cursor and not self._session.game.over:
                    text.append(f"{glyph}<", f"on {ground} {style} reverse")
                else:
                    text.append(f"{glyph} ", f"on {ground} {style}")
            text.append("\n")
        return text[:-1]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        cell = min(event.y, self._rows - 1), min(event.x // CELL_WIDTH, self._cols - 1)
        self.post_message(self.Clicked(cell, flags=event.button == RIGHT_BUTTON or event.ctrl))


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
    failure = dispute.failed_case.failure()
    parts = [
        Text(words.one_line(f"{dispute.title} ({words.size_and_click(failure)})"), "bold red"),
        boards(failure),
        Text(words.safe(words.sentence(failure.message))),
        Text(words.safe(failure.traceback)),
        Text(words.safe(failure.output and f"It printed:\n{failure.output}")),
        Text("The game carries on from the right board.", "dim"),
    ]
    return Text("\n\n").join(filter(None, parts))
