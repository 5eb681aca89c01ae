"""Where solutions, cases and reports are: the user's own, and the shipped ones."""

import os
import tomllib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from minejudge.files import case_files

_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent


@cache
def _shipped() -> list[Path]:
    """List the files that come with minejudge.

    In a checkout, users add their own files to the same folders, so the list is taken from
    pyproject.toml.
    """
    if SHIPPED.parent == _PACKAGE:
        return sorted(path for path in SHIPPED.glob("*/*") if path.is_file())
    names = _project()["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    return sorted(SHIPPED / name for name in names if (SHIPPED / name).exists())


def _project() -> dict[str, Any]:
    return tomllib.loads((SHIPPED / "pyproject.toml").read_text("utf-8-sig"))


def version() -> str:
    if SHIPPED.parent != _PACKAGE:
        return str(_project()["project"]["version"])
    from importlib import metadata

    return metadata.version("minejudge")


def shipped_solutions() -> list[Path]:
    return [path for path in _shipped() if path.parent.name == "solutions"]


def shipped_examples() -> list[Path]:
    """List the model solutions in languages other than Python."""
    return [path for path in _shipped() if path.parent.name == "examples"]


def shipped_cases() -> list[Path]:
    return [path for path in _shipped() if path.parent.name == "cases"]


def shown(path: Path) -> str:
    """Write a path for a message: from the current folder, if it is inside that."""
    path, here = path.absolute(), Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def relative(path: Path, folder: Path) -> str:
    """Write a path as it is stored: from a folder, and with forward slashes on every system."""
    return os.path.relpath(path, folder).replace(os.sep, "/")


@dataclass(frozen=True)
class Workspace:
    """The folder that holds a user's solutions/, cases/ and reports/."""

    root: Path
    is_checkout: bool
    # Gives a function to call with the work done and the whole, while a folder is searched.
    searching: Callable[[], AbstractContextManager[Callable[[float, float], None]]] = lambda: (
        nullcontext(lambda done, total: None)
    )

    @property
    def program(self) -> str:
        """The command that starts the judge, as the user types it."""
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
        """List the shipped case files, then the local ones. A local copy replaces a shipped
        file.
        """
        folder = self.root / "cases"
        by_name = {Path(path.name): path for path in shipped_cases()}
        if os.path.isdir(folder):
            by_name.update({path.relative_to(folder): path for path in case_files.inside(folder)})
        return list(by_name.values())
