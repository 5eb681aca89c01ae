"""The outline of a source file: its top-level blocks, and the definitions of the solution in them.

An outline comes from a parser and only guides the judge. Only a compiler may refuse code.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Set
from enum import Enum, auto
from typing import NamedTuple, Protocol

NAMES = ("update_board", "updateBoard")
MENTION = re.compile(r"update_?[bB]oard")


class ErrorKind(Enum):
    INVALID_CODE = auto()
    NAME_CLASH = auto()  # The code is fine, but it defines a name a second time.
    IN_A_HELPER = auto()  # The error is in another file. Its line, if any, only leads there.
    NO_SOLUTION = auto()  # The solution is missing, or is still a stub.
    LACKING = auto()  # It needs a library or a feature that LeetCode has and this machine lacks.


class Diagnostic(NamedTuple):
    """One error from a compiler or a parser."""

    line: int | None  # In the user's file.
    words: str
    kind: ErrorKind = ErrorKind.INVALID_CODE
    related_line: int | None = None  # A second line that `words` mentions.


class CompileError(Exception):
    """The toolchain refused the code."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(diagnostics[0].words)
        self.diagnostics = diagnostics


class Entry(NamedTuple):
    """An entry point: one definition of the solution's function. A file may hold several."""

    name: str
    line: int
    owners: tuple[str, ...] = ()  # The enclosing namespaces and classes, the outermost first.
    is_method: bool = False
    rank: int = 0  # How usual its name is in its language. The lowest is preferred.
    fits: bool = True  # It takes a board and a click, and needs no other argument.
    takes_two: bool = False  # The parser has seen that it fits. Otherwise `fits` is only assumed.
    is_stub: bool = False
    is_outline: bool = False  # It may return something, but it computes nothing.
    is_conditional: bool = False  # It is under an `#if`, so the compiler may never see it.
    spans: tuple[range, ...] = ()  # The lines of the definition, and of all that encloses it.
    # The methods of its class, in a language where a later method replaces an earlier one.
    methods: tuple["Block", ...] = ()

    @property
    def title(self) -> str:
        return ".".join([*self.owners, self.name])


class Block(NamedTuple):
    """Whole lines that can be left out of a file together, such as a function or some prose."""

    first: int  # Lines are counted from 1.
    last: int
    binds: frozenset[str]  # The names that it defines.
    uses: frozenset[str] = frozenset()
    entries: tuple[Entry, ...] = ()
    error: Diagnostic | None = None  # Why it does not parse.
    is_prose: bool = False
    is_import: bool = False
    is_unclosed: bool = False  # It opens a brace that it never closes.
    runs_at_load: bool = False  # It is a variable or a statement, and not a function or a class.

    @property
    def lines(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def is_a_trial(self) -> bool:
        """Whether this block is scratch code that calls the solution to try it out."""
        return self.runs_at_load and not self.entries and any(map(MENTION.fullmatch, self.uses))


class HasNames(Protocol):
    """A piece of a file that defines some global names and uses others."""

    @property
    def binds(self) -> Set[str]: ...

    @property
    def uses(self) -> Set[str]: ...


def names_needed(names: Set[str], pieces: Iterable[HasNames]) -> set[str]:
    """Return these names, with all that their definitions use, directly or indirectly."""
    definitions: dict[str, list[HasNames]] = defaultdict(list)
    for piece in pieces:
        for name in piece.binds:
            definitions[name].append(piece)
    needed, waiting = set(names), list(names)
    while waiting:
        for piece in definitions[waiting.pop()]:
            waiting += piece.uses - needed
            needed.update(piece.uses)
    return needed


def entries_in(blocks: Iterable[Block]) -> list[Entry]:
    return [entry for block in blocks for entry in block.entries]


def damage(blocks: Iterable[Block]) -> int:
    """Count the lines that do not parse, from each error to the end of its block."""
    return sum(b.last - (b.error.line or b.first) + 1 for b in blocks if b.error)
