"""Cuts a file into top-level blocks by its braces, so that a broken one spoils no other."""

import re
from typing import NamedTuple

_HIDDEN = re.compile(
    r"""//[^\n]*+ | /\*(?s:.*?)(?:\*/|\Z)
    | "(?:[^"\\\n]|\\.){0,2000}+" | '(?:[^'\\\n]|\\.){0,200}+' | `(?:[^`\\]|\\.){0,4000}+`""",
    re.VERBOSE,
)
_GOES_ON = ("{", "}", ")", "]", ".", ";", "?", "else ", "catch", "extends ", "implements ")
_UNFINISHED = (",", "(", "[", "=", "=>", "\\", "&&", "||")
_DIRECTIVE = re.compile(r"\s*(?:#\s*[a-z]+\b|@\w|(?:template|import|export|using|typedef)\b)")
_NAME = re.compile(
    r"""\b(?:class|struct|enum|interface|record|namespace|function|const|let|var|type|using)
        \s++(?!namespace\b)([\w$]++)(?=\s*+(?:[{(=<;:]|extends|implements))
    | \#\s*+define\s++(\w++)
    | (?<![\w$])([\w$]++)\s*+[(=\[{;]""",
    re.VERBOSE,
)
_OPENS_A_VERSION = re.compile(r"(?:public |export )?class\b|\S.*\bupdate_?[bB]oard\b")


class Block(NamedTuple):
    first: int  # Lines, counted from 1.
    last: int
    code: str  # With comments and strings masked.
    is_balanced: bool = True

    @property
    def name(self) -> str | None:
        """What it seems to define."""
        if re.match(r"\s*(?:#\s*include|import\s+[\w.*]+\s*;|using namespace|package)", self.code):
            return None
        found = _NAME.search(self.code[:300])
        is_a_call = found and found[3] and not re.search(r"[{=]", self.code)
        if found is None or (is_a_call and not re.match(r"\s*[\w:<>, ]+\s\w", self.code)):
            return None
        return found[found.lastindex or 0]

    @property
    def is_prose(self) -> bool:
        return not re.search(r"[{}=]|;\s*$", self.code) and not _DIRECTIVE.match(self.code)

    def holds(self, line: int) -> bool:
        return self.first <= line <= self.last


def masked(text: str) -> str:
    """With spaces for comments, and for the insides of strings. Every character stays put."""

    def mask(found: re.Match[str]) -> str:
        spaces = re.sub(r"[^\n]", " ", found[0])
        return spaces if found[0][0] == "/" else f'"{spaces[1:-1]}"'

    return _HIDDEN.sub(mask, text)


def split(text: str) -> list[Block]:
    lines = masked(text).split("\n")
    code_at = [at for at, line in enumerate(lines) if line.strip()]
    blocks = []
    start = 0  # In `code_at`.
    while start < len(code_at):
        end, is_balanced = _end_of_block(lines, code_at, start)
        first, last = code_at[start], code_at[end - 1]
        blocks.append(Block(first + 1, last + 1, "\n".join(lines[first : last + 1]), is_balanced))
        start = end
    return blocks


def _end_of_block(lines: list[str], code_at: list[int], start: int) -> tuple[int, bool]:
    depth = 0
    next_version = None
    for place in range(start, len(code_at)):
        line = lines[code_at[place]]
        if depth > 0 and next_version is None and _OPENS_A_VERSION.match(line[:300]):
            next_version = place
        depth += line.count("{") - line.count("}")
        following = lines[code_at[place + 1]].strip() if place + 1 < len(code_at) else ""
        goes_on = line.rstrip().endswith(_UNFINISHED) or following.startswith(_GOES_ON)
        is_a_return_type = line.rstrip().endswith(">") and re.match(r"[\w:]+\s*\(", following)
        if depth < 0 or (depth == 0 and not (following and (goes_on or is_a_return_type))):
            return place + 1, True
    return next_version or len(code_at), False  # It never closes, so it ends where another begins.


def without(text: str, blocks: list[Block]) -> str:
    """The code with these blocks blanked. Comments go too, as one may straddle a block's edge."""
    if not blocks:
        return text

    def drop_comment(found: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", found[0]) if found[0][0] == "/" else found[0]

    lines = _HIDDEN.sub(drop_comment, text).split("\n")
    for block in blocks:
        lines[block.first - 1 : block.last] = [""] * (block.last - block.first + 1)
    return "\n".join(lines)
