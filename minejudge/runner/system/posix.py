"""macOS and other Unixes: process groups and signals."""

import os
import signal
import sys
from contextlib import suppress

from minejudge.runner.system.portable import Portable


class Posix(Portable):
    can_fork = True

    def stop(self, supervisor: int, worker: int | None) -> None:
        if worker:
            _signal_group(worker, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.kill(supervisor, signal.SIGTERM)
            os.kill(supervisor, signal.SIGCONT)

    def freeze(self, worker: int, frozen: bool) -> None:
        _signal_group(worker, signal.SIGSTOP if frozen else signal.SIGCONT)

    def ask_for_its_stack(self, worker: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(worker, signal.SIGURG)

    def descendants(self, pid: int) -> list[int]:
        if sys.flags.no_site:  # The supervisor has no psutil. It goes by the process group alone.
            return []
        return super().descendants(pid)

    def cpu_model(self) -> str:
        # On macOS, `platform.processor` is "arm" or "i386" for every chip.
        return _ask("sysctl", "-n", "machdep.cpu.brand_string") or super().cpu_model()

    def is_suspended(self, pid: int) -> bool:
        return _ask("ps", "-o", "stat=", "-p", str(pid)).startswith("T")

    def kill_family(self, worker: int, has_ended: bool) -> None:
        _signal_group(worker, signal.SIGKILL)
        if not has_ended:
            os.kill(worker, signal.SIGKILL)
            os.waitpid(worker, 0)


def _signal_group(leader: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)


def _ask(*command: str) -> str:
    import subprocess

    with suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=5)
        return done.stdout.decode(errors="replace").strip()
    return ""
