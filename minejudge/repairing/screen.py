"""Screening: trying edited versions of a file on small boards, with many versions in each build."""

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
from minejudge.runner.outcome import ScreenResult
from minejudge.runner.runner import Runner

# A worker counts each version's steps. These limits catch what the count misses.
BACKSTOP_SECONDS = 3.0
MEMORY_MB = 400
MAX_GROWTH = 8  # A later batch may be this many times as large as the first.
DOES_NOT_LOAD = -1  # In place of the number of boards that a version passes.


class Batch(NamedTuple):
    """The versions that share one build."""

    candidates: list[Candidate]
    screener: Screener


class Score(NamedTuple):
    candidate: Candidate
    passed: int  # The boards that it passed before its first failure.
    was_stopped: bool = False


class Screen:
    def __init__(self, source: Source, cases: Sequence[Case], limits: Limits) -> None:
        self.cases, self._source = cases, source
        self._limits = replace(limits, seconds=BACKSTOP_SECONDS, memory_mb=MEMORY_MB)
        lines = (
            f"{row} {col} {'/'.join(board)} {'/'.join(expected)}"
            for _, (board, (row, col)), expected, *_ in cases
        )
        self._boards = {".boards": "\n".join(lines).encode()}

    def batches(self, text: str, candidates: Iterable[Candidate]) -> Iterator[Batch]:
        """Build the candidates in batches. The first batch is small, as it often holds the
        repair.
        """
        language, waiting = self._source.language, iter(candidates)
        code = self._source.code.edited(text)
        size = first = DIALECTS[language.name].first_batch
        while batch := list(islice(waiting, size)):
            # The unedited text shares the build.
            texts = [*(candidate.text for candidate in batch), text]
            yield Batch(batch, language.screener(code, texts, self._limits))
            size = min(2 * size, MAX_GROWTH * first)

    def passed_unedited(self, batch: Batch) -> int:
        program, tickets = batch.screener
        if len(batch.candidates) not in tickets:
            raise CannotShareABuildError
        alone = Batch(
            [Candidate("", 0, "")], Screener(program, {0: tickets[len(batch.candidates)]})
        )
        [score] = self.scores(alone, range(len(self.cases)))
        return score.passed

    def scores(self, batch: Batch, boards: Sequence[int]) -> Generator[Score]:
        """Run each version of a batch on these boards, which are indices into `cases`."""
        program, tickets = batch.screener
        program = replace(program, files={**program.files, **self._boards})
        requests = [
            protocol.attempt(tickets[number], boards)
            for number in range(len(batch.candidates))
            if number in tickets
        ]
        with (
            Runner(lambda: program, self._limits) as runner,
            closing(runner.outcomes(requests)) as outcomes,
        ):
            for number, candidate in enumerate(batch.candidates):
                if number in tickets:
                    outcome = next(outcomes)
                    passed = (outcome.measured(ScreenResult) or ScreenResult(0)).passed
                    yield Score(candidate, passed, outcome.stopped)
                else:
                    yield Score(candidate, DOES_NOT_LOAD)
