"""Linux: /proc, adoption of orphans, and Landlock."""

import os
import re
import resource
import signal
from collections.abc import Callable
from contextlib import suppress

from minejudge.runner.system.portable import STACK_BYTES
from minejudge.runner.system.posix import Posix, set_limit

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36


class Linux(Posix):
    _clear_refs: int | None = None

    def descendants(self, pid: int) -> list[int]:
        if not os.path.exists("/proc/thread-self/children"):
            return super().descendants(pid)
        family = [pid]
        for parent in family:
            with suppress(OSError):
                for task in os.listdir(f"/proc/{parent}/task"):
                    family += map(int, _read(f"/proc/{parent}/task/{task}/children").split())
        return family[1:]

    def resident(self, pid: int) -> int:
        pages = _read(f"/proc/{pid}/statm").split()
        return int(pages[1]) * resource.getpagesize() if pages else 0

    def cpu_model(self) -> str:
        found = re.search(r"model name\s*: (.*)", _read("/proc/cpuinfo"))
        return found[1] if found else super().cpu_model()

    def follow(self, judge: int, scratch: str) -> None:
        from minejudge.runner.system.landlock import libc

        libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Daemons become the keeper's children.
        super().follow(judge, scratch)
        libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL.value, 0, 0, 0)

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while True:
                for pid in self.descendants(os.getpid()):
                    with suppress(OSError):
                        os.kill(pid, signal.SIGKILL)
                os.wait()
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass

    def confine(self, scratch: str, memory: int, output: int) -> None:
        from minejudge.runner.system import landlock

        super().confine(scratch, memory, output)
        with suppress(OSError):  # Opened now, because Landlock forbids it later.
            self._clear_refs = os.open("/proc/self/clear_refs", os.O_WRONLY)
        landlock.restrict(scratch)

    def with_deep_stack(self, work: Callable[[], None]) -> None:
        # The main thread's stack can grow here, and only the main thread may set signal handlers.
        if set_limit(resource.RLIMIT_STACK, STACK_BYTES):
            work()
        else:
            super().with_deep_stack(work)

    def leftover_processes(self) -> int:
        return len(self.descendants(os.getppid())) - 1

    def memory_added(self, call: Callable[[], None]) -> int:
        """The rise in resident memory, which unlike tracemalloc's count includes the stack."""
        from minejudge.runner.system.landlock import libc

        if self._clear_refs is None:
            return super().memory_added(call)
        with suppress(AttributeError):  # Freed memory that glibc still holds would hide the rise.
            libc.malloc_trim(0)
        os.write(self._clear_refs, b"5")
        before = _high_water()
        call()
        return max(0, _high_water() - before)


def _high_water() -> int:
    found = re.search(r"VmHWM:\s*(\d+)", _read("/proc/self/status"))
    return int(found[1]) * 1024 if found else 0


def _read(path: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        return file.read().decode(errors="replace")
    return ""
