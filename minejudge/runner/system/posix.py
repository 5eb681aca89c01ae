"""macOS and other Unixes: a keeper process, process groups and resource limits."""

import os
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from minejudge.runner.system.portable import Portable


class Posix(Portable):
    def stop(self, child: int, worker: int | None) -> None:
        if worker:
            _signal_group(worker, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGTERM)
            os.kill(child, signal.SIGCONT)

    def freeze(self, worker: int, frozen: bool) -> None:
        _signal_group(worker, signal.SIGSTOP if frozen else signal.SIGCONT)

    def follow(self, judge: int, scratch: str) -> None:
        """Fork. The new process returns and is the worker; this one stays behind as its keeper.

        The keeper runs no code of the solution's, so it can clean up even when the judge is killed
        and the worker is stuck in C with every signal blocked.
        """
        wakers = {signal.SIGCHLD, signal.SIGTERM, signal.SIGALRM}
        for waker in wakers:
            signal.signal(waker, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_BLOCK, wakers)
        set_limit(resource.RLIMIT_CORE, 0)
        if worker := os.fork():
            self._keep(worker, judge, scratch, wakers)
        os.setpgid(0, 0)
        for waker in wakers:
            signal.signal(waker, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, wakers)

    def _keep(self, worker: int, judge: int, scratch: str, wakers: set[signal.Signals]) -> NoReturn:
        os.closerange(0, 2)
        signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
        ended = status = 0
        while not ended and os.getppid() == judge and signal.sigwait(wakers) != signal.SIGTERM:
            ended, status = os.waitpid(worker, os.WNOHANG)
        _signal_group(worker, signal.SIGKILL)
        if not ended:
            os.kill(worker, signal.SIGKILL)
        self._reap()
        if os.getppid() != judge:
            import shutil

            shutil.rmtree(scratch, ignore_errors=True)
        if os.WIFSIGNALED(status):  # End as the worker did, for the judge to see.
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
            with suppress(OSError):
                signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
            os.kill(os.getpid(), os.WTERMSIG(status))
        os._exit(os.WEXITSTATUS(status))

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            os.wait()

    def after_fork(self, action: Callable[[], None]) -> None:
        os.register_at_fork(after_in_child=action)

    def confine(self, scratch: str, memory: int, output: int) -> None:
        # Loose backstops only, as libraries reserve far more than they use. The judge polls.
        set_limit(resource.RLIMIT_DATA, 2 * memory + 2**31)
        set_limit(resource.RLIMIT_FSIZE, 16 * output)

    def peak(self) -> int:
        # A process inherits this figure through exec, but the worker began with a fork.
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def set_limit(which: int, value: int) -> bool:
    """Set a resource limit, and say whether the system took it."""
    try:
        resource.setrlimit(which, (value, value))
    except (ValueError, OSError, OverflowError):
        return False
    return True


def _signal_group(leader: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)
