"""Processes, memory and guards on each system. Each class adds to the one it falls back on.

MINEJUDGE_SYSTEM=posix or =portable picks a fallback, which is how the tests reach them on Linux.
"""

import os
import sys

from minejudge.runner.system.portable import Portable


def _choose() -> Portable:
    wanted = os.environ.get("MINEJUDGE_SYSTEM")
    if sys.platform == "win32" or wanted == "portable":
        return Portable()
    if sys.platform != "linux" or wanted == "posix":
        from minejudge.runner.system.posix import Posix

        return Posix()
    from minejudge.runner.system.linux import Linux

    return Linux()


system = _choose()
