"""For a file with several faults: one edit that cures one kind of failure, and breaks nothing.

A kind of failure is a way to go wrong that can be seen from outside: one crash, or one symbol
where another should be. The claim is checked by really running the edited file.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from math import inf
from typing import NamedTuple

from minejudge.explaining.miss import Miss
from minejudge.grading.examiner import Examiner, Questions, is_too_costly
from minejudge.kata.board import differences
from minejudge.kata.cases import Case
from minejudge.kata.verdict import Verdict
from minejudge.reading.source import Source
from minejudge.repairing.candidates import OBVIOUS, Candidate
from minejudge.repairing.diff import as_repair
from minejudge.repairing.sieve import Lot, Sieve
from minejudge.results.model import FirstStep
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError
from minejudge.runner.runner import Pace

MOST_KINDS = 4
MOST_CHECKS = 3  # For each.
HIGHEST_COST = 1.5  # Past this, an edit is more likely to hide a fault than to mend one.
SECONDS = 0.5  # For one small board.


class _Run(NamedTuple):
    passed: list[Case]
    failed: dict[str, list[Case]]  # By kind. A board may show several.


def first_step(
    source: Source, sieve: Sieve, lots: Sequence[Lot], limits: Limits
) -> FirstStep | None:
    limits = replace(limits, seconds=min(SECONDS, limits.seconds))
    before = _run(source, sieve.cases, limits)
    for kind, ailing in list(before.failed.items())[:MOST_KINDS]:
        needed = [sieve.cases.index(each) for each in (ailing[0], *before.passed)]
        for candidate in islice(_passing(sieve, lots, needed), MOST_CHECKS):
            after = _run(source.with_text(candidate.text), [*before.passed, *ailing], limits)
            ran = {*after.passed, *(each for cases in after.failed.values() for each in cases)}
            is_cured = kind not in after.failed and ran.issuperset(ailing)
            if is_cured and {*before.passed, ailing[0]}.issubset(after.passed):
                return FirstStep(as_repair(source, candidate.text, [candidate.why]), kind)
    return None


def step_that_loads(source: Source, lots: Sequence[Lot], limits: Limits) -> FirstStep | None:
    compiled = (
        each for lot in lots for n, each in enumerate(lot.candidates) if n in lot.screener.tickets
    )
    for candidate in islice(compiled, MOST_CHECKS):
        with suppress(StoppedError), source.with_text(candidate.text).runner(limits) as runner:
            if candidate.cost <= OBVIOUS and not runner.load().refusal:
                return FirstStep(
                    as_repair(source, candidate.text, [candidate.why]), "it does not load"
                )
    return None


def _passing(sieve: Sieve, lots: Sequence[Lot], boards: list[int]) -> Iterator[Candidate]:
    for lot in lots:
        with closing(sieve.scores(lot, boards)) as scores:
            for candidate, passed, was_stopped in scores:
                if was_stopped:
                    return
                if passed == len(boards) and candidate.cost <= HIGHEST_COST:
                    yield candidate


def _run(source: Source, cases: Sequence[Case], limits: Limits) -> _Run:
    with source.runner(limits) as runner:
        tally = Examiner(runner, None, Pace.STRICT).ask(Questions.of(cases), inf, is_too_costly)
    failed: dict[str, list[Case]] = {}
    for miss in tally.misses:
        for kind in _kinds(miss):
            failed.setdefault(kind, []).append(miss.case)
    missed = {each.case for each in tally.misses}
    return _Run([each for each in cases[: tally.run] if each not in missed], failed)


def _kinds(miss: Miss) -> list[str]:
    outcome, expected = miss.outcome, miss.case.expected
    if outcome.verdict is Verdict.WA:
        return [f"it {outcome.message}"]
    if outcome.verdict or not outcome.board:
        place = f" on line {outcome.line}" if outcome.line else ""
        return [f"the verdict is {miss.verdict}{place}"]
    cells = differences(expected, outcome.board)
    pairs = [(_named(outcome.board[r][c]), _named(expected[r][c])) for r, c in cells]
    kinds = (
        "a digit is wrong" if got == right else f"{got} stands where {right} should"
        for got, right in pairs
    )
    return list(dict.fromkeys(kinds))


def _named(symbol: str) -> str:
    return "a digit" if symbol in "12345678" else repr(symbol)
