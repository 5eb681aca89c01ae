"""Telling a loop that is stuck from one that only has much to do."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from minejudge.kata.board import Position, area
from minejudge.languages import syntax
from minejudge.languages.trees import field, walk
from minejudge.recording.code_map import CodeMap, names_in
from minejudge.recording.following import CannotFollowError, Follower
from minejudge.recording.tape import ANOTHER_BOARD, THE_BOARD, Recording, Step
from minejudge.recording.values import look_up

if TYPE_CHECKING:
    from tree_sitter import Node

ROUNDS_PER_CELL = 10  # A loop that goes round more often than this is not getting anywhere.
LOOK_SECONDS = 0.6
MOST_CELLS = 400

_MAY_END_A_LOOP = syntax.CALLS | syntax.JUMPS | syntax.INDEXINGS | syntax.MEMBERS


class Spin(NamedTuple):
    loop: "Node"
    rounds: list[Step]  # The first step of each.


def spin_in(recording: Recording, code: CodeMap) -> Spin | None:
    """Of the loops that were under way at the end, the busiest, and a `while` before any other."""
    heads: dict[Node, list[Step]] = {}
    step: Step | None = recording.steps[-1]
    frames = set()
    while step:
        heads |= {loop: [] for loop in code.loops_round(code.statement(step))}
        frames.add(step.frame)
        step = step.frame.caller
    for each in recording.steps:
        if each.frame in frames and not each.is_resumed and code.statement(each) in heads:
            heads[code.statement(each)].append(each)
    enough = ROUNDS_PER_CELL * area(recording.position.board)
    spins = []
    for loop, steps in heads.items():
        for frame, rounds in Counter(each.frame for each in steps).most_common(1):
            if rounds > enough:
                spins.append(Spin(loop, [each for each in steps if each.frame is frame]))
    return max(spins, key=lambda it: (it.loop.type in syntax.WHILES, len(it.rounds)), default=None)


def is_stuck(follower: Follower, position: Position) -> bool:
    """A cost that is paid once, as a JIT's is, does not hang on the board and gets somewhere."""
    if not follower.language.records_as_built or area(position.board) > MOST_CELLS:
        return False
    try:
        recording = follower.follow(position, None, seconds=LOOK_SECONDS)
    except CannotFollowError:
        return False
    spin = spin_in(recording, follower.map) if recording.is_cut else None
    if spin is None or spin.loop.type not in syntax.WHILES:
        return False
    nodes, values = list(walk(spin.loop)), spin.rounds[-1].values
    if any(look_up(name, values) in (THE_BOARD, ANOTHER_BOARD) for name in names_in(*nodes)):
        return True
    tested = names_in(*walk(field(spin.loop, "condition") or spin.loop))
    changed = {name for node in nodes for name in syntax.changed_by(node)}
    return changed.isdisjoint(tested) and _MAY_END_A_LOOP.isdisjoint(n.type for n in nodes)
