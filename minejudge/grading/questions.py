"""Cases in the form that they travel in, so that checking one is comparing two lines."""

from collections.abc import Sequence
from typing import NamedTuple

from minejudge.kata.cases import Case, generated
from minejudge.runner import protocol


class Questions(NamedTuple):
    requests: list[bytes]
    answers: list[bytes]  # The plain reply that a right solution gives to each.
    stored: Sequence[Case] = ()  # Generated cases are not kept: they are made again when needed.

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "Questions":
        requests = [protocol.request(case.position) for case in cases]
        return cls(requests, [protocol.plain_reply(case.expected) for case in cases], cases)

    def case(self, number: int) -> Case:
        if self.stored:
            return self.stored[number]
        return generated(protocol.position_in(self.requests[number]))
