"""What tells two versions of a solution apart: their code, helpers, data files and toolchain."""

import hashlib
import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from minejudge.files import cache, walking
from minejudge.files.workspace import relative
from minejudge.languages.language import Language
from minejudge.languages.registry import LANGUAGES
from minejudge.reading.source import Solution, Source
from minejudge.reading.submit_region import submit_region
from minejudge.results.model import Report
from minejudge.results.solution import SolutionResult
from minejudge.syntax.sameness import are_the_same_code
from minejudge.syntax.trees import text_of, walk

MAX_DATA_FILES = 1000  # In one folder that the code names.
# The nodes that hold the text of a string, without its quotes and interpolations.
_STRING_PARTS = ("string_content", "string_fragment", "raw_string_content")


def with_its_program(result: SolutionResult, source: Source) -> SolutionResult:
    """Add to a result the code that is timed, and a hash of each of its data files."""
    sources = source.snapshot()
    data = data_files(source.language, sources, source.code.path.parent)
    return replace(result, timing=replace(result.timing, sources=sources, data_files=data))


def named_paths(language: Language, texts: Iterable[str]) -> list[str]:
    """List the strings in some code, each read as a path from the solution's folder."""
    strings = (text_of(n) for n in walk(*map(language.parse, texts)) if n.type in _STRING_PARTS)
    paths = {posixpath.normpath(text.replace("\\", "/").lstrip("/")) for text in strings}
    return sorted(path for path in paths if path.strip("./") and path.isprintable())


def data_files(language: Language, sources: dict[str, str], folder: Path) -> dict[str, str]:
    """Hash the files that this code names, and those in the folders that it names."""
    hashes = {}
    for named in named_paths(language, sources.values()):
        for path in islice(_files_at(folder / named), MAX_DATA_FILES):
            name = relative(path, folder)
            with suppress(OSError), path.open("rb") as file:
                hashes[name] = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return {name: digest for name, digest in hashes.items() if name not in sources}


def _files_at(path: Path) -> Iterator[Path]:
    return filter(os.path.isfile, walking.walk(path).files if os.path.isdir(path) else [path])


def is_the_same_program(old: SolutionResult, new: SolutionResult) -> bool:
    """Whether two results are of the same code and data, built and loaded in the same way."""

    def build_of(result: SolutionResult) -> tuple[object, ...]:
        pick = result.name.partition("::")[2].partition("@")[0]
        return result.file.toolchain, result.timing.left_out, pick, result.timing.data_files or {}

    is_reworded = new.timing.reworded_from and new.timing.reworded_from == code_hash(old)
    if (source_changed(old, new) and not is_reworded) or build_of(old) != build_of(new):
        return False
    return new.timing.data_files is not None or not _names_a_file(new)


def _names_a_file(result: SolutionResult) -> bool:
    """Whether a string in the code ends as a file's name does. This is for early reports."""
    language = LANGUAGES.get(result.file.language)
    paths = named_paths(language, result.timing.sources.values()) if language else []
    return any(posixpath.splitext(path)[1][1:].isalnum() for path in paths)


def source_changed(old: SolutionResult, new: SolutionResult) -> bool:
    if old.file.source_hash != new.file.source_hash:
        return True
    before, now = old.timing.sources, new.timing.sources
    return bool(before and now) and list(before.items())[1:] != list(now.items())[1:]


def is_only_reworded(old: SolutionResult, new: SolutionResult) -> bool:
    """Whether two versions differ in nothing but comments and layout."""
    before, now = old.timing.sources, new.timing.sources
    is_picked_by_line = new.name.partition("::")[2].isdecimal()
    if not before or list(before) != list(now) or is_picked_by_line:
        return False
    parse = LANGUAGES[new.file.language].parse
    return all(
        are_the_same_code(parse(submit_region(before[name])), parse(submit_region(now[name])))
        for name in now
        if before[name] != now[name]
    )


def saved_in(report: Report, now: Solution) -> SolutionResult | None:
    """Find a solution in a report: by its path, or by its name if the workspace has moved."""
    for result in report.solutions:
        if (
            result.file.path == str(now.path)
            and (result.name.partition("::")[2] or None) == now.pick
        ):
            return result
    named = report.solution(now.name)
    is_another_file = named and os.path.exists(named.file.path) and os.path.exists(now.path)
    return None if is_another_file else named


def code_hash(result: SolutionResult) -> str:
    return cache.key(*result.timing.sources.values())
