"""The errors that end in a message: the user's to mend, or the machine's."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Bad usage or a bad file. The message names the file, the place and the cause."""


class NoVerdictError(InputError):
    """Trouble with the machine, the toolchain or the judge. It says nothing about the code."""


@contextmanager
def our_own_trouble() -> Iterator[None]:
    """Whatever goes wrong inside, by no fault of a solution's, costs that one verdict only."""
    try:
        yield
    except InputError as error:
        raise NoVerdictError(str(error)) from None
    except OSError as error:
        raise NoVerdictError(f"this machine failed: {cause_of(error)}") from None
    except Exception as error:
        raise NoVerdictError(f"a fault in minejudge itself ({error!r:.200})") from error


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put the name of a file or case in front of whatever goes wrong inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
    except OSError as error:
        raise InputError(f"{place}: {cause_of(error)}") from None


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
