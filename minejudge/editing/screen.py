"""Screening: trying edited versions of a file on small boards, with many versions in each build."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain
from math import ceil
from typing import NamedTuple

from minejudge.editing.candidates import DIALECTS, Candidate
from minejudge.grading.slots import usable_cores
from minejudge.kata.board import area
from minejudge.kata.cases import Case
from minejudge.kata.sweep import small_cases
from minejudge.languages.compilers import CannotShareABuildError
from minejudge.languages.language import Screener
from minejudge.reading.building import Build
from minejudge.runner import protocol
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import ScreenResult
from minejudge.runner.runner import Runner

# A worker counts each version's steps. The limits of time and memory catch what the count misses.
SHARE_OF_THE_TOTAL = 0.02  # Of a grade's total time. The boards are a smaller share of the sweep.
MEMORY_MB = 400
SLOW_SECONDS = 0.1  # An ordinary version takes a thousandth of this to fail.
MAX_GROWTH = 4  # A later batch may be this many times as large as the first.
MAX_THREADS = 4  # The batches that are built and run side by side.
MAX_STOPS = 8  # The search gives up once this many versions have killed their worker.
LARGEST_SCREENED = 900  # The cells of the largest failing board that joins a screen.
SAMPLE = 60  # The small boards on which an edit's gains and losses are counted.
MAX_SAMPLED_CELLS = 20
DOES_NOT_LOAD = -1  # In place of the number of boards that a version passes.


def sample_cases() -> list[Case]:
    """Choose the small boards on which versions are compared. They are always the same."""
    small = [case for case in small_cases() if area(case.expected) <= MAX_SAMPLED_CELLS]
    return small[:: len(small) // SAMPLE]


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
    slow_seconds: float = 0  # The time that it took, if that was far more than is usual.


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

    def batch(self, edits: list[Candidate], text: str, limits: Limits | None = None) -> Batch:
        """Build some edits of a text. The unedited text shares the build, after the last one."""
        code, texts = self._build.code.edited(text), [*(edit.text for edit in edits), text]
        return Batch(edits, self._build.language.screener(code, texts, limits or self._limits))

    def screened(
        self,
        text: str,
        candidates: Iterable[Candidate],
        boards_for: Callable[[Batch], Sequence[int]],
        is_first_edit: bool,
    ) -> Generator[tuple[Batch, Iterable[Score]]]:
        """Build and run the candidates in batches, side by side, and yield those in order.

        A batch pauses at a version that passes every board or is slow, as the search may end there.
        """
        threads, limits = min(MAX_THREADS, usable_cores()), self._limits.for_a_side_job()

        def screen(edits: list[Candidate]) -> tuple[Batch, Iterable[Score]]:
            batch = self.batch(edits, text, limits)
            boards, so_far, stops, slow = boards_for(batch), list[Score](), 0, 0.0
            scores = running.enter_context(closing(self.scores(batch, boards, limits)))
            for score in scores:
                so_far.append(score)
                stops, slow = stops + score.was_stopped, slow + score.slow_seconds
                if score.passed == len(boards) or stops > MAX_STOPS or slow > limits.seconds:
                    break
            return batch, chain(so_far, scores)

        with ExitStack() as running, ThreadPoolExecutor(threads) as pool:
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
        with (
            self._runner(batch, limits or self._limits) as runner,
            closing(runner.outcomes(requests)) as outcomes,
        ):
            for number, candidate in enumerate(batch.candidates):
                if number in tickets:
                    outcome = next(outcomes)
                    is_slow = outcome.seconds > SLOW_SECONDS and not outcome.stopped
                    passed = (outcome.measured(ScreenResult) or ScreenResult(0)).passed
                    yield Score(candidate, passed, outcome.stopped, outcome.seconds * is_slow)
                else:
                    yield Score(candidate, DOES_NOT_LOAD)

    def boards_passed(
        self, batch: Batch, numbers: Sequence[int], boards: Sequence[int], times: int = 1
    ) -> Generator[set[int]]:
        """Yield the boards that each of these versions passes, so many times running.

        A version that kills its worker is not asked its remaining boards.
        """
        with self._runner(batch, self._limits) as runner:
            for number in numbers:
                ticket, passed = batch.screener.tickets[number], set()
                requests = [protocol.attempt(ticket, [board] * times) for board in boards]
                with closing(runner.outcomes(requests)) as outcomes:
                    for board, outcome in zip(boards, outcomes, strict=True):
                        if outcome.stopped:
                            break
                        if outcome.measured(ScreenResult) == ScreenResult(times):
                            passed.add(board)
                yield passed

    def _runner(self, batch: Batch, limits: Limits) -> Runner:
        """Make a runner for a batch's program, with the boards in its folder."""
        program, _ = batch.screener
        program = replace(program, files={**program.files, **self._boards})
        return Runner(lambda: program, limits)
