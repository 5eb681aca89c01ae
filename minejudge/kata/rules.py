"""The reference solution: it alone decides what a click does, and which boards are standard."""

import re

from minejudge.kata.board import (
    FACES,
    HIDDEN,
    MINES,
    Cell,
    Grid,
    Position,
    dimensions,
    find,
    neighbours,
    paint,
    shape,
)

STANDARD_SIDE = 50

_MINE = re.compile(b"[MX]")
_FACES = FACES.encode()
_EMPTY = ord("E")
_COVER = str.maketrans(FACES + "X", "E" * len(FACES) + "M")


def reveal(position: Position) -> Grid:
    """Return the board after the click.

    Every mine first adds one to the cells round it; then the opening grows ring by ring. The board
    is read as one text whose line breaks fence it in, so no step needs a bounds check.
    """
    board, (row, col) = position
    if board[row][col] == "M":
        return paint(board, {(row, col): "X"})
    if board[row][col] != "E":
        return board

    line = len(board[0]) + 1
    fence = "\n" * (line + 1)
    cells = bytearray(fence + "\n".join(board) + fence, "ascii")
    steps = (-line - 1, -line, -line + 1, -1, 1, line - 1, line, line + 1)
    mines_beside = bytearray(len(cells))
    for mine in map(re.Match.start, _MINE.finditer(cells)):
        for step in steps:
            mines_beside[mine + step] += 1

    ring = {len(fence) + row * line + col}
    while ring:
        for at in ring:
            cells[at] = _FACES[mines_beside[at]]
        ring = {
            at + s for at in ring if not mines_beside[at] for s in steps if cells[at + s] == _EMPTY
        }
    return tuple(cells.decode().split())


def face(board: Grid, cell: Cell) -> str:
    """Return what an empty cell shows once it is opened: B or a digit."""
    return FACES[sum(board[r][c] in MINES for r, c in neighbours(board, cell))]


def cover(board: Grid) -> Grid:
    """Return the board as it was before the first click."""
    return tuple(row.translate(_COVER) for row in board)


def play(board: Grid, clicks: list[Cell]) -> Grid:
    """Return the board after these clicks, leaving out those that would hit a mine."""
    for r, c in clicks:
        if board[r][c] == "E":
            board = reveal(Position(board, (r, c)))
    return board


def is_oversized(board: Grid) -> bool:
    """Whether a board is larger than any that LeetCode gives."""
    return max(shape(board)) > STANDARD_SIDE


def why_not_standard(position: Position, longest_side: int = STANDARD_SIDE) -> str | None:
    """Say why a position is beyond LeetCode's limits, or return None if it is within them."""
    board = position.board
    if max(shape(board)) > longest_side:
        return f"the board is {dimensions(board)}, over {longest_side} cells a side"
    if exploded := find(board, "X"):
        return f"the X at {list(exploded[0])} means that the game is over"
    if position.clicked not in HIDDEN:
        return f"the click at {list(position.click)} is on a revealed cell"
    for r, c in find(board, FACES):
        shown, true = board[r][c], face(board, (r, c))
        if shown != true:
            return f"cell {[r, c]} shows {shown}, but the mines beside it make it {true}"
        if shown == "B" and any(board[i][j] == "E" for i, j in neighbours(board, (r, c))):
            return f"the B at {[r, c]} has a hidden neighbour, which play would have opened"
    return None
