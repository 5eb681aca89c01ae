"""The catalogue of known mistakes: the id and the wording of each.

`explaining/` decides which mistake a solution makes, and `editing/` has its usual edits.
"""

from enum import Enum
from string import Formatter
from typing import NamedTuple


class MistakeKind(Enum):
    """Each member is a sentence, which may have fields to fill in.

    Scripts rely on the ids, which are made from these names. So a member is never renamed.
    """

    # Neighbours
    FLOOD_4_WAYS = "the flood goes 4 ways; it must go 8, diagonals included"
    COUNT_4_WAYS = "mines are counted 4 ways; count all 8, diagonals included"
    BOTH_4_WAYS = "the flood and the mine count go 4 ways; both must go 8, diagonals included"
    DIRECTION_MISSING = "{place}, {how_many} missing: {missing}"
    DIRECTION_DOUBLED = "{place}, a direction is doubled: {twice} is counted twice"
    DIRECTION_MISTYPED = "{place}, the direction {twice} is doubled and {missing} is missing"

    # Counting
    COUNT_ALWAYS_ZERO = "the mine count is always 0, so no cell gets a digit"
    COUNT_STOPS_AT_ONE = "the mine count never gets past 1: each mine must add to it"
    COUNTS_EVERY_NEIGHBOUR = "every neighbour is counted as a mine"
    COUNT_SWAPPED = "the count looks at board[col][row]: rows and columns are swapped"

    MINE_NOT_LOOKED_AT = "the count must look at all 8 neighbours"
    MINE_COUNTED_TWICE = "each neighbour must be counted once"
    FAR_MINE_COUNTED = "only the 8 neighbours may be counted"
    MINE_NOT_COUNTED = "every mine that is found must end up in the cell's digit"
    COUNT_TOO_HIGH = "the digit must start at 0, and rise only for a mine"
    COUNT_NOT_RESET = "{name} is not set back to 0, so it still holds the mines of earlier cells"
    COUNT_NOT_WRITTEN = (
        "the mine count is not written yet: a cell with mines beside it gets a digit"
    )
    # Bounds
    NEGATIVE_INDEX_WRAPS = "negative indices wrap round to the far side of the board"
    BOARD_WRAPS = (
        "indices wrap round the board in every direction; a cell on the edge has fewer neighbours"
    )
    INDEX_BELOW_ZERO = "an index goes below zero, and is used before any check stops it"
    INDEX_PAST_END = "an index runs past the last row or column: check row < rows and col < cols"
    EDGE_SKIPPED = "an edge is skipped ({edges}): a bounds check is off by one"

    # Rows and columns
    CLICK_SWAPPED = "the click is read as [col, row]: rows and columns are swapped"
    BOUNDS_SWAPPED = "rows and columns are swapped in the bounds check"
    ANSWER_TRANSPOSED = "the answer comes back transposed: rows and columns are swapped"
    SQUARE_ASSUMED = "a square board is assumed: the number of {used} is used for the {other} too"

    # The flood
    NO_FLOOD = (
        "the flood stops early: only the clicked cell opens, but a B must open its neighbours too"
    )
    FLOODS_WHILE_COUNTING = (
        "one loop both counts the mines and floods; finish the count first, and go on to the "
        "neighbours only if it is 0"
    )
    FLOOD_PASSES_DIGITS = (
        "the flood passes through digits; it must stop at a cell with a mine beside it"
    )
    DIGITS_STAY_HIDDEN = (
        "the flood stops early: the digits round the edge of the opening stay hidden"
    )
    FLOOD_REVEALS_MINES = "the flood reveals mines as if they were empty cells; they must stay M"
    FLOOD_SETS_OFF_MINES = (
        "the flood sets off mines: only a mine that is clicked becomes X, the others stay M"
    )

    # Cells
    ZERO_FOR_BLANK = "a cell with no mine beside it is written 0; it must be B"
    WRONG_BLANK = "a cell with no mine beside it is written {written}; it must be B"
    DIGIT_AS_CODE = "a digit is written as the character with that code; add '0' to the count"
    DIGIT_NOT_TEXT = 'a digit must be a string, such as "1", and not a number'
    NOT_A_SYMBOL = "an opened cell must be B, or one digit from 1 to 8"
    MINE_NOT_MARKED = "the clicked mine is not marked: it must become X"
    MINE_FALLS_THROUGH = "the code goes on after the clicked mine becomes X; it must stop there"
    ROWS_AS_STRINGS = "{code} turns a row into one string; each row must stay a list of cells"
    MINE_CLICK_SPREADS = "a click on a mine changes other cells; it must only turn that mine into X"
    REVEALED_CELLS_LOST = (
        "cells revealed by earlier clicks are lost; they must come back as they were"
    )
    BOARD_UNCHANGED = "the board comes back unchanged"
    CLICK_NOT_WRITTEN = (
        "the clicked cell is never written; it must get its B or its digit like any other"
    )
    DIGIT_OVERWRITTEN = (
        "a digit is written and then overwritten by B; once a cell has its digit, it is done"
    )

    # Bookkeeping
    ENDLESS_RECURSION = (
        "the recursion comes back to cells that it has visited, and never ends; write a cell "
        "before recursing, and recurse only into cells that are still E"
    )
    MARKS_TOO_LATE = (
        "the queue marks cells too late, so each is queued again and again; mark a cell when it "
        "is put in, not when it is taken out"
    )
    SET_OF_ARRAYS = (
        "a set of arrays never finds anything, as two arrays are never equal, so each cell is "
        "queued again and again; use row * cols + col, or mark the board"
    )
    BOARD_BY_VALUE = (
        "the board is passed by value, so each call changes a copy; take it by reference, with &"
    )
    STATE_LEAKS = "state leaks between calls: {variable} remembers the last board"

    QUEUE_NEVER_SHRINKS = "each round must take its cell out of the queue"
    OPEN_CELLS_REVISITED = (
        "the loop comes back to cells that it has opened; go on only to cells that are still E"
    )
    LOOP_NEVER_ENDS = "something in the loop must change what its condition tests"
    NO_RETURN = "every way through the function must return the board"
    # Traps of a language, which `editing/traps.py` finds in the code
    SELF_INCREMENT = "{code} puts the old value back, so {name} never changes"
    PLUS_AFTER_EQUALS = "{code} stores a number, and adds nothing: the operator is `+=`"
    RESULT_UNUSED = "{code} works out a value, and stores nothing"
    ASSIGNMENT_AS_TEST = "the `=` in {code} stores a value, and compares nothing"
    CHAINED_COMPARISON = "{code} compares true or false with {name}; it needs two tests and `&&`"
    CONSTANT_TEST = "{code} is always {truth}"
    EMPTY_BODY = "the `;` ends the `{word}`, so what follows is not its body"
    HIDDEN_FIELD = "this makes a new local {name}, so the {name} of line {line} is never set"
    UNINITIALISED = "{name} has no initial value, so it starts with whatever was in memory"
    SHARED_ROWS = "{code} holds one and the same row again and again"
    LOOP_OVER_INDICES = "`in` goes through the indices, as strings; `of` gives the items"
    REDUCE_WITHOUT_START = "`reduce` has no start value, so it starts from the first item"
    STRING_FOR_CHARACTER = "{code} is a string; a cell is a character, in single quotes"
    MISPLACED_BRACKET = "a `]` is misplaced: {code} is a number, and cannot take another index"
    SWAPPED_PAIR = "{code} takes the values in the opposite order to the `return` on line {line}"
    # Names, in Python
    MISSING_SELF = "{name} is a method: {advice}"
    MISSPELT_NAME = "nothing is called {written}: is it {meant}?"
    MISSPELT_FUNCTION = "line {line} spells it {written}; it must be {meant}"

    @property
    def sentence(self) -> str:
        return self.value

    @property
    def id(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def has_fields(self) -> bool:
        """Whether the sentence needs details of one solution, such as a variable's name."""
        return any(field for _, field, _, _ in Formatter().parse(self.sentence))

    def described(self, **details: object) -> "Mistake":
        """Fill in the fields of this mistake's sentence."""
        return Mistake(self, self.sentence.format(**details))


class Mistake(NamedTuple):
    """A mistake that one solution makes, with the sentence for its author."""

    kind: MistakeKind
    words: str


MISTAKES_BY_ID = {kind.id: kind for kind in MistakeKind}
