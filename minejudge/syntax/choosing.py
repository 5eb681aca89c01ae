"""Which version of the solution in a file is graded. The rules are the same in every language.

A pick is what the user writes after `::` to choose another: a name, or a line number.
"""

from collections.abc import Iterable, Sequence, Set

from minejudge.syntax.outline import NAMES, Block, Entry

MAX_RIVALS_NAMED = 5


def picked_line(pick: str | None) -> int | None:
    return int(pick[:9]) if pick and pick.isdecimal() else None


def versions(entries: Sequence[Entry]) -> list[Entry]:
    """Drop the helpers that only share the solution's name, if a real solution is among them."""
    has_a_real_one = any(entry.fits and not entry.is_stub for entry in entries)
    return [entry for entry in entries if entry.fits or not has_a_real_one]


def by_preference(entries: Sequence[Entry], pick: str | None) -> list[Entry]:
    """Return the entries that `pick` allows, with the one to grade first.

    Stubs come last. Otherwise the most usual name wins, and among equals the last in the file.
    """
    line = picked_line(pick)
    if line is not None:
        return _holding(line, entries)
    if pick:
        name = pick.partition(".")[0]
        entries = [entry for entry in entries if name in (*entry.owners, entry.name)]
    last_first = versions(entries)[::-1]
    return sorted(
        last_first,
        key=lambda entry: (entry.is_stub, entry.rank, entry.is_conditional, -entry.line),
    )


def _holding(line: int, entries: Sequence[Entry]) -> list[Entry]:
    """Find the version that holds a line: in its own definition, or else in its class.

    Where one class has several versions, each reaches down to the start of the next.
    """
    holders = [(len(span), entry) for entry in entries for span in entry.spans if line in span]
    tightest = min((size for size, _ in holders), default=0)
    closest = versions([entry for size, entry in holders if size == tightest])
    return [entry for entry in closest if entry.line <= line][-1:] or closest[:1]


def own_helper_first(
    helpers: Iterable[Block], home: Block, version_lines: list[int]
) -> list[Block]:
    """Sort the definitions of one helper, starting with the one written for the version in `home`.

    A helper between two versions goes with the one below it if the file starts with a helper,
    and otherwise with the one above it.
    """
    helpers = sorted(helpers)
    helpers_lead = bool(helpers) and all(helpers[0].first < line for line in version_lines)
    others = [line for line in version_lines if line not in home.lines]

    def distance(helper: Block) -> tuple[bool, int, bool, int]:
        low, high = sorted((helper.first, home.first))
        versions_between = sum(low < line < high for line in others)
        is_on_the_other_side = bool(others) and (helper.first < home.first) != helpers_lead
        gap = max(home.first - helper.last, helper.first - home.last)
        return helper != home, versions_between, is_on_the_other_side, gap

    return sorted(helpers, key=distance)


def older_stand_in(
    broken: Block, home: Block, helpers: Iterable[Block], needed: Set[str]
) -> Block | None:
    """Find the older code that would run in place of a broken block. The file is then refused.

    `home` has the chosen version, which uses the `needed` names. `helpers` are the sound blocks,
    and of several that define a name, the one in force comes first.
    """
    if broken.is_import or broken.is_a_trial:
        return None
    if broken.entries:
        older = None if all(entry.is_stub for entry in broken.entries) else home
    else:
        names = {name for name in broken.binds if name in needed or name in NAMES}
        older = next((helper for helper in helpers if helper.binds & names), None)
    return older if older and older.first < broken.first else None


def why_not_found(pick: str) -> str:
    if picked_line(pick) is not None:
        return f"line {pick} is in no definition of update_board or updateBoard"
    return f"the file has no function or solution class called {pick}"


def note_on_the_older(line: int, file_to_pick_from: str | None, pick: int | None = None) -> str:
    """Say that an older version was not graded and, given the file's name, how to pick it."""
    note = f"The older version at line {line} was not graded in its place."
    return f"{note} To pick it: {file_to_pick_from}::{pick or line}" if file_to_pick_from else note


def note_on_choice(chosen: Entry, rivals: Iterable[Entry], file_to_pick_from: str | None) -> str:
    """Say which version was graded and, given the file's name, how to pick another."""
    rivals = sorted(rivals, key=lambda rival: rival.line)[:MAX_RIVALS_NAMED]
    others = ", ".join(f"{rival.title} (line {rival.line})" for rival in rivals)
    note = f"Took {chosen.title} (line {chosen.line}), not {others}."
    if file_to_pick_from:
        note += f" To pick another, give its line: {file_to_pick_from}::{rivals[0].line}"
    return note
