"""The ways to call a solution. Each adds what it finds to the call's details."""

from collections.abc import Callable
from gc import collect
from time import perf_counter
from typing import Any

from minejudge.languages.python.loading.loader import Module
from minejudge.languages.python.worker import resources
from minejudge.languages.python.worker.answer import settled
from minejudge.languages.python.worker.calibration import Sampler
from minejudge.languages.python.worker.depth import Depth
from minejudge.languages.python.worker.meter import Meter

Solve = Callable[[Any, list[int]], Any]


class Call:
    def __init__(
        self,
        module: Module,
        solve: Solve,
        rows: list[str],
        click: list[int],
        depth: Depth,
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
    """An answer that puts its work off until it is read, is read before the clock stops."""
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


def _memory(call: Call) -> Any:
    board = call.board()
    collect()
    answer, added = resources.memory_added(lambda: call.solve(board, call.click))
    call.details.append(b"" if added is None else b"added %d\n" % added)
    return answer


def _trace(call: Call) -> Any:
    from minejudge.languages.python.worker.tracing import Recorder

    recorder = Recorder(call.rows)
    try:
        return call.solve(recorder.board, call.click)
    finally:
        call.details.append(recorder.report())


def _shallow(call: Call) -> Any:
    call.depth.allow_no_more_than_python_does()
    return call.solve(call.board(), call.click)


def _record(call: Call) -> Any:
    from minejudge.languages.python.worker.probe import Probe

    board = call.board()
    return Probe(call.module.path, board).follow(lambda: call.solve(board, call.click))


def _profile(call: Call) -> Any:
    from minejudge.languages.python.worker.line_times import profiled

    board = call.board()
    return profiled(lambda: call.solve(board, call.click), call.module.path, call.details)


MODES: dict[str, Callable[[Call], Any]] = {
    "solve": _solve,
    "time": _time,
    "memory": _memory,
    "trace": _trace,
    "shallow": _shallow,
    "record": _record,
    "profile": _profile,
}
