"""Puts each click of a game to a solution, and checks its answer."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from minejudge.explaining.miss import Miss
from minejudge.files import case_files
from minejudge.kata.board import Position, dimensions
from minejudge.kata.cases import in_its_suite, solved
from minejudge.kata.errors import InputError
from minejudge.kata.verdict import Verdict
from minejudge.runner.runner import Pace, Runner


class Dispute(NamedTuple):
    title: str
    miss: Miss


class Referee:
    def __init__(self, name: str, runner: Runner, case_file: Path) -> None:
        self._runner, self._case_file = runner, case_file
        self.name = name
        self.right = self.wrong = 0

    def check(self, positions: Sequence[Position]) -> Dispute | None:
        """Only the first failure is disputed; later ones are counted, and the game goes on."""
        for position in positions:
            name = f"{dimensions(position.board)} game position that broke {self.name}"
            miss = Miss(solved(name, position), self._runner.call(position, pace=Pace.PATIENT))
            if miss.verdict is Verdict.AC:
                self.right += 1
                continue
            self.wrong += 1
            return Dispute(f"{self.name}: {miss.verdict.words}", miss) if self.wrong == 1 else None
        return None

    @property
    def score(self) -> str:
        return f"{self.name}: {self.right} right, {self.wrong} wrong"

    def save(self, dispute: Dispute) -> str:
        """Add the position to the cases, and say how that went."""
        try:
            [is_new], _ = case_files.add(self._case_file, [in_its_suite(dispute.miss.case)])
        except InputError as error:
            return f"Not saved: {error}"
        place = Path(*self._case_file.parts[-2:])
        return f"Saved in {place}." if is_new else f"Already in {place}."
