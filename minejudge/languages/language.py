"""The one interface that a language has to the rest of the judge."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from minejudge.files import inputs
from minejudge.kata.board import Position
from minejudge.kata.errors import InputError
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Activity, Loaded
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode
from minejudge.syntax.choosing import picked_line
from minejudge.syntax.outline import Block
from minejudge.syntax.trees import parse_with

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_SOURCE_BYTES = 2**20
MAX_HELPERS = 100
MAX_NEIGHBOURS = 200
MAX_COPIED_BYTES = 16 * 2**20
RULES = """\
Minesweeper: return the board as it stands after one click on board[row][col].

    M  hidden mine     E  hidden empty cell     X  the mine that was clicked
    B  revealed, no mine among its 8 neighbours     1-8  revealed, that many mines beside it

A click on M turns it into X. A click on E turns it into its digit or, with no mine beside it,
into B; and then every E beside it is revealed by the same rule.

    E E E                        B B B
    E E E   click = [0, 0]  ->   B 1 1
    E E M                        B 1 M
"""


class Purpose(Enum):
    GRADING = auto()  # Catch every fault, whatever that costs.
    TIMING = auto()
    RECORDING = auto()  # Add probes. Such a build never decides a verdict or a time.


class Code(NamedTuple):
    """A solution's text, perhaps cleaned up. Its lines keep the numbers that they have in the
    file.
    """

    path: Path
    text: str
    pick: str | None = None  # What follows `::` in FILE::NAME or FILE::LINE.
    home: Path | None = None  # If set, its helper files must lie inside this folder.
    can_be_picked: bool = True  # Whether messages may suggest FILE::NAME and FILE::LINE.

    @property
    def folder(self) -> Path:
        """The folder that the solution must be allowed to read."""
        return self.home or self.path.parent

    def edited(self, text: str) -> "Code":
        """Return this code with another text, in which FILE::LINE still picks the same version."""
        line = picked_line(self.pick)
        if line is None:
            return self._replace(text=text)
        from difflib import SequenceMatcher

        changes = SequenceMatcher(None, self.text.split("\n"), text.split("\n"), autojunk=False)
        for _, start, end, new_start, new_end in changes.get_opcodes():
            if start < line <= end:
                moved = min(new_start + line - start, new_end)
                return self._replace(text=text, pick=str(moved))
        return self._replace(text=text)


class CleanUp(NamedTuple):
    """A clean-up for text that did not compile, such as removing line numbers. It moves no line."""

    note: str
    apply: Callable[[str], str]
    is_local: bool = False  # Whether it applies only to the blocks that do not parse.


class Screener(NamedTuple):
    """A worker that tries many versions of a file on a few small boards. See docs/protocol.md."""

    program: Program
    tickets: Mapping[int, str]  # How to ask it for each version that compiled, by number.


class Language(ABC):
    name: str  # As the JSON and `new --language` spell it.
    title: str
    suffixes: tuple[str, ...]  # The usual one first.
    products: tuple[str, ...] = ()  # The suffixes of what its compiler writes.
    labels: tuple[str, ...]  # What a Markdown fence or a notebook may call it.
    clean_ups: tuple[CleanUp, ...] = ()  # Its own clean-ups, which follow those of every language.
    modes: frozenset[Mode] = frozenset()  # The modes of calling that only some languages have.
    # The cores that a build keeps busy, where it takes long enough to be worth starting early.
    cores_to_build = 0
    has_jit = False  # Whether calls keep getting faster for a while.
    warm_up_seconds = 1.0  # The most that its runtime may add to a call by being cold.
    hides_its_threads = False  # Its worker cannot tell whether a call used more than one.
    has_slow_checks = False  # Whether a build for grading is much slower than one for timing.
    picks_as_it_loads = False  # Whether its worker chooses among the versions in a file.
    shared_state: str  # What a message calls a variable that outlives a call.
    grammar: tuple[str, str]  # A tree-sitter module, and its function that returns the grammar.

    @abstractmethod
    def toolchain(self) -> str:
        """Name the compiler or runtime, with its version. Raises NoVerdictError if there is
        none.
        """

    @abstractmethod
    def blocks(self, text: str) -> Sequence[Block]:
        """Cut any text, however broken, into top-level blocks, in linear time."""

    @abstractmethod
    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        """Build a program from the text as it is. Raises CompileError."""

    @abstractmethod
    def screener(self, code: Code, versions: Sequence[str], limits: Limits) -> Screener:
        """Build a worker that tries these edited versions of the code. None can affect another."""

    @abstractmethod
    def stub(self, leetcode: bool) -> str:
        """Write the file that a new solution starts from."""

    @abstractmethod
    def reproduction(self, loaded: Loaded, position: Position) -> str:
        """Write code that calls the solution on this position, and prints the answer."""

    @abstractmethod
    def imported(self, path: Path, text: str) -> list[Path]:
        """List the files that this one asks for by name. They need not exist."""

    @abstractmethod
    def libraries(self, text: str) -> list[str]:
        """List what the code imports from outside the standard library, helpers included."""

    def surroundings(self) -> list[str]:
        """List what a grade may depend on besides the toolchain, such as libraries and flags."""
        return []

    def may_be_setting_up(self, code: Code, activity: Activity) -> bool:
        """Whether a slow call may be paying a one-off cost, and not running the solution's code."""
        return not activity.is_computing

    def parse(self, text: str) -> "Node":
        return parse_with(self.grammar, text)

    def helpers(self, code: Code) -> dict[Path, str]:
        """Read the files that the code imports, directly or indirectly."""
        texts, found = {code.path: code.text}, [code.path]
        for file in found:
            for asked in self.imported(file, texts[file]):
                path = Path(os.path.normpath(asked))
                is_allowed = code.home is None or path.is_relative_to(code.home)
                if is_allowed and path not in texts and os.path.isfile(path):
                    with suppress(InputError):
                        texts[path] = inputs.read_text(path, MAX_SOURCE_BYTES)
                        found += [path] if len(found) <= MAX_HELPERS else []
        return {path: texts[path] for path in found[1:]}

    def neighbours(self, code: Code) -> dict[Path, bool]:
        """List the files beside the solution that it may open, and whether to copy or link
        each.

        A file that the code names is copied, so that writing to it works and harms nothing.
        Other source files are left out, as a class's folder has hundreds.
        """
        named, others, room = {}, {}, MAX_COPIED_BYTES
        with suppress(OSError):
            for path in sorted(code.path.parent.iterdir()):
                if path.name in code.text:
                    named[path] = os.path.isfile(path) and path.stat().st_size <= room
                    room -= path.stat().st_size if named[path] else 0
                elif not path.name.startswith(".") and not path.name.endswith(self.suffixes):
                    others[path] = False
        return named | dict(list(others.items())[:MAX_NEIGHBOURS])
