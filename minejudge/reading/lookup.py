"""What a PATH on the command line stands for: a file, a folder or a solution's name."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from minejudge.files import walking
from minejudge.files.walking import Skipped
from minejudge.files.workspace import Workspace, shipped_solutions
from minejudge.kata.errors import InputError, errors_about
from minejudge.languages import registry
from minejudge.reading.discovery import Found, is_readable_format, name_all, search
from minejudge.reading.source import Solution, Source


class Chosen(NamedTuple):
    solutions: list[Solution]
    skipped: list[Skipped]


def find(workspace: Workspace, texts: Sequence[str]) -> Chosen:
    """Find the solutions for these PATHs. With none: the workspace's, or else the shipped ones."""
    if not texts:
        own = search(workspace.solutions) if os.path.isdir(workspace.solutions) else Found([], [])
        paths = own.paths or shipped_solutions()
        return Chosen(name_all((path, None) for path in paths), own.skipped)
    picks: list[tuple[Path, str | None]] = []
    skipped: list[Skipped] = []
    named: set[Path] = set()
    for text in texts:
        place, pick = split_pick(text)
        found = _look_up(workspace, place)
        picks += [(path, pick) for path in found.paths]
        skipped += found.skipped
        named.update(
            Path(os.path.abspath(path)) for path in found.paths if not os.path.isdir(place)
        )
    solutions = [replace(solution, is_named=solution.path in named) for solution in name_all(picks)]
    asked_for = {solution.path for solution in solutions}
    left_out = [file for file in dict.fromkeys(skipped) if file.path.absolute() not in asked_for]
    if not solutions:
        lines = [f"{', '.join(texts)}: no solution files here that can be graded"]
        lines += [f"  {path}: {reason}" for path, reason in left_out[:20]]
        raise InputError("\n".join(lines))
    return Chosen(solutions, left_out)


def find_one(workspace: Workspace, text: str) -> Solution:
    found = find(workspace, [text]).solutions
    if len(found) != 1:
        raise InputError(f"{text}: stands for {len(found)} solutions; name one of them")
    return found[0]


def split_pick(text: str) -> tuple[str, str | None]:
    """Split FILE::NAME or FILE::LINE in two."""
    if os.path.exists(text):
        return text, None
    place, _, pick = text.partition("::")
    return place, pick or None


def _look_up(workspace: Workspace, text: str) -> Found:
    if os.path.isfile(text):
        return _named_outright([Path(text)])
    inside = search(Path(text)) if os.path.isdir(text) else None
    if inside and inside.paths:
        return inside
    own = list(filter(is_readable_format, walking.walk(workspace.solutions).files))
    for known in own, shipped_solutions():
        if named := _answering_to(text, known):
            return _named_outright(named)
    if inside:
        return inside
    if os.path.lexists(text):
        with errors_about(text):
            os.stat(text)
            raise InputError("is a pipe or a device, not a file")
    from difflib import get_close_matches

    close = get_close_matches(text, [path.stem for path in own + shipped_solutions()], 1)
    hint = f"did you mean {close[0]}?" if close else f"see `{workspace.program} --help`"
    raise InputError(f"{text}: no such file, folder, solution or command; {hint}")


def _answering_to(text: str, known: list[Path]) -> list[Path]:
    """Find the files with this name, or else with this stem. Among stems, a Python file wins."""
    wanted = "/" + text.replace(os.sep, "/")
    if exact := [path for path in known if path.as_posix().endswith(wanted)]:
        return exact
    by_stem = [path for path in known if path.with_suffix("").as_posix().endswith(wanted)]
    if python := [path for path in by_stem if path.suffix == registry.PYTHON.suffixes[0]]:
        return python
    if len(by_stem) > 1:
        raise InputError(
            f"{text}: could be {' or '.join(path.name for path in by_stem)}; say which"
        )
    return by_stem


def _named_outright(paths: list[Path]) -> Found:
    """Check that files named on the command line have a toolchain, which is an error if missing."""
    for path in paths:
        if registry.by_suffix(path) is not registry.PYTHON:
            source = Source.at(path)
            if not source.problem:
                with errors_about(path):
                    source.language.toolchain()
    return Found(paths, [])
