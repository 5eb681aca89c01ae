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
from minejudge.repairing.file import Cost, Edit, File, Kind
from minejudge.syntax.trees import Splice

KINDS: tuple[Kind, ...] = (
    *(*operators.KINDS, *constants.KINDS, *directions.KINDS, *names.KINDS),
    *(*placement.KINDS, *checks.KINDS, unloadable.the_solutions_name, unloadable.tokens),
)
_FOR_BROKEN_SYNTAX = (unloadable.tokens, python.habits)
_EDITS_FOR: dict[Cure, tuple[Kind, ...]] = {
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
MOST_NODES = 4000  # Of the solution's syntax tree: about 400 lines.


DIALECTS = {
    "python": python.DIALECT,
    "cpp": cpp.DIALECT,
    "java": java.DIALECT,
    "javascript": javascript.DIALECT,
    "typescript": javascript.DIALECT,
}


class TooLargeError(Exception):
    """There would be too many edits even to list."""


class Leads(NamedTuple):
    """What is known of the failure."""

    lines: Sequence[int] = ()  # The most suspect, from its recording.
    mistake: MistakeKind | None = None
    loads: bool = True
    settled: range = range(0)  # Bytes that the last edit wrote. To edit them again is to wander.


class Candidate(NamedTuple):
    text: str
    cost: float
    why: str
    written: range = range(0)


def candidates(text: str, language: Language, leads: Leads) -> Iterator[Candidate]:
    file = File(text, language, DIALECTS[language.name])
    if len(file.nodes) > MOST_NODES:
        raise TooLargeError
    kinds = [*KINDS, *file.dialect.kinds]
    is_broken = not leads.loads and any(each.error for each in file.blocks)
    cures = [
        kind for cure in (leads.mistake.cures if leads.mistake else ()) for kind in _EDITS_FOR[cure]
    ]
    edits = []
    for kind in (each for each in kinds if each in _FOR_BROKEN_SYNTAX or not is_broken):
        discount = CURE_DISCOUNT * (kind in cures)
        edits += [each._replace(cost=each.cost - discount) for each in kind(file) if each.splices]
    edits = [each for each in edits if not _touches(each, leads.settled)]
    edits += _in_several_places(file, edits)

    def distance(each: Edit) -> int:
        lines = map(file.line_of, each.splices)
        return min((abs(line - lead) for line in lines for lead in leads.lines), default=100)

    def rank(each: Edit) -> tuple[float, tuple[Splice, ...]]:
        return each.cost - SUSPECT_DISCOUNT / (1 + distance(each)), each.splices

    if not leads.loads:
        edits = [each for each in edits if each.cost <= Cost.OBVIOUS or distance(each) <= NEAR]
    seen = {text}
    for each in sorted(edits, key=rank):
        changed = file.applied(each.splices)
        if changed and changed not in seen:
            seen.add(changed)
            start, _, new = each.splices[0]
            written = range(start, start + len(new.encode()) * (len(each.splices) == 1))
            yield Candidate(changed, each.cost, each.why, written)


def _touches(edit: Edit, span: range) -> bool:
    return any(span.start <= start < end <= span.stop for start, end, _ in edit.splices)


def _in_several_places(file: File, edits: list[Edit]) -> list[Edit]:
    """A slip that was made twice, for the row and the column, is mended by one edit made twice."""
    alike: dict[tuple[object, ...], dict[Splice, Edit]] = defaultdict(dict)
    for each in edits:
        if len(each.splices) == 1 and each.cost <= Cost.POSSIBLE:
            [splice] = each.splices
            change = _essence(file.data[splice.start : splice.end].decode(), splice.text)
            line, sign_before = file.line_of(splice), file.data[: splice.start].rstrip()[-1:]
            for reach in ("line", line), ("lines", line // 2), ("lines+", (line + 1) // 2), "file":
                alike[change, reach][splice] = each
                alike[change, reach, sign_before][splice] = each
    found = []
    for group in alike.values():
        if 1 < len(group) <= 8:
            cost = max(each.cost for each in group.values()) + Cost.STEP * len(group)
            why = f"{group[min(group)].why}; and the same slip comes again"
            found.append(Edit(cost, tuple(sorted(group)), why))
    return found


def _essence(old: str, new: str) -> tuple[str, str]:
    """What changes, without what stays: `r + 1` to `r` is the same edit as `c + 1` to `c`."""
    shorter = min(old, new, key=len)
    if any(map(str.isalnum, shorter)) and shorter in old and shorter in new:
        return old.replace(shorter, "", 1).strip(), new.replace(shorter, "", 1).strip()
    return old.strip(), new.strip()
