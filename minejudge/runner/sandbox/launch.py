"""The judge's part in setting up the sandbox: the scratch folder, and the supervisor's command."""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from minejudge.runner import wire
from minejudge.runner.limits import MB, Limits
from minejudge.runner.program import CRASH_FILE, Program
from minejudge.runner.sandbox import guards
from minejudge.runner.system import system

_START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from minejudge.runner.sandbox.{supervisor} import main; main()"
)
_PACKAGE_HOME = str(Path(__file__).parents[3])

_LONGEST_CRASH_REPORT = 2**16
# All that other people's code is told of the user's environment, which may hold passwords.
_FOR_TOOLCHAINS = frozenset(
    """
    PATH HOME LANG LC_ALL LC_CTYPE TZ MINEJUDGE_SYSTEM MINEJUDGE_PEAK_RESET
    SYSTEMROOT WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROCESSOR_ARCHITECTURE
    LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH
    CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH GCC_EXEC_PREFIX
    SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET CONDA_BUILD_SYSROOT
    NIX_CFLAGS_COMPILE NIX_LDFLAGS
    JAVA_HOME PYTHONHOME PYTHONUSERBASE PYTHONUTF8 ASDF_DIR ASDF_DATA_DIR VOLTA_HOME
    """.split()  # noqa: SIM905
)


def command(program: Program, limits: Limits) -> list[str]:
    orders = [f"judge={os.getpid()}", f"file-bytes={16 * limits.output_mb * MB}"]
    if not program.reserves_memory:
        # This limit is loose, as libraries reserve more than they use. The judge polls real use.
        orders.append(f"data-bytes={2 * limits.memory_mb * MB + 2**31}")
    orders += [f"secret={os.path.realpath(path)}" for path in limits.secrets]
    if limits.secrets:
        orders += [f"need={os.path.realpath(path)}" for path in program.needs]
    if system.can_fork:  # Without the site module, Python starts twice as fast.
        start = ["-S", "-c", _START.format(supervisor="supervisor")]
    else:
        start = ["-c", _START.format(supervisor="plain_supervisor")]
    return [sys.executable, "-I", *start, _PACKAGE_HOME, *orders, "--", *program.command]


def environment(program: Program, limits: Limits, scratch: Path) -> dict[str, str]:
    in_force = guards.available()
    if limits.secrets and "files" in in_force:
        in_force.append("reading")
    passed_on = os.environ.keys() & _FOR_TOOLCHAINS if limits.secrets else os.environ
    return {
        **{name: os.environ[name] for name in passed_on},
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP", "XDG_CACHE_HOME"), str(scratch)),
        guards.VARIABLE: " ".join(in_force),
        wire.KEPT_BYTES: str(limits.kept_bytes),
        wire.MAX_STEPS: str(limits.steps),
        wire.SKIPPED_STEPS: str(limits.skipped_steps),
        **program.environment,
    }


def make_scratch(program: Program) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="minejudge-"))
    try:
        for name, content in program.files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(0o700)
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    # Failing to bring a file along matters only to a solution that opens it.
    for path, is_copied in program.neighbours.items():
        with suppress(OSError):
            if not (folder / path.name).exists():
                (shutil.copyfile if is_copied else os.symlink)(path, folder / path.name)
    return folder


def crash_report(folder: Path) -> str:
    for path in sorted(folder.glob(f"{CRASH_FILE}*")):
        if path.is_file() and not path.is_symlink():
            with suppress(OSError), path.open("rb") as file:
                return file.read(_LONGEST_CRASH_REPORT).decode(errors="replace")
    return ""
