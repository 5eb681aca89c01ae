"""Cuts the lines that a worker sends into its replies to a list of requests."""

import re
from collections.abc import Callable, Sequence

from minejudge.runner import protocol
from minejudge.runner.child import Child
from minejudge.runner.protocol import BOARD, ENDS_A_REPLY, ProtocolError, Reply

MOST_DETAILS = 20_000  # Lines in one reply.
LONGEST_RUN = 500
_NOT_A_BOARD = re.compile(b"\n(?!%b)" % BOARD)
MANY = 100  # Replies that are worth gathering.


class Replies:
    def __init__(self, child: Child, requests: Sequence[bytes]) -> None:
        self._child, self._requests = child, requests
        self._lines: list[bytes] = []
        self._at = 0  # The first line that has not been read.
        self.owed = len(requests)
        self.longest_request = max(map(len, requests))
        child.pipes.longest_line = 2**22 + 16 * self.longest_request

    @property
    def due(self) -> bytes:
        """The request that the next reply answers."""
        return self._requests[-self.owed]

    def next(
        self, deadline: float, extension: Callable[[], float] | None = None
    ) -> list[bytes] | Reply:
        """A run of plain replies, or one with more to it. Raises ProtocolError or StoppedError."""
        self._child.pipes.is_streaming = self.owed > MANY
        if self._at == len(self._lines):
            self._lines, self._at = self._child.receive(deadline, extension), 0
        reply = self._plain_run() or self._whole_reply(max(deadline, self._child.now() + 1))
        self.owed -= 1 if isinstance(reply, Reply) else len(reply)
        return reply

    def _wait_for_a_line(self, deadline: float) -> None:
        if self._at == len(self._lines):
            self._lines, self._at = self._child.receive(deadline), 0

    def _plain_run(self) -> list[bytes]:
        if not self._lines[self._at].startswith(BOARD):
            return []
        unread = self._lines[self._at : self._at + min(self.owed, LONGEST_RUN)]
        text = b"\n".join(unread)
        other = _NOT_A_BOARD.search(text)
        run = unread[: text.count(b"\n", 0, other.end())] if other else unread
        self._at += len(run)
        return run

    def _whole_reply(self, deadline: float) -> Reply:
        lines: list[bytes] = []
        while len(lines) < MOST_DETAILS:
            self._wait_for_a_line(deadline)
            lines.append(self._lines[self._at])
            self._at += 1
            if lines[-1].startswith(ENDS_A_REPLY):
                return protocol.read_reply(lines, self.due, self._child.limits.kept_bytes)
        raise ProtocolError("a reply without an end")
