"""The judge's side of the protocol in docs/protocol.md. Nothing that a worker says is trusted."""

import math
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from minejudge.kata.board import Cell, Grid, Position
from minejudge.kata.english import plural
from minejudge.kata.mistakes import MISTAKES_BY_ID, Mistake
from minejudge.kata.verdict import Verdict
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import (
    Clocks,
    Fault,
    LineTimes,
    Loaded,
    Measurement,
    MemoryAdded,
    Outcome,
    ScreenResult,
    StoppedError,
    Usage,
    cannot_load,
)
from minejudge.runner.sandbox.guards import WORDS
from minejudge.runner.wire import decode_board, encode_board, escape, unescape

BOARD = b"board "
ENDS_A_REPLY = (BOARD, b"malformed ", b"fault ", b"done")
ENDS_LOADING = (b"ready", b"refused ")
LOAD = b"load"
CALIBRATE = b"calibrate"
HELD_TOGETHER = 400


class Mode(StrEnum):
    """Ways to call a solution. Every language has the first four, and Python has them all."""

    SOLVE = "solve"
    TIME = "time"
    RECORD = "record"  # Write each step to the tape file.
    COUNT = "count"  # Count how often each line runs, in a build for recording.
    MEMORY = "memory"  # Measure the rise in resident memory.
    ALLOCATIONS = "allocations"  # Trace what Python allocates.
    TRACE = "trace"  # Use a board that counts its reads and writes.
    SHALLOW = "shallow"  # Allow no more stack than the language gives by default.
    PROFILE = "profile"


class ProtocolError(Exception):
    """A worker said something that the protocol does not allow."""


class Reply(NamedTuple):
    """A call's outcome, with the worker's own measurements to check against the limits."""

    outcome: Outcome
    printed: int = 0
    peak: int = 0
    leftovers: int = 0  # Threads and processes left running. A worker that reports any has ended.
    processes: int = 0


def setting(name: str, value: str) -> bytes:
    return b"set %b %b" % (name.encode(), escape(value))


def skip(line: int, reason: str) -> bytes:
    return b"skip %d %b" % (line, escape(reason))


def request(position: Position, mode: Mode = Mode.SOLVE) -> bytes:
    row, col = position.click
    return f"{mode} {row} {col} {'/'.join(position.board)}".encode()


def attempt(ticket: str, boards: Iterable[int]) -> bytes:
    """Make the request to screen one edited version on these boards."""
    return b"try %b %b" % (",".join(map(str, boards)).encode(), escape(ticket))


def held(requests: Sequence[bytes]) -> list[bytes]:
    """Put requests into groups, each of which a worker may answer all at once."""
    lines = []
    for start in range(0, len(requests), HELD_TOGETHER):
        group = requests[start : start + HELD_TOGETHER]
        lines += [b"hold %d" % len(group), *group]
    return lines


def position_in(request: bytes) -> Position:
    _, row, col, board = request.split(b" ")
    return Position(decode_board(board), (int(row), int(col)))


def plain_reply(board: Grid) -> bytes:
    """Make the line with which a worker returns this board."""
    return BOARD + encode_board(board)


def excerpt(head: str, size: int, kept: int) -> str:
    """Add the full size to the start of what was printed, if some of it was cut off."""
    return f"{head}\n... ({size:,} bytes in all)" if size > kept else head


def read_loaded(lines: Sequence[bytes], known: Loaded) -> Loaded:
    """Add what a worker said while it loaded. Raises StoppedError if it refused the file."""
    said = _Details(lines[:-1])
    word, _, rest = lines[-1].partition(b" ")
    if word == b"refused":
        refusal = cannot_load(unescape(rest), said.number(b"line") or None, _mistake(said)).outcome
        raise StoppedError(refusal._replace(fault=Fault.LACKING if said.all(b"lacking") else None))
    said.all(b"loading"), said.all(b"peak")  # The runner has read these as they came.
    loaded = known._replace(
        call=said.text(b"call") or known.call,
        imports=said.text(b"imports") or known.imports,
        needed_skip=_needed_skip(said),
        notes=(*known.notes, *map(unescape, said.all(b"note"))),
        left_out=(*known.left_out, *map(unescape, said.all(b"left-out"))),
        scratch_lines=said.numbers(b"scratch"),
    )
    said.refuse_the_rest()
    return loaded


def read_reply(lines: Sequence[bytes], asked: bytes, kept: int = Limits.kept_bytes) -> Reply:
    """Parse the reply to the request `asked`: any number of details, then one ending."""
    try:
        return _read_reply(_Details(lines[:-1]), lines[-1], asked, kept)
    except (ValueError, KeyError) as error:
        raise ProtocolError(error) from None


class _Details:
    """The lines of a reply before its ending, by their first words. Each is removed when read."""

    def __init__(self, lines: Sequence[bytes]) -> None:
        self._unread: dict[bytes, list[bytes]] = {}
        for line in lines:
            word, _, rest = line.partition(b" ")
            self._unread.setdefault(word, []).append(rest)

    def all(self, word: bytes) -> list[bytes]:
        return self._unread.pop(word, [])

    def last(self, word: bytes) -> bytes:
        return self._unread.pop(word, [b""])[-1]

    def text(self, word: bytes) -> str:
        return unescape(self.last(word))

    def number(self, word: bytes) -> int:
        return whole(self.last(word) or b"0")

    def numbers(self, word: bytes) -> tuple[int, ...]:
        return tuple(map(whole, self.last(word).split()))

    def refuse_the_rest(self) -> None:
        if self._unread:
            raise ProtocolError(*self._unread)


def _read_reply(said: _Details, ending: bytes, asked: bytes, kept: int) -> Reply:
    size, _, head = said.last(b"printed").partition(b" ")
    printed, partial = whole(size or b"0"), said.last(b"partial")
    read_measurement = _MEASUREMENTS.get(asked.partition(b" ")[0].decode())
    outcome = Outcome(
        board=decode_board(partial) if partial else None,
        mistyped=_cells(said.numbers(b"mistyped")),
        line=said.number(b"line") or None,
        traceback=said.text(b"traceback"),
        output=excerpt(unescape(head)[:kept], printed, kept),
        seconds=_seconds(said.last(b"took") or b"0"),
        mistake=_mistake(said),
        measurement=read_measurement(said) if read_measurement else None,
    )
    outcome = _ending(ending, asked, outcome)
    if guard := said.text(b"denied"):
        outcome = outcome._replace(message=f"{outcome.message}; {WORDS[guard]}")
    if read_measurement is _clocks and not outcome.verdict and not outcome.measurement:
        raise ProtocolError("no clocks")
    reply = Reply(outcome, printed, *map(said.number, (b"peak", b"leftovers", b"processes")))
    said.refuse_the_rest()
    return reply


def _cells(numbers: Sequence[int]) -> tuple[Cell, ...]:
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _needed_skip(said: _Details) -> tuple[int, str] | None:
    line, _, reason = said.last(b"needs").partition(b" ")
    return (whole(line), unescape(reason)) if line else None


def _mistake(said: _Details) -> Mistake | None:
    name, _, words = said.text(b"mistake").partition(" ")
    if name and name not in MISTAKES_BY_ID:
        raise ProtocolError(name)
    return Mistake(MISTAKES_BY_ID[name], words) if name else None


def _clocks(said: _Details) -> Clocks | None:
    if not (readings := said.last(b"clocks").split()):
        return None
    wall, cpu, waited, blocked, shared = map(_seconds, readings)
    paces = tuple(map(_seconds, said.last(b"paces").split()))
    return Clocks(wall, cpu, waited, bool(blocked), bool(shared), paces)


def _usage(said: _Details) -> Usage:
    reads, writes = said.numbers(b"usage")
    wrote = (node.split(b" ", 2) for node in said.all(b"wrote"))
    order = tuple((whole(row), whole(col), unescape(symbol)[:1]) for row, col, symbol in wrote)
    return Usage(reads, writes, order)


def _line_times(said: _Details) -> LineTimes:
    rows = (node.split(b" ", 2) for node in said.all(b"line-time"))
    return LineTimes({(unescape(file), whole(line)): _seconds(time) for line, time, file in rows})


def _memory_added(said: _Details) -> MemoryAdded | None:
    return next((MemoryAdded(whole(size)) for size in said.all(b"added")), None)


_MEASUREMENTS: dict[
    str, Callable[[_Details], Measurement | None]
] = {  # By the request's first word.
    "calibrate": _clocks,
    "time": _clocks,
    "memory": _memory_added,
    "allocations": _memory_added,
    "trace": _usage,
    "count": _line_times,
    "profile": _line_times,
    "try": lambda said: ScreenResult(said.number(b"passed")),
}


def _ending(line: bytes, asked: bytes, outcome: Outcome) -> Outcome:
    """Complete an outcome from the last line of its reply."""
    word, _, rest = line.partition(b" ")
    has_board = asked != CALIBRATE and not asked.startswith(b"try ")
    if word == b"board" and has_board:
        board = decode_board(rest) if rest else ()
        if problem := _wrong_shape(board, asked):
            message = f"returned the wrong shape: {problem}"
            return outcome._replace(verdict=Verdict.WA, message=message, board=None)
        return outcome._replace(board=board)
    if word == b"malformed":
        if outcome.board and _wrong_shape(outcome.board, asked):
            raise ProtocolError("a partial board of the wrong shape")
        return outcome._replace(verdict=Verdict.WA, message=unescape(rest))
    if word == b"fault":
        kind, _, text = rest.partition(b" ")
        fault = Fault(kind.decode())
        verdict = Verdict.MLE if fault is Fault.MEMORY else Verdict.RE
        return outcome._replace(verdict=verdict, message=unescape(text), fault=fault, board=None)
    if line == b"done" and not has_board:
        return outcome
    raise ProtocolError(line)


def _wrong_shape(board: Grid, asked: bytes) -> str | None:
    cells = asked[asked.rindex(b" ") + 1 :]
    rows = cells.count(b"/") + 1
    cols = (len(cells) + 1) // rows - 1
    if len(board) != rows:
        return f"{plural(len(board), 'row')}, not {rows}"
    for number, row in enumerate(board):
        if len(row) != cols:
            return f"row {number} has {plural(len(row), 'cell')}, not {cols}"
    return None


def whole(word: bytes) -> int:
    """Parse a whole number that a worker sent."""
    if not word.isdigit() or len(word) > 18:
        raise ProtocolError(word)
    return int(word)


def _seconds(word: bytes) -> float:
    seconds = float(word)
    if not 0 <= seconds < math.inf:
        raise ProtocolError(word)
    return seconds
