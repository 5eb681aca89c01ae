"""The check that a suspicion must pass to become a hint: its cure must mend the failing board."""

from collections.abc import Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from minejudge.editing.candidates import Candidate, TooLargeError, cures
from minejudge.editing.file import Cost, EditKind
from minejudge.editing.screen import LARGEST_SCREENED, Screen, sample_cases
from minejudge.grading.failed_case import FailedCase, run_in_new_worker
from minejudge.grading.plan import GradingPlan
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.mistakes import Mistake
from minejudge.languages.compilers import CannotShareABuildError
from minejudge.reading.building import Build

MAX_CURES = 16
GAINS_PER_LOSS = 2  # With one fault gone, another may show on boards that passed by luck.


class Cured(NamedTuple):
    mistake: Mistake
    line: int


def borne_out(
    kinds: Sequence[EditKind], build: Build, call: FailedCase, plan: GradingPlan | None
) -> Cured | None:
    """Name the mistake whose cure mends the failing board, and does the most for other boards.

    Many an edit mends one tiny board by chance, so it must also mend far more than it breaks.
    A leak of state has no one failing board, so there only the others count. Without a `plan`,
    no other board is run.
    """
    with suppress(TooLargeError, CannotShareABuildError, NoVerdictError):
        edits = cures(build.code.text, build.language, kinds)[:MAX_CURES]
        if edits and call.cells <= LARGEST_SCREENED:
            cases = [*[call.case] * (not call.is_leak), *(sample_cases() if plan else ())]
            best = _best(edits, Screen(build, cases, 0), build, call)
            if best and best.mistake:
                return Cured(best.mistake, min(best.lines))
    return None


def _best(
    edits: list[Candidate], screen: Screen, build: Build, call: FailedCase
) -> Candidate | None:
    batch, boards = screen.batch(edits, build.code.text), range(len(screen.cases))
    if len(edits) not in batch.screener.tickets:
        return None
    gains = {}
    with closing(screen.boards_passed(batch, [len(edits), *batch.built], boards, 2)) as passes:
        before = next(passes, set[int]())
        if 0 in before and not call.is_leak:  # A screen lacks the checks for bad memory access.
            return _if_it_mends_alone(edits[0], build, call)
        for edit, after in zip(batch.built.values(), passes, strict=False):
            gained, lost = after - before, before - after
            if (call.is_leak or 0 in gained) and len(gained) > GAINS_PER_LOSS * len(lost):
                gains[edit] = len(gained) - len(lost)
    return max(gains, key=gains.__getitem__, default=None)


def _if_it_mends_alone(edit: Candidate, build: Build, call: FailedCase) -> Candidate | None:
    if edit.cost > Cost.CERTAIN:  # One board is too little evidence for any but a trap.
        return None
    with build.edited(edit.text) as edited, edited.runner() as runner:
        return None if run_in_new_worker(runner, call.case) else edit
