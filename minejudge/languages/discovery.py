"""Finding the solutions among the files in a folder, and naming them.

No work is lost silently: a file that may hold a solution is either found or listed as skipped.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from minejudge.files import formats, reading, walking
from minejudge.files.walking import Skipped
from minejudge.kata.errors import InputError
from minejudge.languages import registry
from minejudge.languages.extraction import DOCUMENTS
from minejudge.languages.language import MAX_SOURCE_BYTES, MissingToolchainError
from minejudge.languages.source import Solution, Source

_TEST = re.compile(r"tests?|test_.*|.*[_.](?:tests?|spec)|conftest|\w+Tests?|Test[A-Z]\w*")
_ENTRY = re.compile(r"update[_-]?board", re.IGNORECASE)
_SYMBOL = re.compile(r"""["'\u2018\u201c][BX]""")  # A stub in a README has no need of one.
_DATA = (".csv", ".json", ".log", ".xml", ".lock")  # Such as our own reports, which quote code.


class Found(NamedTuple):
    paths: list[Path]
    skipped: list[Skipped]


def search(folder: Path) -> Found:
    listing = walking.walk(folder)
    solving: set[Path] = set()
    importers: dict[Path, Path] = {}
    reasons: dict[Path, str] = {}
    candidates = []
    for path in listing.files:
        if os.path.exists(path) and not os.path.isfile(path):
            reasons[path] = "a pipe or a device, not a file"
        elif is_readable_format(path):
            source = Source.at(path)
            if source.language.defines_solution(source.text):
                solving.add(path)
            if not is_test(path):
                imported = source.language.imported(path, source.text)
                importers.update({helper: path for helper in imported if helper != path})
            if reason := _why_not_graded(source, path in solving):
                reasons[path] = reason
            elif path in solving or source.language.stands_alone(path):
                candidates.append(path)
        elif reason := _why_unread(path):
            reasons[path] = reason

    for path in candidates:
        in_tests = not {"test", "tests"}.isdisjoint(path.relative_to(folder).parts[:-1])
        looks_like_a_test = in_tests or is_test(path)
        if path.stem.startswith("test_") or (looks_like_a_test and path not in solving):
            reasons[path] = "a test"
        elif path in importers and path not in solving:
            reasons[path] = f"a helper that {importers[path].name} imports"

    skipped = [Skipped(path, reasons[path]) for path in listing.files if path in reasons]
    for path in listing.set_aside:
        if is_readable_format(path) and os.path.isfile(path) and holds_solution(path):
            reason = "its name, or its folder's, starts with _ or a dot; name it to have it graded"
            skipped.append(Skipped(path, reason))
    return Found([path for path in candidates if path not in reasons], skipped + listing.unopened)


def is_test(path: Path) -> bool:
    return bool(_TEST.fullmatch(path.stem))


def holds_solution(path: Path) -> bool:
    source = Source.at(path)
    return source.language.defines_solution(source.text)


def is_readable_format(path: Path) -> bool:
    return registry.by_suffix(path) is not None or path.suffix.lower() in DOCUMENTS


def _why_not_graded(source: Source, is_solving: bool) -> str | None:
    """For a file in a format that we read."""
    is_code = source.language.stands_alone(source.path)
    if source.problem and not is_code:
        return source.problem
    if not is_solving:
        if not is_code and registry.by_suffix(source.path):
            return f"a {source.language.title} file that does not define updateBoard"
        if not is_code and _ENTRY.search(source.text) and _SYMBOL.search(source.text):
            return "it names the function, but does not define it; name the file to have it graded"
        return None
    if source.path.suffix.lower() in DOCUMENTS and not _SYMBOL.search(source.text):
        return "a document with only the outline of a solution; name it to have it graded"
    try:
        source.language.toolchain()
    except MissingToolchainError as error:
        return str(error)
    return None


def _why_unread(path: Path) -> str | None:
    """For a file in any other format: a reason, if it may hold a solution."""
    suffix = path.suffix.lower()
    if suffix in formats.OPAQUE:
        return formats.why_not_read(path)
    if suffix in _DATA or (formats.why_not_read(path) and suffix not in formats.OTHER_LANGUAGES):
        return None
    try:
        text = reading.read_text(path, MAX_SOURCE_BYTES)
    except InputError:
        return None if os.access(path, os.R_OK) else "cannot be read, or is a link to nowhere"
    if not _ENTRY.search(text) or 'name="generator" content="minejudge"' in text:
        return None
    unknown = "its name does not end as a solution's does; name it to have it graded"
    return formats.why_not_read(path) or unknown


def name_all(picks: Iterable[tuple[Path, str | None]]) -> list[Solution]:
    """A solution for each distinct file, named by its stem and as much folder as it takes."""
    distinct = list(dict.fromkeys((Path(os.path.abspath(path)), pick) for path, pick in picks))
    everyone = {path for path, _ in distinct}
    stems = {path: _stem(path, everyone) for path in everyone}
    depths = dict.fromkeys(distinct, 1)

    def name(path: Path, pick: str | None) -> str:
        parts, depth = [*path.parent.parts[1:], stems[path]], depths[path, pick]
        if depth > len(parts):  # Only the suffix is left to tell them apart.
            parts[-1] = path.name
        text = "/".join(parts[-depth:])
        return f"{text}::{pick}" if pick else text

    for _ in range(max((len(path.parts) for path in everyone), default=0)):
        uses = Counter(name(*key) for key in distinct)
        for key in [key for key in distinct if uses[name(*key)] > 1]:
            depths[key] += 1
    return [Solution(name(path, pick), path, pick) for path, pick in distinct]


def _stem(path: Path, everyone: set[Path]) -> str:
    """Python goes without its suffix, unless a `.py` file beside it has a better claim."""
    if path.suffix == ".py":
        return path.stem
    language = registry.by_suffix(path) or Source.at(path).language
    if language is registry.PYTHON and path.parent / f"{path.stem}.py" not in everyone:
        return path.stem
    return path.name
