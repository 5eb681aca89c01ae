"""A solution's own time, out of the several clocks that its worker read."""

from minejudge.runner.outcome import Clocks
from minejudge.runner.system import system

SHORTEST = 1e-9


def own_seconds(clocks: Clocks) -> float:
    """What the work would have taken with the machine to itself.

    Work that never blocks takes its CPU time. Other work takes the wall time less what it stood in
    the run queue, so sleeping and waiting for children count. Standing behind its own threads is
    no time lost, so it never takes less than it computed.
    """
    computing = min(clocks.wall, clocks.cpu)
    if not clocks.blocked and computing > 0:
        return computing
    waited = clocks.waited if clocks.waited < clocks.wall else 0  # Else it fell just outside.
    return max(clocks.wall - waited, computing, SHORTEST)


def suffers_from_load(clocks: Clocks) -> bool:
    """Whether a busy machine would add time to it that `own_seconds` cannot take off again."""
    return clocks.blocked and (clocks.shared or not system.tells_queueing)
