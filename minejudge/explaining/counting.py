"""How a recorded call counted the mines round a cell, and where that went wrong."""

from typing import NamedTuple

from tree_sitter import Node

from minejudge.explaining.recording.code_map import CodeMap, look_up
from minejudge.explaining.recording.tape import Access, Step, Write
from minejudge.explaining.step_history import Clues, StepHistory
from minejudge.kata.board import FACES, Cell, neighbours, shape
from minejudge.kata.mistakes import MistakeKind
from minejudge.results.solution import Clue
from minejudge.syntax import expressions, grammar
from minejudge.syntax.trees import ancestors, text_of, walk


class Look(NamedTuple):
    line: int
    indices: Cell  # As the code gave them.
    cell: Cell  # Where they landed, which differs for a negative index in Python.


class Counting(StepHistory):
    def miscount(self) -> tuple[MistakeKind | None, Clue | None]:
        """Name the mistake in the count for the clicked cell, with the line that shows it."""
        faces = [write.text for _, write in self.recording.writes_to(self.click)]
        mines = self._mines_round(self.click)
        if not faces or faces[-1] not in [*FACES, "0"]:
            return None, None
        counted = max(0, FACES.find(faces[-1]))
        if counted == len(mines) or (mines and FACES[len(mines)] in faces):
            return None, None
        if counts_no_mines(self.code):
            return None if counted else MistakeKind.COUNT_NOT_WRITTEN, None
        return self._wrong_looks(counted, mines)

    def _wrong_looks(
        self, counted: int, mines: list[Cell]
    ) -> tuple[MistakeKind | None, Clue | None]:
        looks = self._looks()
        hits = [look for look in looks if self.board[look.cell[0]][look.cell[1]] == "M"]
        if counted == len(hits) and (stray := self._stray_hit(hits, mines)):
            return stray
        if counted > len(mines):
            return MistakeKind.COUNT_TOO_HIGH, None
        unseen = sorted(set(mines) - {hit.cell for hit in hits})
        if not unseen:
            return MistakeKind.MINE_NOT_COUNTED, None
        line = looks[0].line if looks else _line_of_the_count(self.code)
        did = f"never looked at the mine at {list(unseen[0])}, for the cell {list(self.click)}"
        return (MistakeKind.MINE_NOT_LOOKED_AT, Clue(line, did)) if line else (None, None)

    def _stray_hit(self, hits: list[Look], mines: list[Cell]) -> tuple[MistakeKind, Clue] | None:
        """Find a mine that was counted though it should not have been, or not again."""
        for hit in hits:
            if hit.indices != hit.cell:
                did = f"read {list(hit.indices)}, and got the mine at {list(hit.cell)}"
                return MistakeKind.NEGATIVE_INDEX_WRAPS, Clue(hit.line, did)
        for number, hit in enumerate(hits):
            did = f"counted the mine at {list(hit.cell)} for the cell {list(self.click)}"
            if hit.cell not in mines:
                return MistakeKind.FAR_MINE_COUNTED, Clue(hit.line, did)
            if hit.cell in [earlier.cell for earlier in hits[:number]]:
                return MistakeKind.MINE_COUNTED_TWICE, Clue(hit.line, f"{did} a second time")
        return None

    def _looks(self) -> list[Look]:
        """List the tests for a mine that are made before the first count is written."""
        found = []
        writes = [(step.number, write.cell) for step in self.steps for write in step.writes]
        end = min((time for time, cell in writes if cell != self.click), default=len(self.steps))
        for access in self.recording.accesses:
            if access.time > end:
                break
            if access.col is None or not _tests_for_a_mine(access, self.code):
                continue
            indices = access.row, access.col
            if (cell := self._cell_at(indices)) and cell != self.click:
                found.append(Look(self.line_of(access), indices, cell))
            if indices != self.click:  # A B may be written first, as a mark. The count follows.
                end = min([end, *(time for time, _ in writes if time >= access.time)])
        return found

    def _cell_at(self, indices: Cell) -> Cell | None:
        (r, c), (rows, cols), wraps = indices, shape(self.board), self.code.wraps_negative_indices
        is_on_the_board = -rows * wraps <= r < rows and -cols * wraps <= c < cols
        return (r % rows, c % cols) if is_on_the_board else None

    def _mines_round(self, cell: Cell) -> list[Cell]:
        return [(r, c) for r, c in neighbours(self.board, cell) if self.board[r][c] == "M"]

    def suspects(self, writer: Step, write: Write) -> Clues:
        """Yield the lines that may have made the count for a written cell wrong."""
        writers = [earlier.number for earlier in self.steps[: writer.number] if earlier.writes]
        counting = self.steps[max(writers, default=-1) + 1 : writer.number]
        mines = self._mines_round(write.cell)
        tests = [step for step in counting if self.code.mentions(self.code.statement(step), "M")]
        is_too_high = write.text in list(FACES[len(mines) + 1 :])
        for mine in mines:
            about = self.about(mine, counting)
            if len(self.about(mine, tests)) > 1 if is_too_high else not about:
                yield from self.choice_of_neighbours(counting)
            elif not is_too_high and not self._found_a_mine(about[-1]):
                yield from self.last_to_have(f"the mine at {list(mine)}", about)
        for test in filter(self._found_a_mine, reversed(tests)):
            yield Clue(self.steps[test.number + 1].line, "ran when a mine was found")

    def _found_a_mine(self, test: Step) -> bool:
        statement = self.code.statement(test)
        inner = self.code.statement(self.steps[test.number + 1])
        is_inside = inner in walk(*grammar.bodies(statement)[:1])
        return is_inside and inner.type not in grammar.JUMPS and self.code.mentions(statement, "M")


def _line_of_the_count(code: CodeMap) -> int | None:
    tests = filter(_is_compared_with_a_mine, code.sites.values())
    return next((site.start_point.row + 1 for site in tests if not _guards_the_click(site)), None)


def counts_no_mines(code: CodeMap) -> bool:
    """Whether the code tests only the clicked cell for a mine, and other cells only for E or B."""
    mentions = [node for node in walk(code.root) if _is_a_mine(node)]
    others = [
        side
        for site in code.sites.values()
        if not _guards_the_click(site)
        for side in _compared_with(site)
    ]
    is_never_a_mine = all(text_of(side)[1:-1] in ("E", "B") for side in others)
    return bool(mentions) and all(map(_guards_the_click, mentions)) and is_never_a_mine


def _tests_for_a_mine(access: Access, code: CodeMap) -> bool:
    site = code.sites.get(access.site)
    if site is None:
        return False
    if others := _compared_with(site):
        values = (look_up(text_of(other), access.step.values) for other in others)
        return _is_compared_with_a_mine(site) or any(value[1:-1] == "M" for value in values)
    caller = access.step.frame.caller
    is_returned = code.statement(access.step).type == "return_statement"
    return bool(is_returned and caller and code.mentions(code.statement(caller), "M"))


def _compared_with(site: Node) -> list[Node]:
    holder = next((node for node in ancestors(site) if node.type not in grammar.BRACKETS), site)
    sides = [
        (left, right)
        for left, sign, right in expressions.signs(holder)
        if sign.type not in expressions.EITHER + expressions.BOTH
    ]
    return [side for pair in sides for side in pair if grammar.unbracketed(side) != site]


def _is_compared_with_a_mine(site: Node) -> bool:
    return any(map(_is_a_mine, walk(*_compared_with(site))))


def _is_a_mine(node: Node) -> bool:
    if node.type in grammar.TEXTS:
        return text_of(node)[1:-1] in ("M", "MX", "XM")
    return node.type in grammar.NAMES and text_of(node) in ("MINE", "Mine")


def _guards_the_click(node: Node) -> bool:
    """Whether a node is in the condition of the branch that writes the X."""
    branch = next(
        (ancestor for ancestor in ancestors(node) if ancestor.type in grammar.BRANCHES), None
    )
    return bool(
        branch
        and node in grammar.head_of(branch)
        and expressions.mentions(grammar.bodies(branch)[0], "X")
    )
