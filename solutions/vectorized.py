"""NumPy 2: find which runs of blank cells are connected, for the whole board at once.

A blank is a hidden cell with no mine beside it. Sets of cells are kept 64 to a word, so a shift
finds the neighbours of all of them. In a band of two rows, blanks in neighbouring columns always
touch, so each run along a band is one node of a graph, with an edge where it touches a run of the
next band. Union-find, done on all edges at once, gives the click's component. The opening is that
and the hidden cells next to it.

Two shortcuts come first. A small opening is done cell by cell, so that it does not pay for the
board; and blocks of equal rows are squeezed, as their middle rows all end up alike.

Time: O(cells opened) for a small opening, else nearly O(cells). Memory: 4 to 9 bytes a cell,
with each row padded to a multiple of 64 cells.
Weak spots: most of the time goes on turning lists into arrays and back, where NumPy cannot help;
and slanting corridors, whose short runs make a large graph.
"""

from collections.abc import Sequence
from math import isqrt

import numpy as np
from numpy.typing import NDArray

Board = list[list[str]]
Lines = NDArray[np.bytes_]  # Each row as text. Zeros pad it, so that no shift wraps round.
Cells = NDArray[np.uint8]  # A byte for each cell, padding too, row after row.
Flags = NDArray[np.bool_]
Bits = NDArray[np.uint64]  # A bit for each cell, and whole words for each row.
Indices = NDArray[np.intp]

WORD = np.dtype("<u8")
ONE, LAST_BIT = np.uint64(1), np.uint64(63)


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
    allowance = 350 + rows * cols // 64  # NumPy's fixed costs are worth about 350 cells.
    reach = 24 + isqrt(allowance)  # An opening that gets this far is most likely large.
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
    """For a click on a blank."""
    lines, stand_ins = squeezed(board)
    has_changed = solve(lines, stand_ins[row], col).tolist()
    text, width, cols = str(lines.data, "ascii"), lines.itemsize, len(board[0])
    last = None
    for r in reversed(range(len(board))):  # The rows that were read last are still in the cache.
        at = stand_ins[r]
        if at == last:
            board[r] = board[r + 1].copy()
        elif has_changed[at]:
            board[r] = list(text[at * width : at * width + cols])
            last = at


def squeezed(board: Board) -> tuple[Lines, list[int]]:
    """The rows as text, with three for a taller block of equal ones; and each row's place there.

    The first and last rows of a block feel what lies beyond it. Those between all end up alike.
    """
    width = len(board[0]) // 64 * 64 + 64
    lines = np.empty(len(board), f"S{width}")
    stand_ins: list[int] = []
    above, kept = None, 0
    for row in board:
        if row != above:  # Comparing a row is four times as quick as joining it.
            above, text, height = row, "".join(row), 0
        height += 1
        if height <= 3:
            lines[kept] = text
            stand_ins.append(kept)
            kept += 1
        else:
            stand_ins.insert(-1, kept - 2)  # One more row for the middle one of the three.
    return lines[:kept], stand_ins


def solve(lines: Lines, row: int, col: int) -> Flags:
    """Write the opening into `lines`, and say which of them changed."""
    cells, width = lines.view(np.uint8), lines.itemsize
    hidden = to_bits(cells == ord("E"), width)
    is_mine = cells > ord("E")  # Only M and X come after E.
    blanks = hidden & ~grown(to_bits(is_mine, width))
    flooded = flood(blanks, row, col)
    opened = hidden & grown(flooded)

    # Sums that wrap round modulo 256 turn E into a digit, and then 0 into B. They have no branch
    # to mispredict, so they are far quicker than a masked copy.
    change = sums_of_blocks(is_mine.view(np.uint8), width)
    change += 256 + ord("0") - ord("E")
    change *= to_cells(opened)
    cells += change
    cells += np.multiply(to_cells(flooded), ord("B") - ord("0"), out=change)
    return rows_in_use(opened)


def sums_of_blocks(cells: Cells, width: int) -> Cells:
    """Each cell's sum over its 3x3 block. It overwrites `cells`, as fresh memory is slow."""
    across = cells.copy()
    across[1:] += cells[:-1]
    across[:-1] += cells[1:]
    cells[:] = across
    cells[width:] += across[:-width]
    cells[:-width] += across[width:]
    return cells


# Sets of cells as bits


def to_bits(flags: Flags, width: int) -> Bits:
    return np.packbits(flags, bitorder="little").view(WORD).reshape(-1, width // 64)


def to_cells(bits: Bits) -> Cells:
    return np.unpackbits(bits.view(np.uint8), bitorder="little")


def rows_in_use(bits: Bits) -> Flags:
    return np.asarray(bits.any(axis=1))


def places(bits: Bits) -> Indices:
    """Where the cells are, counting row after row. Bytes with no cell are skipped first."""
    eights = bits.ravel().view(np.uint8)
    in_use = np.flatnonzero(eights != 0)
    found = np.flatnonzero(np.unpackbits(eights[in_use], bitorder="little").view(bool))
    byte: Indices = in_use[found >> 3]
    return 8 * byte + (found & 7)


def moved_right(bits: Bits) -> Bits:
    moved = bits << ONE
    moved.ravel()[1:] |= bits.ravel()[:-1] >> LAST_BIT
    return moved


def moved_left(bits: Bits) -> Bits:
    moved = bits >> ONE
    moved.ravel()[:-1] |= bits.ravel()[1:] << LAST_BIT
    return moved


def grown(bits: Bits) -> Bits:
    """These cells and all their neighbours."""
    wide = bits | moved_left(bits) | moved_right(bits)
    whole = wide.copy()
    whole[1:] |= wide[:-1]
    whole[:-1] |= wide[1:]
    return whole


# The graph of runs


def flood(blanks: Bits, row: int, col: int) -> Bits:
    """The blanks that are joined to this one."""
    tops, bottoms, band_of = in_bands(blanks)
    bands, width = tops | bottoms, 64 * blanks.shape[1]
    first_cells = bands & ~moved_right(bands)
    starts = places(first_cells)
    upper, lower = edges(first_cells, joints(bottoms[:-1], tops[1:]))
    labels = components(len(starts), upper, lower)

    clicked_run = starts.searchsorted(band_of[row] * width + col, "right") - 1
    joined = spread(labels == labels[clicked_run], starts, 64 * bands.size)
    return blanks & to_bits(joined, width)[band_of]


def in_bands(blanks: Bits) -> tuple[Bits, Bits, Indices]:
    """The top row and the bottom row of each band, and the band that each row belongs to.

    A row with the same blanks as the one above joins nothing new, so it shares that one's band.
    """
    is_new = np.append(True, rows_in_use(blanks[1:] ^ blanks[:-1]))
    new_rows = blanks[is_new]
    if len(new_rows) % 2:
        new_rows = np.vstack([new_rows, new_rows[-1]])
    return new_rows[0::2].copy(), new_rows[1::2].copy(), (np.cumsum(is_new) - 1) // 2


def joints(upper: Bits, lower: Bits) -> Indices:
    """The places where a run of one row first touches a run of the row below."""
    touching = (upper | moved_right(upper)) & (lower | moved_right(lower))
    touched_already = moved_right(upper & lower)
    return places(touching & ~touched_already)


def edges(first_cells: Bits, at: Indices) -> tuple[Indices, Indices]:
    """The run that is at each of these joints, and the run that is there in the next band."""
    word, bit = at >> 6, at & 63
    right_of_joint = ~ONE << bit.view(np.uint64)
    last_run_of_word = np.cumsum(np.bitwise_count(first_cells), dtype=np.intp) - 1

    def run_in(word: Indices) -> Indices:
        later_runs = np.bitwise_count(first_cells.ravel()[word] & right_of_joint)
        return last_run_of_word[word] - later_runs

    return run_in(word), run_in(word + first_cells.shape[1])


def components(count: int, low: Indices, high: Indices) -> Indices:
    """For each of `count` nodes, a label that it shares with those that edges join it to."""
    parent = np.arange(count)
    np.minimum.at(parent, high, low)  # Hang each node under its least neighbour,
    while not np.array_equal(parent, higher := parent[parent]):  # and flatten the trees.
        parent = higher
    one, other = parent[low], parent[high]
    apart = np.flatnonzero(one != other)
    if len(apart) == 0:
        return parent
    # The edges that are left join trees: the same problem again, but a much smaller one.
    roots = np.flatnonzero(parent == np.arange(count))
    tree_of = np.empty(count, np.intp)
    tree_of[roots] = np.arange(len(roots))
    one, other = tree_of[one[apart]], tree_of[other[apart]]
    labels = components(len(roots), np.minimum(one, other), np.maximum(one, other))
    return labels[tree_of[parent]]


def spread(is_joined: Flags, starts: Indices, size: int) -> Flags:
    """Give each run's flag to all the places from its start up to the next run's."""
    flips = np.flatnonzero(np.diff(is_joined, prepend=False))
    lengths = np.diff(starts[flips], prepend=0, append=size)
    return np.repeat(np.append(False, is_joined[flips]), lengths)
