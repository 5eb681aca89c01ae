"""The mark."""

from typing import NamedTuple

from minejudge.results.model import SolutionResult

FULL = 100
MOST_WITHOUT_ACCEPTANCE = 90


class Hidden(NamedTuple):
    """How a solution did on the hidden cases."""

    passed: int = 0
    total: int = 0
    # Those where the click changes nothing earn no share, as doing nothing passes them.
    idle_passed: int = 0
    idle_total: int = 0


def score(result: SolutionResult, hidden: Hidden) -> int:
    if result.is_accepted:
        return FULL
    passed = result.passed + hidden.passed - hidden.idle_passed
    total = result.total + hidden.total - hidden.idle_total
    return MOST_WITHOUT_ACCEPTANCE * passed // total if total else 0
