"""The judge's side of the protocol in docs/protocol.md. Nothing that a worker says is trusted."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from minejudge.kata.board import Grid, Position
from minejudge.kata.verdict import Verdict
from minejudge.kata.words import plural
from minejudge.runner.outcome import Clocks, Fault, Loaded, Outcome, Slip, Steps, Usage, cannot_load
from minejudge.runner.sandbox.guards import WORDS
from minejudge.runner.wire import KEPT_BYTES, decode_board, encode_board, escape, unescape

BOARD = b"board "
ENDS_A_REPLY = (BOARD, b"malformed ", b"fault ", b"done")
ENDS_LOADING = (b"ready", b"refused ")
LOAD = b"load"
CALIBRATE = b"calibrate"
HELD_TOGETHER = 400


class Mode(StrEnum):
    """Ways to call a solution. Every language has the first three."""

    SOLVE = "solve"
    TIME = "time"
    MEMORY = "memory"
    TRACE = "trace"  # On a board that records its use.
    SHALLOW = "shallow"  # With no more stack than the language gives by default.
    STORY = "story"  # Line by line.
    PROFILE = "profile"


class ProtocolError(Exception):
    """A worker said something that the protocol does not allow."""


class Reply(NamedTuple):
    """An outcome, and what the worker measured for the runner to hold against the limits."""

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


def attempt(source: str, first: int) -> bytes:
    return b"try %d %b" % (first, escape(source))


def held(requests: Sequence[bytes]) -> list[bytes]:
    """These requests in groups, each of which a worker may answer all at once."""
    lines = []
    for start in range(0, len(requests), HELD_TOGETHER):
        group = requests[start : start + HELD_TOGETHER]
        lines += [b"hold %d" % len(group), *group]
    return lines


def position_in(request: bytes) -> Position:
    _, row, col, board = request.split(b" ")
    return Position(decode_board(board), (int(row), int(col)))


def plain_reply(board: Grid) -> bytes:
    """The line with which a worker returns this board."""
    return BOARD + encode_board(board)


def excerpt(head: str, size: int) -> str:
    """The start of what was printed, with a word on the rest."""
    return f"{head}\n... ({size:,} bytes in all)" if size > KEPT_BYTES else head


def read_loaded(lines: Sequence[bytes]) -> Loaded:
    """What a worker said while it loaded. Raises StoppedError if it refused the file."""
    loaded, place, slip = Loaded(), None, None
    for line in lines:
        word, _, rest = line.partition(b" ")
        text = unescape(rest)
        match word:
            case b"loading" | b"ready" | b"peak":
                pass
            case b"call":
                loaded = loaded._replace(call=text)
            case b"imports":
                loaded = loaded._replace(imports=text)
            case b"doubt":
                loaded = loaded._replace(doubt=text)
            case b"note":
                loaded = loaded._replace(notes=(*loaded.notes, text))
            case b"left-out":
                loaded = loaded._replace(left_out=(*loaded.left_out, text))
            case b"scratch":
                loaded = loaded._replace(scratch_lines=tuple(map(whole, rest.split())))
            case b"line":
                place = whole(rest)
            case b"slip":
                slip = _slip(rest)
            case b"refused":
                raise cannot_load(text, place, slip)
            case _:
                raise ProtocolError(line)
    return loaded


def read_reply(lines: Sequence[bytes], asked: bytes) -> Reply:
    """Any number of details, then the one line that ends the reply to the request `asked`."""
    try:
        return _read_reply(lines, asked)
    except (ValueError, KeyError) as error:
        raise ProtocolError(error) from None


def _read_reply(lines: Sequence[bytes], asked: bytes) -> Reply:
    told: dict[str, Any] = {}  # Fields of Outcome,
    measured: dict[str, int] = {}  # and of Reply.
    order, line_times, guard = [], [], ""
    for line in lines[:-1]:
        word, _, rest = line.partition(b" ")
        match word:
            case b"took":
                told["seconds"] = _seconds(rest)
            case b"clocks":
                wall, cpu, waited, blocked, shared = rest.split()
                times = map(_seconds, (wall, cpu, waited))
                told["clocks"] = Clocks._make([*times, blocked == b"1", shared == b"1"])
            case b"paces":
                told["paces"] = tuple(map(_seconds, rest.split()))
            case b"printed":
                size, _, head = rest.partition(b" ")
                measured["printed"] = whole(size)
                told["output"] = excerpt(unescape(head)[:KEPT_BYTES], whole(size))
            case b"peak" | b"leftovers" | b"processes":
                measured[word.decode()] = whole(rest)
            case b"added":
                told["memory"] = whole(rest)
            case b"line":
                told["line"] = whole(rest)
            case b"traceback":
                told["traceback"] = unescape(rest)
            case b"partial":
                told["board"] = decode_board(rest)
            case b"denied":
                guard = WORDS[rest.decode()]
            case b"usage":
                reads, writes, negative = map(whole, rest.split())
                told["usage"] = Usage(reads, writes, bool(negative))
            case b"wrote":
                row, col, symbol = rest.split(b" ", 2)
                order.append((whole(row), whole(col), unescape(symbol)[:1]))
            case b"slip":
                told["slip"] = _slip(rest)
            case b"passed":
                told["passed"] = whole(rest)
            case b"last-write" | b"followed" | b"never-ran" | b"returned" | b"looping":
                told["steps"] = _with_step(told.get("steps") or Steps({}), word, rest)
            case b"line-time":
                number, seconds, file = rest.split(b" ", 2)
                line_times.append((unescape(file), whole(number), _seconds(seconds)))
            case _:
                raise ProtocolError(line)
    if order:
        told["usage"] = told["usage"]._replace(order=tuple(order))
    outcome = _ending(lines[-1], asked, Outcome(line_times=tuple(line_times), **told))
    if guard:
        outcome = outcome._replace(message=f"{outcome.message}; {guard}")
    must_be_timed = asked == CALIBRATE or asked.startswith(b"time ")
    if must_be_timed and not outcome.verdict and not outcome.clocks:
        raise ProtocolError("no clocks")
    return Reply(outcome, **measured)


def _slip(rest: bytes) -> Slip:
    name, _, words = unescape(rest).partition(" ")
    return Slip(name, words)


def _with_step(steps: Steps, word: bytes, rest: bytes) -> Steps:
    if word == b"last-write":
        row, col, line, values = rest.split(b" ", 3)
        steps.last_writes[whole(row), whole(col)] = whole(line), unescape(values)
        return steps
    if word == b"followed":
        return steps._replace(is_followed=True)
    numbers = tuple(map(whole, rest.split()))
    if word == b"never-ran":
        return steps._replace(never_ran=numbers)
    number, other = numbers
    if word == b"returned":
        return steps._replace(returned=(number, bool(other)))
    return steps._replace(looping=(number, other))


def _ending(line: bytes, asked: bytes, outcome: Outcome) -> Outcome:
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
    if not word.isdigit() or len(word) > 18:
        raise ProtocolError(word)
    return int(word)


def _seconds(word: bytes) -> float:
    seconds = float(word)
    if not 0 <= seconds < math.inf:
        raise ProtocolError(word)
    return seconds
