"""Depth first without recursion: a list holds the cells still to visit.

A cell may be pushed by several neighbours; every visit after the first finds it open and moves on.
The 3x3 block round a cell is clipped to the board once, so no neighbour needs a bounds check.

Time and memory: O(cells opened).
Weak spot: the repeats make the stack several times longer than the opening is large.
"""


def update_board(board: list[list[str]], click: list[int]) -> list[list[str]]:
    rows, cols = len(board), len(board[0])
    row, col = click
    if board[row][col] == "M":
        board[row][col] = "X"

    stack = [(row, col)]
    while stack:
        row, col = stack.pop()
        if board[row][col] != "E":
            continue
        mines, hidden = 0, []
        columns = range(col - 1 if col else 0, min(col + 2, cols))
        for r in range(row - 1 if row else 0, min(row + 2, rows)):
            for c in columns:
                if board[r][c] in "MX":
                    mines += 1
                elif board[r][c] == "E":
                    hidden.append((r, c))
        board[row][col] = str(mines) if mines else "B"
        if not mines:
            stack.extend(hidden)
    return board
