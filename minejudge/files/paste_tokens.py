"""The labels, boards and clicks in pasted text, whatever prose or code lies between them."""

import html
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from minejudge.files.relaxed_json import MAX_NESTING
from minejudge.kata.board import SYMBOLS
from minejudge.kata.errors import InputError, errors_about

_LABELS = {
    "stdout": "stdout|标准输出",
    "expected": r"expected(?:[ _](?:output|answer|board|result))?|预期结果|预期输出|期望输出|预期",
    "output": "output|your answer|输出",
    "input": "input|board|输入",
    "click": "click|点击",
    "prose": "explanation|constraints|note|解释|提示|注意",
}
_LABEL = re.compile(
    r"(?<![a-z_])(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _LABELS.items()) + ")"
    r"(?!\[\w\])[ \t]*+(?:[:=]|(?=[\[(]|$|-?\d+\W+\d))",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBER = r"""["']?-?\d[\d.]*+["']?"""
_PIECE = re.compile(  # `_tidy` has put each label between two NULs.
    rf"""\0(?P<label>\w++)(?=\0)
    | (?P<numbers>(?<![\w\]])[\[(]\s*+{_NUMBER}(?:[,\s]++{_NUMBER})++[,\s]*+[\])])
    | (?P<literal>(?<![\w\]])(?:\[(?=\s*+[\[("'])|\((?=\s*+(?:[\[(]\s*+)?["']\w++["']\s*+,)))
    | (?:^|\0)(?P<line>[^\n\0\[(:=]++)(?=$|[\[(])""",
    re.VERBOSE | re.MULTILINE,
)
_PUNCTUATION = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u2212", '"""\'\'-', "`\0\u200b\ufeff")
_MARGIN = re.compile(r"^(?:[ \t]*+(?:#++|//++|/?\*++/?|>++|--++|-(?= )))*+", re.MULTILINE)
_PAIR = re.compile(r"(-?\d{1,9})[,;\s]++(-?\d{1,9})")
_BRACKET = re.compile(r"[\[\]()]")
_STARTS_LIKE_A_BOARD = re.compile(r"""[\[(\s]++["']?[EMBX1-8]++["']""")
_ONLY_DATA = re.compile(r"""(?:["'][^"']*+["']|[\[\](),\s]|-?\w\b|[A-Z0-9]++\b)*+""")
_INSIDE_AN_EXPRESSION = re.compile(r"(?:[\[(+*<>{]|[\])],|\bin|\breturn|==|!=)\s*$")


class TokenKind(Enum):
    LABEL = auto()
    CLICK = auto()
    BOARD = auto()
    TABLE = auto()  # Rows of other values. It counts as a board only beside a click or a label.


class Token(NamedTuple):
    kind: TokenKind
    value: Any  # For a label, its key in _LABELS.
    line: int
    is_adjacent: bool = True  # No word stands between this token and the one before.
    is_in_code: bool = False  # It is part of a larger expression.


def scan(pasted: str) -> Iterator[Token]:
    """Yield the labels, boards and clicks in a text, in order."""
    text = _tidy(pasted)
    at, line = 0, 1
    last_end = 0  # Where the last token, or the last line of a plain grid, ended.
    grid: list[tuple[int, str]] = []  # Consecutive lines of a plain grid, with their numbers.
    grid_is_adjacent = True
    while found := _PIECE.search(text, at):
        start, group = found.start(), found.lastgroup or ""
        line += text.count("\n", at, start)
        at, value = found.end(), found[group].strip()
        if grid and (group != "line" or line != grid[-1][0] + 1):
            click_follows = group == "numbers" or value == "click"
            yield from _plain_grid(grid, grid_is_adjacent, click_follows)
            grid = []
        is_adjacent = start - last_end < 200 and not re.search(r"\w", text[last_end:start])
        if group == "label":
            yield Token(TokenKind.LABEL, value, line, is_adjacent)
            last_end = at
        elif group == "numbers":
            is_in_code = bool(_INSIDE_AN_EXPRESSION.search(text[max(0, start - 20) : start]))
            yield Token(TokenKind.CLICK, _numbers(value), line, is_adjacent, is_in_code)
            last_end = at
        elif group == "literal":
            with errors_about(f"line {line}"):
                end = _end_of_table(text, start)
            if end:  # Otherwise the search goes on inside it.
                rows = _literal(text[start:end])
                yield Token(_kind_of(rows), rows, line, is_adjacent)
                at = last_end = end
        elif _PAIR.fullmatch(value) or all(map(_cells, value.split("/"))):
            grid_is_adjacent = grid_is_adjacent if grid else is_adjacent
            grid.append((line, value))
            last_end = at
        line += text.count("\n", start, at)
    yield from _plain_grid(grid, grid_is_adjacent, click_follows=False)


def _tidy(text: str) -> str:
    """Undo what web pages, Markdown, comments and string escapes do to text. Lines stay put."""
    text = re.sub(r"</?(?:strong|b|pre|code|p|span|div|em)\b[^<>\n]{0,200}>", "", text)
    text = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
    text = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
    text = re.sub(r"""list\((["']\w*+["'])\)""", r"\1", text)
    text = re.sub(r"\\([\[\]\"'])", r"\1", text).replace("\\n", " ").replace("**", "")
    return _LABEL.sub(lambda label: f"\0{label.lastgroup}\0", _MARGIN.sub("", text))


def _numbers(text: str) -> list[int | str]:
    words = re.findall(r"-?[\d.]+", text)
    return [int(word) if re.fullmatch(r"-?\d{1,9}", word) else word for word in words]


def _end_of_table(text: str, start: int) -> int | None:
    """Find where the brackets at `start` close, if they hold rows of plain values and no code."""
    depth = deepest = 0
    for bracket in _BRACKET.finditer(text, start):
        depth += 1 if bracket[0] in "[(" else -1
        deepest = max(depth, deepest)
        if depth == 0:
            inside = re.sub(r"(?:#|//)[^\n]*", "", text[start : bracket.end()])
            return bracket.end() if deepest <= 2 and _ONLY_DATA.fullmatch(inside) else None
        if depth > MAX_NESTING:
            raise InputError(f"nested deeper than the limit of {MAX_NESTING} levels")
    if _STARTS_LIKE_A_BOARD.match(text, start):
        raise InputError("the board is cut off: a bracket is never closed")
    return None


def _literal(source: str) -> list[Any]:
    """Read the rows of a bracketed board, each as a string or a list of cells."""

    def items(text: str) -> list[str]:
        return [item.strip("\"' ") for item in re.findall(r"""["'][^"']*+["']?|[^\s,]+""", text)]

    body = re.sub(r"\n[ \t]*", "", re.sub(r"(?:#|//)[^\n]*", "", source))[1:-1]
    rows = re.findall(r"[\[(]([^\[\]()]*+)[\])]", body)
    return [items(row) for row in rows] if rows else items(body)


def _kind_of(rows: list[Any]) -> TokenKind:
    """Tell a board from another table: it has rows, and they hold mostly the kata's symbols."""
    cells = [cell for row in rows for cell in row]
    known = [cell for cell in cells if len(cell) == 1 and cell in SYMBOLS]
    is_flat = all(isinstance(row, str) and len(row) == 1 for row in rows)
    has_letters = not all(cell.isdigit() for cell in known)
    return (
        TokenKind.BOARD
        if 2 * len(known) > len(cells) and has_letters and not is_flat
        else TokenKind.TABLE
    )


def _cells(line: str) -> list[str]:
    """Split a line of a plain grid into cells, bad ones too. Return none if it is no such line."""
    words = re.findall(r"""[^\s,;|"']+""", line)
    cells = list(words[0]) if len(words) == 1 else words
    known = sum(cell in SYMBOLS for cell in cells)
    if 2 * known > len(cells):
        return cells
    is_shouted = re.fullmatch(r"[A-Z0-9]+|[emb]+", "".join(cells))
    is_spaced = known and len(words) > 1
    are_single = all(len(cell) == 1 for cell in cells)
    return cells if are_single and (is_shouted or is_spaced or 2 * known == len(cells)) else []


def _plain_grid(
    lines: list[tuple[int, str]], is_adjacent: bool, click_follows: bool
) -> Iterator[Token]:
    """Yield the boards and clicks in consecutive lines of a plain grid."""
    rows: list[list[str]] = []
    for index, (line, text) in enumerate(lines):
        pair = _PAIR.fullmatch(text)
        if pair and not _is_a_row(text, rows, lines[index + 1 : index + 60], click_follows):
            if rows:
                yield Token(_kind_of(rows), rows, line - len(rows), is_adjacent)
            yield Token(
                TokenKind.CLICK, [int(pair[1]), int(pair[2])], line, is_adjacent or bool(rows)
            )
            rows, is_adjacent = [], True
        else:
            rows += [_cells(part) for part in text.split("/")]
    if rows:
        first_line = max(lines[0][0], lines[-1][0] - len(rows) + 1)
        yield Token(_kind_of(rows), rows, first_line, is_adjacent)


def _is_a_row(
    pair: str, above: list[list[str]], below: list[tuple[int, str]], click_follows: bool
) -> bool:
    """Whether a line such as `1 1` is a row of a board two cells wide, and not the click."""
    is_two_wide = len(above[0]) == 2 if above else bool(below)
    leaves_a_click = click_follows or bool(below) or not above
    return is_two_wide and leaves_a_click and bool(re.fullmatch(r"[1-8]\W+[1-8]", pair))
