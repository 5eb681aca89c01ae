"""A board that records how it is used."""

import operator
from collections.abc import Iterator
from typing import Any

from minejudge.languages.python.worker.channel import line

KEPT_WRITES = 5000


class Recorder:
    def __init__(self, rows: list[str]) -> None:
        self.reads = self.writes = 0
        self.order: list[tuple[int, int, str]] = []
        self.negative = False  # Whether any index was below zero.
        recorder = self

        class Row(list[Any]):
            number = 0

            def __getitem__(self, index: Any) -> Any:
                recorder.reads += len(recorder.touched(index, len(self)))
                return super().__getitem__(index)

            def __iter__(self) -> Iterator[Any]:
                for cell in super().__iter__():
                    recorder.reads += 1
                    yield cell

            def __setitem__(self, index: Any, value: Any) -> None:
                super().__setitem__(index, value)
                for col in recorder.touched(index, len(self)):
                    recorder.wrote(self.number, col, super().__getitem__(col))

        def scanning(method: Any) -> Any:
            def scan(row: Row, *args: Any) -> Any:
                recorder.reads += len(row)
                return method(row, *args)

            return scan

        for name in ("__contains__", "__eq__", "__ne__", "copy", "count", "index"):
            setattr(Row, name, scanning(getattr(list, name)))

        class Board(list[Any]):
            def __getitem__(self, index: Any) -> Any:
                recorder.touched(index, len(self))
                return super().__getitem__(index)

            def __setitem__(self, index: Any, value: Any) -> None:
                super().__setitem__(index, value)
                for number in recorder.touched(index, len(self)):
                    for col, cell in enumerate(super().__getitem__(number)):
                        recorder.wrote(number, col, cell)

        self.board = Board(map(Row, rows))
        for number, row in enumerate(self.board):
            row.number = number

    def touched(self, index: Any, length: int) -> range:
        first = (index.start or 0) if isinstance(index, slice) else operator.index(index)
        self.negative |= bool(first < 0)
        if isinstance(index, slice):
            return range(length)[index]
        return range(first % length, first % length + 1) if length else range(0)

    def wrote(self, row: int, col: int, value: object) -> None:
        self.writes += 1
        if len(self.order) < KEPT_WRITES:
            self.order.append((row, col, str(value)[:1]))

    def report(self) -> bytes:
        writes = (line("wrote", f"{row} {col} {symbol}") for row, col, symbol in self.order)
        return b"usage %d %d %d\n" % (self.reads, self.writes, self.negative) + b"".join(writes)
