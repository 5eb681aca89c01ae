"""Which cells a recorded call looked at, as it counted the mines round the clicked cell."""

from typing import NamedTuple

from tree_sitter import Node

from minejudge.explaining.recording.code_map import CodeMap, look_up
from minejudge.explaining.recording.tape import Access, Recording
from minejudge.kata.board import Cell, shape
from minejudge.syntax import expressions, grammar
from minejudge.syntax.trees import ancestors, text_of, walk


class Look(NamedTuple):
    line: int
    indices: Cell  # As the code gave them.
    cell: Cell  # Where they landed, which differs for a negative index in Python.


class Looks(NamedTuple):
    found: list[Look]
    line: int | None  # Of the count's test for a mine. None if its reads cannot be seen.


def looks_for_mines(recording: Recording, code: CodeMap) -> Looks:
    """List the tests for a mine that are made before the first count is written."""
    (board, click), found = recording.position, list[Look]()
    rows, cols = shape(board)
    writes = [(step.number, write.cell) for step in recording.steps for write in step.writes]
    end = min((time for time, cell in writes if cell != click), default=len(recording.steps))
    for access in recording.accesses:
        if access.time > end:
            break
        if (
            access.col is None
            or access.site not in code.sites
            or not _tests_for_a_mine(access, code)
        ):
            continue
        indices = access.row, access.col
        cell = (
            (access.row + rows * (access.row < 0), access.col + cols * (access.col < 0))
            if code.wraps_negative_indices
            else indices
        )
        if cell != click and 0 <= cell[0] < rows and 0 <= cell[1] < cols:
            found.append(Look(code.sites[access.site].start_point.row + 1, indices, cell))
        if indices != click:  # A B may be written first, as a mark. The count's own write follows.
            end = min([end, *(time for time, _ in writes if time >= access.time)])
    sites = [
        site
        for site in code.sites.values()
        if _is_compared_with_a_mine(site) and not _guards_the_click(site)
    ]
    lines = [*(look.line for look in found), *(site.start_point.row + 1 for site in sites)]
    return Looks(found, next(iter(lines), None))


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
    site = code.sites[access.site]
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
