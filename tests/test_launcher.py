"""judge.py, in a miniature checkout whose one dependency is a local wheel; and the project's wheel."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from helpers import MINEJUDGE, ROOT, SHIPPED

from minejudge import launcher
from minejudge.files.workspace import shipped_cases, shipped_examples
from minejudge.launcher import INSTALLED, INSTALLING


@pytest.fixture
def launch(write, tmp_path):
    write("checkout/minejudge/__init__.py", "")
    write(
        "checkout/minejudge/cli.py",
        "import sys\ndef main(checkout): print(sys.prefix, sys.argv[1:])",
    )
    for name in "judge.py", "minejudge/launcher.py":
        shutil.copy(ROOT / name, tmp_path / "checkout" / name)
    with zipfile.ZipFile(tmp_path / "tiny_need-1.0-py3-none-any.whl", "w") as wheel:
        info = "tiny_need-1.0.dist-info"
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: tiny-need\nVersion: 1.0\n")
        wheel.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr(f"{info}/RECORD", "")

    def launch(need):
        write("checkout/pyproject.toml", f'[project]\ndependencies = ["{need}"]\n')
        env = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
        command = [sys.executable, tmp_path / "checkout/judge.py", "a b"]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    return launch


def test_with_the_dependencies_at_hand_it_just_runs(launch, tmp_path):
    done = launch("pytest>=8.0")
    assert (done.stdout, done.stderr) == (f"{sys.prefix} ['a b']\n", "")
    assert not (tmp_path / "checkout/.venv").exists()


@pytest.mark.slow
def test_set_up_recovers_runs_once_notices_changes_and_explains_failure(launch, write, tmp_path):
    venv = tmp_path.resolve() / "checkout/.venv"
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(venv)}))
    write(venv / INSTALLING, "")
    write(packages / "tiny_need-1.0.dist-info/METADATA", "Name: tiny-need\nVersion: 1.0\n")
    users = write(packages / "the_users_own.py", "")
    first, second = launch("tiny-need>=1.0"), launch("tiny-need>=1.0")
    assert first.stdout == second.stdout == f"{venv} ['a b']\n"
    assert (first.stderr.count("\n"), second.stderr) == (1, "")
    assert (packages / "tiny_need-1.0.dist-info/INSTALLER").exists()  # It was only half there.
    failed = launch("tiny-need>=2.0")
    assert failed.returncode == 2
    assert "tiny-need>=2.0" in failed.stderr
    assert "run the same command again" in failed.stderr
    assert not (venv / INSTALLED).exists()
    assert (launch("tiny-need>=1.0").returncode, users.exists()) == (0, True)


def test_a_python_without_ensurepip_is_told_what_to_install(tmp_path, monkeypatch, capsys):
    """As on Debian without python3-venv, where making the environment itself succeeds."""
    venv = tmp_path / ".venv"
    launcher.make_if_missing(venv)
    shadow = tmp_path / "shadow/ensurepip.py"
    shadow.parent.mkdir()
    shadow.write_text("raise SystemExit('No module named ensurepip')")
    monkeypatch.setenv("PYTHONPATH", str(shadow.parent))
    monkeypatch.setattr(launcher, "unpack_pip", lambda _: False)
    with pytest.raises(SystemExit):
        launcher.set_up(venv, "", ["tiny-need>=1.0"], inside=False)
    assert "apt install python3-venv" in capsys.readouterr().err
    assert not (venv / INSTALLING).exists()  # So what the user now installs by hand is used.


@pytest.mark.linux
def test_an_environment_whose_python_has_gone_is_repaired_and_not_cleared(write, tmp_path):
    users = write(".venv/lib/the_users_own.py", "")
    (tmp_path / ".venv/bin").mkdir()
    (tmp_path / ".venv/bin/python").symlink_to(tmp_path / "gone")
    launcher.make_if_missing(tmp_path / ".venv")
    assert ((tmp_path / ".venv/bin/python").exists(), users.exists()) == (True, True)


def test_an_old_python_is_told_what_to_do():
    code = "import runpy, sys; sys.version_info = (3, 9, 0); runpy.run_path('judge.py', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2
    assert "needs Python 3.11 or newer, and this is Python 3.9" in done.stderr


def test_the_wheel_ships_the_solutions_cases_and_templates(tmp_path):
    builder = pytest.importorskip("hatchling.builders.wheel")
    [built] = builder.WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(built).extractall(tmp_path / "site")
    package = tmp_path / "site/minejudge"
    assert {path.name for path in package.glob("shipped/*/*")} == {
        *(f"{name}.py" for name in SHIPPED),
        *(path.name for path in shipped_cases() + shipped_examples()),
    }
    assert (package / "views/templates/page.html").exists()
    env = os.environ | {"PYTHONPATH": str(package.parent)}
    shown = subprocess.check_output(
        [*MINEJUDGE, "grade", "stack_dfs", "--json", "-"], env=env, cwd=tmp_path
    )
    assert b"shipped" in shown
