"""A change to the code as a change to the user's file: its lines, and a diff for `patch`."""

import difflib
import os
import re
from collections import Counter
from collections.abc import Sequence

from minejudge.files.inputs import encoding_of
from minejudge.files.workspace import shown
from minejudge.reading.building import Build
from minejudge.reading.formats import NOTEBOOK
from minejudge.reading.source import Source
from minejudge.results.solution import Repair

_ENDS_A_BLOCK = re.compile(r"\s*(?:return|continue|break)\b")


def as_repair(build: Build, repaired: str, whys: Sequence[str]) -> Repair:
    old, new = build.code.text.split("\n"), repaired.split("\n")
    lines = _changed_lines(list(map(str.strip, old)), list(map(str.strip, new)))
    return Repair(
        tuple(lines or _changed_lines(old, new)), _diff(build.source, old, new), tuple(whys)
    )


def for_patch(repair: Repair, source: Source) -> bytes:
    """Encode a diff for `patch`: its lines like the file, and its two headings like file names."""
    one, other, rest = repair.diff.split("\n", 2)
    encoding = encoding_of(source.data)
    is_wide = "\n".encode(encoding) != b"\n"
    return os.fsencode(f"{one}\n{other}\n") + rest.encode(
        "utf-8" if is_wide else encoding, "replace"
    )


def _changed_lines(old: list[str], new: list[str]) -> list[int]:
    """List the lines that change. A new line counts for the one below, a new jump the one above."""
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
    """Write a diff that keeps the file's line ends, and any margin such as line numbers."""
    is_a_notebook = source.path.suffix.lower() == NOTEBOOK
    kept = "" if is_a_notebook else source.data.decode(encoding_of(source.data))
    before = re.findall(r"[^\n]*\n|[^\n]+", kept if "\n" in kept else "\n".join(old))
    after = _edited(before, old, new)
    name = source.solution.typed_as or shown(source.path)
    label = f"{name}\t" if " " in name else name
    lines = difflib.unified_diff(before, after, label, label)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _edited(before: list[str], old: list[str], new: list[str]) -> list[str]:
    """Make the change from `old` to `new` in the file's own lines, `before`."""
    after, ending = list(before), "\r\n" if before[0].endswith("\r\n") else "\n"
    changes = difflib.SequenceMatcher(None, old, new, False).get_opcodes()
    for kind, start, end, new_start, new_end in reversed(changes):
        if kind == "equal":
            continue
        at = min(start, len(before) - 1, len(old) - 1)
        line, code = before[at].rstrip(), old[at].rstrip()
        margin = line.removesuffix(code) if code and line.endswith(code) else ""
        if start >= len(after) and not after[-1].endswith("\n"):
            after[-1] += ending
        after[start:end] = [margin + line + ending for line in new[new_start:new_end]]
    return after


def changed_lines(before: str, after: str) -> set[str]:
    """Return the lines that only one of two texts has, or that one has more often."""
    old, new = Counter(before.split("\n")), Counter(after.split("\n"))
    return {*(old - new), *(new - old)}


def with_one_part_undone(before: str, after: str) -> list[str]:
    """List the texts that lack one part of a change: one changed line, or one run of new lines."""
    old, new = before.split("\n"), after.split("\n")
    parts = []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        if kind == "replace" and b - a == d - c:
            parts += [(a + at, a + at + 1, c + at, c + at + 1) for at in range(b - a)]
        elif kind != "equal":
            parts.append((a, b, c, d))
    return [
        "\n".join([*new[:c], *old[a:b], *new[d:]])
        for a, b, c, d in parts
        if "".join(old[a:b]).split() != "".join(new[c:d]).split()
    ]
