"""Finding the solutions among the files in a folder, and naming them.

No work is lost silently: a file that may hold a solution is either found or listed as skipped.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from minejudge.files import inputs, walking
from minejudge.files.walking import Skipped
from minejudge.files.workspace import Workspace
from minejudge.kata.english import plural
from minejudge.kata.errors import InputError, NoVerdictError
from minejudge.languages import registry
from minejudge.languages.language import MAX_SOURCE_BYTES
from minejudge.reading import formats
from minejudge.reading.building import Build
from minejudge.reading.formats import DOCUMENTS
from minejudge.reading.other_problems import (
    is_named_for_the_kata,
    of_other_problems,
    speaks_of_the_kata,
)
from minejudge.reading.source import Solution, Source
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError
from minejudge.syntax.outline import MENTION

_TEST = re.compile(r"tests?|test_.*|.*[_.](?:tests?|spec)|conftest|\w+Tests?|Test[A-Z]\w*")
_ENTRY = re.compile(r"update[_-]?board", re.IGNORECASE)
_PYTHONS = registry.PYTHON.suffixes[0]
DATA = (".csv", ".json", ".log", ".xml", ".lock")  # Such as our own reports, which quote code.


class Found(NamedTuple):
    paths: list[Path]
    skipped: list[Skipped]
    is_cut_short: bool = False  # The folder has too many files to be searched.


class _Place(Enum):
    SOLUTIONS = auto()  # In a solutions/ folder.
    NAMED = auto()  # In another folder that was named.
    GUESSED = auto()


def search(workspace: Workspace, folder: Path, is_a_guess: bool = False) -> Found:
    """Sort the files under a folder into those to grade, and those to list as skipped.

    `is_a_guess` is for a folder that nobody has said holds solutions.
    """
    with workspace.searching() as progress:
        listing = walking.walk(folder)
        others = of_other_problems(
            filter(_is_a_source, _counted(listing.files, progress)), folder, is_a_guess
        )
        files = [path for path in listing.files if path not in others]
        sources = {
            path: Source.at(path) for path in _counted(files, progress) if _is_a_source(path)
        }
        importers = _importers(sources)
        reasons = {
            path: _why_not_graded(
                sources[path],
                folder,
                importers,
                _Place.GUESSED if is_a_guess else _place_of(path, folder, workspace),
            )
            if path in sources
            else _why_unread(path) or ""
            for path in _counted(files, progress)
        }
    skipped = [Skipped(path, why) for path, why in reasons.items() if why]
    skipped += [*_set_aside(listing.set_aside), *_summed_up(others, importers, folder)]
    return Found([path for path in files if reasons[path] is None], skipped + listing.unopened)


def _counted(paths: Sequence[Path], progress: Callable[[float, float], None]) -> Iterator[Path]:
    for done, path in enumerate(paths):
        progress(done, len(paths))
        yield path


def _importers(sources: dict[Path, Source]) -> dict[Path, Path]:
    """Map each helper to a file that imports it."""
    return {
        helper: path for path in sources if not is_test(path) for helper in sources[path].helpers
    }


def _set_aside(paths: list[Path]) -> Iterator[Skipped]:
    for path in paths:
        if os.path.isfile(path) and _is_a_source(path) and holds_solution(path):
            reason = "its name, or its folder's, starts with _ or a dot; name it to have it graded"
            yield Skipped(path, reason)


def _summed_up(others: set[Path], helpers: Collection[Path], folder: Path) -> Iterator[Skipped]:
    if code := [
        path for path in others if registry.by_suffix(path) and path.absolute() not in helpers
    ]:
        example = min(code).relative_to(folder).as_posix()
        yield Skipped(folder, f"{plural(len(code), 'file')} of other problems, such as {example}")


def is_in_tests(relative: Path) -> bool:
    return not {"test", "tests"}.isdisjoint(relative.parts[:-1])


def is_test(path: Path) -> bool:
    return bool(_TEST.fullmatch(path.stem))


def holds_solution(path: Path) -> bool:
    return bool(Source.at(path).entries)


def _is_a_source(path: Path) -> bool:
    return is_readable_format(path) and (os.path.isfile(path) or not os.path.exists(path))


def is_readable_format(path: Path) -> bool:
    return registry.by_suffix(path) is not None or path.suffix.lower() in DOCUMENTS


def _why_not_graded(
    source: Source, folder: Path, importers: dict[Path, Path], place: _Place
) -> str | None:
    """Give the reason to skip a file. None means grade it, and "" means ignore it silently."""
    relative, importer = source.path.relative_to(folder), importers.get(source.code.path)
    is_document = source.path.suffix.lower() in DOCUMENTS
    if is_document and source.entries and all(entry.is_outline for entry in source.entries):
        return "a document with only the outline of a solution; name it to have it graded"
    if not source.entries and not is_document and (is_in_tests(relative) or is_test(relative)):
        return "a test"
    if _is_to_be_graded(source, relative, place, is_a_helper=bool(importer)):
        return None
    helper = importer and f"a helper that {importer.name} imports"
    return source.problem or helper or _why_no_solution(source)


def _is_to_be_graded(source: Source, relative: Path, place: _Place, is_a_helper: bool) -> bool:
    if source.problem:  # It would be CE, with nothing run.
        return registry.by_suffix(source.path) is registry.PYTHON and place is not _Place.GUESSED
    if place is _Place.SOLUTIONS:
        return _may_be_a_solution(source, is_a_helper)
    return _plainly_solves_it(source, relative)


def _place_of(path: Path, searched: Path, workspace: Workspace) -> _Place:
    named = Path(os.path.abspath(searched)).name, *path.parent.relative_to(searched).parts
    is_ours = Path(os.path.abspath(path)).is_relative_to(workspace.solutions)
    return _Place.SOLUTIONS if is_ours or "solutions" in named else _Place.NAMED


def _may_be_a_solution(source: Source, is_a_helper: bool) -> bool:
    """Whether to grade a file in solutions/. There, one that is far astray is an attempt too."""
    language, is_document = registry.by_suffix(source.path), source.path.suffix.lower() in DOCUMENTS
    is_named = _names_the_function(source)
    is_an_attempt = language and is_named_for_the_kata(source.path.stem) and not is_named
    if source.entries or ((language is registry.PYTHON or is_an_attempt) and not is_a_helper):
        return True
    return is_named and bool(not is_document or source.helpers) and _loads(source)


def _plainly_solves_it(source: Source, relative: Path) -> bool:
    """Whether to run a file that is anywhere else. It may be a script that is not ours to run."""
    return any(entry.takes_two for entry in source.entries) and (
        is_named_for_the_kata(str(relative))
        or any(map(speaks_of_the_kata, [source.text, *source.helpers.values()]))
    )


def _names_the_function(source: Source) -> bool:
    return any(map(MENTION.search, [source.text, *source.helpers.values()]))


def _why_no_solution(source: Source) -> str:
    if source.entries:
        name = source.entries[-1].name
        return f"its {name} may not take a board and a click; name the file to have it graded"
    if language := registry.by_suffix(source.path):
        return f"a {language.title} file that does not define updateBoard"
    is_prose = source.path.suffix.lower() in (".md", ".markdown")
    return (
        ""
        if is_prose or not _names_the_function(source)
        else "it names the function, but does not define it"
    )


def _loads(source: Source) -> bool:
    """Whether a file loads. The parser saw no solution in it, but the toolchain has the last
    word.
    """
    try:
        with Build(source, Limits()).runner() as runner:
            return bool(runner.load())
    except StoppedError:
        return False
    except NoVerdictError:  # Its grade will say why.
        return True


def _why_unread(path: Path) -> str | None:
    """Give the reason to list a file in an unread format as skipped, if it may hold a solution."""
    if os.path.exists(path) and not os.path.isfile(path):
        return "a pipe or a device, not a file"
    suffix = path.suffix.lower()
    if suffix in formats.OPAQUE:
        return formats.why_not_read(path)
    if suffix in DATA or (formats.why_not_read(path) and suffix not in formats.OTHER_LANGUAGES):
        return None
    try:
        text = inputs.read_text(path, MAX_SOURCE_BYTES)
    except InputError:
        return None if os.access(path, os.R_OK) else "cannot be read, or is a link to nowhere"
    if not _ENTRY.search(text) or 'name="generator" content="minejudge"' in text:
        return None
    unknown = "its name does not end as a solution's does; name it to have it graded"
    return formats.why_not_read(path) or unknown


def name_all(picks: Iterable[tuple[Path, str | None]]) -> list[Solution]:
    """Make a solution of each distinct file, named with as much of its folder as makes it
    unique.
    """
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
    """Name a file. Python goes without its suffix, unless a `.py` file beside it has that name."""
    if path.suffix == _PYTHONS:
        return path.stem
    language = registry.by_suffix(path) or Source.at(path).language
    if language is registry.PYTHON and path.parent / (path.stem + _PYTHONS) not in everyone:
        return path.stem
    return path.name
