"""Where solutions, cases and reports are, and what a PATH on the command line stands for."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from minejudge.kata import files
from minejudge.kata.files import InputError
from minejudge.runner.discovery import Skipped, Solution, name_all, search

_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
_NAMES = ("bitboard", "iterative_bfs", "recursive_dfs", "stack_dfs", "vectorized")


def shipped_solutions() -> list[Path]:
    return [path for name in _NAMES if (path := SHIPPED / "solutions" / f"{name}.py").exists()]


def shipped_cases() -> list[Path]:
    return sorted((SHIPPED / "cases").glob("0[0-9]-*.json"))


def shown(path: Path) -> str:
    """A path as short as the current folder allows."""
    path, here = path.absolute(), Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


@dataclass(frozen=True)
class Workspace:
    root: Path
    is_checkout: bool

    @property
    def program(self) -> str:
        return "python judge.py" if self.is_checkout else "minejudge"

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @property
    def own_cases(self) -> Path:
        return self.root / "cases" / "mine.json"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    def case_files(self) -> list[Path]:
        """The shipped files, then the local ones. A local copy stands in for a shipped file."""
        folder = self.root / "cases"
        local = {path.relative_to(folder): path for path in files.walk(folder, ".json")}
        return list(({Path(path.name): path for path in shipped_cases()} | local).values())

    def find(self, paths: Sequence[str]) -> tuple[list[Solution], list[Skipped]]:
        if not paths:
            own, skipped = search(self.solutions)
            return name_all((path, None) for path in own or shipped_solutions()), skipped
        picks: list[tuple[Path, str | None]] = []
        skipped = []
        for text in paths:
            place, _, pick = (text, "", "") if os.path.exists(text) else text.partition("::")
            found, left_out = self._look_up(place)
            picks += [(path, pick or None) for path in found]
            skipped += left_out
        solutions = name_all(picks)
        asked_for = {solution.path for solution in solutions}
        return solutions, [s for s in dict.fromkeys(skipped) if s.path.absolute() not in asked_for]

    def find_one(self, text: str) -> Solution:
        found, _ = self.find([text])
        if len(found) != 1:
            raise InputError(f"{text}: stands for {len(found)} solutions; name one of them")
        return found[0]

    def _look_up(self, text: str) -> tuple[list[Path], list[Skipped]]:
        if os.path.isfile(text):
            return [Path(text)], []
        if os.path.isdir(text) and (inside := search(Path(text)))[0]:
            return inside
        own = list(files.walk(self.solutions, ".py"))
        wanted = "/" + text.replace(os.sep, "/").removesuffix(".py")
        for known in own, shipped_solutions():
            if named := [
                path for path in known if path.with_suffix("").as_posix().endswith(wanted)
            ]:
                return named, []
        if os.path.isdir(text):
            raise InputError(f"{text}: no solution files (*.py) in this folder")
        from difflib import get_close_matches

        close = get_close_matches(text, [path.stem for path in own + shipped_solutions()], 1)
        hint = f"did you mean {close[0]}?" if close else f"see `{self.program} --help`"
        raise InputError(f"{text}: no such file, folder, solution or command; {hint}")
