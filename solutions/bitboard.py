"""The whole board as one big integer, a byte to a cell, so that one shift moves every cell at once.

Shifts and sums count all the mines and mark the blanks: hidden cells with no mine beside them.
The flood then takes runs of blanks, not cells, and two rows at a time: in a band of two rows,
blanks in neighbouring columns always touch. `bytes.find` does the walking. The opening is the
flooded blanks and the hidden cells next to them.

Two shortcuts come first. A small opening is done cell by cell, so that it does not pay for the
board; and blocks of equal rows are squeezed, as their middle rows all end up alike.

Time: O(cells opened) for a small opening, else O(cells). Memory: about 15 bytes a cell.
Weak spot: upright corridors between ragged walls, where every run is one cell long.
"""

from collections.abc import Sequence
from itertools import groupby
from math import isqrt

Board = list[list[str]]

RIGHT = 8  # The shift that moves every cell one column on: a byte.
IS_MINE = bytes(code in b"MX" for code in range(256))
IS_EMPTY = bytes(code == ord("E") for code in range(256))
FACES = bytes.maketrans(bytes(range(9)), b"B12345678")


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
    allowance = 50 + rows * cols // 64  # About what the other way costs, in cells.
    reach = 2 * isqrt(allowance)  # An opening that gets this far is most likely large.
    opened: list[tuple[int, int]] = []
    stack = [(row, col)]
    while stack:
        r, c = stack.pop()
        if board[r][c] != "E":
            continue
        if len(opened) > allowance or abs(r - row) > reach or abs(c - col) > reach:
            for r, c in opened:
                board[r][c] = "E"
            return False
        opened.append((r, c))
        mines, hidden = 0, []
        near_cols = near(c, cols)
        for near_r in near(r, rows):
            for near_c in near_cols:
                cell = board[near_r][near_c]
                if cell == "E":
                    hidden.append((near_r, near_c))
                elif cell in "MX":
                    mines += 1
        board[r][c] = "B12345678"[mines]
        if not mines:
            stack += hidden
    return True


def near(at: int, size: int) -> Sequence[int]:
    if 0 < at < size - 1:
        return at - 1, at, at + 1
    return range(max(at - 1, 0), min(at + 2, size))


def open_large(board: Board, row: int, col: int) -> None:
    lines, stand_ins = squeezed(board)
    after = solve(lines, stand_ins[row], col)
    made: dict[str, list[str]] = {}  # Copying a list is twice as quick as making one from text.
    for r, at in enumerate(stand_ins):
        line = after[at]
        if line in made:
            board[r] = made[line].copy()
        elif line != lines[at]:
            board[r] = made[line] = list(line)


def squeezed(board: Board) -> tuple[list[str], list[int]]:
    """The rows as text, with three for a taller block of equal ones; and each row's place there.

    The first and last rows of a block feel what lies beyond it. Those between all end up alike.
    """
    lines: list[str] = []
    stand_ins: list[int] = []
    for first, block in groupby(board):
        height, at = len(list(block)), len(lines)
        lines += ["".join(first)] * min(height, 3)
        if height <= 3:
            stand_ins += range(at, at + height)
        else:
            stand_ins += [at] + [at + 1] * (height - 2) + [at + 2]
    return lines, stand_ins


def solve(lines: list[str], row: int, col: int) -> list[str]:
    """For a click on a blank. A set of cells is a number with 1 in their bytes, and 0 elsewhere."""
    width = len(lines[0]) + 1  # A line break ends each row, and keeps shifts from wrapping round.
    text = ("\n".join(lines) + "\n").encode()
    size = len(text) + 2 * width  # With room for what a shift pushes off the end.
    down = RIGHT * width

    hidden = to_number(text.translate(IS_EMPTY))
    counts = sums_of_blocks(to_number(text.translate(IS_MINE)), down)
    blanks = hidden ^ nonzero_among(hidden, counts)

    below = blanks >> down
    bands = bytearray(to_bytes(blanks | below, size))  # Only the even rows of this are used.
    start = row // 2 * 2 * width + col
    flooded_bands = to_number(flood(bands, to_bytes(joints(blanks, below), size), start, width))
    flooded = (flooded_bands | flooded_bands << down) & blanks

    opened = nonzero_among(hidden, sums_of_blocks(flooded, down))
    after = overwritten(to_number(text), counts, where=opened)
    return to_bytes(after, size).translate(FACES).decode().split("\n")


def to_number(cells: bytes | bytearray) -> int:
    return int.from_bytes(cells, "little")


def to_bytes(number: int, size: int) -> bytes:
    return number.to_bytes(size, "little")


def sums_of_blocks(cells: int, down: int) -> int:
    """In each cell's byte: how many cells of its 3x3 block are in the set."""
    across = cells + (cells << RIGHT) + (cells >> RIGHT)
    return across + (across << down) + (across >> down)


def nonzero_among(cells: int, sums: int) -> int:
    """Those of the cells whose sum is not 0. Adding 15 carries any of 1 to 9 into bit 4."""
    return ((sums + 15 * cells) >> 4) & cells


def joints(upper: int, lower: int) -> int:
    """The columns where a run of one row first touches a run of the row below."""
    touching = (upper | upper << RIGHT) & (lower | lower << RIGHT)
    touched_already = (upper & lower) << RIGHT
    return touching ^ touched_already  # It is a subset, so this takes it away.


def overwritten(old: int, new: int, where: int) -> int:
    whole_bytes = 255 * where
    return old ^ ((old ^ new) & whole_bytes)


def flood(bands: bytearray, joint_at: bytes, start: int, width: int) -> bytearray:
    """Take the runs that are joined to `start` out of `bands`, and return them."""
    flooded = bytearray(len(bands))
    stack = [start]
    while stack:
        at = stack.pop()
        if not bands[at]:
            at -= 1  # A joint may lie just past the end of its run.
            if not bands[at]:
                continue
        left, right = bands.rfind(0, 0, at) + 1, bands.find(0, at)
        bands[left:right] = bytes(right - left)
        flooded[left:right] = b"\1" * (right - left)
        down_and_up = (width, -width) if left >= width else (width,)
        for step in down_and_up:
            end = right + step + 1
            joint = joint_at.find(1, left + step, end)
            while joint >= 0:
                stack.append(joint + step)
                joint = joint_at.find(1, joint + 1, end)
    return flooded
