"""What `judge.py` does: find or make an environment with the dependencies, then run the judge.

Standard library only, and few imports: this runs before anything is installed, on every start.
"""

import gc
import os
import re
import sys
import tomllib
from pathlib import Path
from typing import NoReturn

INSTALLED = "minejudge-installed.toml"  # The pyproject.toml that the environment was made for.
INSTALLING = "minejudge-installing"  # Present while set-up runs, so afterwards: it was cut short.
PIP_FLAGS = ("--quiet", "--no-user", "--no-compile", "--disable-pip-version-check")
WARM_UP = "import numpy, numpy.typing, line_profiler, psutil, sortedcontainers"


def launch(folder: str) -> None:
    gc.disable()  # Imports make much that lasts, and next to no garbage. `main` turns it on again.
    checkout = Path(folder)
    venv = checkout / ".venv"
    project = (checkout / "pyproject.toml").read_text("utf-8-sig")
    try:
        needs = tomllib.loads(project)["project"]["dependencies"]
    except (tomllib.TOMLDecodeError, KeyError) as error:
        fail(f"{checkout / 'pyproject.toml'}: cannot read project.dependencies: {error}")
    inside = Path(sys.prefix).resolve() == venv.resolve()
    try:
        if inside:
            if not are_installed(needs) or (venv / INSTALLING).exists():
                set_up(venv, project, needs, inside=True)
        elif not are_installed(needs):
            if not is_current(venv, project) and not is_complete(venv, needs):
                set_up(venv, project, needs, inside=False)
            become([python_of(venv), str(checkout / "judge.py"), *sys.argv[1:]])
        from minejudge.cli import main
    except KeyboardInterrupt:
        sys.exit(130)
    try:
        main(checkout)
    except SystemExit as end:  # All is written by now, and a tidy exit would take 40 ms.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(end.code if isinstance(end.code, int) else 1)


def are_installed(needs: list[str], folders: list[str] = sys.path) -> bool:
    """Read versions off the dist-info folders' names: importlib.metadata takes 30 ms to import."""

    def parse(text: str) -> tuple[str, list[int]]:
        name, _, version = text.partition(">=")
        return re.sub(r"[-_.]+", "_", name).lower(), [int(n) for n in re.findall(r"\d+", version)]

    have = dict(
        parse(entry.replace("-", ">=", 1))
        for folder in reversed(folders)
        if os.path.isdir(folder)
        for entry in os.listdir(folder)
        if entry.endswith(".dist-info")
    )
    return all(name in have and have[name] >= least for name, least in map(parse, needs))


def python_of(venv: Path) -> str:
    return str(venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))


def is_current(venv: Path, project: str) -> bool:
    stamp = venv / INSTALLED
    parts = [stamp, venv / "pyvenv.cfg", Path(python_of(venv))]
    return all(map(os.path.exists, parts)) and stamp.read_bytes() == project.encode()


def is_complete(venv: Path, needs: list[str]) -> bool:
    """Whether an environment, perhaps made by another tool, already has all that is needed."""
    folders = [*venv.glob("lib/*/site-packages"), venv / "Lib" / "site-packages"]
    is_whole = os.path.exists(python_of(venv)) and not (venv / INSTALLING).exists()
    return is_whole and are_installed(needs, list(map(str, folders)))


def set_up(venv: Path, project: str, needs: list[str], *, inside: bool) -> None:
    import importlib
    import subprocess

    def run(advice: str, *command: str) -> None:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            said = (done.stdout + done.stderr).decode(errors="replace").strip().splitlines()
            fail("\n".join(["set-up failed:", *(f"  {line}" for line in said[-6:]), advice]))

    print("Installing minejudge's dependencies into .venv (this once)...", file=sys.stderr)
    try:
        with open(f"{venv}.lock", "w") as lock:
            if sys.platform != "win32":
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX)
            if not inside and is_current(venv, project):
                return  # Another judge set it up while this one waited.
            (venv / INSTALLED).unlink(missing_ok=True)
            if not inside:
                broken = (venv / INSTALLING).exists() or not os.path.exists(python_of(venv))
                make = [sys.executable, "-m", "venv", "--without-pip", str(venv)]
                if broken:
                    make.append("--clear")
                run("Install Python's venv module (Debian: python3-venv), then run again.", *make)
            (venv / INSTALLING).touch()
            if not any(venv.glob("[Ll]ib/**/site-packages/pip")) and not unpack_pip(venv):
                advice = f"Install these into {venv}: {' '.join(needs)}"
                run(advice, python_of(venv), "-m", "ensurepip")
            pip = [python_of(venv), "-m", "pip", "install", *PIP_FLAGS, *needs]
            run("Check your network and pip's settings, then run the same command again.", *pip)
            # A sandboxed worker cannot store bytecode, so what it may import is compiled now.
            subprocess.run([python_of(venv), "-E", "-c", WARM_UP], capture_output=True)
            (venv / INSTALLING).unlink()
            (venv / INSTALLED).write_bytes(project.encode())
    except OSError as error:
        fail(f"set-up failed: {error}\nDelete {venv}, check that you may write there, run again.")
    importlib.invalidate_caches()


def unpack_pip(venv: Path) -> bool:
    """From the wheel that Python carries. That takes a tenth of the time that ensurepip does."""
    import sysconfig
    import zipfile

    folders = [
        sysconfig.get_config_var("WHEEL_PKG_DIR"),
        Path(sysconfig.get_path("stdlib"), "ensurepip/_bundled"),
    ]
    wheels = [wheel for folder in filter(None, folders) for wheel in Path(folder).glob("pip-*.whl")]
    targets = list(venv.glob("[Ll]ib/**/site-packages"))
    if wheels and targets:
        with zipfile.ZipFile(wheels[0]) as wheel:
            wheel.extractall(targets[0])
    return bool(wheels and targets)


def become(command: list[str]) -> NoReturn:
    if sys.platform == "win32":  # exec there would hand the console back too early.
        sys.exit(wait_for(command))
    os.execv(command[0], command)


def wait_for(command: list[str], folder: Path | None = None) -> int:
    """Ctrl-C reaches the command too. It is left to clean up, where `subprocess.call` kills it."""
    import subprocess

    process = subprocess.Popen(command, cwd=folder)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue


def fail(message: str) -> NoReturn:
    print(f"minejudge: {message}", file=sys.stderr)
    sys.exit(2)
