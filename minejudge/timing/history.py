"""What the arguments of `compare` name: a report, or a solution as it once was.

NAME@3 is a solution in saved report 3, and NAME@HEAD~1 is one in git.
"""

import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from minejudge.files import writing
from minejudge.files.inputs import decode
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.errors import InputError
from minejudge.languages.language import MAX_HELPERS
from minejudge.reading import lookup
from minejudge.reading.discovery import holds_solution, is_readable_format, name_all
from minejudge.reading.source import Solution, Source
from minejudge.results import store
from minejudge.results.comparison import Comparison
from minejudge.results.model import Report, SolutionResult
from minejudge.results.store import History
from minejudge.timing.compare import compare, compare_with_history

MAX_FOLDERS_UP = 4
SHALLOW = (
    "This clone is shallow: run `git fetch --unshallow`, or in GitHub Actions give the checkout "
    "`fetch-depth: 0`"
)
_REPORT_NUMBER = re.compile(r"[0-9]{1,6}")  # A longer one is a git hash.

Texts = dict[str, str]  # A solution's file and then its helpers, by their paths from its folder.


class NotInRevisionError(InputError):
    """A git revision exists, but does not have the file."""


class Versions:
    """Finds the solutions for a race. Old ones are written out under `scratch`."""

    def __init__(self, workspace: Workspace, scratch: Path) -> None:
        self._workspace, self._scratch = workspace, scratch

    def pair(self, texts: tuple[str, ...]) -> tuple[Solution, Solution]:
        """Find the old and the new solution. Given one name, the old is its last different
        version.
        """
        if len(texts) == 1:
            name, version = split_version(texts[0])
            now = lookup.find_one(self._workspace, name)
            return self._at(name, version) if version else self._last_different(now), now
        old, new = (self._resolve(text) for text in texts)
        if all(split_version(text)[1] is None for text in texts):
            named = name_all([(old.path, old.pick), (new.path, new.pick)])
            return named[0], named[-1]
        return old, new

    def _resolve(self, text: str) -> Solution:
        name, version = split_version(text)
        return self._at(name, version) if version else lookup.find_one(self._workspace, text)

    def _at(self, name: str, version: str) -> Solution:
        is_numbered = _REPORT_NUMBER.fullmatch(version)
        if not is_numbered and not version.lower().endswith(".json"):
            now = lookup.find_one(self._workspace, name)
            return self.written_out(now, version, _from_git(Source(now), version))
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
        if not saved.sources:
            raise InputError(
                f"{shown(path)}: does not hold the source of {name}; "
                f"give a git revision instead, such as {name}@HEAD"
            )
        return self.written_out(now, version, saved.sources)

    def _last_different(self, now: Solution) -> Solution:
        source = Source(now)
        current = list(source.snapshot().values())
        for path, report in History.of(self._workspace.reports):
            saved = saved_in(report, now)
            is_usable = saved is not None and saved.is_accepted and bool(saved.sources)
            if saved and is_usable and list(saved.sources.values()) != current:
                return self.written_out(now, str(int(path.stem)), saved.sources)
        with suppress(InputError):
            committed = self.written_out(now, "HEAD", _from_git(source, "HEAD"))
            if list(Source(committed).snapshot().values()) != current:
                return committed
        program = self._workspace.program
        raise InputError(
            f"{now.name}: no saved report holds another accepted version of it. "
            f"Run `{program} {now.name}` to save this one, change the file, and compare again"
        )

    def written_out(self, now: Solution, version: str, texts: Texts) -> Solution:
        """Write an old version's files to scratch space, as a solution that can be run."""
        top = self._scratch / str(len(os.listdir(self._scratch)))
        # Keep some depth, for helpers in folders above it.
        folder = top.joinpath(*now.path.parent.parts[1:][-MAX_FOLDERS_UP:])
        for name, text in texts.items():
            path = Path(os.path.normpath(folder / name.replace("\\", "/")))
            if not path.is_relative_to(top) or ":" in name:
                raise InputError(f"{now.name}@{version}: its file {name!r} lies outside its folder")
            writing.write(path, text)
        with suppress(OSError):  # Data files are not saved, so it gets those of today.
            for entry in os.scandir(now.path.parent):
                if not (folder / entry.name).exists():
                    os.symlink(entry.path, folder / entry.name)
        return Solution(f"{now.name}@{version}", folder / next(iter(texts)), now.pick)


def split_version(text: str) -> tuple[str, str | None]:
    """Split NAME@VERSION in two. A file's name may have an @ in it, and so may a git revision."""
    if os.path.exists(lookup.split_pick(text)[0]):
        return text, None
    cuts = [at for at, sign in enumerate(text) if sign == "@" and 0 < at < len(text) - 1]
    if not cuts:
        return text, None
    at = next((at for at in cuts if os.path.exists(text[:at])), cuts[0])
    return text[:at], text[at + 1 :]


def saved_in(report: Report, now: Solution) -> SolutionResult | None:
    """Find a solution in a report: by its path, or by its name if the workspace has moved."""
    for result in report.solutions:
        if result.path == str(now.path) and (result.name.partition("::")[2] or None) == now.pick:
            return result
    named = report.solution(now.name)
    is_another_file = named and os.path.exists(named.path) and os.path.exists(now.path)
    return None if is_another_file else named


def _from_git(source: Source, revision: str) -> Texts:
    folder = source.path.parent
    texts = {source.path.name: _git_show(folder, revision, source.path.name)}
    names = list(texts)
    for name in names:
        for path in source.language.imported(folder / name, texts[name]):
            with suppress(InputError):
                helper = os.path.relpath(path, folder).replace(os.sep, "/")
                if helper not in texts and len(names) <= MAX_HELPERS:
                    texts[helper] = _git_show(folder, revision, helper)
                    names.append(helper)
    return texts


def _git_show(folder: Path, revision: str, name: str) -> str:
    try:
        done = _git(folder, "show", "--end-of-options", f"{revision}:./{name}")
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"{name}@{revision}: git cannot be run: {error}") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        if not _git(
            folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        ).returncode:
            raise NotInRevisionError(f"{name}@{revision}: that revision does not have this file")
        is_shallow = _git(folder, "rev-parse", "--is-shallow-repository").stdout.startswith(b"true")
        hint = f". {SHALLOW}" if is_shallow else ""
        raise InputError(f"{name}@{revision}: git has no such version ({said}){hint}")
    return decode(done.stdout)


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)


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
