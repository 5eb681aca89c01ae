"""What `judge.py` does: find or make an environment with the dependencies, then run the judge.

Standard library only, and few imports: this runs before anything is installed, on every start.
"""

import gc
import os
import re
import site
import sys
import tomllib
from pathlib import Path
from typing import NoReturn

INSTALLED = "minejudge-installed.toml"  # The pyproject.toml that the environment was made for.
# This file exists while pip runs. If it is found later, pip was cut short.
INSTALLING = "minejudge-installing"
PIP_FLAGS = ("--quiet", "--no-user", "--no-compile", "--disable-pip-version-check")
NO_VENV = "Install Python's venv module (Debian: sudo apt install python3-venv), then run again."
WHERE_PACKAGES_GO = "import sysconfig; print(sysconfig.get_path('purelib'), end='')"
WARM_UP = "import numpy, numpy.typing, line_profiler, psutil, sortedcontainers"


def launch(folder: str) -> None:
    """Run the judge from the checkout in `folder`, installing its dependencies first if need be."""
    gc.disable()  # Imports make almost no garbage. `main` turns collection on again.
    checkout = Path(folder)
    venv = checkout / ".venv"
    project = (checkout / "pyproject.toml").read_text("utf-8-sig")
    try:
        settings = tomllib.loads(project)["project"]
        needs = settings["dependencies"]
    except (tomllib.TOMLDecodeError, KeyError) as error:
        fail(f"{checkout / 'pyproject.toml'}: cannot read project.dependencies: {error}")
    if sys.argv[1:] == ["--version"]:  # It needs no environment.
        print("minejudge", settings["version"])
        sys.exit(0)
    inside = Path(sys.prefix).resolve() == venv.resolve()
    try:
        if inside:
            if not are_installed(needs) or (venv / INSTALLING).exists():
                set_up(venv, project, needs, inside=True)
        elif not are_installed(needs):
            if not is_current(venv, project) and not is_complete(venv, needs):
                set_up(venv, project, needs, inside=False)
            if not has_entered(venv):
                replace_process([python_of(venv), str(checkout / "judge.py"), *sys.argv[1:]])
        from minejudge.cli import main
    except KeyboardInterrupt:
        sys.exit(130)
    try:
        main(checkout)
    except SystemExit as end:  # Every file is written by now, and a normal exit takes 40 ms.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(end.code if isinstance(end.code, int) else 1)


def are_installed(needs: list[str], folders: list[str] = sys.path) -> bool:
    """Whether these folders hold every dependency, in a version that is new enough.

    Versions are read from the names of the dist-info folders, because importlib.metadata takes
    30 ms to import.
    """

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


def has_entered(venv: Path) -> bool:
    """Switch to an environment that was made from this very Python, without starting another."""
    packages = venv / f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
    if not (packages.is_dir() and os.path.samefile(python_of(venv), sys.executable)):
        return False
    foreign = {*site.getsitepackages(), site.getusersitepackages()}
    sys.path[:] = [folder for folder in sys.path if folder not in foreign]
    sys.prefix, sys.exec_prefix, sys.executable = str(venv), str(venv), python_of(venv)
    site.addsitedir(str(packages))
    return True


def is_current(venv: Path, project: str) -> bool:
    """Whether the environment was set up for this very pyproject.toml."""
    stamp = venv / INSTALLED
    parts = [stamp, venv / "pyvenv.cfg", Path(python_of(venv))]
    return all(map(os.path.exists, parts)) and stamp.read_bytes() == project.encode()


def is_complete(venv: Path, needs: list[str]) -> bool:
    """Whether an environment, perhaps made by another tool, already has all that is needed."""
    folders = [*venv.glob("lib/*/site-packages"), venv / "Lib" / "site-packages"]
    is_whole = os.path.exists(python_of(venv)) and not (venv / INSTALLING).exists()
    return is_whole and are_installed(needs, list(map(str, folders)))


def set_up(venv: Path, project: str, needs: list[str], *, inside: bool) -> None:
    """Install the dependencies into the environment, which is made if it is not `inside` one.

    The environment is repaired and never cleared, as the user may have put packages in it.
    """
    import importlib
    import subprocess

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
                make_if_missing(venv)
            install(venv, needs)
            # A sandboxed worker cannot store bytecode, so what it may import is compiled now.
            subprocess.run([python_of(venv), "-E", "-c", WARM_UP], capture_output=True)
            (venv / INSTALLED).write_bytes(project.encode())
    except OSError as error:
        fail(f"set-up failed: {error}\nCheck that you may write to {venv}, then run again.")
    importlib.invalidate_caches()


def make_if_missing(venv: Path) -> None:
    if os.path.exists(python_of(venv)) and (venv / "pyvenv.cfg").exists():
        return
    for link in venv.glob("bin/python*"):  # A link to a Python that has gone would be kept.
        if not link.exists():
            link.unlink()
    run(NO_VENV, sys.executable, "-m", "venv", "--without-pip", str(venv))


def install(venv: Path, needs: list[str]) -> None:
    import shutil

    python, marker = python_of(venv), venv / INSTALLING
    advice = f"Its Python does not run: move {venv} away, then run again."
    packages = Path(run(advice, python, "-X", "utf8", "-c", WHERE_PACKAGES_GO))
    if marker.exists():  # pip writes INSTALLER last, so a package without one is only half there.
        for record in packages.glob("*.dist-info"):
            if not (record / "INSTALLER").exists() and not record.name.startswith("pip-"):
                shutil.rmtree(record)
        marker.unlink()
    if not (packages / "pip").exists() and not unpack_pip(packages):
        advice = f"{NO_VENV}\nOr install these into {venv} yourself: {' '.join(needs)}"
        run(advice, python, "-m", "ensurepip")
    marker.touch()
    advice = "Check your network and pip's settings, then run the same command again."
    run(advice, python, "-m", "pip", "install", *PIP_FLAGS, *needs)
    marker.unlink()


def run(advice: str, *command: str) -> str:
    """Run a step of the set-up and return its output. If it fails, exit with the advice."""
    import subprocess

    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = (done.stdout + done.stderr).decode(errors="replace").strip().splitlines()
        fail("\n".join(["set-up failed:", *(f"  {line}" for line in said[-6:]), advice]))
    return done.stdout.decode(errors="surrogateescape")


def unpack_pip(packages: Path) -> bool:
    """Unpack pip from the wheel that Python carries, which is ten times as quick as ensurepip."""
    import sysconfig
    import tempfile
    import zipfile

    folders = [
        sysconfig.get_config_var("WHEEL_PKG_DIR"),
        Path(sysconfig.get_path("stdlib"), "ensurepip/_bundled"),
    ]
    wheels = [wheel for folder in filter(None, folders) for wheel in Path(folder).glob("pip-*.whl")]
    if not wheels:
        return False
    with tempfile.TemporaryDirectory(dir=packages) as scratch, zipfile.ZipFile(wheels[0]) as wheel:
        wheel.extractall(scratch)  # Then it is moved into place, so it is never half there.
        for unpacked in Path(scratch).iterdir():
            if not (packages / unpacked.name).exists():
                unpacked.rename(packages / unpacked.name)
    return True


def replace_process(command: list[str]) -> NoReturn:
    """Replace this process with another command."""
    if sys.platform == "win32":  # exec there would hand the console back too early.
        sys.exit(wait_for(command))
    os.execv(command[0], command)


def wait_for(command: list[str], folder: Path | None = None) -> int:
    """Run a command to its end. On Ctrl-C it may clean up, where `subprocess.call` would kill
    it.
    """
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
