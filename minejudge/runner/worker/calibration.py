"""A fixed piece of work, much like a solution's: its time tells how fast the machine is now.

Reports are compared through it, so changing it makes every saved report incomparable.
"""

import time

SIDE = 48


def calibrate() -> float:
    grid = [[0] * SIDE for _ in range(SIDE)]
    around = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]
    start = time.perf_counter()
    grid[0][0] = 1
    stack = [(0, 0)]
    while stack:
        row, col = stack.pop()
        for dr, dc in around:
            r, c = row + dr, col + dc
            if 0 <= r < SIDE and 0 <= c < SIDE and not grid[r][c]:
                grid[r][c] = 1
                stack.append((r, c))
    return time.perf_counter() - start
