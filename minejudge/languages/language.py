"""The one interface that a language has to the rest of the judge."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from minejudge.files import inputs
from minejudge.kata.board import Position
from minejudge.kata.errors import InputError
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Loaded
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode
from minejudge.syntax.choosing import picked_line
from minejudge.syntax.outline import Block

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_SOURCE_BYTES = 2**20
MOST_HELPERS = 100
MOST_NEIGHBOURS = 200
MOST_COPIED_BYTES = 16 * 2**20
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
    RECORDING = auto()  # Tell a probe of each step. Such a build decides no verdict and no time.


class Code(NamedTuple):
    """One reading of a solution's file. Its lines keep the numbers that they have in the file."""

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


class Rescue(NamedTuple):
    """Another way to read a text that was refused. It keeps every line in its place."""

    note: str
    apply: Callable[[str], str]
    is_local: bool = False  # Whether it is for those blocks alone that do not parse.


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
    rescues: tuple[Rescue, ...] = ()  # Its own, which follow those of every language.
    modes: frozenset[Mode] = frozenset()  # What its worker can do beyond what every one can.
    has_jit = False  # Whether calls keep getting faster for a while.
    hides_its_threads = False  # Its worker cannot tell whether a call used more than one.
    has_slow_checks = False  # Whether a build for grading is much slower than one for timing.
    records_as_built = False  # Whether a recording needs no build of its own.
    picks_as_it_loads = False  # Whether its worker chooses among the versions in a file.
    shared_state: str  # Where a solution in it can remember the last board.
    grammar: tuple[str, str]  # A module of tree-sitter's, and its function that gives the grammar.

    @abstractmethod
    def toolchain(self) -> str:
        """The name and version of what runs it. Raises NoVerdictError."""

    @abstractmethod
    def blocks(self, text: str) -> Sequence[Block]:
        """For any text at all, in a time that is in proportion to it."""

    @abstractmethod
    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        """Of the text just as it is. Raises CompileError."""

    @abstractmethod
    def screener(self, code: Code, versions: Sequence[str], limits: Limits) -> Screener:
        """For other texts that the code might have. None of them can harm another."""

    @abstractmethod
    def stub(self, leetcode: bool) -> str:
        """The file that a new solution starts from."""

    @abstractmethod
    def reproduction(self, loaded: Loaded, position: Position) -> str:
        """Code that calls the solution on this position, and prints the answer."""

    @abstractmethod
    def imported(self, path: Path, text: str) -> list[Path]:
        """The files that this one asks for by name. They need not exist."""

    @abstractmethod
    def libraries(self, text: str) -> list[str]:
        """What it imports from outside the language's own library. Helpers may be among it."""

    def parse(self, text: str) -> "Node":
        import tree_sitter

        module, function = self.grammar
        grammar = tree_sitter.Language(getattr(import_module(module), function)())
        return tree_sitter.Parser(grammar).parse(text.encode(errors="replace")).root_node

    def lag(self) -> str:
        """Words on a toolchain that is older than LeetCode's, and so may refuse what that takes."""
        return ""

    def helpers(self, code: Code) -> dict[Path, str]:
        """The texts of the files that the code imports, and that those import."""
        texts, found = {code.path: code.text}, [code.path]
        for file in found:
            for asked in self.imported(file, texts[file]):
                path = Path(os.path.normpath(asked))
                is_allowed = code.home is None or path.is_relative_to(code.home)
                if is_allowed and path not in texts and os.path.isfile(path):
                    with suppress(InputError):
                        texts[path] = inputs.read_text(path, MAX_SOURCE_BYTES)
                        found += [path] if len(found) <= MOST_HELPERS else []
        return {path: texts[path] for path in found[1:]}

    def neighbours(self, code: Code) -> dict[Path, bool]:
        """The files beside it, which it may open by their relative names; and which to copy.

        One that the code names is copied, so that writing to it works and harms nothing. Other
        sources come only if they are named: a class's folder has hundreds.
        """
        named, others, room = {}, {}, MOST_COPIED_BYTES
        with suppress(OSError):
            for path in sorted(code.path.parent.iterdir()):
                if path.name in code.text:
                    named[path] = os.path.isfile(path) and path.stat().st_size <= room
                    room -= path.stat().st_size if named[path] else 0
                elif not path.name.startswith(".") and not path.name.endswith(self.suffixes):
                    others[path] = False
        return named | dict(list(others.items())[:MOST_NEIGHBOURS])
