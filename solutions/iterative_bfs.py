"""Breadth first: a queue spreads the opening outwards, one ring of cells after another.

A cell is marked B as it joins the queue, not as it leaves. Marked any later, it would be queued
once by each neighbour, and the queue would grow exponentially.

Time: O(cells opened). Memory: O(the widest ring).
Weak spot: every cell costs eight looks from the interpreter, even on a board with no mines.
"""

from collections import deque

AROUND = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


def update_board(board: list[list[str]], click: list[int]) -> list[list[str]]:
    rows, cols = len(board), len(board[0])
    row, col = click
    if board[row][col] == "M":
        board[row][col] = "X"
    if board[row][col] != "E":
        return board

    board[row][col] = "B"
    queue = deque([(row, col)])
    while queue:
        row, col = queue.popleft()
        mines, hidden = 0, []
        for dr, dc in AROUND:
            r, c = row + dr, col + dc
            if 0 <= r < rows and 0 <= c < cols:
                if board[r][c] in "MX":
                    mines += 1
                elif board[r][c] == "E":
                    hidden.append((r, c))
        if mines:
            board[row][col] = str(mines)
        else:
            for r, c in hidden:
                board[r][c] = "B"
            queue.extend(hidden)
    return board
