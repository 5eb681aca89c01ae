"""A cell is marked as waiting only if it is."""

from dataclasses import replace
from random import Random

import pytest
from generated_programs import SUFFIXES, drawn
from helpers import need_toolchain

from minejudge.explaining.recording.code_map import cells_in, look_up
from minejudge.explaining.recording.waiting import waiting_cells
from minejudge.explaining.trying import try_once
from minejudge.kata.board import Position, find
from minejudge.kata.cases import solved
from minejudge.kata.families import scatter
from minejudge.reading.source import Source
from minejudge.runner.limits import Limits

# `truth` holds the cells that wait. No line that changes it is held against the marks.
SEARCH = """
{before}
def update_board(board, click):
    truth = [tuple(click)]; r, c = click; d = 0; {start}
    while {more}:
        {take}; truth[:] = [cell for cell in truth if cell != (r, c)]
        near = [(i, j) for i in (r - 1, r, r + 1) for j in (c - 1, c, c + 1) if 0 <= i < len(board) and 0 <= j < len(board[0])]
        mines = sum(board[i][j] == "M" for i, j in near)
        board[r][c] = str(mines) if mines else "B"
        for i, j in () if mines else near:
            if board[i][j] == "E":
                board[i][j] = "B"; truth += [(i, j)]; {put}
        {after}
    return board
"""
OWN_QUEUE = """
class Queue:
    def __init__(self, first): self.items, self.head = [first], 0
    def dequeue(self): self.head += 1; return self.items[self.head - 1]
"""
LIST = {"before": "", "more": "q", "after": ""}
STYLES = {  # Each with whether its cells should be marked.
    "pairs": (True, "q = [(r, c)]", "r, c = q.pop(0)", "q.append((i, j))", {}),
    "depth first": (True, "q = [[0, r, c]]", "d, r, c = q.pop(0)", "q.append([d + 1, i, j])", {}),
    "depth last": (True, "q = [(r, c, 0)]", "r, c, d = q.pop()", "q.append((i, j, d + 1))", {}),
    "column first": (True, "q = [{'x': c, 'y': r}]", "c, r = q.pop().values()", "q.append({'x': j, 'y': i})", {}),
    "levels": (True, "q, later = [(r, c)], []", "r, c = q.pop()", "later.append((i, j))", {"after": "if not q: q, later = later, []"}),
    "own class": (False, "q = Queue((r, c))", "r, c = q.dequeue()", "q.items.append((i, j))", {"before": OWN_QUEUE, "more": "q.head < len(q.items)"}),
    "levels by index": (False, "n, all = 0, [[(r, c)], []]", "r, c = all[0][n]; n += 1", "all[1].append((i, j))", {"more": "all[0]", "after": "if n == len(all[0]): all.pop(0); all += [[]]; n = 0"}),
}  # fmt: skip


def marks_on_a_flood(path, rng):
    while True:
        board = scatter(rng.randint(2, 6), rng.randint(3, 7), 0.06, rng)
        case = solved("", Position(board, rng.choice(find(board, "EM"))))
        if len(find(case.expected, "B")) > 3:
            call = try_once(Source.at(path), case, Limits())
            assert call.result.is_accepted
            return call, list(waiting_cells(call.recording, call.map))


@pytest.mark.parametrize("style", STYLES)
def test_no_style_of_queue_gets_a_cell_marked_that_is_not_waiting(write, style):
    is_marked, start, take, put, rest = STYLES[style]
    path = write("it.py", SEARCH.format(start=start, take=take, put=put, **LIST | rest))
    rng, marked = Random(1), []
    for _ in range(4):
        call, marks = marks_on_a_flood(path, rng)
        for step, cells in zip(call.recording.steps, marks, strict=True):
            if "truth" in step.values:
                assert set(cells) <= set(cells_in(step.values["truth"]))
        marked.append(any(marks))
    assert marked == [is_marked] * 4


@pytest.mark.slow
@pytest.mark.parametrize("language", SUFFIXES)
def test_generated_programs_get_just_the_cells_of_their_queue(write, language):
    need_toolchain(language)
    rng, marked = Random(2), 0
    for traversal in ["queue", "stack"] * 2:
        program = replace(drawn(rng, 0, language), traversal=traversal)
        call, marks = marks_on_a_flood(write(f"it{program.suffix}", program.text), rng)
        rows, cols = range(len(call.call.board)), range(len(call.call.board[0]))
        for step, cells in zip(call.recording.steps, marks, strict=True):
            if any(marks) and (text := look_up("todo", step.values)):
                assert list(cells) == [(r, c) for r, c in cells_in(text) if r in rows and c in cols]
        marked += any(marks)
    assert marked >= 3
