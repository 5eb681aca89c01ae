"""What the races of the fast solutions share: the boards, the rounds and the table.

The machine's speed changes from one second to the next. So each round times every entrant once, in
a new order, and a ratio is the median of the rounds' own ratios.
"""

from collections.abc import Callable, Mapping
from random import Random
from statistics import median

from minejudge.kata.board import Position, paint, transpose
from minejudge.kata.families import FAMILIES, empty, serpentine

Timer = Callable[[], float]  # Makes one call, checks the answer, and returns the seconds.
Times = dict[str, list[float]]  # Each entrant's seconds, round by round.

SMALL_OPENING = "dense"
RANDOM_FIRST = ("sparse", "percolation", "midgame")


def ragged(size: int) -> Position:
    """The serpentine with chips out of its walls, so that hardly two rows are equal."""
    (board, click), rng = serpentine(size), Random(1)
    chips = [(r, rng.randrange(3, size - 3, 4)) for r in range(4, size - 4)]
    return Position(paint(board, dict.fromkeys(chips, "E")), click)


def diagonal(size: int) -> Position:
    """Slanting corridors, one blank wide: no row has the blanks of the row above."""
    inside = range(3, size - 3)
    walls = [(r, c) for r in inside for c in inside if (r + c) % 6 == 0]
    return Position(paint(empty(size).board, dict.fromkeys(walls, "M")), (0, 0))


def row(size: int) -> Position:
    return Position(("E" * size**2,), (0, 0))


def column(size: int) -> Position:
    return Position(transpose(row(size).board), (0, 0))


BOARDS = {name: FAMILIES[name] for name in RANDOM_FIRST} | FAMILIES
BOARDS |= {"ragged": ragged, "diagonal": diagonal}
STRIPS = {"row": row, "column": column}


def race(timers: Mapping[str, Timer], rounds: int) -> Times:
    times: Times = {name: [] for name in timers}
    rng = Random(1)
    for _ in range(rounds):
        for name in rng.sample(list(timers), len(timers)):
            times[name].append(timers[name]())
    return times


def ratio(over: list[float], under: list[float]) -> float:
    return median(one / other for one, other in zip(over, under, strict=True))


def milliseconds(times: Times) -> list[str]:
    return [f"{1000 * median(seconds):.2f}" for seconds in times.values()]


def line(label: str, *cells: str) -> None:
    print(f"{label:12}" + "".join(f"{cell:>11}" for cell in cells), flush=True)
