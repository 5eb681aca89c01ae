"""What an argument names: a report, or a solution as it once was.

NAME@3 is a solution in saved report 3, and NAME@HEAD~1 is one in git.
"""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from minejudge.files import writing
from minejudge.files.workspace import Workspace, relative, shown
from minejudge.kata.errors import InputError
from minejudge.languages.registry import LANGUAGES
from minejudge.reading import lookup
from minejudge.reading.discovery import holds_solution, is_readable_format, name_all
from minejudge.reading.source import Solution, Source
from minejudge.results import store
from minejudge.results.comparison import Comparison
from minejudge.results.solution import SolutionResult
from minejudge.results.store import History
from minejudge.timing.compare import compare, compare_with_history
from minejudge.timing.git import Revision
from minejudge.timing.identity import data_files, named_paths, saved_in

MAX_FOLDERS_UP = 4
_REPORT_NUMBER = re.compile(r"[0-9]{1,6}")  # A longer one is a git hash.


class Versions(ExitStack):
    """Finds solutions, past and present. Past ones are written out, and kept until it is closed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

    @cached_property
    def _scratch(self) -> Path:
        return self.enter_context(writing.temporary_folder())

    def find(self, texts: Sequence[str]) -> lookup.Chosen:
        """Do as `lookup.find` does, for names of which some may be past versions."""
        past = [self.find_one(text) for text in texts if split_version(text)[1]]
        plain = [text for text in texts if not split_version(text)[1]]
        now = lookup.find(self._workspace, plain) if plain else lookup.Chosen([], [])
        distinct = {solution.name: solution for solution in past + now.solutions}
        return now._replace(solutions=list(distinct.values()))

    def find_one(self, text: str) -> Solution:
        name, version = split_version(text)
        if not version:
            return lookup.find_one(self._workspace, text)
        try:
            return replace(self._at(name, version), typed_as=text.partition("::")[0])
        except InputError:
            with suppress(InputError):  # A solution's own name may have an @ in it.
                return lookup.find_one(self._workspace, text)
            raise

    def pair(self, texts: tuple[str, ...]) -> tuple[Solution, Solution]:
        """Find the old and the new solution. Given one name, the old is its last different
        version.
        """
        if len(texts) == 1:
            name, version = split_version(texts[0])
            now = lookup.find_one(self._workspace, name)
            return self._at(name, version) if version else self._last_different(now), now
        old, new = (self.find_one(text) for text in texts)
        if all(split_version(text)[1] is None for text in texts):
            named = name_all([(old.path, old.pick), (new.path, new.pick)])
            return named[0], named[-1]
        return old, new

    def _at(self, name: str, version: str) -> Solution:
        is_numbered = _REPORT_NUMBER.fullmatch(version)
        if not is_numbered and not version.lower().endswith(".json"):
            return self._from_git(self._even_if_gone(name, version), version)
        path = (
            store.numbered(self._workspace.reports, int(version)) if is_numbered else Path(version)
        )
        report = store.load(path)
        try:
            now = lookup.find_one(self._workspace, name)
        except InputError:  # The file may be gone, or the name known only to the report.
            now = Solution(name, self._scratch / "gone" / name)
        saved = saved_in(report, now)
        if saved is None:
            raise InputError(f"{shown(path)}: has no solution called {name}")
        if not saved.timing.sources:
            raise InputError(
                f"{shown(path)}: does not hold the source of {name}; "
                f"give a git revision instead, such as {name}@HEAD"
            )
        return self.from_a_report(now, version, saved)

    def _even_if_gone(self, name: str, revision: str) -> Solution:
        """Find a solution by its name, or else by a path that only a revision has."""
        try:
            return lookup.find_one(self._workspace, name)
        except InputError:
            path = Path(os.path.abspath(name))
            if not (path.suffix and path in Revision(revision, path).files):
                raise
            return Solution(path.stem, path)

    def _last_different(self, now: Solution) -> Solution:
        source = Source(now)
        for path, report in History.of(self._workspace.reports):
            saved = saved_in(report, now)
            if saved and saved.is_accepted and saved.timing.sources:
                is_other_code = [*saved.timing.sources.values()] != [*source.snapshot().values()]
                if is_other_code or (saved.timing.data_files and _changed_data(saved, source)):
                    return self.from_a_report(now, str(int(path.stem)), saved)
        with suppress(InputError):
            committed = self._from_git(now, "HEAD")
            if _contents(Source(committed)) != _contents(source):
                return committed
        program = self._workspace.program
        raise InputError(
            f"{now.name}: no saved report holds another accepted version of it. "
            f"Run `{program} {now.name}` to save this one, change the file, and compare again"
        )

    def from_a_report(self, now: Solution, version: str, saved: SolutionResult) -> Solution:
        """Write out a saved version. A report holds no data files, so they must be unchanged."""
        if changed := _changed_data(saved, Source(now)):
            has = "may have" if saved.timing.data_files is None else "has"
            raise InputError(
                f"{now.name}@{version}: its data file {changed[0]} {has} changed since, and a "
                f"report holds only code. Race a git revision, such as {now.name}@HEAD, or "
                "compare two reports"
            )
        return self._written_out(now, version, saved.timing.sources)

    def _from_git(self, now: Solution, name: str) -> Solution:
        """Write out a revision with its own data files. Only ignored ones are today's."""
        source, revision = Source(now), Revision(name, now.path)
        path = revision.earlier_path(source)
        folder, code = path.parent, revision.code(path, source.language)
        named = {
            Path(os.path.normpath(folder / text))
            for text in named_paths(source.language, code.values())
        }
        data = {file for file in revision.files - code.keys() if named & {file, *file.parents}}
        files = {relative(file, folder): text for file, text in code.items()}
        todays = data_files(source.language, files, folder)
        absent = [file for file in todays if not revision.ignores(folder / file)]
        contents = {relative(file, folder): revision.read(file) for file in data}
        old = replace(now, path=path, name=now.name if path == now.path else path.stem)
        return self._written_out(old, name, {**files, **contents}, absent)

    def _written_out(
        self,
        now: Solution,
        version: str,
        files: Mapping[str, str | bytes],
        absent: Sequence[str] = (),
    ) -> Solution:
        """Write an old version's files to scratch space, as a solution that can be run."""
        top = self._scratch / str(len(os.listdir(self._scratch)))
        # Keep some depth, for helpers in folders above it.
        folder = top.joinpath(*now.path.parent.parts[1:][-MAX_FOLDERS_UP:])
        for name, content in files.items():
            path = Path(os.path.normpath(folder / name.replace("\\", "/")))
            if not path.is_relative_to(top) or ":" in name:
                raise InputError(f"{now.name}@{version}: its file {name!r} lies outside its folder")
            writing.write(path, content)
        _link_the_rest(now.path.parent, folder, {folder / name for name in absent})
        name = f"{now.name}@{version}"
        typed_as = name.partition("::")[0]
        return Solution(
            name,
            folder / next(iter(files)),
            now.pick,
            is_named=True,
            can_be_picked=False,
            typed_as=typed_as,
        )


def _link_the_rest(today: Path, old: Path, absent: set[Path]) -> None:
    """Give an old version's folder those of today's files that it lacks, apart from `absent`."""
    with suppress(OSError):
        for entry in os.scandir(today):
            path = old / entry.name
            if path.is_dir():
                _link_the_rest(Path(entry.path), path, absent)
            elif not path.exists() and not any(gone.is_relative_to(path) for gone in absent):
                os.symlink(entry.path, path)


def _changed_data(saved: SolutionResult, source: Source) -> list[str]:
    """List the data files of a saved version that are not known to be as they were then."""
    language = LANGUAGES.get(saved.file.language, source.language)
    today = data_files(language, saved.timing.sources, source.path.parent)
    return sorted({name for name, _ in today.items() ^ (saved.timing.data_files or {}).items()})


def _contents(source: Source) -> tuple[list[str], dict[str, str]]:
    sources = source.snapshot()
    return [*sources.values()], data_files(source.language, sources, source.path.parent)


def split_version(text: str) -> tuple[str, str | None]:
    """Split NAME@VERSION in two. A file's name may have an @ in it, and so may a git revision."""
    if os.path.exists(lookup.split_pick(text)[0]):
        return text, None
    cuts = [at for at, sign in enumerate(text) if sign == "@" and 0 < at < len(text) - 1]
    if not cuts:
        return text, None
    at = next((at for at in cuts if os.path.exists(text[:at])), cuts[0])
    return text[:at], text[at + 1 :]


def report_path(workspace: Workspace, text: str) -> Path | None:
    """Return the report that an argument names by number or path, or None if it names a
    solution.
    """
    if re.fullmatch("[0-9]{1,18}", text):
        return store.numbered(workspace.reports, int(text))
    path = Path(text)
    if path.suffix.lower() == ".json":  # But NAME@FILE is a solution as that report has it.
        return path if os.path.exists(path) or "@" not in text else None
    if not os.path.isfile(path) or (is_readable_format(path) and path.suffix != ".txt"):
        return None
    return path if _starts_as_json(path) or not holds_solution(path) else None


def _starts_as_json(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(100).lstrip().startswith(b"{")


def names_reports(workspace: Workspace, texts: Sequence[str]) -> bool:
    return not texts or any(report_path(workspace, text) for text in texts)


def last_report(workspace: Workspace) -> Path:
    if saved := store.saved(workspace.reports):
        return saved[-1]
    raise InputError(f"{shown(workspace.reports)}: no saved report yet; run `{workspace.program}`")


def compare_reports(workspace: Workspace, texts: Sequence[str]) -> Comparison:
    """Compare two named reports or, with none named, the last one with those before it."""
    if len(texts) == 1:
        raise InputError(f"{texts[0]}: is a report, so give another to compare it with")
    if not texts:
        return _last_against_history(workspace)
    paths = []
    for text in texts:
        path = report_path(workspace, text)
        if path is None:
            raise InputError(f"{text}: not a report, and the other one is")
        paths.append(path)
    old, new = paths
    return compare(store.load(old), store.load(new), shown(old), shown(new))


def _last_against_history(workspace: Workspace) -> Comparison:
    saved = store.saved(workspace.reports)
    if len(saved) < 2:
        place = shown(workspace.reports)
        raise InputError(f"{place}: fewer than two reports; run `{workspace.program}`")
    history = History(saved[:-1])
    comparison = compare_with_history(history, store.load(saved[-1]), shown(saved[-1]))
    if history.unreadable:  # It might have been the one to compare with.
        raise InputError(history.unreadable[0])
    if comparison is None:
        raise InputError(f"{shown(saved[-1])}: no earlier run to compare it with")
    return comparison
