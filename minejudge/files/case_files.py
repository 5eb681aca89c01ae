"""Case files: read in any accepted form, written in the standard one."""

import json
import os
import reprlib
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from minejudge.files import inputs, relaxed_json, walking, writing
from minejudge.kata.board import Grid
from minejudge.kata.cases import Case, make_case
from minejudge.kata.errors import InputError, errors_about
from minejudge.kata.rules import why_not_standard

FORMAT = 1
FILE_KEYS = ("format", "suite", "cases")
CASE_KEYS = ("name", "board", "click", "expected", "suite")


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Expand each folder among these paths into its case files."""
    found = []
    for path in paths:
        files = inside(path) if os.path.isdir(path) else [path]
        if not files:
            raise InputError(f"{path}: no cases: this folder holds no .json file")
        found += files
    return found


def inside(folder: Path) -> list[Path]:
    """List the case files under a folder."""
    listing = walking.walk(folder)
    for path, reason in listing.unopened:
        if not os.path.islink(path):
            raise InputError(f"{path}: {reason}")
    return [path for path in listing.files if path.suffix.lower() == ".json"]


def read_all(paths: Iterable[Path]) -> list[Case]:
    return [case for path in paths for case in read(path)]


def read(path: Path) -> list[Case]:
    text = inputs.read_text(path)
    with errors_about(path):
        if cases := parse(text):
            return cases
        raise InputError("no cases in this file; add one with `cases add`")


def check(paths: Iterable[Path]) -> tuple[int, list[str]]:
    """Count the cases, and describe each bad file and each standard case that play cannot reach."""
    total, problems = 0, []
    for path in paths:
        try:
            cases = read(path)
        except InputError as error:
            problems.append(str(error))
            continue
        total += len(cases)
        for number, case in enumerate(cases, 1):
            if not case.extended and (why := why_not_standard(case.position)):
                place = f'{path}: case {number} "{case.name}"'
                problems.append(f'{place}: not standard: {why}; mark it "suite": "extended"')
    return total, problems


def parse(text: str) -> list[Case]:
    cases: list[Case] = []
    for value in relaxed_json.parse(text):
        entries, extended = _unwrap(value)
        for entry in entries:
            cases.append(_to_case(entry, len(cases) + 1, extended))
    return cases


def _unwrap(value: object) -> tuple[list[Any], bool]:
    """Return the cases in a whole file, a list or one bare case, and whether they are extended."""
    if isinstance(value, list):
        return value, False
    if not isinstance(value, dict) or not value.keys().isdisjoint({"board", "click"}):
        return [value], False
    version = value.get("format", FORMAT)
    if version not in (FORMAT, str(FORMAT)):
        raise InputError(f"format is {reprlib.repr(version)}; this minejudge reads format {FORMAT}")
    _check_keys(value, FILE_KEYS)
    entries = value.get("cases", [])
    if not isinstance(entries, list):
        raise InputError(f"cases must be a list, not {reprlib.repr(entries)}")
    return entries, _is_extended(value, default=False)


def _to_case(entry: object, number: int, extended: bool) -> Case:
    place = f"case {number}"
    if not isinstance(entry, dict):
        raise InputError(f"{place}: needs a board and a click, but is {reprlib.repr(entry)}")
    name = entry.get("name")
    with errors_about(f'{place} "{name[:80]}"' if isinstance(name, str) else place):
        _check_keys(entry, CASE_KEYS)
        if isinstance(name, list | dict):
            raise InputError("name must be a string")
        for key in ("board", "click"):
            if key not in entry:
                raise InputError(f"the key {key!r} is missing")
        name = place if name in (None, "") else str(name)
        case = make_case(name, entry["board"], entry["click"], entry.get("expected"))
        return case._replace(extended=_is_extended(entry, default=extended))


def _check_keys(fields: dict[str, Any], known: Sequence[str]) -> None:
    for key in fields:
        if key not in known:
            from difflib import get_close_matches

            close = get_close_matches(key[:40].lower(), known, 1)
            hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
            raise InputError(f"unknown key {reprlib.repr(key)}; {hint}")


def _is_extended(fields: dict[str, Any], default: bool) -> bool:
    suite = fields.get("suite")
    if suite not in (None, "standard", "extended"):
        raise InputError(f"suite must be 'standard' or 'extended', not {reprlib.repr(suite)}")
    return default if suite is None else bool(suite == "extended")


def render(cases: Sequence[Case]) -> str:
    """Write cases in the standard form: one board row to a line, so that a diff is easy to read."""
    extended = all(case.extended for case in cases)

    def rows(key: str, board: Grid) -> str:
        head = f'"{key}": ['
        return head + (",\n   " + " " * len(head)).join(map(json.dumps, board)) + "]"

    def entry(case: Case) -> str:
        fields = [f'"name": {json.dumps(case.name, ensure_ascii=False)}']
        if case.extended and not extended:
            fields.append('"suite": "extended"')
        fields += [
            rows("board", case.position.board),
            f'"click": {list(case.position.click)}',
            rows("expected", case.expected),
        ]
        return "  {" + ",\n   ".join(fields) + "}"

    suite = "extended" if extended else "standard"
    entries = ",\n".join(map(entry, cases))
    return f'{{"format": {FORMAT}, "suite": "{suite}", "cases": [\n{entries}\n]}}\n'


class Addition(NamedTuple):
    is_new: list[bool]  # For each case that was offered, whether it was added.
    backup: Path | None  # Where the old file went, if it held comments that the new one lacks.


def add(path: Path, cases: Sequence[Case]) -> Addition:
    """Append the cases whose board and click the file does not have yet."""
    with writing.locked(path):
        return _add(path, cases)


def _add(path: Path, cases: Sequence[Case]) -> Addition:
    text = inputs.read_text(path) if os.path.exists(path) else ""
    with errors_about(path):
        kept = parse(text)
    known, is_new = {case.position for case in kept}, []
    for case in cases:
        is_new.append(case.position not in known)
        if is_new[-1]:
            known.add(case.position)
            kept.append(case)
    if not any(is_new):
        return Addition(is_new, None)
    rendered, backup = render(kept), None
    if len(rendered) > inputs.MAX_BYTES:
        raise InputError(f"{path}: would grow past the size limit; use another file (--into)")
    if relaxed_json.has_comments(text):
        names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
        backup = next(name for name in names if writing.create(name, text))
    writing.write(path, rendered)
    return Addition(is_new, backup)
