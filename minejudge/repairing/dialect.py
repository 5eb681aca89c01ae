"""What the edits need to know of a language: how it spells things, and its own slips."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from minejudge.repairing.file import Edit, File

Kind = Callable[["File"], Iterator["Edit"]]


class Dialect(NamedTuple):
    kinds: tuple[Kind, ...]  # Of edit, beyond those of every language.
    allowance: int  # For one search: the characters of all the versions that are screened.
    first_lot: int  # The versions in its first build. Later ones have more.
    size: str  # Of a list. This and the next two are formats.
    digit: str  # A count, as a cell.
    choice: str = "{test} ? {one} : {other}"
    both: str = "&&"
    either: str = "||"
    negation: str = "!"
    equal: str = "=="
    unequal: str = "!="
    else_if: str = "else if"
    end: str = ";"  # Of a statement.
    may_lack_ends: bool = False
    has_braces: bool = True
