"""Every version of a file that is one edit away, the likeliest first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from minejudge.kata.mistakes import Cure, MistakeKind
from minejudge.languages.language import Language
from minejudge.repairing.edits import (
    checks,
    constants,
    cpp,
    directions,
    java,
    javascript,
    names,
    operators,
    placement,
    python,
    unloadable,
)
from minejudge.repairing.file import Cost, Edit, EditKind, File
from minejudge.syntax.trees import Splice, depth_of

KINDS: tuple[EditKind, ...] = (
    *(*operators.KINDS, *constants.KINDS, *directions.KINDS, *names.KINDS),
    *(*placement.KINDS, *checks.KINDS, unloadable.the_solutions_name, unloadable.tokens),
)
_FOR_BROKEN_SYNTAX = (unloadable.tokens, python.habits)
_EDITS_FOR: dict[Cure, tuple[EditKind, ...]] = {
    Cure.DIRECTIONS: directions.KINDS,
    Cure.DIGIT_SYMBOL: (constants.digits,),
    Cure.LOWER_BOUND: (checks.lower_bounds,),
    Cure.SWAPPED_INDICES: (names.crossed_indices,),
    Cure.BOARD_SIZE: (names.dimensions,),
    Cure.WRITE_THE_CELL: (checks.writes,),
    Cure.MARK_WHEN_QUEUED: (checks.marks,),
    Cure.SKIP_OPEN_CELLS: (checks.early_exits,),
    Cure.ADD_A_JUMP: (placement.missing_jumps,),
    Cure.MOVE_A_STATEMENT: (placement.moves,),
    Cure.CHANGE_THE_NESTING: (placement.nesting,),
}
CURE_DISCOUNT = 2 * Cost.STEP  # For a kind of edit that cures the diagnosed mistake.
SUSPECT_DISCOUNT = Cost.STEP  # For an edit on a line that the recording points to.
NEAR = 3  # In a file that does not load, an edit that is not obvious must be this near the error.
# The largest code that is searched.
MAX_CHARACTERS = 50_000  # In the whole file.
MAX_NODES = 4000  # In the syntax tree of the solution and what it uses: about 400 lines.
MAX_DEPTH = 80  # Of that tree. Each term of a sum is one level.


DIALECTS = {
    "python": python.DIALECT,
    "cpp": cpp.DIALECT,
    "java": java.DIALECT,
    "javascript": javascript.DIALECT,
    "typescript": javascript.DIALECT,
}


class TooLargeError(Exception):
    """There would be too many edits even to list."""


class FailureHints(NamedTuple):
    """What is known about the failure, which decides the edits to try first."""

    lines: Sequence[int] = ()  # The lines that its recording points to.
    mistake: MistakeKind | None = None
    loads: bool = True
    settled: range = range(0)  # The bytes that the last edit wrote, which are not edited again.


class Candidate(NamedTuple):
    """An edited version of the file."""

    text: str
    cost: float
    why: str
    written: range = range(0)
    lines: frozenset[int] = frozenset()  # The lines that the edit is on.


def candidates(text: str, language: Language, hints: FailureHints) -> Iterator[Candidate]:
    """Yield every version of the text that is one edit away, the likeliest first."""
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError
    file = File(text, language, DIALECTS[language.name])
    if len(file.nodes) > MAX_NODES or depth_of(file.nodes) > MAX_DEPTH:
        raise TooLargeError
    kinds = [*KINDS, *file.dialect.kinds, *(() if hints.loads else unloadable.FOR_TYPE_ERRORS)]
    is_broken = not hints.loads and any(block.error for block in file.blocks)
    cures = [
        kind for cure in (hints.mistake.cures if hints.mistake else ()) for kind in _EDITS_FOR[cure]
    ]
    edits = []
    for kind in (finder for finder in kinds if finder in _FOR_BROKEN_SYNTAX or not is_broken):
        discount = CURE_DISCOUNT * (kind in cures)
        edits += [edit._replace(cost=edit.cost - discount) for edit in kind(file) if edit.splices]
    edits = [edit for edit in edits if not _touches(edit, hints.settled)]
    edits += _in_several_places(file, edits)

    def distance(edit: Edit) -> int:
        lines = map(file.line_of, edit.splices)
        return min((abs(line - hinted) for line in lines for hinted in hints.lines), default=100)

    def rank(edit: Edit) -> tuple[float, tuple[Splice, ...]]:
        return edit.cost - SUSPECT_DISCOUNT / (1 + distance(edit)), edit.splices

    if not hints.loads:
        edits = [edit for edit in edits if edit.cost <= Cost.OBVIOUS or distance(edit) <= NEAR]
    seen = {text}
    for edit in sorted(edits, key=rank):
        changed = file.applied(edit.splices)
        if changed and changed not in seen:
            seen.add(changed)
            start, _, new = edit.splices[0]
            written = range(start, start + len(new.encode()) * (len(edit.splices) == 1))
            lines = frozenset(map(file.line_of, edit.splices))
            yield Candidate(changed, edit.cost, edit.why, written, lines)


def _touches(edit: Edit, span: range) -> bool:
    return any(span.start <= start < end <= span.stop for start, end, _ in edit.splices)


def _in_several_places(file: File, edits: list[Edit]) -> list[Edit]:
    """Combine equal edits, for a slip that was made twice, as for the row and the column."""
    alike: dict[tuple[object, ...], dict[Splice, Edit]] = defaultdict(dict)
    for edit in edits:
        if len(edit.splices) == 1 and edit.cost <= Cost.POSSIBLE:
            [splice] = edit.splices
            change = _essence(file.data[splice.start : splice.end].decode(), splice.text)
            line, sign_before = file.line_of(splice), file.data[: splice.start].rstrip()[-1:]
            for reach in ("line", line), ("lines", line // 2), ("lines+", (line + 1) // 2), "file":
                alike[change, reach][splice] = edit
                alike[change, reach, sign_before][splice] = edit
    found = []
    for group in alike.values():
        if 1 < len(group) <= 8:
            cost = max(edit.cost for edit in group.values()) + Cost.STEP * len(group)
            why = f"{group[min(group)].why}; the same mistake is made more than once"
            found.append(Edit(cost, tuple(sorted(group)), why))
    return found


def _essence(old: str, new: str) -> tuple[str, str]:
    """Reduce an edit to what changes, so that `r + 1` to `r` equals `c + 1` to `c`."""
    shorter = min(old, new, key=len)
    if any(map(str.isalnum, shorter)) and shorter in old and shorter in new:
        return old.replace(shorter, "", 1).strip(), new.replace(shorter, "", 1).strip()
    return old.strip(), new.strip()
