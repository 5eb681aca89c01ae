"""The supervisor where there is no fork. It cannot confine, but the program ends with the judge."""

import os
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

from minejudge.runner.system.portable import Portable
from minejudge.runner.wire import SupervisorArguments


def main() -> None:
    arguments = SupervisorArguments(sys.argv[1:])
    os.write(1, b"started %d\n" % os.getpid())
    program = subprocess.Popen(arguments.command, executable=os.path.abspath(arguments.command[0]))
    threading.Thread(target=_end_with, args=[arguments.number("judge")], daemon=True).start()
    status = program.wait()
    if status < 0:
        os.kill(os.getpid(), -status)
    os._exit(status if status < 2**31 else status - 2**32)


def _end_with(judge: int) -> None:
    with suppress(psutil.Error):
        psutil.Process(judge).wait()
    Portable().stop(os.getpid(), None)
