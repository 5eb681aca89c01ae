"""The supervisor on Unix: it confines the program, starts it, and cleans up after it.

It runs no code of the solution's, so it can clean up even when the judge is killed and the
program is stuck with every signal blocked. Its first line to the judge is `started PID`, or
`failed REASON` if any part of the sandbox could not be set up.
"""

import os
import resource
import signal
import sys
from contextlib import suppress

from minejudge.runner.system import system
from minejudge.runner.wire import SupervisorArguments, escape

WAKERS = (signal.SIGCHLD, signal.SIGTERM, signal.SIGALRM)
LOOK_SECONDS = 0.1


def main() -> None:
    arguments = SupervisorArguments(sys.argv[1:])
    for waker in WAKERS:
        signal.signal(waker, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_BLOCK, WAKERS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    system.adopt_orphans()
    worker = os.fork()
    if worker == 0:
        _become_the_program(arguments)
    os.closerange(0, 2)
    judge, scratch = arguments.number("judge"), os.getcwd()
    status = _watch(worker, judge)
    system.kill_family(worker, has_ended=status is not None)
    if os.getppid() != judge:
        import shutil

        shutil.rmtree(scratch, ignore_errors=True)
    _end_as(status or 0)


def _become_the_program(arguments: SupervisorArguments) -> None:
    """In the forked child: apply the limits and guards, then run the program."""
    try:
        os.setpgid(0, 0)
        _lower(resource.RLIMIT_FSIZE, arguments.number("file-bytes"))
        if sys.platform == "linux":  # macOS accepts this limit on some versions only.
            _lower(resource.RLIMIT_DATA, arguments.number("data-bytes"))
        system.confine(os.getcwd(), arguments.all("need"), arguments.all("secret"))
        if not os.access(arguments.command[0], os.X_OK):
            raise OSError(f"{arguments.command[0]} may not be run")
    except (OSError, ValueError) as error:
        os.write(1, b"failed %b\n" % escape(str(error)))
        os._exit(1)
    os.write(1, b"started %d\n" % os.getpid())
    for waker in WAKERS:
        signal.signal(waker, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, WAKERS)
    try:
        os.execv(arguments.command[0], arguments.command)
    finally:
        os.write(2, escape(f"cannot run {arguments.command[0]}: {sys.exception()}"))
        os._exit(127)


def _lower(which: int, value: int) -> None:
    """Lower a resource limit, unless the system already has it lower."""
    _, hard = resource.getrlimit(which)
    if value and (hard == resource.RLIM_INFINITY or value < hard):
        resource.setrlimit(which, (value, value))


def _watch(worker: int, judge: int) -> int | None:
    """Wait for the program and return its wait status, or None if the judge stops it or dies.

    While the judge is suspended it enforces no limit, so the program is suspended with it.
    """
    signal.setitimer(signal.ITIMER_REAL, LOOK_SECONDS, LOOK_SECONDS)
    suspended = False
    while os.getppid() == judge:
        waker = signal.sigwait(WAKERS)
        if waker == signal.SIGTERM:
            break
        if waker == signal.SIGALRM and system.is_suspended(judge) != suspended:
            suspended = not suspended
            system.freeze(worker, suspended)
            for pid in system.descendants(os.getpid()):  # Some may have left the worker's group.
                with suppress(OSError):
                    os.kill(pid, signal.SIGSTOP if suspended else signal.SIGCONT)
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == worker:
                return ended[1]
    return None


def _end_as(status: int) -> None:
    """Exit with the program's own status or signal, so that the judge can see it."""
    if os.WIFSIGNALED(status):
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        with suppress(OSError):
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))
