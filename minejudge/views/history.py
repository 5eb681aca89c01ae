"""A solution's history: the wording that the terminal and the page share, and the terminal's."""

import io
from collections.abc import Iterator, Mapping, Sequence
from difflib import unified_diff

from minejudge.kata import english
from minejudge.kata.families import HEADLINE_FAMILIES, HEADLINE_SIZE
from minejudge.kata.verdict import Verdict
from minejudge.timing.history import Version

LEGEND = (
    "* The best on that board: no other version was shown to be faster. Times are as measured, and "
    "the words under them allow for noise and for the machine's speed on each day."
)
_COLUMN = 13


def date(version: Version) -> str:
    return version.datetime[:16].replace("T", " ")


def why_untimed(version: Version) -> str:
    if any(version.seconds.values()):
        return ""
    return "not timed on these boards" if version.verdict is Verdict.AC else version.verdict.words


def cells(versions: Sequence[Version]) -> Iterator[list[tuple[str, str]]]:
    """Yield, for each version, its time on each board and its change from the version before."""
    has_times_before = False
    for version in versions:
        row = []
        for family, seconds in version.seconds.items():
            time = english.duration(seconds) if seconds else "-"
            change = version.changes[family] or "cannot tell" * bool(has_times_before and seconds)
            row.append((time + "*" * (family in version.best_on), change))
        yield row
        has_times_before = has_times_before or not why_untimed(version)


def heading(name: str) -> str:
    return f"{name}: median time of one click on {HEADLINE_SIZE}x{HEADLINE_SIZE} boards"


def as_lines(versions: Sequence[Version]) -> Iterator[str]:
    """Lay out the table by hand, as a table library takes a second for a thousand versions."""

    def line(number: object, when: str, *texts: str) -> str:
        return f"{number:>7}  {when:18}{''.join(text.ljust(_COLUMN) for text in texts)}".rstrip()

    yield line("version", "date (UTC)", *HEADLINE_FAMILIES)
    for version, row in zip(versions, cells(versions), strict=True):
        times, changes = zip(*row, strict=True)
        why = why_untimed(version)
        yield line(version.report, date(version), *([why] if why else times))
        if version.is_only_reworded:
            yield line("", "", "only comments or layout changed")
        elif any(changes):
            yield line("", "", *changes)


def diff(old: Mapping[str, str], new: Mapping[str, str], labels: tuple[str, str]) -> str:
    """Write a unified diff of two versions: the solution's own file, and then its helpers."""
    (old_name, *old_helpers), (new_name, *new_helpers) = old, new
    helpers = ((name, name) for name in dict.fromkeys(old_helpers + new_helpers))
    lines = []
    for before, after in [(old_name, new_name), *helpers]:
        sides = (
            io.StringIO(text).readlines() for text in (old.get(before, ""), new.get(after, ""))
        )
        for line in unified_diff(next(sides), next(sides), before, after, *labels):
            lines.append(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
    return "".join(lines)
