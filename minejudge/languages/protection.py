"""Which files an output must never be written over."""

import os
from contextlib import suppress
from pathlib import Path

from minejudge.files import case_files, formats, reading
from minejudge.files.writing import real
from minejudge.kata.errors import InputError
from minejudge.languages import registry
from minejudge.languages.discovery import holds_solution
from minejudge.languages.extraction import NOTEBOOK

_OURS = (".csv", ".htm", ".html", ".json", ".xml")  # What we write may quote a solution.


def why_precious(path: Path) -> str | None:
    """A source file's name is refused even if it is free: it is a slip of the hand."""
    for each in path, real(path):
        suffix = each.suffix.lower()
        is_other_code = suffix in formats.OTHER_LANGUAGES and suffix not in _OURS
        if registry.by_suffix(each) or suffix in (NOTEBOOK, ".h", ".hpp") or is_other_code:
            return "is a solution's name"
    if not os.path.isfile(path):
        return None
    if path.suffix.lower() not in _OURS and holds_solution(path):
        return "holds a solution"
    with suppress(InputError):
        if path.stat().st_size < 2**20 and case_files.parse(reading.read_text(path)):
            return "holds cases"
    return None
