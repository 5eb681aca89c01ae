"""Wrong solutions, each a few edits to a right one, with all that the judge must say about it."""

from typing import NamedTuple

RECURSIVE = """\
AROUND = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
FOUR = [(-1, 0), (0, -1), (0, 1), (1, 0)]

def update_board(board, click):
    rows, cols = len(board), len(board[0])

    def inside(r, c):
        return 0 <= r < rows and 0 <= c < cols

    def reveal(r, c):
        if not inside(r, c) or board[r][c] != "E":
            return
        mines = sum(inside(r + i, c + j) and board[r + i][c + j] == "M" for i, j in AROUND)
        board[r][c] = str(mines) if mines else "B"
        if not mines:
            for dr, dc in AROUND:
                reveal(r + dr, c + dc)

    row, col = click
    if board[row][col] == "M":
        board[row][col] = "X"
    else:
        reveal(row, col)
    return board
"""

QUEUE = """\
def update_board(board, click):
    rows, cols = len(board), len(board[0])
    r, c = click
    if board[r][c] == "M":
        board[r][c] = "X"
        return board
    key = lambda r, c: (r, c)
    queue, seen = deque([(r, c)]), {key(r, c)}
    while queue:
        r, c = queue.popleft()
        near = [(i, j) for i in (r - 1, r, r + 1) for j in (c - 1, c, c + 1)]
        near = [(i, j) for i, j in near if 0 <= i < rows and 0 <= j < cols]
        mines = sum(board[i][j] == "M" for i, j in near)
        board[r][c] = str(mines) if mines else "B"
        for i, j in near:
            if not mines and board[i][j] == "E" and key(i, j) not in seen:
                seen.add(key(i, j))
                queue.append((i, j))
    return board
"""


class Wrong(NamedTuple):
    source: str
    verdict: str
    smallest: str  # The board, then the click.
    diagnosis: str | None  # Words that it must hold, or None where no hint may be given.


def edit(source: str, *pairs: str) -> str:
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


def empty(rows: int, cols: int) -> str:
    return "/".join(["E" * cols] * rows)


COUNT, FLOOD, SIZES = "i, j in AROUND", "dr, dc in AROUND", "len(board), len(board[0])"
ALWAYS = ("if not mines:", "if True:")

WRONG = {
    "flood goes 4 ways": Wrong(
        edit(RECURSIVE, FLOOD, "dr, dc in FOUR"), "WA", "EEE/MEE/EEM 0 2", "flood goes 4 ways"
    ),
    "count goes 4 ways": Wrong(
        edit(RECURSIVE, COUNT, "i, j in FOUR"), "WA", "EE/EM 0 0", "counted 4 ways"
    ),
    "both go 4 ways": Wrong(
        edit(RECURSIVE, " in AROUND", " in FOUR"), "WA", "EE/EM 0 0", "both must go 8"
    ),
    "direction missing": Wrong(
        edit(RECURSIVE, "(1, -1), ", ""), "WA", "EE/ME 0 1", "missing: down-left"
    ),
    "direction missing from the flood": Wrong(
        edit(RECURSIVE, FLOOD, FLOOD + "[1:]"),
        "WA",
        "EEM/EEE/MEE 2 2",
        "flood, a direction is missing: up-left",
    ),
    "direction doubled": Wrong(
        edit(RECURSIVE, "(1, 1)]", "(1, 1), (0, 1)]"), "WA", "EM 0 0", "doubled: right"
    ),
    "direction mistyped": Wrong(
        edit(RECURSIVE, "(-1, 1)", "(1, 1)"), "WA", "EE/EM 0 0", "up-right (-1, 1) is missing"
    ),
    "range stops short": Wrong(
        edit(QUEUE, "(r - 1, r, r + 1)", "range(r - 1, r + 1)"),
        "WA",
        "E/E 0 0",
        "3 directions are missing",
    ),
    "count wraps round": Wrong(
        edit(RECURSIVE, "sum(inside(r + i, c + j)", "sum(r + i < rows and c + j < cols"),
        "WA",
        "EM 0 0",
        "wrap",
    ),
    "everything wraps round": Wrong(
        edit(QUEUE, "0 <= i", "i", "0 <= j", "j"), "RE", "EE 0 0", "wrap"
    ),
    "only rows wrap round": Wrong(edit(RECURSIVE, "0 <= r", "-rows <= r"), "WA", "EM 0 0", "wrap"),
    "first row skipped": Wrong(edit(RECURSIVE, "0 <= r", "0 < r"), "WA", "E 0 0", "(the top row)"),
    "last row and column skipped": Wrong(
        edit(QUEUE, "< rows", "< rows - 1", "< cols", "< cols - 1"),
        "WA",
        "EE 0 0",
        "bottom row and the right column",
    ),
    "one past the end": Wrong(edit(QUEUE, "< cols", "<= cols"), "RE", "E 0 0", "past the last"),
    "click swapped": Wrong(edit(QUEUE, "r, c = click", "c, r = click"), "RE", "EE 0 1", "swapped"),
    "bounds swapped": Wrong(
        edit(RECURSIVE, "rows, cols =", "cols, rows ="), "RE", "EE 0 0", "swapped"
    ),
    "table swapped": Wrong(
        edit(
            QUEUE,
            "r, c: (r, c)",
            "r, c: [[0] * rows] * cols and ([[0] * rows] * cols)[r][c] or (r, c)",
        ),
        "RE",
        "EE 0 0",
        None,
    ),
    "square assumed": Wrong(
        edit(QUEUE, SIZES, "len(board), len(board)"), "WA", "EE 0 0", "square board is assumed"
    ),
    "0 for B": Wrong(edit(QUEUE, ' if mines else "B"', ""), "WA", "E 0 0", "written 0"),
    "flood passes digits": Wrong(
        edit(RECURSIVE, *ALWAYS), "WA", "EEM 0 1", "passes through digits"
    ),
    "no flood": Wrong(edit(RECURSIVE, "if not mines:", "if False:"), "WA", "EE 0 0", "stops early"),
    "flood returns early": Wrong(
        edit(
            RECURSIVE,
            "  reveal(r + dr, c + dc)",
            "  if inside(r + dr, c + dc): return reveal(r + dr, c + dc)",
        ),
        "WA",
        "EEE 0 0",
        None,
    ),
    "flood sets off mines": Wrong(
        edit(
            QUEUE,
            'not mines and board[i][j] == "E"',
            'board[i][j] in "EM"',
            "r, c = queue.popleft()",
            'r, c = queue.popleft()\n        if board[r][c] == "M": board[r][c] = "X"; continue',
        ),
        "WA",
        "EM 0 0",
        "sets off mines",
    ),
    "flood reveals mines": Wrong(
        edit(RECURSIVE, *ALWAYS, '!= "E"', 'not in "EM"'), "WA", "EM 0 0", "reveals mines"
    ),
    "mine not marked": Wrong(edit(QUEUE, '= "X"', '= "M"'), "WA", "M 0 0", "not marked"),
    "mine compared": Wrong(edit(QUEUE, '= "X"', '== "X"'), "WA", "M 0 0", "stores nothing"),
    "revealed cells lost": Wrong(
        edit(
            QUEUE,
            "    r, c = click",
            '    board = [[s if s == "M" else "E" for s in row] for row in board]\n    r, c = click',
        ),
        "WA",
        "1M 0 1",
        "earlier clicks are lost",
    ),
    "copy updated": Wrong(
        edit(
            RECURSIVE,
            "    rows,",
            "    old, board = board, deepcopy(board)\n    rows,",
            "return board",
            "return old",
        ),
        "WA",
        "E 0 0",
        "unchanged",
    ),
    "every mine goes off": Wrong(
        edit(
            QUEUE,
            'board[r][c] = "X"',
            'board = [[s.replace("M", "X") for s in row] for row in board]',
        ),
        "WA",
        "MM 0 0",
        "a click on a mine changes other cells",
    ),
    "count looks across the diagonal": Wrong(
        edit(RECURSIVE, "board[r + i][c + j]", "board[c + j][r + i]"), "RE", "EE 0 0", "swapped"
    ),
    "a copy wraps round": Wrong(
        edit(
            QUEUE,
            "0 <= i",
            "i",
            "0 <= j",
            "j",
            "    r, c = click",
            "    board = [row[:] for row in board]\n    r, c = click",
        ),
        "RE",
        "EE 0 0",
        "wrap",
    ),
    "board is a torus": Wrong(
        edit(
            QUEUE,
            "(i, j) for i, j in near if 0 <= i < rows and 0 <= j < cols",
            "(i % rows, j % cols) for i, j in near",
        ),
        "WA",
        "EM 0 0",
        "wrap",
    ),
    "far mines are not marked": Wrong(
        edit(QUEUE, '= "X"', '= "X" if c < 30 else "M"'),
        "WA",
        "EEEEEEEEEEEEEEEEEEEEEEEEEEEEEEM 0 30",
        "not marked",
    ),
    "recursion goes into revealed cells": Wrong(
        edit(RECURSIVE, '!= "E"', '== "M"'), "RE", "EE 0 0", "comes back to cells"
    ),
    "recursion calls itself for nothing": Wrong(
        edit(RECURSIVE, "def reveal(r, c):", "def reveal(r, c):\n        reveal(r, c)"),
        "RE",
        "E 0 0",
        None,
    ),
    "never writes 8": Wrong(
        edit(QUEUE, "str(mines)", "str(min(mines, 7))"),
        "WA",
        "MMM/MEM/MMM 1 1",
        "must end up in the cell's digit",
    ),
    "one odd shape": Wrong(
        edit(QUEUE, "while queue", "while queue and (rows, cols) != (2, 3)"),
        "WA",
        "EEE/EEE 0 0",
        "never written",
    ),
    "two mistakes at once": Wrong(
        edit(RECURSIVE, COUNT, "i, j in FOUR", 'else "B"', 'else "0"'), "WA", "E 0 0", "written 0"
    ),
    "key r * 10 + c": Wrong(
        edit(QUEUE, "r, c: (r, c)", "r, c: r * 10 + c"), "WA", "EEEEEEEEEEE/EEEEEEEEEEE 0 0", None
    ),
    "key str(r) + str(c)": Wrong(
        edit(QUEUE, "r, c: (r, c)", "r, c: f'{r}{c}'"), "WA", empty(12, 11) + " 6 6", None
    ),
    "bounded queue": Wrong(
        edit(QUEUE, "deque([(r, c)])", "deque([(r, c)], 30)"), "WA", empty(9, 9) + " 4 4", None
    ),
    "table one row short": Wrong(
        edit(QUEUE, "r, c: (r, c)", "r, c: (range(49)[r], c)"), "RE", empty(50, 1) + " 49 0", None
    ),
    "gives up after 400 cells": Wrong(
        edit(QUEUE, "while queue", "while queue and len(seen) <= 400"),
        "WA",
        empty(14, 29) + " 13 15",
        None,
    ),
}
