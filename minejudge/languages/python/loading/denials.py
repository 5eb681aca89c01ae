"""Which of the judge's guards an exception came from, if any did."""

import errno
import os

from minejudge.runner.sandbox import guards

_IN_FORCE = os.environ.get(guards.VARIABLE, "").split()


def guard_behind(error: BaseException | None) -> str | None:
    for _ in range(5):  # Libraries wrap the error in their own.
        if isinstance(error, OSError) and (guard := _guard(error)):
            return guard
        error = error and (error.__cause__ or error.__context__)
    return None


def _guard(error: OSError) -> str | None:
    if error.errno == errno.EFBIG:
        return "size"
    guard = None
    if error.errno == errno.EACCES and error.filename is None:
        guard = "network"
    elif error.errno in (errno.EACCES, errno.EXDEV):
        guard = "reading" if "reading" in _IN_FORCE else "files"
    elif error.errno == errno.EPERM and error.filename is None:
        guard = "signals"
    return guard if guard in _IN_FORCE else None
