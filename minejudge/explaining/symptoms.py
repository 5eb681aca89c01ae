"""Things that can be seen in one trial, or in all the evidence, without a model of the mistake."""

from collections.abc import Callable

from minejudge.explaining.evidence import Evidence, Trial
from minejudge.kata.board import FACES, shape, transpose
from minejudge.kata.verdict import Verdict
from minejudge.runner.outcome import Fault, Usage

FIRST, LAST = 0, -1


def is_square(trial: Trial) -> bool:
    return len(trial.expected) == len(trial.expected[0])


def is_digit(trial: Trial) -> bool:
    """Such a click shows the count with no flood, whose order could matter."""
    r, c = trial.position.click
    return trial.expected[r][c].isdigit()


def touches(trial: Trial, end: int) -> bool:
    """Whether the opening reaches the FIRST or the LAST row or column."""
    row, col = (range(side)[end] for side in shape(trial.expected))
    return any(r == row or c == col for r, c in trial.opened)


def mine_click_spreads(trial: Trial) -> bool:
    wrong = trial.wrong_cells
    is_marked = all(cell.expected != "X" for cell in wrong)
    return trial.position.clicked == "M" and bool(wrong) and is_marked


def leaves_the_mine_unmarked(trial: Trial) -> bool:
    return any(cell.expected == "X" for cell in trial.wrong_cells)


def leaves_only_the_click_hidden(trial: Trial) -> bool:
    return [(each.cell, each.actual) for each in trial.wrong_cells] == [(trial.position.click, "E")]


def loses_revealed_cells(trial: Trial) -> bool:
    return any(cell.before in FACES for cell in trial.wrong_cells)


def runs_off_the_end(trial: Trial) -> bool:
    return trial.outcome.fault is Fault.INDEX and touches(trial, LAST)


def runs_off_the_start(trial: Trial) -> bool:
    return trial.outcome.fault is Fault.INDEX and touches(trial, FIRST)


def leaves_hidden(faces: str) -> Callable[[Trial], bool]:
    def holds(trial: Trial) -> bool:
        wrong = trial.wrong_cells
        return bool(wrong) and all(
            each.actual == "E" and each.expected in faces and each.cell != trial.position.click
            for each in wrong
        )

    return holds


def flood_turns_mines_into(symbols: str) -> Callable[[Evidence], bool]:
    """A count that misses mines leads the flood onto them too, and then the count is the fault."""

    def loses_a_mine(trial: Trial) -> bool:
        return any(each.expected == "M" and each.actual in symbols for each in trial.wrong_cells)

    def miscounts_the_click(trial: Trial) -> bool:
        return any(each.cell == trial.position.click for each in trial.wrong_cells)

    def test(evidence: Evidence) -> bool:
        miscounts = any(map(miscounts_the_click, evidence.failures))
        return evidence.every_failure(loses_a_mine) and not miscounts

    return test


def changes_nothing(evidence: Evidence) -> bool:
    return all(trial.outcome.board == trial.position.board for trial in evidence.trials)


def transposes(evidence: Evidence) -> bool:
    def is_transposed(trial: Trial) -> bool:
        if is_square(trial):
            return trial.outcome.board == transpose(trial.expected)
        return trial.outcome.verdict is Verdict.WA

    return all(map(is_transposed, evidence.trials))


def fails_only_below_zero(evidence: Evidence) -> bool:
    if not evidence.every_failure(lambda trial: touches(trial, FIRST)) or not evidence.traced:
        return False
    for trial in evidence.traced:
        if (usage := trial.outcome.found(Usage)) and usage.negative:
            if not touches(trial, FIRST):  # Then it uses board[-1] on purpose.
                return False
        elif trial.failed:
            return False
    return True


def fails_only_off_square(evidence: Evidence) -> bool:
    shapes = {shape(trial.expected) for trial in evidence.failures}
    oblongs = [size for size in shapes if min(size) > 1]
    return all(rows != cols for rows, cols in shapes) and len(oblongs) >= 4
