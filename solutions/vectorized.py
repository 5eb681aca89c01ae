"""NumPy: find which runs of blank cells are connected, for the whole board at once.

Sums of shifted arrays count all the mines and mark the blanks: hidden cells with no mine beside
them. In a band of two rows, blanks in neighbouring columns always touch, so each run along a band
is one node of a graph, with an edge where it touches a run of the next band. Union-find, done on
all edges at once, gives the click's component. The opening is that and the hidden cells next to it.

Two shortcuts come first. A small opening is done cell by cell, so that it does not pay for the
board; and blocks of equal rows are squeezed, as their middle rows all end up alike.

Time: O(cells opened) for a small opening, else nearly O(cells). Memory: about 15 bytes a cell.
Weak spot: most of the time goes on turning lists into arrays and back, where NumPy cannot help.
"""

from itertools import groupby, product

import numpy as np
from numpy.typing import NDArray

Board = list[list[str]]
Mask = NDArray[np.bool_]

REACH = 48  # An opening that gets this far from the click is taken to be large.


def update_board(board: Board, click: list[int]) -> Board:
    row, col = click
    if board[row][col] == "M":
        board[row][col] = "X"
    elif board[row][col] == "E" and not open_small(board, row, col):
        open_large(board, row, col)
    return board


def open_small(board: Board, row: int, col: int) -> bool:
    """Go cell by cell; but undo it all and return False if the opening proves to be large."""
    rows, cols = len(board), len(board[0])
    allowance, stack = 16 + rows * cols // 64, [(row, col)]
    opened: list[tuple[int, int]] = []
    while stack:
        r, c = cell = stack.pop()
        if board[r][c] != "E":
            continue
        if len(opened) > allowance or abs(r - row) > REACH or abs(c - col) > REACH:
            for r, c in opened:
                board[r][c] = "E"
            return False
        opened.append(cell)
        top, left, block = r and r - 1, c and c - 1, []
        for line in board[top : r + 2]:
            block += line[left : c + 2]
        mines = block.count("M") + block.count("X")
        board[r][c] = "B12345678"[mines]
        if not mines and block.count("E") > 1:
            stack += product(range(top, min(r + 2, rows)), range(left, min(c + 2, cols)))
    return True


def open_large(board: Board, row: int, col: int) -> None:
    """Solve a board in which five rows stand for each longer block of equal rows."""
    lines: list[str] = []
    stand_ins: list[int] = []  # For each row of the board, its place in `lines`.
    for first, block in groupby(board):
        height, at = len(list(block)), len(lines)
        lines += ["".join(first)] * min(height, 5)
        if height <= 5:
            stand_ins += range(at, at + height)
        else:
            stand_ins += [at, at + 1, *[at + 2] * (height - 4), at + 3, at + 4]
    after = solve(lines, stand_ins[row], col)
    made: dict[str, list[str]] = {}  # Copying a list is twice as quick as making one from text.
    for r, at in enumerate(stand_ins):
        line = after[at]
        if line in made:
            board[r] = made[line].copy()
        elif line != lines[at]:
            board[r] = made[line] = list(line)


def solve(lines: list[str], row: int, col: int) -> list[str]:
    width = len(lines[0]) + 1  # A line break starts each row, and keeps runs from wrapping round.
    text = bytearray("\n".join(["", *lines, *["\n" * (width - 1)] * (len(lines) % 2)]), "ascii")
    cells = np.frombuffer(text, np.uint8)
    empty = cells == ord("E")
    counts = over_blocks(np.add, ((cells == ord("M")) | (cells == ord("X"))).view(np.uint8), width)
    blank = (empty & (counts == 0)).reshape(-1, 2, width)
    flooded = (blank & component(blank, row // 2 * width + col + 1)).ravel()
    opened = over_blocks(np.bitwise_or, flooded.view(np.uint8), width) & empty
    # Sums that wrap round modulo 256 turn E into the digit or B, far quicker than a masked copy.
    counts += 256 + ord("0") - ord("E")
    counts *= opened
    cells += counts
    cells += flooded.view(np.uint8) * np.uint8(ord("B") - ord("0"))
    after = text.decode()
    return [after[at : at + width - 1] for at in range(1, len(lines) * width, width)]


def over_blocks(combine: np.ufunc, cells: NDArray[np.uint8], width: int) -> NDArray[np.uint8]:
    """Each cell combined with its eight neighbours."""
    for step in 1, width:
        whole = cells.copy()
        combine(whole[step:], cells[:-step], out=whole[step:])
        combine(whole[:-step], cells[step:], out=whole[:-step])
        cells = whole
    return cells


def component(blank: Mask, start: int) -> Mask:
    """For each band and column: is the run there, or else the last before it, joined to `start`?"""
    width = blank.shape[2]
    bands = (blank[:, 0] | blank[:, 1]).ravel()
    lengths = np.diff(np.flatnonzero(bands[1:] > bands[:-1]) + 1, prepend=0, append=len(bands))
    parent = np.arange(len(lengths))
    run_at = np.repeat(parent.astype(np.int32), lengths)

    # A joint is the first column where a run of one band touches a run of the next.
    upper, lower = blank[:-1, 1].ravel(), blank[1:, 0].ravel()
    touching = (upper[1:] | upper[:-1]) & (lower[1:] | lower[:-1])
    joints = np.flatnonzero(touching > (upper & lower)[:-1]) + 1
    low, high = run_at[joints].astype(np.intp), run_at[joints + width].astype(np.intp)
    while len(low):
        np.minimum.at(parent, high, low)  # Hang each root under its least neighbour,
        while not np.array_equal(parent, higher := parent[parent]):  # and flatten the trees.
            parent = higher
        one, other = parent[low], parent[high]
        apart = np.flatnonzero(one != other)
        one, other = one[apart], other[apart]
        low, high = np.minimum(one, other), np.maximum(one, other)
    return np.repeat(parent == parent[run_at[start]], lengths).reshape(-1, 1, width)
