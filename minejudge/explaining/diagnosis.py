"""Which known mistake a failure comes from, if the evidence settles that."""

from itertools import pairwise

from minejudge.explaining.evidence import Evidence
from minejudge.explaining.miss import Miss
from minejudge.explaining.mistakes import mistakes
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
