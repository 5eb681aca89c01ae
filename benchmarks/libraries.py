"""Solutions built on three compiled flood fills. Needs the `peers` extra."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cc3d
import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[Any]
Board = list[list[str]]
Solve = Callable[[Board, list[int]], Board]

SQUARE = np.ones((3, 3), np.uint8)


def fill_with_opencv(blank: Array, click: list[int]) -> Array:
    cv2.floodFill(blank, None, (click[1], click[0]), 2, flags=8)
    return blank >> 1


def fill_by_labels(label: Callable[[Array], Array], blank: Array, click: list[int]) -> Array:
    labels = label(blank)
    return np.asarray(labels == labels[click[0], click[1]]).view(np.uint8)


def with_library(
    fill: Callable[[Array, list[int]], Array], board: Board, click: list[int]
) -> Board:
    rows, cols = len(board), len(board[0])
    text = bytearray("".join(["".join(row) for row in board]).encode())
    opened = solve_array(fill, np.frombuffer(text, np.uint8).reshape(rows, cols), click)
    after = text.decode()
    for r in opened.max(axis=1).nonzero()[0].tolist():
        board[r] = list(after[r * cols : (r + 1) * cols])
    return board


def solve_array(fill: Callable[[Array, list[int]], Array], cells: Array, click: list[int]) -> Array:
    """Solve a click on a blank with one library's fill. OpenCV does the other steps for all."""
    hidden, counts = cells == ord("E"), count_mines(cells)
    opened: Array = cv2.dilate(fill((hidden > counts).view(np.uint8), click), SQUARE) & hidden
    faces = np.frombuffer(b"B12345678".ljust(256), np.uint8)
    cv2.copyTo(cv2.LUT(counts, faces), opened, cells)
    return opened


def count_mines(cells: Array) -> Array:
    mined = (cells == ord("M")) | (cells == ord("X"))
    counts: Array = cv2.boxFilter(
        mined.view(np.uint8), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT
    )
    return counts


PEERS: dict[str, Solve] = {
    "opencv": partial(with_library, fill_with_opencv),
    "cc3d": partial(with_library, partial(fill_by_labels, cc3d.connected_components)),
    "scipy": partial(with_library, partial(fill_by_labels, lambda b: ndimage.label(b, SQUARE)[0])),
}
