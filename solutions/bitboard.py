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

from itertools import groupby, product

Board = list[list[str]]

REACH = 48  # An opening that gets this far from the click is taken to be large.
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
    width = len(lines[0]) + 1  # A line break ends each row, and keeps shifts from wrapping round.
    text = ("\n".join(lines) + "\n").encode()
    down = 8 * width

    def number(cells: bytes | bytearray) -> int:
        return int.from_bytes(cells, "little")

    def cells(number: int) -> bytes:
        return number.to_bytes(len(text) + 2 * width, "little")

    def block_sums(flags: int) -> int:
        flags += (flags << 8) + (flags >> 8)
        return flags + (flags << down) + (flags >> down)

    def where_nonzero(sums: int) -> int:
        return (sums + 15 * empty) >> 4 & empty  # Adding 15 carries any of 1-9 into bit 4.

    empty = number(text.translate(IS_EMPTY))
    counts = block_sums(number(text.translate(IS_MINE)))
    blank = empty ^ where_nonzero(counts)

    # A joint is where a run of blanks first touches one in the row below.
    below = blank >> down
    both = (blank & below) << 8
    joints = ((blank | blank << 8) & (below | below << 8) | both) ^ both
    bands = bytearray(cells(blank | below))  # Only the even rows of this are used.
    flooded = number(flood(bands, cells(joints), row // 2 * 2 * width + col, width))

    opened = where_nonzero(block_sums((flooded | flooded << down) & blank))
    board = number(text)
    board ^= (board ^ counts) & 255 * opened
    return cells(board).translate(FACES).decode().split("\n")


def flood(bands: bytearray, joints: bytes, start: int, width: int) -> bytearray:
    """Take the runs that are joined to `start` out of `bands`, and return them."""
    flooded, stack = bytearray(len(bands)), [start]
    while stack:
        at = stack.pop()
        if not bands[at]:
            at -= 1  # A joint may lie just past the end of its run.
            if not bands[at]:
                continue
        left, right = bands.rfind(0, 0, at) + 1, bands.find(0, at)
        bands[left:right] = bytes(right - left)
        flooded[left:right] = b"\1" * (right - left)
        for step in (width, -width) if left >= width else (width,):
            end = right + step + 1
            joint = joints.find(1, left + step, end)
            while joint >= 0:
                stack.append(joint + step)
                joint = joints.find(1, joint + 1, end)
    return flooded
