"""Reading cases out of pasted text.

Every form that people paste is a sequence of labels, boards and clicks with noise between them.
`scan` finds those three, and `parse` groups them into cases; nothing knows one form from another.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from minejudge.files import case_files, inputs
from minejudge.files.paste_tokens import Token, TokenKind, scan
from minejudge.kata.board import Cell, Grid, count, dimensions
from minejudge.kata.cases import Case, in_its_suite, make_case, to_grid
from minejudge.kata.errors import InputError, errors_about

MAX_BYTES = 2 * 2**20

_OPENS_A_CASE_FILE = re.compile(r"(?:[\s\[]|(?://|#).*+|/\*(?s:.*?)\*/)*+(?:[{\]]|\Z)")
_WITH_SLASHES = re.compile(r"[^\s\[\],]+")  # Such as EEE/EEM.
_ANSWERS = ("output", "expected")
# These labels hold until the next label. Any other applies to one token only.
_SECTIONS = ("prose", "stdout")


class IncompleteError(InputError):
    """A paste has no whole case, though it may have a board."""


class Paste(NamedTuple):
    cases: list[Case]
    left_out: list[str]  # A message for each board with no click, and each click with no board.


@dataclass
class _Draft:
    """A case whose parts are still being gathered."""

    line: int
    board: Any = None
    click: Any = None
    output: Any = None
    expected: Any = None

    @property
    def lack(self) -> str | None:
        if self.board is None:
            return "the click has no board"
        return "the board has no click" if self.click is None else None


def read(path: Path) -> Paste:
    """Read a file that is either a case file or a paste."""
    text = inputs.read_text(path)
    if _OPENS_A_CASE_FILE.match(text) or len(text) > MAX_BYTES:
        return Paste(case_files.read(path), [])
    with errors_about(path):
        return parse(text)


def parse(text: str, click: Cell | None = None) -> Paste:
    """Find the cases in pasted text. If `click` is given, it replaces the clicks in the text."""
    left_out = []
    if re.match(r"\s*+\[?\s*+\{", text):
        cases = case_files.parse(text)
    else:
        drafts = _drafts(text, click)
        whole = [draft for draft in drafts if not draft.lack]
        if drafts and not whole:
            advice = "; give one with --click R,C" if _WITH_SLASHES.fullmatch(text) else ""
            raise IncompleteError(f"case 1 (line {drafts[0].line}): {drafts[0].lack}{advice}")
        cases = [_finish(draft, number) for number, draft in enumerate(whole, 1)]
        left_out = [f"line {draft.line}: {draft.lack}" for draft in drafts if draft.lack]
    if not cases:
        raise IncompleteError(
            'no cases found: paste a board and a click, like [["E","M"]] and [0,0]'
        )
    return Paste([case if case.extended else in_its_suite(case) for case in cases], left_out)


def parse_layout(text: str) -> Grid:
    """Read the one board in a text, for a game. It may hold only E and M."""
    tokens = list(scan(text))
    boards = [token for token in tokens if token.kind is TokenKind.BOARD]
    boards = boards or [token for token in tokens if token.kind is TokenKind.TABLE]
    if len(boards) != 1:
        raise InputError(f"needs one grid of E and M, a row to a line, but has {len(boards)}")
    with errors_about(f"the board from line {boards[0].line}"):
        board = to_grid(boards[0].value)
    for r, row in enumerate(board):
        if other := re.search("[^EM]", row):
            place = [r, other.start()]
            raise InputError(f"{other[0]!r} at {place}: a game starts from E and M only")
    return board


def _drafts(text: str, click: Cell | None) -> list[_Draft]:
    if _WITH_SLASHES.fullmatch(text.strip()):
        drafts = [_Draft(1, board=text.strip().split("/"))]
    else:
        tokens = list(scan(text))
        tables = (
            _Draft(token.line, token.value) for token in tokens if token.kind is TokenKind.TABLE
        )
        drafts = _group(tokens) or list(tables if click else ())
    return [_Draft(draft.line, draft.board, list(click)) for draft in drafts] if click else drafts


def _finish(draft: _Draft, number: int) -> Case:
    with errors_about(f"case {number} (line {draft.line})"):
        # Beside an "Expected", the "Output" is the user's wrong answer.
        case = make_case("", draft.board, draft.click, draft.expected or draft.output)
    board, click = case.position
    name = f"{dimensions(board)}, mines: {count(board, 'MX')}, click {list(click)}"
    return case._replace(name=name)


def _group(tokens: list[Token]) -> list[_Draft]:
    """Gather tokens into cases, by their labels and their order."""
    drafts: list[_Draft] = []
    label = ""
    for at, token in enumerate(tokens):
        if token.kind is TokenKind.LABEL:
            label = token.value
            continue
        if label == "stdout":
            continue
        is_in_doubt = token.kind is not TokenKind.BOARD
        if label not in _SECTIONS and is_in_doubt and not token.is_adjacent:
            label = ""  # The word was only code or prose.
        following = tokens[at + 1 : at + 3]
        if token.kind is TokenKind.CLICK:
            _place_click(drafts, token, label, following)
        elif (
            token.kind is TokenKind.BOARD
            or label in _ANSWERS
            or _is_clicked(following, closely=True)
        ):
            _place_board(drafts, token, label, _is_clicked(following, closely=False))
        if label not in _SECTIONS or _is_clicked(following, closely=False):
            label = ""
    return drafts


def _is_clicked(following: list[Token], closely: bool) -> bool:
    """Whether a click comes next, with or without its label."""
    if following and following[0].kind is TokenKind.LABEL and following[0].value == "click":
        needed = following[:2]
    else:
        needed = following[:1]
    if not needed or needed[-1].kind is not TokenKind.CLICK:
        return False
    if closely:
        return all(token.is_adjacent for token in needed) and not needed[-1].is_in_code
    return needed[-1].is_adjacent or not needed[-1].is_in_code


def _place_click(drafts: list[_Draft], token: Token, label: str, following: list[Token]) -> None:
    """Give a click to the last case, or start a new case with it, or ignore it as mere numbers."""
    last = drafts[-1] if drafts else None
    is_plainly_one = token.is_adjacent or (len(token.value) == 2 and not token.is_in_code)
    leads_a_board = (
        bool(following)
        and following[0].kind is TokenKind.BOARD
        and following[0].is_adjacent
        and not _is_clicked(following[1:], closely=True)
    )
    if last and last.click is None and is_plainly_one:
        last.click = token.value
    elif label == "click" or (leads_a_board and label != "prose"):
        drafts.append(_Draft(token.line, click=token.value))


def _place_board(drafts: list[_Draft], token: Token, label: str, is_clicked: bool) -> None:
    """Take a board as the last case's input or answer, or start a new case with it."""
    last = drafts[-1] if drafts else None
    is_an_answer = token.is_adjacent and not label and not is_clicked
    if last and label in _ANSWERS:
        setattr(last, label, token.value)
    elif last and last.board is None:
        last.board = token.value
    elif last and not last.lack and is_an_answer and not (last.output or last.expected):
        last.expected = token.value
    elif token.kind is TokenKind.TABLE and not is_clicked:
        return
    elif label != "prose" or is_clicked:
        drafts.append(_Draft(token.line, board=token.value))
