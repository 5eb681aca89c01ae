"""Trying versions of a file on a few small boards, many to a build."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from minejudge.kata.cases import Case
from minejudge.languages.compilers import CannotShareABuildError
from minejudge.languages.language import Screener
from minejudge.reading.source import Source
from minejudge.repairing.candidates import DIALECTS, Candidate
from minejudge.runner import protocol
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Screened
from minejudge.runner.runner import Runner

# A worker counts a version's steps. These limits are for what no step is counted in.
BACKSTOP_SECONDS = 3.0
MEMORY_MB = 400
MOST_GROWTH = 8  # Of a lot, over the first.
DOES_NOT_LOAD = -1  # In place of the number of boards that a version passes.


class Lot(NamedTuple):
    """The versions of one build."""

    candidates: list[Candidate]
    screener: Screener


class Score(NamedTuple):
    candidate: Candidate
    passed: int  # Boards in a row.
    was_stopped: bool = False


class Sieve:
    def __init__(self, source: Source, cases: Sequence[Case], limits: Limits) -> None:
        self.cases, self._source = cases, source
        self._limits = replace(limits, seconds=BACKSTOP_SECONDS, memory_mb=MEMORY_MB)
        lines = (
            f"{row} {col} {'/'.join(board)} {'/'.join(expected)}"
            for _, (board, (row, col)), expected, *_ in cases
        )
        self._boards = {".boards": "\n".join(lines).encode()}

    def lots(self, text: str, candidates: Iterable[Candidate]) -> Iterator[Lot]:
        """Of edits to this text. The first is small, as it often holds the repair."""
        language, waiting = self._source.language, iter(candidates)
        code = self._source.code.edited(text)
        size = first = DIALECTS[language.name].first_lot
        while lot := list(islice(waiting, size)):
            texts = [*(each.text for each in lot), text]  # It saves the unedited one a build.
            yield Lot(lot, language.screener(code, texts, self._limits))
            size = min(2 * size, MOST_GROWTH * first)

    def passed_unedited(self, lot: Lot) -> int:
        program, tickets = lot.screener
        if len(lot.candidates) not in tickets:
            raise CannotShareABuildError
        alone = Lot([Candidate("", 0, "")], Screener(program, {0: tickets[len(lot.candidates)]}))
        [score] = self.scores(alone, range(len(self.cases)))
        return score.passed

    def scores(self, lot: Lot, boards: Sequence[int]) -> Generator[Score]:
        """`boards` are places in `cases`."""
        program, tickets = lot.screener
        program = replace(program, files={**program.files, **self._boards})
        requests = [
            protocol.attempt(tickets[number], boards)
            for number in range(len(lot.candidates))
            if number in tickets
        ]
        with (
            Runner(lambda: program, self._limits) as runner,
            closing(runner.outcomes(requests)) as outcomes,
        ):
            for number, candidate in enumerate(lot.candidates):
                if number in tickets:
                    outcome = next(outcomes)
                    passed = (outcome.found(Screened) or Screened(0)).passed
                    yield Score(candidate, passed, outcome.stopped)
                else:
                    yield Score(candidate, DOES_NOT_LOAD)
