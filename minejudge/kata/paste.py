"""Cases out of pasted text.

Every form that people paste is a sequence of labels, boards and clicks with noise between them.
`_scan` finds those three, and `parse` groups them into cases; nothing knows one form from another.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from minejudge.kata import case_files
from minejudge.kata.board import SYMBOLS, Grid, count, dimensions
from minejudge.kata.cases import Case, in_its_suite, make_case, to_grid
from minejudge.kata.files import InputError, blaming
from minejudge.kata.relaxed_json import MAX_NESTING

MAX_BYTES = 2 * 2**20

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


class _Piece(NamedTuple):
    kind: str  # "board", "click" or a key of _LABELS, behind "label:".
    value: Any
    line: int


@dataclass
class _Draft:
    line: int
    board: Any = None
    click: Any = None
    output: Any = None
    expected: Any = None


def parse(text: str) -> list[Case]:
    if re.match(r"\s*+\[?\s*+\{", text):
        cases = case_files.parse(text)
    else:
        cases = [_finish(draft, n) for n, draft in enumerate(_group(list(_scan(text))), 1)]
    if not cases:
        raise InputError('no cases found: paste a board and a click, like [["E","M"]] and [0,0]')
    return [case if case.extended else in_its_suite(case) for case in cases]


def parse_layout(text: str) -> Grid:
    """The one board in a text, which holds only E and M."""
    boards = [piece for piece in _scan(text) if piece.kind == "board"]
    if len(boards) != 1:
        raise InputError(f"needs one grid of E and M, a row to a line, but has {len(boards)}")
    with blaming(f"the board from line {boards[0].line}"):
        board = to_grid(boards[0].value)
    for r, row in enumerate(board):
        if other := re.search("[^EM]", row):
            raise InputError(
                f"{other[0]!r} at {[r, other.start()]}: a game starts from E and M only"
            )
    return board


def _finish(draft: _Draft, number: int) -> Case:
    with blaming(f"case {number} (line {draft.line})"):
        if draft.board is None or draft.click is None:
            raise InputError("the board has no click" if draft.board else "the click has no board")
        # Beside an "Expected", the "Output" is the user's wrong answer.
        case = make_case("", draft.board, draft.click, draft.expected or draft.output)
    board, click = case.position
    name = f"{dimensions(board)}, mines: {count(board, 'MX')}, click {list(click)}"
    return case._replace(name=name)


def _group(pieces: list[_Piece]) -> list[_Draft]:
    drafts: list[_Draft] = []
    label = ""
    for (kind, value, line), following in zip(pieces, [*pieces[1:], None], strict=False):
        last = drafts[-1] if drafts else None
        if kind.startswith("label:"):
            label = kind.removeprefix("label:")
            continue
        if label == "stdout":
            continue
        whole = last is not None and last.board is not None and last.click is not None
        clicked_next = following is not None and following.kind in ("click", "label:click")
        if kind == "click":
            if last and last.click is None:
                last.click = value
            elif label != "prose":
                drafts.append(_Draft(line, click=value))
        elif last and label in ("output", "expected"):
            setattr(last, label, value)
        elif last and last.board is None:
            last.board = value
        elif last and whole and not (label or clicked_next or last.output or last.expected):
            last.expected = value
        elif label != "prose" or clicked_next:
            drafts.append(_Draft(line, board=value))
        label = label if label == "prose" and not clicked_next else ""
    return drafts


def _scan(pasted: str) -> Iterator[_Piece]:
    text = _tidy(pasted)
    at, line = 0, 1
    grid: list[tuple[int, str]] = []  # Consecutive lines of a plain grid, with their numbers.
    while found := _PIECE.search(text, at):
        line += text.count("\n", at, found.start())
        kind, at = found.lastgroup or "", found.end()
        value = found[kind].strip()
        if grid and (kind != "line" or line != grid[-1][0] + 1):
            yield from _plain_grid(grid, click_follows=kind == "numbers" or value == "click")
            grid = []
        if kind == "label":
            yield _Piece(f"label:{value}", None, line)
        elif kind == "numbers":
            numbers = re.findall(r"-?[\d.]+", value)
            click = [int(n) if re.fullmatch(r"-?\d{1,9}", n) else n for n in numbers]
            yield _Piece("click", click, line)
        elif kind == "literal":
            with blaming(f"line {line}"):
                at = _closing(text, found.start())
            yield _Piece("board", _literal(text[found.start() : at]), line)
        elif _PAIR.fullmatch(value) or all(map(_cells, value.split("/"))):
            grid.append((line, value))
        line += text.count("\n", found.start(), at)
    yield from _plain_grid(grid, click_follows=False)


def _tidy(text: str) -> str:
    """Undo what web pages, Markdown, comments and string escapes do to text. Lines stay put."""
    text = re.sub(r"</?(?:strong|b|pre|code|p|span|div|em)\b[^<>\n]{0,200}>", "", text)
    text = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
    text = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
    text = re.sub(r"""list\((["']\w*+["'])\)""", r"\1", text)
    text = re.sub(r"\\([\[\]\"'])", r"\1", text).replace("\\n", " ").replace("**", "")
    return _LABEL.sub(lambda label: f"\0{label.lastgroup}\0", _MARGIN.sub("", text))


def _closing(text: str, start: int) -> int:
    depth = 0
    for bracket in re.compile(r"[\[\]()]").finditer(text, start):
        depth += 1 if bracket[0] in "[(" else -1
        if depth == 0:
            return bracket.end()
        if depth > MAX_NESTING:
            raise InputError(f"nested deeper than the limit of {MAX_NESTING} levels")
    raise InputError("the board is cut off: a bracket is never closed")


def _literal(source: str) -> list[Any]:
    """The rows of a bracketed board, each a string or a list of cells."""

    def items(text: str) -> list[str]:
        return [item.strip("\"' ") for item in re.findall(r"""["'][^"']*+["']?|[^\s,]+""", text)]

    body = re.sub(r"\n[ \t]*", "", re.sub(r"(?:#|//)[^\n]*", "", source))[1:-1]
    rows = re.findall(r"[\[(]([^\[\]()]*+)[\])]", body)
    return [items(row) for row in rows] if rows else items(body)


def _cells(line: str) -> list[str]:
    """The cells of a line that is meant as a row of a plain grid, bad symbols and all."""
    words = re.findall(r"""[^\s,;|"']+""", line)
    cells = list(words[0]) if len(words) == 1 else words
    known = sum(cell in SYMBOLS for cell in cells)
    shouted = re.fullmatch(r"[A-Z0-9]+|[emb]+", "".join(cells))
    single = all(len(cell) == 1 for cell in cells)
    likely = 2 * known >= len(cells) or (single and (shouted or (known and len(words) > 1)))
    return cells if likely else []


def _plain_grid(lines: list[tuple[int, str]], click_follows: bool) -> Iterator[_Piece]:
    """Boards and clicks from consecutive lines. `1 1` is a row only if a click is yet to come."""
    rows: list[list[str]] = []
    for index, (line, text) in enumerate(lines):
        more = click_follows or any(_PAIR.fullmatch(t) for _, t in lines[index + 1 : index + 60])
        two_wide = len(rows[0]) == 2 if rows else index + 1 < len(lines)
        has_click_line = more or not rows or index + 1 < len(lines)
        pair = _PAIR.fullmatch(text)
        if pair and not (two_wide and has_click_line and re.fullmatch(r"[1-8]\W+[1-8]", text)):
            if rows:
                yield _Piece("board", rows, line - len(rows))
            yield _Piece("click", [int(pair[1]), int(pair[2])], line)
            rows = []
        else:
            rows += [_cells(part) for part in text.split("/")]
    # A lone line such as "529" or "OK" is no board, unless a click says so.
    if (
        (click_follows and rows)
        or len(rows) > 1
        or (rows and re.fullmatch("(?=.*[EMBX])[EMBX1-8]+", "".join(rows[0])))
    ):
        yield _Piece("board", rows, max(lines[0][0], lines[-1][0] - len(rows) + 1))
