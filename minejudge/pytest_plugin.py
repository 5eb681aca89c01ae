"""The pytest plug-in's entry point. docs/pytest.md describes it.

pytest imports this in every project, so it imports the judge only where that is wanted.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

import pytest

# A checkout has this file, and so has a workspace that `init` made.
WORKSPACE_MARK = Path("cases", "01-examples.json")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("minejudge", "Minesweeper solutions as tests")
    group.addoption(
        "--minejudge",
        action="store_true",
        help="Collect the Minesweeper solutions under these paths.",
    )
    group.addoption(
        "--minejudge-shipped",
        action="store_true",
        help="Let only minejudge's own solutions fail the run, as `selftest` does.",
    )


def pytest_configure(config: pytest.Config) -> None:
    here = config.invocation_params.dir
    places = [Path(here, argument.partition("::")[0]) for argument in config.args]
    workspace = _workspace_round([*places, here])
    if workspace or config.getoption("minejudge"):
        from minejudge.testing.collecting import Collector

        collector = Collector(config, places, workspace or here)
        config.pluginmanager.register(collector, "minejudge-collector")


def _workspace_round(places: list[Path]) -> Path | None:
    folders = (folder for place in places for folder in (place, *place.parents))
    return next((folder for folder in folders if _is_a_workspace(folder)), None)


def _is_a_workspace(folder: Path) -> bool:
    """Whether a folder has Minesweeper cases. Another kata may have a file of the same name."""
    if not os.path.isfile(folder / WORKSPACE_MARK):
        return False
    from minejudge.files import case_files
    from minejudge.kata.errors import InputError

    for path in sorted(folder.glob("cases/*.json"))[:10]:  # One of them may have a slip in it.
        with suppress(InputError):
            if case_files.read(path):
                return True
    return False


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup() -> None:
    """Give each test fresh boards, even if it shares its cases with an earlier test."""
    if fresh := sys.modules.get("minejudge.testing.fresh"):
        fresh.restore_all()
