"""Screening: trying edited versions of a file on small boards, with many versions in each build."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from minejudge.grading.slots import usable_cores
from minejudge.kata.cases import Case
from minejudge.languages.compilers import CannotShareABuildError
from minejudge.languages.language import Screener
from minejudge.reading.building import Build
from minejudge.repairing.candidates import DIALECTS, Candidate
from minejudge.runner import protocol
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Outcome, ScreenResult
from minejudge.runner.runner import Runner

# A worker counts each version's steps. The limits of time and memory catch what the count misses.
SHARE_OF_THE_TOTAL = 0.02  # Of a grade's total time. The boards are a smaller share of the sweep.
MEMORY_MB = 400
MAX_GROWTH = 4  # A later batch may be this many times as large as the first.
MAX_THREADS = 4  # The batches that are built and run side by side.
MAX_STOPS = 8  # The search gives up once this many versions have killed their worker.
DOES_NOT_LOAD = -1  # In place of the number of boards that a version passes.


class Batch(NamedTuple):
    """The versions that share one build."""

    candidates: list[Candidate]
    screener: Screener

    @property
    def built(self) -> dict[int, Candidate]:
        """The candidates that compiled, by their numbers."""
        return {n: edit for n, edit in enumerate(self.candidates) if n in self.screener.tickets}


class Score(NamedTuple):
    candidate: Candidate
    passed: int  # The boards that it passed before its first failure.
    was_stopped: bool = False


class Screen:
    def __init__(self, build: Build, cases: Sequence[Case], total_seconds: float) -> None:
        self.cases, self._build = cases, build
        seconds = build.limits.seconds + SHARE_OF_THE_TOTAL * total_seconds
        self._limits = replace(build.limits, seconds=seconds, memory_mb=MEMORY_MB, patience=0)
        lines = (
            f"{row} {col} {'/'.join(board)} {'/'.join(expected)}"
            for _, (board, (row, col)), expected, *_ in cases
        )
        self._boards = {".boards": "\n".join(lines).encode()}

    def screened(
        self,
        text: str,
        candidates: Iterable[Candidate],
        boards_for: Callable[[Batch], Sequence[int]],
        is_first_edit: bool,
    ) -> Generator[tuple[Batch, list[Score]]]:
        """Build and run the candidates in batches, side by side, and yield those in order."""
        threads, limits = min(MAX_THREADS, usable_cores()), self._limits.for_a_side_job()
        code = self._build.code.edited(text)

        def screen(edits: list[Candidate]) -> tuple[Batch, list[Score]]:
            texts = [*(edit.text for edit in edits), text]  # The unedited text shares the build.
            batch = Batch(edits, self._build.language.screener(code, texts, limits))
            with closing(self.scores(batch, boards_for(batch), limits)) as scores:
                return batch, list(_until_too_many_stop(scores))

        with ThreadPoolExecutor(threads) as pool:
            try:
                yield from pool.map(screen, self._in_batches(list(candidates), is_first_edit))
            finally:
                limits.cancel.set()
                pool.shutdown(cancel_futures=True)

    def _in_batches(
        self, candidates: list[Candidate], is_first_edit: bool
    ) -> Iterator[list[Candidate]]:
        """Share out the candidates, alike on every machine, in pairs of batches.

        The very first batch is small, as it often holds the repair.
        """
        first = DIALECTS[self._build.language.name].first_batch
        if is_first_edit and candidates:
            yield candidates[:first]
            candidates = candidates[first:]
        batches = 2 * ceil(len(candidates) / (2 * MAX_GROWTH * first))
        size = max(first, ceil(len(candidates) / max(1, batches)))
        yield from (candidates[start : start + size] for start in range(0, len(candidates), size))

    def passed_unedited(self, batch: Batch) -> int:
        program, tickets = batch.screener
        if len(batch.candidates) not in tickets:
            raise CannotShareABuildError
        alone = Batch(
            [Candidate("", 0, "")], Screener(program, {0: tickets[len(batch.candidates)]})
        )
        [score] = self.scores(alone, range(len(self.cases)))
        return score.passed

    def scores(
        self, batch: Batch, boards: Sequence[int], limits: Limits | None = None
    ) -> Generator[Score]:
        """Run each version of a batch on these boards, which are indices into `cases`."""
        _, tickets = batch.screener
        requests = [
            protocol.attempt(tickets[number], boards)
            for number in range(len(batch.candidates))
            if number in tickets
        ]
        with closing(self._outcomes(batch, requests, limits or self._limits)) as outcomes:
            for number, candidate in enumerate(batch.candidates):
                if number in tickets:
                    outcome = next(outcomes)
                    passed = (outcome.measured(ScreenResult) or ScreenResult(0)).passed
                    yield Score(candidate, passed, outcome.stopped)
                else:
                    yield Score(candidate, DOES_NOT_LOAD)

    def boards_passed(
        self, batch: Batch, numbers: Sequence[int], boards: Sequence[int]
    ) -> Generator[set[int]]:
        """Yield the boards that each of these versions passes. It ends if one kills the worker."""
        _, tickets = batch.screener
        requests = [
            protocol.attempt(tickets[number], [board]) for number in numbers for board in boards
        ]
        with closing(self._outcomes(batch, requests, self._limits)) as outcomes:
            for _ in numbers:
                passed = set()
                for board, outcome in zip(boards, outcomes, strict=False):
                    if outcome.stopped:
                        return
                    if outcome.measured(ScreenResult) == ScreenResult(1):
                        passed.add(board)
                yield passed

    def _outcomes(self, batch: Batch, requests: list[bytes], limits: Limits) -> Generator[Outcome]:
        """Send requests to a batch's program, in a worker that has the boards in its folder."""
        program, _ = batch.screener
        program = replace(program, files={**program.files, **self._boards})
        with Runner(lambda: program, limits) as runner:
            yield from runner.outcomes(requests)


def _until_too_many_stop(scores: Iterable[Score]) -> Iterator[Score]:
    stops = 0
    for score in scores:
        yield score
        stops += score.was_stopped
        if stops > MAX_STOPS:
            return
