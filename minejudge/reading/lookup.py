"""What a PATH on the command line stands for: a file, a folder or a solution's name."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from minejudge.files import walking
from minejudge.files.walking import Skipped
from minejudge.files.workspace import Workspace, shipped_solutions, shown
from minejudge.kata.english import listed
from minejudge.kata.errors import InputError, errors_about
from minejudge.languages import registry
from minejudge.reading import formats
from minejudge.reading.discovery import Found, is_readable_format, name_all, search
from minejudge.reading.other_problems import NUMBER, is_named_for_the_kata
from minejudge.reading.source import Solution, Source

MAX_FILES = 30_000  # The current folder is searched unasked only if it has no more than this.


class Chosen(NamedTuple):
    solutions: list[Solution]
    skipped: list[Skipped]


def find(workspace: Workspace, texts: Sequence[str], may_show_the_shipped: bool = False) -> Chosen:
    """Find the solutions for these PATHs, or with none the user's own. Raises InputError.

    With `may_show_the_shipped`, those stand in where the current folder has no code at all.
    """
    if not texts:
        return _unasked(workspace, may_show_the_shipped)
    picks: list[tuple[Path, str | None]] = []
    skipped: list[Skipped] = []
    named: set[Path] = set()
    for text in texts:
        place, pick = split_pick(text)
        found = _look_up(workspace, place)
        picks += [(path, pick) for path in found.paths]
        skipped += found.skipped
        if not os.path.isdir(place) and place.lstrip("0") != NUMBER:
            named.update(Path(os.path.abspath(path)) for path in found.paths)
    solutions = [replace(solution, is_named=solution.path in named) for solution in name_all(picks)]
    asked_for = {solution.path for solution in solutions}
    left_out = [file for file in dict.fromkeys(skipped) if file.path.absolute() not in asked_for]
    if not solutions:
        raise nothing_found(", ".join(texts), left_out)
    return Chosen(solutions, left_out)


def _unasked(workspace: Workspace, may_show_the_shipped: bool) -> Chosen:
    own = _own(workspace)
    if own.paths:
        return Chosen(name_all((path, None) for path in own.paths), own.skipped)
    if (
        not may_show_the_shipped
        or workspace.is_checkout
        or own.skipped
        or _has_code(workspace.root)
    ):
        place = "solutions/" if workspace.is_checkout else "solutions/ and the rest of this folder"
        raise nothing_found(place, own.skipped)
    shipped = name_all((path, None) for path in shipped_solutions())
    return Chosen([replace(solution, is_a_stand_in=True) for solution in shipped], [])


def _has_code(folder: Path) -> bool:
    listing = walking.walk(folder)
    return any(map(formats.is_code, listing.files + listing.set_aside))


def nothing_found(place: str, skipped: Sequence[Skipped]) -> InputError:
    titles = [language.title for language in registry.LANGUAGES.values()]
    lines = [
        f"{place}: no solution files here that can be graded",
        "  Looked for update_board or updateBoard, with a board and a click,",
        f"  in {listed(titles)}.",
        *(f"  Skipped {shown(path)}: {reason}." for path, reason in skipped[:20]),
    ]
    return InputError("\n".join(lines))


def _own(workspace: Workspace) -> Found:
    """Find the solutions in solutions/ or, if it has none, anywhere in the current folder."""
    own = (
        search(workspace, workspace.solutions)
        if os.path.isdir(workspace.solutions)
        else Found([], [])
    )
    if own.paths or workspace.is_checkout:
        return own
    elsewhere = _in_the_current_folder(workspace)
    return (
        elsewhere
        if elsewhere.paths
        else Found([], list(dict.fromkeys(own.skipped + elsewhere.skipped)))
    )


def _in_the_current_folder(workspace: Workspace) -> Found:
    """Find the files that are plainly meant for this kata, outside any checkout of the judge."""
    here = Path.cwd() if workspace.is_checkout else workspace.root
    if workspace.is_checkout and here.is_relative_to(workspace.root):
        return Found([], [])
    if walking.has_more_files_than(MAX_FILES, here):
        reason = f"it has more than {MAX_FILES:,} files, so it is searched only if you name it"
        return Found([], [Skipped(here, reason)], is_cut_short=True)
    return search(workspace, here, is_a_guess=True)


def find_one(workspace: Workspace, text: str) -> Solution:
    found = find(workspace, [text]).solutions
    if len(found) != 1:
        lines = [f"{text}: stands for {len(found)} solutions; name one of them"]
        raise InputError(
            "\n".join([*lines, *(f"  {shown(solution.path)}" for solution in found[:20])])
        )
    with errors_about(shown(found[0].path)):
        Source(found[0]).file()  # Without a toolchain, nothing can be done with it.
    return found[0]


def split_pick(text: str) -> tuple[str, str | None]:
    """Split FILE::NAME or FILE::LINE in two."""
    if os.path.exists(text):
        return text, None
    place, _, pick = text.partition("::")
    return place, pick or None


def _look_up(workspace: Workspace, text: str) -> Found:
    if os.path.isfile(text):
        return Found([Path(text)], [])
    inside = search(workspace, Path(text)) if os.path.isdir(text) else None
    if inside and inside.paths:
        return inside
    if inside is None and os.path.lexists(text):
        with errors_about(text):
            os.stat(text)
            raise InputError("is a pipe or a device, not a file")
    return _by_name(workspace, text, inside)


def _by_name(workspace: Workspace, text: str, inside: Found | None) -> Found:
    """Find what a name stands for. `inside` is what a folder of that name holds, if any."""
    own = list(filter(is_readable_format, walking.walk(workspace.solutions).files))
    if named := _answering_to(text, own):
        return Found(named, [])
    here = _in_the_current_folder(workspace)
    if text.lstrip("0") == NUMBER and (found := _of_the_kata(workspace, here)).paths:
        return found
    # A near miss of the user's own must not give way to a shipped solution of the same name.
    near_misses = [path for path, _ in here.skipped if os.path.isfile(path)]
    for known in here.paths, near_misses, shipped_solutions():
        if named := _answering_to(text, known):
            return Found(named, [])
    if text.lstrip("0") == NUMBER:
        return inside or here
    if inside is None and (named := _partly_named(text, [*own, *here.paths], workspace)):
        return Found(named, [])
    if inside:
        return inside
    raise _not_found(workspace, text, own, here)


def _not_found(workspace: Workspace, text: str, own: list[Path], here: Found) -> InputError:
    from difflib import get_close_matches

    close = get_close_matches(text, [path.stem for path in own + shipped_solutions()], 1)
    hint = f"did you mean {close[0]}?" if close else f"see `{workspace.program} --help`"
    unsearched = "".join(f"\n  {path}: {why}" for path, why in here.skipped if here.is_cut_short)
    return InputError(f"{text}: no such file, folder, solution or command; {hint}{unsearched}")


def _of_the_kata(workspace: Workspace, here: Found) -> Found:
    """Find what the kata's number stands for: the files named for it, or else all that solve it."""
    found, top = (here, Path.cwd()) if here.paths else (_own(workspace), workspace.root)
    named = [path for path in found.paths if is_named_for_the_kata(str(path.relative_to(top)))]
    return found._replace(paths=named or here.paths)


def _answering_to(text: str, known: list[Path]) -> list[Path]:
    """Find the files with this name, or else with this stem. Among stems, a Python file wins."""
    wanted = "/" + text.replace(os.sep, "/")
    if exact := [path for path in known if path.as_posix().endswith(wanted)]:
        return exact
    by_stem = [path for path in known if path.with_suffix("").as_posix().endswith(wanted)]
    if python := [path for path in by_stem if path.suffix == registry.PYTHON.suffixes[0]]:
        return python
    if len(by_stem) > 1:
        choices = " or ".join(
            solution.name for solution in name_all((path, None) for path in by_stem)
        )
        raise InputError(f"{text}: could be {choices}; say which")
    return by_stem


def _partly_named(text: str, known: list[Path], workspace: Workspace) -> list[Path]:
    """Find the one file, or the files in the one folder, whose name has this text in it."""
    matches: dict[Path, list[Path]] = {}
    for path in dict.fromkeys(known):
        top = workspace.solutions if path.is_relative_to(workspace.solutions) else Path.cwd()
        places = [place for place in (*reversed(path.parents), path) if top in place.parents]
        for place in places:
            if text and text.lower() in place.name.lower():
                matches.setdefault(place, []).append(path)
                break
    if len(matches) > 1:
        lines = [
            f"{text}: could be any of these; say which",
            *(f"  {shown(place)}" for place in matches),
        ]
        raise InputError("\n".join(lines))
    return next(iter(matches.values()), [])
