"""Slips in solutions of other styles than the samples'. The faulty lines are model-labelled."""

from wrong_solutions import edit

CLASS_BFS = """\
class Solution:
    def updateBoard(self, board: List[List[str]], click: List[int]) -> List[List[str]]:
        self.rows, self.cols = len(board), len(board[0])
        row, col = click
        if board[row][col] == "M":
            board[row][col] = "X"
            return board
        seen = {(row, col)}
        queue = deque([(row, col)])
        while queue:
            row, col = queue.popleft()
            mines = 0
            for r, c in self.neighbours(row, col):
                if board[r][c] == "M":
                    mines += 1
            if mines > 0:
                board[row][col] = str(mines)
                continue
            board[row][col] = "B"
            for r, c in self.neighbours(row, col):
                if board[r][c] == "E" and (r, c) not in seen:
                    seen.add((r, c))
                    queue.append((r, c))
        return board

    def neighbours(self, row, col):
        for dr in range(-1, 2):
            for dc in range(-1, 2):
                r, c = row + dr, col + dc
                if r >= 0 and c >= 0 and r < self.rows and c < self.cols:
                    yield r, c
"""
HELPERS = """\
def around(board, i, j):
    rows = range(max(i - 1, 0), min(i + 2, len(board)))
    cols = range(max(j - 1, 0), min(j + 2, len(board[0])))
    return [(a, b) for a in rows for b in cols]

def count(board, i, j):
    return sum(board[a][b] == "M" for a, b in around(board, i, j))

def reveal(board, i, j):
    if board[i][j] != "E":
        return
    n = count(board, i, j)
    board[i][j] = str(n) if n else "B"
    if n == 0:
        for a, b in around(board, i, j):
            reveal(board, a, b)

def update_board(board, click):
    i, j = click[0], click[1]
    if board[i][j] == "M":
        board[i][j] = "X"
    else:
        reveal(board, i, j)
    return board
"""

# Each is a right solution, and pairs of the right text and what was written in its place.
SLIPS = {
    "range ends at 1": (CLASS_BFS, "dr in range(-1, 2)", "dr in range(-1, 1)"),
    "both ranges end at 1": (CLASS_BFS, "range(-1, 2)", "range(-1, 1)"),
    "> for >=, twice": (CLASS_BFS, "r >= 0 and c >= 0", "r > 0 and c > 0"),
    "rows for cols": (CLASS_BFS, "c < self.cols", "c < self.rows"),
    "break for continue": (CLASS_BFS, "continue", "break"),
    "no continue": (CLASS_BFS, "str(mines)\n                continue", "str(mines)"),
    "int digit": (CLASS_BFS, "str(mines)", "mines"),
    "in for not in": (CLASS_BFS, "not in seen", "in seen"),
    "append of two": (CLASS_BFS, "append((r, c))", "append(r, c)"),
    "return in the loop": (CLASS_BFS, "((r, c))\n        return board", "((r, c))\n            return board"),
    "count is never reset": (CLASS_BFS, "while queue:\n            row, col = queue.popleft()\n            mines = 0", "mines = 0\n        while queue:\n            row, col = queue.popleft()"),
    "no self parameter": (CLASS_BFS, "neighbours(self, row", "neighbours(row"),
    "misspelt method": (CLASS_BFS, "mines = 0\n            for r, c in self.neighbours", "mines = 0\n            for r, c in self.neighbors"),
    "queues the wrong cell": (CLASS_BFS, "append((r, c))", "append((row, col))"),
    "bare return": (CLASS_BFS, '"X"\n            return board', '"X"\n            return'),
    "more than one mine": (CLASS_BFS, "mines > 0", "mines > 1"),
    "click swapped": (HELPERS, "click[0], click[1]", "click[1], click[0]"),
    "clamps end early": (HELPERS, "i + 2", "i + 1", "j + 2", "j + 1"),
    "width from the rows": (HELPERS, "len(board[0])", "len(board)"),
    "no lower clamp": (HELPERS, "max(i - 1, 0)", "i - 1"),
    "len for sum": (HELPERS, 'sum(board[a][b] == "M" for a, b in around(board, i, j))', 'len([board[a][b] == "M" for a, b in around(board, i, j)])'),
    "0 for B": (HELPERS, 'str(n) if n else "B"', "str(n)"),
    "floods from digits": (HELPERS, "n == 0", "n != 0"),
    "no return at the end": (HELPERS, "(board, i, j)\n    return board", "(board, i, j)"),
    "missing argument": (HELPERS, "reveal(board, a, b)", "reveal(a, b)"),
    "helper does not return": (HELPERS, "return sum(", "sum("),
    "missing colon": (HELPERS, "if n == 0:", "if n == 0"),
    "two slips": (HELPERS, '= "X"', '= "x"', "for b in cols", "for b in rows"),
    "floods before it writes": (HELPERS, '    board[i][j] = str(n) if n else "B"\n', "", "a, b)\n\ndef update", 'a, b)\n    board[i][j] = str(n) if n else "B"\n\ndef update'),
    "counts the whole board": (HELPERS, 'board[a][b] == "M" for a, b in around(board, i, j)', 'row.count("M") for row in board'),
}  # fmt: skip


def slipped(name):
    return edit(*SLIPS[name])
