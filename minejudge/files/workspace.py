"""Where solutions, cases and reports are: the user's own, and the shipped ones."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from minejudge.files import case_files

_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent


@cache
def _shipped() -> list[Path]:
    """In a checkout users add to the same folders, so only the wheel's list tells what is ours."""
    if SHIPPED.parent == _PACKAGE:
        return sorted(path for path in SHIPPED.glob("*/*") if path.is_file())
    project = tomllib.loads((SHIPPED / "pyproject.toml").read_text("utf-8-sig"))
    names = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    return sorted(SHIPPED / name for name in names if (SHIPPED / name).exists())


def shipped_solutions() -> list[Path]:
    return [path for path in _shipped() if path.parent.name == "solutions"]


def shipped_examples() -> list[Path]:
    """The model solutions in other languages."""
    return [path for path in _shipped() if path.parent.name == "examples"]


def shipped_cases() -> list[Path]:
    return [path for path in _shipped() if path.parent.name == "cases"]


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
        by_name = {Path(path.name): path for path in shipped_cases()}
        if os.path.isdir(folder):
            by_name.update({path.relative_to(folder): path for path in case_files.inside(folder)})
        return list(by_name.values())
