"""Every version of a file that is one edit away, the likeliest first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from minejudge.editing.edits import (
    bounds,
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
    structure,
    unloadable,
)
from minejudge.editing.file import Cost, Edit, EditKind, File, cure
from minejudge.editing.traps import traps_in
from minejudge.kata.mistakes import Mistake
from minejudge.kata.mistakes import MistakeKind as M
from minejudge.languages.language import Language
from minejudge.syntax.trees import Splice, depth_of

KINDS: tuple[EditKind, ...] = (
    *(*operators.KINDS, *constants.KINDS, *directions.KINDS, *names.KINDS),
    *(*structure.KINDS, *bounds.KINDS),
    *(*placement.KINDS, *checks.KINDS, unloadable.the_solutions_name, unloadable.tokens),
)
_FOR_BROKEN_SYNTAX = (unloadable.tokens, python.habits)
DIALECTS = {
    "python": python.DIALECT,
    "cpp": cpp.DIALECT,
    "java": java.DIALECT,
    "javascript": javascript.DIALECT,
    "typescript": javascript.DIALECT,
}
# The mistakes that each kind of edit often repairs.
_SUITS: dict[tuple[EditKind, ...], tuple[M, ...]] = {
    directions.KINDS: (
        M.FLOOD_4_WAYS,
        M.COUNT_4_WAYS,
        M.BOTH_4_WAYS,
        M.DIRECTION_MISSING,
        M.DIRECTION_DOUBLED,
        M.DIRECTION_MISTYPED,
        M.MINE_NOT_LOOKED_AT,
        M.MINE_COUNTED_TWICE,
    ),
    (constants.digits,): (
        M.COUNT_TOO_HIGH,
        M.ZERO_FOR_BLANK,
        M.DIGIT_AS_CODE,
        M.DIGIT_NOT_TEXT,
        M.NOT_A_SYMBOL,
    ),
    (constants.numbers,): (M.DIRECTION_MISSING, M.MINE_NOT_LOOKED_AT),
    (checks.lower_bounds,): (M.NEGATIVE_INDEX_WRAPS, M.INDEX_BELOW_ZERO),
    (names.crossed_indices,): (M.FAR_MINE_COUNTED, M.CLICK_SWAPPED),
    (names.dimensions,): (M.SQUARE_ASSUMED,),
    (checks.writes,): (M.MINE_NOT_MARKED, M.CLICK_NOT_WRITTEN, M.ENDLESS_RECURSION),
    (checks.marks,): (M.MARKS_TOO_LATE, M.OPEN_CELLS_REVISITED),
    (checks.early_exits,): (M.ENDLESS_RECURSION, M.OPEN_CELLS_REVISITED),
    (placement.missing_jumps,): (M.FLOOD_PASSES_DIGITS, M.DIGIT_OVERWRITTEN, M.MINE_FALLS_THROUGH),
    (placement.moves,): (M.ENDLESS_RECURSION,),
    (placement.nesting,): (M.DIGIT_OVERWRITTEN,),
    (constants.letters,): (M.ZERO_FOR_BLANK, M.WRONG_BLANK, M.MINE_NOT_MARKED),
    tuple(dialect.taking for dialect in DIALECTS.values()): (M.QUEUE_NEVER_SHRINKS,),
    (placement.every_return,): (M.NO_RETURN,),
    (operators.other_signs,): (
        M.DIRECTION_MISSING,
        M.MINE_NOT_LOOKED_AT,
        M.MINE_NOT_COUNTED,
        M.INDEX_PAST_END,
        M.EDGE_SKIPPED,
    ),
}
SUITING_DISCOUNT = 2 * Cost.STEP  # For a kind of edit that suits the diagnosed mistake.
SUSPECT_DISCOUNT = Cost.STEP  # For an edit on a line that the recording points to.
NEAR = 3  # In a file that does not load, an edit that is not obvious must be this near the error.
# The largest code that is searched.
MAX_CHARACTERS = 50_000  # In the whole file.
MAX_NODES = 4000  # In the syntax tree of the solution and what it uses: about 400 lines.
MAX_DEPTH = 80  # Of that tree. Each term of a sum is one level.


class TooLargeError(Exception):
    """There would be too many edits even to list."""


class FailureHints(NamedTuple):
    """What is known about the failure, which decides the edits to try first."""

    lines: Sequence[int] = ()  # The lines that its recording points to.
    mistake: M | None = None
    loads: bool = True
    settled: range = range(0)  # The bytes that the last edit wrote, which are not edited again.


class Candidate(NamedTuple):
    """An edited version of the file."""

    text: str
    cost: float
    why: str
    written: range = range(0)
    lines: frozenset[int] = frozenset()  # The lines that the edit is on.
    suits_the_mistake: bool = False  # It is of a kind that often repairs the diagnosed mistake.
    may_hide_a_fault: bool = False  # See `Edit`.
    mistake: Mistake | None = None  # See `Edit`.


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
    edits, suiting = _edits(file, hints)
    yield from _as_candidates(_ranked(edits, file, hints), file, suiting)


def cures(text: str, language: Language, kinds: Sequence[EditKind]) -> list[Candidate]:
    """List the versions of a text that these kinds of edit make."""
    file = editable(text, language)
    return list(_as_candidates([edit for kind in kinds for edit in kind(file)], file, set()))


def _as_candidates(edits: list[Edit], file: File, suiting: set[Splice]) -> Iterator[Candidate]:
    seen = {file.text}
    for edit in edits:
        changed = file.applied(edit.splices)
        if changed and changed not in seen:
            seen.add(changed)
            start, _, new = edit.splices[0]
            yield Candidate(
                changed,
                edit.cost,
                edit.why,
                written=range(start, start + len(new.encode()) * (len(edit.splices) == 1)),
                lines=frozenset([*map(file.line_of, edit.splices), edit.starts_at]) - {0},
                suits_the_mistake=suiting.issuperset(edit.splices),
                may_hide_a_fault=edit.may_hide_a_fault,
                mistake=edit.mistake,
            )


def _kinds_for(file: File, loads: bool) -> list[EditKind]:
    kinds = [*KINDS, traps, *file.dialect.kinds]
    if loads:
        return kinds
    if any(block.error for block in file.blocks):
        return [kind for kind in kinds if kind in _FOR_BROKEN_SYNTAX]
    return [*kinds, *unloadable.FOR_TYPE_ERRORS]


def _edits(file: File, hints: FailureHints) -> tuple[list[Edit], set[Splice]]:
    """List the edits, and the splices of those that suit the diagnosed mistake."""
    suited = {kind for group in _SUITS if hints.mistake in _SUITS[group] for kind in group}
    edits, suiting = [], set[Splice]()
    for kind in _kinds_for(file, hints.loads):
        for edit in kind(file):
            suits = edit.mistake.kind is hints.mistake if edit.mistake else kind in suited
            suiting.update(edit.splices if suits else ())
            if edit.splices and not _touches(edit, hints.settled):
                edits.append(edit._replace(cost=edit.cost - SUITING_DISCOUNT * suits))
    return edits + _in_several_places(file, edits), suiting


def _ranked(edits: list[Edit], file: File, hints: FailureHints) -> list[Edit]:
    def distance(edit: Edit) -> int:
        lines = map(file.line_of, edit.splices)
        return min((abs(line - hinted) for line in lines for hinted in hints.lines), default=100)

    if not hints.loads:
        edits = [edit for edit in edits if edit.cost <= Cost.OBVIOUS or distance(edit) <= NEAR]
    return sorted(
        edits, key=lambda edit: (edit.cost - SUSPECT_DISCOUNT / (1 + distance(edit)), edit.splices)
    )


def traps(file: File) -> Iterator[Edit]:
    """Remove each trap, and each kind of trap in all its places."""
    found = traps_in(file.root)
    groups = [[trap] for trap in found]
    for kind in dict.fromkeys(trap.mistake.kind for trap in found):
        groups.append([trap for trap in found if trap.mistake.kind is kind])
    for first, *others in groups:
        cost, parts = Cost.CERTAIN + Cost.NUDGE * bool(others), (trap.edit for trap in others)
        yield cure(cost, first.mistake, first.edit, *parts)._replace(starts_at=first.line)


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
