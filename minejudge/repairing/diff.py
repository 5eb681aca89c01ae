"""A change to the code as a change to the user's file: its lines, and a diff for `patch`."""

import difflib
import re

from minejudge.files.workspace import shown
from minejudge.reading.source import Source
from minejudge.results.model import Repair

_ENDS_A_BLOCK = re.compile(r"\s*(?:return|continue|break)\b")


def as_repair(source: Source, repaired: str) -> Repair:
    old, new = source.code.text.split("\n"), repaired.split("\n")
    lines = _changed_lines(list(map(str.strip, old)), list(map(str.strip, new)))
    return Repair(tuple(lines or _changed_lines(old, new)), _diff(source, old, new))


def _changed_lines(old: list[str], new: list[str]) -> list[int]:
    """A new line counts as a change to the one below it; a new jump, to the one above."""
    lines: set[int] = set()
    for kind, start, end, new_start, _ in difflib.SequenceMatcher(
        None, old, new, False
    ).get_opcodes():
        if kind == "insert":
            follows = _ENDS_A_BLOCK.match(new[new_start]) or start == len(old)
            lines.add(start if follows else start + 1)
        elif kind != "equal":
            lines.update(range(start + 1, end + 1))
    return sorted(lines)


def _diff(source: Source, old: list[str], new: list[str]) -> str:
    """The file's line ends are kept, and so is any margin, such as Markdown's or line numbers."""
    before = re.findall(r"[^\n]*\n|[^\n]+", source.data.decode(errors="replace"))
    changes = difflib.SequenceMatcher(None, old, new, False).get_opcodes()
    changes = [each for each in changes if each[0] != "equal"]
    touched = [min(start, len(old) - 2) for _, start, *_ in changes]
    if not all(
        at < len(before) and before[at].rstrip().endswith(old[at].rstrip()) for at in touched
    ):
        before = [f"{line}\n" for line in source.code.text.removesuffix("\n").split("\n")]
    after = list(before)
    ending = "\r\n" if before[0].endswith("\r\n") else "\n"
    for (_, start, end, new_start, new_end), at in reversed(
        list(zip(changes, touched, strict=True))
    ):
        margin = before[at].rstrip().removesuffix(old[at].rstrip()) if old[at].strip() else ""
        if start >= len(after) and not after[-1].endswith("\n"):
            after[-1] += ending
        after[start:end] = [margin + line + ending for line in new[new_start:new_end]]
    name = shown(source.path)
    label = f"{name}\t" if " " in name else name
    lines = difflib.unified_diff(before, after, label, label)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
