"""Which known mistake a failure comes from, if the evidence settles that."""

from itertools import pairwise

from minejudge.explaining.behaviours import mistakes
from minejudge.explaining.evidence import Evidence
from minejudge.explaining.recording.code_map import cells_in
from minejudge.explaining.recording.recorder import CannotFollowError, Follower
from minejudge.explaining.step_history import Plot, Story
from minejudge.grading.failed_case import Miss
from minejudge.kata.board import Position
from minejudge.kata.cases import Case, generated
from minejudge.kata.verdict import Mistake, Verdict
from minejudge.languages.language import Language
from minejudge.runner.outcome import Clocks, Fault, Usage
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

MARKS_LATE = Mistake(
    "marks-too-late",
    "the queue marks cells too late, so each is queued again and again; mark a cell when it is "
    "put in, not when it is taken out",
)
NEVER_ENDS = Mistake(
    "endless-recursion",
    "the recursion comes back to cells that it has visited, and never ends; write a cell before "
    "recursing, and recurse only into cells that are still E",
)


BY_VALUE = Mistake(
    "board-by-value",
    "the board is passed by value, so each call changes a copy; take it by reference, with &",
)
OVERWRITTEN = Mistake(
    "digit-overwritten",
    "a digit is written and then overwritten by B; once a cell has its digit, it is done",
)
SET_OF_ARRAYS = Mistake(
    "set-of-arrays",
    "a set of arrays never finds anything, as two arrays are never equal, so each cell is queued "
    "again and again; use row * cols + col, or mark the board",
)
_ABOUT_THE_COUNT = ("count-", "counts-", "direction-", "both-4-ways")
_FOUND_BY_DIGITS_ALONE = ("negative-index-wraps", "board-wraps")
_SMALL_FLOOD = Position(("EEE",) * 3, (0, 0))


def diagnose(runner: Runner, language: Language, miss: Miss) -> Mistake | None:
    can_trace = Mode.TRACE in language.modes
    if miss.is_leak:
        words = f"state leaks between calls: {language.shared_state} remembers the last board"
        return Mistake("state-leaks", words)
    if miss.outcome.mistake:
        return miss.outcome.mistake
    if miss.verdict in (Verdict.TLE, Verdict.MLE):
        explodes = _repeats_explode if can_trace else _time_explodes
        return MARKS_LATE if miss.cells > 9 and explodes(runner) else None
    if miss.outcome.fault is Fault.STACK:
        return NEVER_ENDS if _recurses_over_the_same_cells(runner, can_trace) else None
    if miss.is_wrong:
        evidence = Evidence(runner, miss, can_trace)
        if evidence.is_enough():
            return next((mistake for mistake, fits in mistakes() if fits(evidence)), None)
    return None


def _empty(rows: int, cols: int) -> Case:
    return generated(Position(("E" * cols,) * rows, (0, 0)))


def _recurses_over_the_same_cells(runner: Runner, can_trace: bool) -> bool:
    """It overflows the stack on small empty boards, and it is the flood that does so."""
    no_flood = Position(("EM",), (0, 0))
    if not can_trace and runner.call(no_flood).fault is Fault.STACK:
        return False
    for rows, cols in [(2, 2), (2, 3), (3, 2), (3, 3), (4, 4)]:
        outcome = runner.call(_empty(rows, cols).position, Mode.TRACE if can_trace else Mode.SOLVE)
        usage = outcome.found(Usage)
        if outcome.fault is not Fault.STACK or (usage and usage.reads < 500):
            return False
    return True


def _repeats_explode(runner: Runner) -> bool:
    """Whether the flood runs outwards in rings, with ever more visits to each cell as it grows."""
    visits: list[float] = []
    for side in range(3, 8):
        case = _empty(side, side)
        outcome = runner.call(case.position, Mode.TRACE)
        usage = outcome.found(Usage)
        if outcome.against(case.expected) is not Verdict.AC or not usage:
            return False
        cells = dict.fromkeys((r, c) for r, c, _ in usage.order)
        rings = list(map(max, cells))
        if not cells or rings != sorted(rings):
            return False
        visits.append((usage.reads + usage.writes) / side**2)
        if visits[-1] > 2000 and len(visits) > 2:  # The next board could take too long.
            break
    growth = [later / earlier for earlier, later in pairwise(visits)]
    return min(growth[-2:]) > 1.5


def _time_explodes(runner: Runner) -> bool:
    """With no trace to go by: whether each further ring multiplies the time, on small boards."""
    times: list[float] = []
    for side in range(4, 20):
        case = _empty(side, side)
        outcome = runner.call(case.position, Mode.TIME)
        clocks = outcome.found(Clocks)
        if outcome.against(case.expected) is not Verdict.AC or not clocks:
            return False
        times.append(clocks.wall)
        if times[-1] > 0.05 and len(times) > 3:
            return times[-1] > 8 * times[-4]
    return False


def checked(mistake: Mistake | None, story: Story | None, follower: Follower) -> Mistake | None:
    if mistake is MARKS_LATE:
        return _why_cells_repeat(follower)
    if story is None:
        return mistake
    if story.plot is Plot.WRITTEN_TO_A_COPY:
        return BY_VALUE
    if story.plot is Plot.OVERWRITTEN:
        return OVERWRITTEN
    if mistake is None:
        return None
    if story.plot is Plot.COUNTED_RIGHT:
        return None if mistake.id.startswith(_ABOUT_THE_COUNT) else mistake
    if mistake.id in _FOUND_BY_DIGITS_ALONE and story.plot is Plot.OTHER:
        return mistake._replace(
            words=f"there are two faults, and this is the other: {mistake.words}"
        )
    return mistake


def _why_cells_repeat(follower: Follower) -> Mistake | None:
    """Only a solution in which a cell is seen to wait twice is told about its queue."""
    try:
        steps = follower.follow(_SMALL_FLOOD, None).steps
    except CannotFollowError:
        return None
    values = {(name, text) for step in steps for name, text in step.values.items()}
    repeating = [(name, text) for name, text in values if _has_a_repeat(text)]
    if any(text[0] == "{" for _, text in repeating):
        return SET_OF_ARRAYS
    return MARKS_LATE if repeating or follower.map.worklists else None


def _has_a_repeat(text: str) -> bool:
    cells = cells_in(text)
    return len(set(cells)) < len(cells)
