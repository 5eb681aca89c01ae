"""Linux: /proc, adoption of orphans, and Landlock."""

import os
import signal
from contextlib import suppress

from minejudge.runner.system.portable import PEAK_RESET_VARIABLE
from minejudge.runner.system.posix import Posix

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36


class Linux(Posix):
    grows_main_stack = True
    tells_queueing = os.path.exists("/proc/thread-self/schedstat")

    def pin(self, worker: int, core: int | None) -> None:
        cores = sorted(os.sched_getaffinity(0))
        allowed = cores if core is None else [cores[core % len(cores)]]
        with suppress(OSError):  # The process may end meanwhile.
            for task in os.listdir(f"/proc/{worker}/task"):
                os.sched_setaffinity(int(task), allowed)

    def descendants(self, pid: int) -> list[int]:
        family = [pid]
        for parent in family:
            family += _children(parent)
        return family[1:]

    def resident(self, pid: int) -> int:
        pages = read(f"/proc/{pid}/statm").split()
        return int(pages[1]) * os.sysconf("SC_PAGE_SIZE") if pages else 0

    def resident_together(self, pids: list[int]) -> int:
        if len(pids) == 1:
            return self.resident(pids[0])
        shares = (kilobytes(f"/proc/{pid}/smaps_rollup", "Pss") for pid in pids)
        return sum(share or self.resident(pid) for share, pid in zip(shares, pids, strict=True))

    def thread_times(self, pid: int) -> dict[int, tuple[float, float]]:
        times = {}
        with suppress(OSError, ValueError):  # The process may end meanwhile.
            for task in os.listdir(f"/proc/{pid}/task"):
                ran, waited, _ = map(int, read(f"/proc/{pid}/task/{task}/schedstat").split())
                times[int(task)] = ran / 1e9, waited / 1e9
        return times if self.tells_queueing else super().thread_times(pid)

    def is_busy(self) -> bool:
        running = read("/proc/loadavg").partition("/")[0].rpartition(" ")[2]
        others = int(running or 1) - 1
        return others >= (os.cpu_count() or 1)

    def cpu_model(self) -> str:
        return _field("/proc/cpuinfo", "model name") or os.uname().machine

    def landlock_version(self) -> int:
        from minejudge.runner.sandbox import landlock

        return landlock.version()

    def adopt_orphans(self) -> None:
        from minejudge.runner.sandbox.landlock import libc

        libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def confine(self, scratch: str, needs: list[str], secrets: list[str]) -> None:
        from minejudge.runner.sandbox import landlock

        landlock.libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL.value, 0, 0, 0)
        with suppress(OSError):  # Opened now, because Landlock forbids it later.
            reset = os.open("/proc/self/clear_refs", os.O_WRONLY)
            os.set_inheritable(reset, True)
            os.environ[PEAK_RESET_VARIABLE] = str(reset)
        landlock.restrict(scratch, needs, secrets)

    def is_suspended(self, pid: int) -> bool:
        return _status(pid)[:1] == ["T"]

    def kill_family(self, worker: int, has_ended: bool) -> None:
        super().kill_family(worker, has_ended)
        with suppress(ChildProcessError):
            while True:
                for pid in self.descendants(os.getpid()):
                    with suppress(OSError):
                        os.kill(pid, signal.SIGKILL)
                os.wait()
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass


def _children(pid: int) -> list[int]:
    if not os.path.exists("/proc/thread-self/children"):  # Not every kernel is built with it.
        everyone = (int(name) for name in os.listdir("/proc") if name.isdigit())
        return [other for other in everyone if _status(other)[1:2] == [str(pid)]]
    children: list[int] = []
    with suppress(OSError):
        for task in os.listdir(f"/proc/{pid}/task"):
            children += map(int, read(f"/proc/{pid}/task/{task}/children").split())
    return children


def _status(pid: int) -> list[str]:
    """Return the fields of /proc/PID/stat after the name: the state, the parent and so on."""
    return read(f"/proc/{pid}/stat").rpartition(")")[2].split()


def kilobytes(path: str, name: str) -> int:
    """Read a field such as `VmHWM: 12 kB`, and return it in bytes."""
    return int(_field(path, name).removesuffix("kB") or 0) * 1024


def _field(path: str, name: str) -> str:
    for line in read(path).split("\n"):
        key, _, value = line.partition(":")
        if key.strip() == name:
            return value.strip()
    return ""


def read(path: str) -> str:
    with suppress(OSError), open(path, "rb") as file:
        return file.read().decode(errors="replace")
    return ""
