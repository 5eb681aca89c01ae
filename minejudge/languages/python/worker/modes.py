"""The ways to call a solution. Each adds what it finds to the call's details."""

import operator
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from gc import collect
from time import perf_counter
from types import FrameType
from typing import Any

from minejudge.languages.python.loading.loader import Module
from minejudge.languages.python.worker import resources
from minejudge.languages.python.worker.answer import settled
from minejudge.languages.python.worker.clocks import Meter, Sampler
from minejudge.languages.python.worker.resources import Depth
from minejudge.languages.python.worker.streams import line

Solve = Callable[[Any, list[int]], Any]
Measure = Callable[[Callable[[], Any]], tuple[Any, int | None]]


KEPT_WRITES = 5000


class Call:
    def __init__(
        self, module: Module, solve: Solve, rows: list[str], click: list[int], depth: Depth
    ) -> None:
        self.module, self.solve, self.depth = module, solve, depth
        self.rows, self.click = rows, click
        self.details: list[bytes] = []
        self.seconds = 0.0  # The solution's own share, where the mode knows it.

    def board(self) -> list[list[str]]:
        return [list(row) for row in self.rows]


def _solve(call: Call) -> Any:
    board = call.board()
    start = perf_counter()
    answer = call.solve(board, call.click)
    call.seconds = perf_counter() - start
    return answer


def _time(call: Call) -> Any:
    """Time one call. A lazy answer is read before the clock stops."""
    board, solve, click = call.board(), call.solve, call.click
    collect()
    with Sampler(is_safe=not call.module.uses_signals) as sampler:
        meter = Meter()
        start = perf_counter()
        answer = solve(board, click)
        returned = perf_counter()
        plain = settled(answer)
        call.seconds = (returned if plain is answer else perf_counter()) - start
    call.details += [meter.report(call.seconds, less=sampler.seconds), sampler.report()]
    return plain


def _memory(call: Call, measure: Measure) -> Any:
    board = call.board()
    collect()
    answer, added = measure(lambda: call.solve(board, call.click))
    call.details.append(b"" if added is None else b"added %d\n" % added)
    return answer


def _trace(call: Call) -> Any:

    counter = AccessCounter(call.rows)
    try:
        return call.solve(counter.board, call.click)
    finally:
        call.details.append(counter.report())


def _shallow(call: Call) -> Any:
    call.depth.allow_no_more_than_python_does()
    return call.solve(call.board(), call.click)


def _record(call: Call) -> Any:
    from minejudge.languages.python.worker.probe import Probe

    board = call.board()
    return Probe(call.module.path, board).record(lambda: call.solve(board, call.click))


def _count(call: Call) -> Any:
    runs: Counter[int] = Counter()

    def on_event(frame: FrameType, event: str, _: Any) -> Any:
        runs[frame.f_lineno] += event == "line"
        return on_event

    board, path = call.board(), call.module.path
    sys.settrace(lambda frame, *_: on_event if frame.f_code.co_filename == path else None)
    try:
        return call.solve(board, call.click)
    finally:
        sys.settrace(None)
        call.details += [line("line-time", f"{number} {runs[number]} ") for number in runs]


def _profile(call: Call) -> Any:
    from minejudge.languages.python.worker.line_times import profiled

    board = call.board()
    return profiled(lambda: call.solve(board, call.click), call.module.path, call.details)


MODES: dict[str, Callable[[Call], Any]] = {
    "solve": _solve,
    "time": _time,
    "memory": lambda call: _memory(call, resources.resident_added),
    "allocations": lambda call: _memory(call, resources.allocated),
    "trace": _trace,
    "shallow": _shallow,
    "record": _record,
    "count": _count,
    "profile": _profile,
}


class AccessCounter:
    """Provides a board that counts its reads and writes, and notes the order of the writes."""

    def __init__(self, rows: list[str]) -> None:
        self.reads = self.writes = 0
        self.order: list[tuple[int, int, str]] = []
        counter = self

        class Row(list[Any]):
            number = 0

            def __getitem__(self, index: Any) -> Any:
                counter.reads += len(counter.touched(index, len(self)))
                return super().__getitem__(index)

            def __iter__(self) -> Iterator[Any]:
                for cell in super().__iter__():
                    counter.reads += 1
                    yield cell

            def __setitem__(self, index: Any, value: Any) -> None:
                super().__setitem__(index, value)
                for col in counter.touched(index, len(self)):
                    counter.wrote(self.number, col, super().__getitem__(col))

        for name in ("__contains__", "__eq__", "__ne__", "copy", "count", "index"):
            setattr(Row, name, self._scanning(getattr(list, name)))

        class Board(list[Any]):
            def __getitem__(self, index: Any) -> Any:
                counter.touched(index, len(self))
                return super().__getitem__(index)

            def __setitem__(self, index: Any, value: Any) -> None:
                super().__setitem__(index, value)
                for number in counter.touched(index, len(self)):
                    for col, cell in enumerate(super().__getitem__(number)):
                        counter.wrote(number, col, cell)

        self.board = Board(map(Row, rows))
        for number, row in enumerate(self.board):
            row.number = number

    def _scanning(self, method: Any) -> Any:
        def scan(row: list[Any], *args: Any) -> Any:
            self.reads += len(row)
            return method(row, *args)

        return scan

    def touched(self, index: Any, length: int) -> range:
        if isinstance(index, slice):
            return range(length)[index]
        first = operator.index(index)
        return range(first % length, first % length + 1) if length else range(0)

    def wrote(self, row: int, col: int, value: object) -> None:
        self.writes += 1
        if len(self.order) < KEPT_WRITES:
            self.order.append((row, col, str(value)[:1]))

    def report(self) -> bytes:
        writes = (line("wrote", f"{row} {col} {symbol}") for row, col, symbol in self.order)
        return b"usage %d %d\n" % (self.reads, self.writes) + b"".join(writes)
