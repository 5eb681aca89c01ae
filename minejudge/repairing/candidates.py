"""Every version of a file that is one edit away, the likeliest first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from minejudge.explaining.traps import traps_in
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
    Cure.SYMBOL: (constants.letters,),
    Cure.TAKE_THE_ITEM: tuple(module.DIALECT.taking for module in (python, cpp, java, javascript)),
    Cure.RETURN_THE_BOARD: (placement.every_return,),
    Cure.COMPARISON: (operators.other_signs,),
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
    warned: Sequence[int] = ()  # The lines that ran and drew a warning.


class Candidate(NamedTuple):
    """An edited version of the file."""

    text: str
    cost: float
    why: str
    written: range = range(0)
    lines: frozenset[int] = frozenset()  # The lines that the edit is on.
    suits_the_mistake: bool = False  # It is of a kind that cures the diagnosed mistake.
    may_hide_a_fault: bool = False  # See `Edit`.
    is_certain: bool = False  # It cures a trap that the failing call ran into.


def editable(text: str, language: Language) -> File:
    """Parse a text for editing. Raises TooLargeError."""
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError
    file = File(text, language, DIALECTS[language.name])
    if len(file.nodes) > MAX_NODES or depth_of(file.nodes) > MAX_DEPTH:
        raise TooLargeError
    return file


def candidates(text: str, language: Language, hints: FailureHints) -> Iterator[Candidate]:
    """Yield every version of the text that is one edit away, the likeliest first."""
    file = editable(text, language)
    if certain := _cure_of_a_trap(file, hints):
        yield certain
        return
    kinds = [
        *KINDS,
        _traps,
        *file.dialect.kinds,
        *(() if hints.loads else unloadable.FOR_TYPE_ERRORS),
    ]
    is_broken = not hints.loads and any(block.error for block in file.blocks)
    cures = [
        kind for cure in (hints.mistake.cures if hints.mistake else ()) for kind in _EDITS_FOR[cure]
    ]
    edits, suiting = [], set[Splice]()
    for kind in (finder for finder in kinds if finder in _FOR_BROKEN_SYNTAX or not is_broken):
        discount = CURE_DISCOUNT * (kind in cures)
        own = [edit._replace(cost=edit.cost - discount) for edit in kind(file) if edit.splices]
        edits += own
        suiting.update(splice for edit in own if discount for splice in edit.splices)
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
            yield Candidate(
                changed,
                edit.cost,
                edit.why,
                written,
                lines,
                suiting.issuperset(edit.splices),
                edit.may_hide_a_fault,
            )


def _traps(file: File) -> Iterator[Edit]:
    return (Edit(Cost.CERTAIN, trap.cure, trap.mistake.words) for trap in traps_in(file.root))


def _cure_of_a_trap(file: File, hints: FailureHints) -> Candidate | None:
    """Cure one kind of trap that ran, in all its places. The diagnosed kind comes first."""
    traps = traps_in(file.root) if hints.warned else []
    ran = [trap for trap in traps if trap.line in hints.warned]
    if not ran:
        return None
    first = next((trap for trap in ran if trap.mistake.kind is hints.mistake), ran[0])
    alike = [trap for trap in traps if trap.mistake.kind is first.mistake.kind]
    if text := file.applied(tuple(splice for trap in alike for splice in trap.cure)):
        lines = frozenset(trap.line for trap in alike)
        return Candidate(text, Cost.CERTAIN, first.mistake.words, lines=lines, is_certain=True)
    return None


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
            found.append(
                group[min(group)]._replace(cost=cost, splices=tuple(sorted(group)), why=why)
            )
    return found


def _essence(old: str, new: str) -> tuple[str, str]:
    """Reduce an edit to what changes, so that `r + 1` to `r` equals `c + 1` to `c`."""
    shorter = min(old, new, key=len)
    if any(map(str.isalnum, shorter)) and shorter in old and shorter in new:
        return old.replace(shorter, "", 1).strip(), new.replace(shorter, "", 1).strip()
    return old.strip(), new.strip()
