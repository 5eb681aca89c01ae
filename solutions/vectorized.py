"""NumPy: find which runs of blank cells are connected, for the whole board at once.

A blank is a hidden cell with no mine beside it. Sets of cells are kept 64 to a word, so a shift
finds the neighbours of all of them. In a band of two rows, blanks in neighbouring columns always
touch, so each run along a band is one node of a graph, with an edge where it touches a run of the
next band. Union-find, done on all edges at once, gives the click's component. The opening is that
and the hidden cells next to it.

Two shortcuts come first. A small opening is done cell by cell, so that it does not pay for the
board; and blocks of equal rows are squeezed, as their middle rows all end up alike.

Time: O(cells opened) for a small opening, else nearly O(cells). Memory: about 10 bytes a cell.
Weak spot: most of the time goes on turning lists into arrays and back, where NumPy cannot help.
"""

from itertools import groupby, pairwise, product

import numpy as np
from numpy.typing import NDArray

Board = list[list[str]]
Flags = NDArray[np.uint8]  # A byte for each cell, 0 or 1, row after row.
Bits = NDArray[np.uint64]  # A bit for each cell, and whole words for each row.
Indices = NDArray[np.intp]

REACH = 48  # An opening that gets this far from the click is taken to be large.
PATIENCE = 4  # After this many unlike rows, repeats are not expected.
WORD = np.dtype("<u8")
ONE, LAST = np.uint64(1), np.uint64(63)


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
    allowance = 200 + rows * cols // 64  # NumPy's fixed costs are worth about 200 cells.
    opened: list[tuple[int, int]] = []
    stack = [(row, col)]
    while stack:
        r, c = stack.pop()
        if board[r][c] != "E":
            continue
        if len(opened) > allowance or abs(r - row) > REACH or abs(c - col) > REACH:
            for r, c in opened:
                board[r][c] = "E"
            return False
        opened.append((r, c))
        top = r - 1 if r else 0
        left = c - 1 if c else 0
        block = []
        for line in board[top : r + 2]:
            block += line[left : c + 2]
        mines = block.count("M") + block.count("X")
        board[r][c] = "B12345678"[mines]
        if not mines and block.count("E") > 1:
            stack += product(range(top, min(r + 2, rows)), range(left, min(c + 2, cols)))
    return True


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


def as_text(board: Board) -> list[str]:
    """Comparing two rows is quicker than joining one, so it is tried for as long as it pays."""
    lines = ["".join(board[0])]
    since_a_repeat = 0
    for above, row in pairwise(board):
        is_repeat = since_a_repeat < PATIENCE and row == above
        lines.append(lines[-1] if is_repeat else "".join(row))
        since_a_repeat = 0 if lines[-1] == lines[-2] else since_a_repeat + 1
    return lines


def squeezed(board: Board) -> tuple[list[str], list[int]]:
    """The rows as text, with five for each longer block of equal ones; and each row's place there.

    The two rows at either end of a block feel what lies beyond it. Those between all end up alike.
    """
    lines: list[str] = []
    stand_ins: list[int] = []
    for line, block in groupby(as_text(board)):
        height, at = len(list(block)), len(lines)
        lines += [line] * min(height, 5)
        if height <= 5:
            stand_ins += range(at, at + height)
        else:
            stand_ins += [at, at + 1] + [at + 2] * (height - 4) + [at + 3, at + 4]
    return lines, stand_ins


def solve(lines: list[str], row: int, col: int) -> list[str]:
    """For a click on a blank."""
    rows, cols = len(lines), len(lines[0])
    if cols < 32 < rows // 8:  # A word for each of so many short rows would be mostly padding.
        return transposed(solve(transposed(lines), col, row))
    width = cols // 64 * 64 + 64  # Padding ends each row, and keeps runs from wrapping round.
    spare_rows = [" " * cols] * (rows % 2)  # Bands need an even number.
    text = bytearray((" " * (width - cols)).join([*lines, *spare_rows, ""]), "ascii")
    cells = np.frombuffer(text, np.uint8)

    is_mine = (cells > ord("E")).view(np.uint8)  # Only M and X come after E.
    hidden = to_bits((cells == ord("E")).view(np.uint8), width)
    blanks = hidden & ~grown(to_bits(is_mine, width))
    flooded = blanks & joined_to(blanks, row, col)
    opened = hidden & grown(flooded)

    # Sums that wrap round modulo 256 turn E into the digit or B, far quicker than a masked copy.
    change = mines_beside(is_mine, width)
    change += 256 + ord("0") - ord("E")
    change *= to_flags(opened)
    cells += change
    cells += np.multiply(to_flags(flooded), ord("B") - ord("0"), out=change)
    after = text.decode()
    return [after[at : at + cols] for at in range(0, rows * width, width)]


def transposed(lines: list[str]) -> list[str]:
    text, cols = "".join(lines), len(lines[0])
    return [text[c::cols] for c in range(cols)]


def mines_beside(is_mine: Flags, width: int) -> Flags:
    """Each cell's sum over its 3x3 block. The result takes the place of `is_mine`."""
    across = is_mine.copy()
    across[1:] += is_mine[:-1]
    across[:-1] += is_mine[1:]
    is_mine[:width] = across[:width]
    np.add(across[width:], across[:-width], out=is_mine[width:])
    is_mine[:-width] += across[width:]
    return is_mine


# Sets of cells as bits


def to_bits(flags: Flags, width: int) -> Bits:
    return np.packbits(flags, bitorder="little").view(WORD).reshape(-1, width // 64)


def to_flags(bits: Bits) -> Flags:
    return np.unpackbits(bits.ravel().view(np.uint8), bitorder="little")


def places(bits: Bits) -> Indices:
    return np.flatnonzero(to_flags(bits).view(bool))


def moved_right(bits: Bits) -> Bits:
    moved = bits << ONE
    moved.ravel()[1:] |= bits.ravel()[:-1] >> LAST
    return moved


def moved_left(bits: Bits) -> Bits:
    moved = bits >> ONE
    moved.ravel()[:-1] |= bits.ravel()[1:] << LAST
    return moved


def grown(bits: Bits) -> Bits:
    """These cells and all their neighbours."""
    wide = bits | moved_left(bits) | moved_right(bits)
    whole = wide.copy()
    whole[1:] |= wide[:-1]
    whole[:-1] |= wide[1:]
    return whole


# The graph of runs


def joined_to(blanks: Bits, row: int, col: int) -> Bits:
    """A set that has the blanks that are joined to this one, and no other blank."""
    width = 64 * blanks.shape[1]
    bands = blanks[0::2] | blanks[1::2]
    first_cells = bands & ~moved_right(bands)
    starts, run_at = places(first_cells), RunFinder(first_cells)

    # A joint is the first column where a run of one band touches a run of the next.
    upper, lower = blanks[1:-1:2].copy(), blanks[2::2].copy()
    touching = (upper | moved_right(upper)) & (lower | moved_right(lower))
    joints = places(touching & ~moved_right(upper & lower))

    roots = components(len(starts), run_at(joints), run_at(joints + width))
    is_joined = roots == roots[run_at(np.array([row // 2 * width + col]))]
    # Each run stands for all the cells up to the next one, and the first for those before it too.
    starts[0] = 0
    flags = np.repeat(is_joined, np.diff(starts, append=64 * bands.size))
    return np.repeat(to_bits(flags.view(np.uint8), width), 2, axis=0)


class RunFinder:
    """The number of the last run to start at or before a cell, by counting the starts up to it."""

    ONES = np.array([bin(byte).count("1") for byte in range(256)], np.uint8)
    UP_TO = np.array([(2 << bit) - 1 for bit in range(8)], np.uint8)

    def __init__(self, starts: Bits) -> None:
        self.bytes = starts.ravel().view(np.uint8)
        counts = self.ONES.take(self.bytes)
        self.before = np.cumsum(counts, dtype=np.intp)
        self.before -= counts
        self.before -= 1

    def __call__(self, cells: Indices) -> Indices:
        byte = cells >> 3
        runs: Indices = self.before.take(byte)
        runs += self.ONES.take(self.bytes.take(byte) & self.UP_TO.take(cells & 7))
        return runs


def components(count: int, low: Indices, high: Indices) -> Indices:
    """For each of `count` nodes, a label that it shares with those that edges join it to."""
    parent = np.arange(count)
    np.minimum.at(parent, high, low)  # Hang each node under its least neighbour,
    while not np.array_equal(parent, higher := parent.take(parent)):  # and flatten the trees.
        parent = higher
    one, other = parent.take(low), parent.take(high)
    apart = np.flatnonzero(one != other)
    if len(apart) == 0:
        return parent
    # The edges that are left join trees: the same problem again, but a much smaller one.
    roots = np.flatnonzero(parent == np.arange(count))
    tree_of = np.empty(count, np.intp)
    tree_of[roots] = np.arange(len(roots))
    one, other = tree_of.take(one.take(apart)), tree_of.take(other.take(apart))
    labels = components(len(roots), np.minimum(one, other), np.maximum(one, other))
    return labels.take(tree_of.take(parent))
