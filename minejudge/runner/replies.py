"""Cuts the lines that a worker sends into its replies to a list of requests."""

from collections.abc import Sequence
from itertools import islice, takewhile

from minejudge.runner import protocol
from minejudge.runner.child import Child
from minejudge.runner.protocol import BOARD, ENDS_A_REPLY, ProtocolError, Reply

MOST_DETAILS = 20_000  # Lines in one reply.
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

    def next(self, deadline: float) -> list[bytes] | Reply:
        """A run of plain replies, or one with more to it. Raises ProtocolError or StoppedError."""
        self._child.pipes.is_streaming = self.owed > MANY
        self._wait_for_a_line(deadline)
        reply = self._plain_run() or self._whole_reply(deadline)
        self.owed -= 1 if isinstance(reply, Reply) else len(reply)
        return reply

    def _wait_for_a_line(self, deadline: float) -> None:
        if self._at == len(self._lines):
            self._lines, self._at = self._child.receive(deadline), 0

    def _plain_run(self) -> list[bytes]:
        unread = self._lines[self._at : self._at + self.owed]
        if not unread[0].startswith(BOARD):
            return []
        if b"\n".join(unread).count(b"\n" + BOARD) != len(unread) - 1:
            unread = list(takewhile(lambda line: line.startswith(BOARD), unread))
        self._at += len(unread)
        return unread

    def _whole_reply(self, deadline: float) -> Reply:
        lines: list[bytes] = []
        while len(lines) < MOST_DETAILS:
            self._wait_for_a_line(deadline)
            for line in islice(self._lines, self._at, None):
                self._at += 1
                lines.append(line)
                if line.startswith(ENDS_A_REPLY):
                    return protocol.read_reply(lines, self.due)
        raise ProtocolError("a reply without an end")
