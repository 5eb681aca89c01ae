"""The pytest plug-in's entry point. docs/pytest.md describes it.

pytest imports this in every project, so it imports the judge only where that is wanted.
"""

import os
from pathlib import Path

import pytest

# A checkout has this file, and so has a workspace that `init` made.
WORKSPACE_MARK = Path("cases", "01-examples.json")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("minejudge", "Minesweeper solutions as tests")
    group.addoption(
        "--judge", action="store_true", help="Collect the Minesweeper solutions under these paths."
    )
    group.addoption(
        "--judge-shipped",
        action="store_true",
        help="Let only minejudge's own solutions fail the run, as `selftest` does.",
    )


def pytest_configure(config: pytest.Config) -> None:
    here = config.invocation_params.dir
    places = [Path(here, argument.partition("::")[0]) for argument in config.args]
    workspace = _workspace_round([*places, here])
    if workspace or config.getoption("judge"):
        from minejudge.testing.collecting import Collector

        collector = Collector(config, places, workspace or here)
        config.pluginmanager.register(collector, "minejudge-collector")


def _workspace_round(places: list[Path]) -> Path | None:
    folders = (folder for place in places for folder in (place, *place.parents))
    return next((folder for folder in folders if os.path.isfile(folder / WORKSPACE_MARK)), None)
