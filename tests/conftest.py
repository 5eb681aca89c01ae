import gc
import json
import os
import signal
import subprocess
import sys
from collections import Counter
from contextlib import chdir
from functools import cache
from unittest.mock import patch

import pytest
from browsing import browser, visit  # noqa: F401  Fixtures.
from click.testing import CliRunner
from helpers import MINEJUDGE, ROOT, SMALL_CASES, Flat, need_toolchain
from hypothesis import HealthCheck, settings

from minejudge.cli import run_command
from minejudge.explaining import explain
from minejudge.files import case_files
from minejudge.files.workspace import Workspace, shipped_cases
from minejudge.grading.case_runner import EncodedCases
from minejudge.grading.plan import GradingPlan
from minejudge.grading.sweeper import Sweeper, _fetch
from minejudge.judging.judge import judge_alone
from minejudge.reading.source import Solution, Source
from minejudge.runner.limits import Limits
from minejudge.testing.collecting import SolutionTest
from minejudge.timing.versions import Versions

SAMPLE = 800  # Boards.

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A shell ignores Ctrl-C for a job in the background, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.setswitchinterval(2e-4)  # As in the judge's own `main`, which most tests go round.
gc.set_threshold(100_000)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each command would compile the judge afresh.


@cache
def generated_boards(every_board):
    """The sweep, or only the sample of all sizes that it starts with. Most tests need no more."""
    boards = _fetch()
    end = None if every_board else SAMPLE
    requests, answers, _ = boards.survey_first
    return boards._replace(survey_first=EncodedCases(requests[:end], answers[:end]))


class Judge:
    """The installed command, in a workspace of its own: files in the checkout's do not matter."""

    def __init__(self, folder):
        self.folder, self.command = folder, MINEJUDGE
        self.env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"}
        self._usual_env = dict(self.env)
        self.sweeps_every_board = False

    def __call__(self, *arguments, stdin="", status=None):
        """Run a command. It gets a process only for a changed environment, or a debugger."""
        arguments = list(map(str, arguments))
        needs_a_process = self.env != self._usual_env or arguments[:1] == ["debug"]
        done = (self._in_a_process if needs_a_process else self._here)(arguments, stdin)
        assert "Traceback" not in done.stderr, done.stderr
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def _here(self, arguments, stdin):
        with (
            chdir(self.folder),
            CliRunner().isolation(stdin) as (stdout, stderr, *_),
            patch.object(Sweeper, "fetch", lambda _: generated_boards(self.sweeps_every_board)),
        ):
            status = run_command(arguments)
            sys.stderr.flush()
            printed = [
                stream.getvalue().decode().replace("\r\n", "\n") for stream in (stdout, stderr)
            ]
        return subprocess.CompletedProcess(arguments, status, *printed)

    def _in_a_process(self, arguments, stdin):
        return subprocess.run(
            [*MINEJUDGE, *arguments],
            cwd=self.folder,
            env=self.env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def json(self, *arguments, status=None):
        return json.loads(self(*arguments, "--json", "-", status=status).stdout)

    def pytest(self, *arguments, status):
        """Run a user's pytest, with the plug-in loaded as it is when the judge is installed."""
        command = [sys.executable, "-m", "pytest", "-p", "minejudge.pytest_plugin", *arguments]
        env = {name: value for name, value in self.env.items() if not name.startswith("PYTEST_")}
        done = subprocess.run(
            command, cwd=self.folder, env=env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def start(self, *arguments, **options):
        command = [*MINEJUDGE, *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        env = self.env | {"PYTHONUNBUFFERED": "1"}
        return subprocess.Popen(command, cwd=self.folder, env=env, text=True, **options)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Shared by all the tests, and by the processes that run them side by side.

    CI names one for all its runs, so that nothing is compiled twice.
    """
    base = tmp_path_factory.getbasetemp()
    folder = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ["MINEJUDGE_CACHE"] = os.environ.get("MINEJUDGE_TEST_CACHE") or str(folder / "cache")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def judge(tmp_path):
    return Judge(tmp_path)


@pytest.fixture
def versions(tmp_path):
    with Versions(Workspace(tmp_path, False)) as versions:
        yield versions


@pytest.fixture
def commit(tmp_path):
    def commit():
        git = ["git", "-C", tmp_path, "-c", "user.name=A", "-c", "user.email=a@example.com"]
        for arguments in ["init"], ["add", "."], ["commit", "-m", "A version"]:
            subprocess.run([*git, *arguments], check=True, capture_output=True)

    return commit


@pytest.fixture
def few(write):
    """Arguments that grade on three small cases only."""
    return "--cases", write("few.json", case_files.render(SMALL_CASES))


@pytest.fixture(scope="session")
def stored_cases():
    return [case for path in shipped_cases() for case in case_files.read(path)]


@pytest.fixture(scope="session")
def sweeper():
    return Sweeper()


@pytest.fixture
def grade(write, stored_cases, sweeper):
    """Grades source text or a file: on three small cases or, with `fully`, as the command does.

    Recording a failure takes another worker or build, so only `fully` or `story` asks for that.
    """

    def grade(
        source,
        *,
        fully=False,
        story=None,
        pick=None,
        limits=None,
        cases=None,
        name="solution.py",
        **plan,
    ):
        path = source if isinstance(source, os.PathLike) else write(name, source)
        cases = cases or (stored_cases if fully else SMALL_CASES)
        plan = GradingPlan(cases, limits or Limits(), sweeper if fully else None, **plan)
        is_recorded = fully if story is None else story
        with patch.object(explain, "MAX_RECORDED_CELLS", explain.MAX_RECORDED_CELLS * is_recorded):
            return Flat.of(judge_alone(Source(Solution("it", path, pick)), plan))

    return grade


@pytest.fixture(params=[False, pytest.param(True, marks=pytest.mark.slow)], ids=["", "recorded"])
def story(request):
    """For a test of a solution that misbehaves: the slow tier has it misbehave while recorded too."""
    return request.param


@pytest.fixture
def run(grade, write):
    """As `grade`, for a file in any language. It is skipped where the toolchain is missing."""

    def run(name, source, **options):
        need_toolchain(Source.at(write(name, source)).language.name)
        return grade(source, name=name, limits=Limits(seconds=20), **options)

    return run


def pytest_runtest_setup(item):
    if item.get_closest_marker("linux") and sys.platform != "linux":
        pytest.skip("needs Linux")


def pytest_collection_modifyitems(items):
    """Of the plug-in's tests of the shipped solutions, the costly ones go into the slow tier."""
    for item in items:
        if isinstance(item, SolutionTest):
            is_quick = item.path.parent.name == "solutions" and not item.name.startswith(
                ("test_speed", "test_random")
            )
            if not is_quick:
                item.add_marker(pytest.mark.slow)


def pytest_unconfigure(config):
    """The very last line says what this run did not try."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if not reporter or "PYTEST_XDIST_WORKER" in os.environ or not reporter.stats.get("passed"):
        return
    skipped = reporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    parts = [f"{count} ({reason})" for reason, count in reasons.most_common()]
    reporter.write_line(f"Skipped: {', '.join(parts) or 'nothing'}.")
