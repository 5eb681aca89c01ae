"""Errors that reach the user as a message, and never as a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Bad usage or a bad file. The message names the file, the place and the cause."""


class NoVerdictError(InputError):
    """Trouble with the machine, the toolchain or the judge. It says nothing about the code."""


@contextmanager
def as_no_verdict() -> Iterator[None]:
    """Turn any error in the block into a NoVerdictError, so that it affects only one solution."""
    try:
        yield
    except InputError as error:
        raise NoVerdictError(str(error)) from None
    except OSError as error:
        raise NoVerdictError(f"this machine failed: {cause_of(error)}") from None
    except Exception as error:
        raise NoVerdictError(f"a fault in minejudge itself ({error!r:.200})") from error


@contextmanager
def errors_about(place: object) -> Iterator[None]:
    """Put the name of a file or a case in front of any error message from the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
    except OSError as error:
        raise InputError(f"{place}: {cause_of(error)}") from None


def cause_of(error: OSError) -> str:
    """Return the system's reason for an error, such as "permission denied"."""
    return (error.strerror or str(error)).lower()
