"""The one interface that a language has to the rest of the judge."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from minejudge.files import reading
from minejudge.kata.board import Position
from minejudge.kata.cases import Case
from minejudge.kata.errors import InputError
from minejudge.results.model import Failure
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Loaded
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode

MAX_SOURCE_BYTES = 2**20
MOST_HELPERS = 100


class Purpose(Enum):
    GRADING = auto()  # Catch every fault, whatever that costs.
    TIMING = auto()


class Code(NamedTuple):
    """A solution's code, out of whatever document held it."""

    path: Path
    text: str
    pick: str | None = None  # What follows `::` in FILE::NAME or FILE::LINE.


class MissingToolchainError(InputError):
    """This machine cannot run the language. The message says what to install."""


class Candidate(NamedTuple):
    """A version of a file that is one edit away."""

    text: str
    line: int
    cost: float  # The lower, the likelier it is what a teacher would write.


class Repairs(ABC):
    """What a language offers for `explain` and `debug`."""

    @abstractmethod
    def candidates(self, text: str) -> list[Candidate]: ...

    @abstractmethod
    def screener(self, code: Code, cases: Sequence[Case]) -> Program:
        """A worker that answers `try`, by these cases."""

    @abstractmethod
    def debugger(self, code: Code, failure: Failure, scratch: Path) -> list[str]:
        """The command that runs this failure under a debugger, in the user's terminal."""


class Language(ABC):
    name: str  # As the JSON and `new --language` spell it.
    title: str
    suffixes: tuple[str, ...]  # The usual one first.
    labels: tuple[str, ...]  # What a Markdown fence or a notebook may call it.
    modes: frozenset[Mode] = frozenset()  # What its worker can do beyond solving and timing.
    repairs: Repairs | None = None
    has_jit: bool = False  # Whether calls keep getting faster for a while.
    shared_state: str  # Where a solution in it can remember the last board.

    @abstractmethod
    def defines_solution(self, text: str) -> bool:
        """Whether a text in this language has what looks like a definition of the solution."""

    def is_written_in(self, text: str) -> bool:
        """Whether a text of unknown language has such a definition in this one."""
        return self.defines_solution(text)

    @abstractmethod
    def toolchain(self) -> str:
        """The name and version of what runs it. Raises MissingToolchainError."""

    @abstractmethod
    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        """Raises StoppedError, with the verdict CE, for code that does not compile."""

    @abstractmethod
    def stub(self, leetcode: bool) -> str:
        """The file that a new solution starts from."""

    @abstractmethod
    def reproduction(self, loaded: Loaded, position: Position) -> str:
        """Code that calls the solution on this position, and prints the answer."""

    @abstractmethod
    def is_whole(self, text: str) -> bool:
        """Whether the text is code from end to end, so that any Markdown in it is only quoted."""

    def stands_alone(self, path: Path) -> bool:
        """Whether such a file in a folder is someone's attempt even if it defines no solution."""
        return False

    def imported(self, path: Path, text: str) -> list[Path]:
        """The neighbours that this file asks for by name. They need not exist."""
        return []

    def helpers(self, code: Code) -> list[Path]:
        """The neighbours that the code imports, and that those import."""
        texts = {code.path: code.text}
        found = [code.path]
        for file in found:
            for path in self.imported(file, texts[file]):
                if path not in texts and os.path.isfile(path) and len(found) <= MOST_HELPERS:
                    with suppress(InputError):
                        texts[path] = reading.read_text(path, MAX_SOURCE_BYTES)
                        found.append(path)
        return found[1:]
