"""What a language's parser makes of a text. It guides the judge; only the compiler may refuse."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

NAMES = ("update_board", "updateBoard")
MENTION = re.compile(r"update_?[bB]oard")


class Complaint(NamedTuple):
    line: int | None  # Of the user's file.
    words: str
    is_the_machines: bool = False  # It lacks something that LeetCode has.

    @property
    def is_a_clash(self) -> bool:
        """Whether it only says that a name is taken."""
        return bool(
            re.search(r"redefin|redecl|conflicting|duplicate class|already|^another ", self.words)
        )


class CompileError(Exception):
    def __init__(self, *complaints: Complaint) -> None:
        super().__init__(complaints[0].words)
        self.complaints = complaints


class Entry(NamedTuple):
    """A definition of the solution's function."""

    name: str
    line: int
    owners: tuple[str, ...] = ()  # The namespaces and classes round it, the outermost first.
    is_method: bool = False
    rank: int = 0  # The lower, the better its claim by its names.
    fits: bool = True  # It takes a board and a click, and needs nothing more.
    is_stub: bool = False
    is_outline: bool = False  # It may return something, but it works nothing out.
    is_conditional: bool = False  # Under an `#if`, so the compiler may never see it.

    @property
    def title(self) -> str:
        return ".".join([*self.owners, self.name])


class Block(NamedTuple):
    """Whole lines at the top level of a file, which can be left out together."""

    first: int  # Lines are counted from 1.
    last: int
    binds: frozenset[str]
    uses: frozenset[str]
    entries: tuple[Entry, ...] = ()
    error: Complaint | None = None  # The parser's.
    is_prose: bool = False
    is_import: bool = False
    is_unclosed: bool = False
    runs_at_load: bool = False  # A variable or a statement, and no function or class.

    @property
    def is_a_trial(self) -> bool:
        """Whether it only tries the solution out."""
        return self.runs_at_load and not self.entries and any(map(MENTION.fullmatch, self.uses))


def entries_in(blocks: Iterable[Block]) -> list[Entry]:
    """Beside one that fits, the others are only helpers or other names for it."""
    entries = [entry for block in blocks for entry in block.entries]
    has_a_fit = any(each.fits and not each.is_stub for each in entries)
    return [each for each in entries if each.fits or not has_a_fit]


def by_claim(entries: Sequence[Entry], pick: str | None) -> list[Entry]:
    """Those that `pick` allows, the best first: by rank and then the last, and stubs after all."""
    if pick and pick.isdecimal():
        return [each for each in entries if each.line >= int(pick[:9])][:1]
    if pick:
        entries = [each for each in entries if pick.partition(".")[0] in (*each.owners, each.name)]
    return sorted(entries, key=lambda e: (e.is_stub, e.rank, e.is_conditional, -e.line))


def damage(blocks: Iterable[Block]) -> int:
    """The lines that the parser could not read: from each error to the end of its block."""
    return sum(each.last - (each.error.line or each.first) + 1 for each in blocks if each.error)
