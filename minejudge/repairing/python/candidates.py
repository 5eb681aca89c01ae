"""Every version of a file that is one edit away."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from minejudge.repairing.python import checks, names, operators, placement
from minejudge.repairing.python.file import Edit, File, Splice

KINDS = (*operators.KINDS, *names.KINDS, *placement.KINDS, *checks.KINDS)
MOST_NODES = 6000  # Of the solution's syntax tree: about 500 lines.


class Candidate(NamedTuple):
    text: str
    line: int
    cost: float  # The lower, the likelier it is what a teacher would write.


def candidates(text: str) -> list[Candidate]:
    file = File(text)
    if len(file.nodes) > MOST_NODES:
        return []
    edits = [each for kind in KINDS for each in kind(file)]
    edits += _in_several_places(file, edits)
    found: dict[str, Candidate] = {}
    for each in sorted(edits):
        changed = file.applied(each)
        found.setdefault(changed, Candidate(changed, file.line_of(each), each.cost))
    found.pop(text, None)
    return list(found.values())


def _in_several_places(file: File, edits: list[Edit]) -> Iterator[Edit]:
    """A slip that was made twice, for the row and the column, is mended by one edit made twice."""
    alike: dict[tuple[object, ...], dict[Splice, float]] = defaultdict(dict)
    for each in edits:
        if len(each.splices) == 1 and each.cost <= 1.4:
            [splice] = each.splices
            change = _essence(file.text[splice.start : splice.end], splice.text)
            line = file.line_of(each)
            for reach in (
                ("line", line),
                ("lines", line // 2),
                ("lines+", (line + 1) // 2),
                "file",
            ):
                alike[change, reach][splice] = each.cost
    for group in alike.values():
        splices = sorted(group)
        are_apart = all(one.end <= two.start for one, two in pairwise(splices))
        if 1 < len(splices) <= 8 and are_apart:
            yield Edit(max(group.values()) + 0.15 * len(splices), tuple(splices))


def _essence(old: str, new: str) -> tuple[str, str]:
    """What changes, without what stays: `r + 1` to `r` is the same edit as `c + 1` to `c`."""
    if old and new and (old in new or new in old):
        shorter = min(old, new, key=len)
        return old.replace(shorter, "", 1).strip(), new.replace(shorter, "", 1).strip()
    return old.strip(), new.strip()
