"""The minefield as a Textual widget: it draws the session's game, and reports clicks."""

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from minejudge.kata.board import Cell, shape
from minejudge.play.session import Session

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


class Field(Widget):
    ALLOW_SELECT = False

    class Clicked(Message):
        """It carries its cell, as the cursor may have moved on by the time it is handled."""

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
