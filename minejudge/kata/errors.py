"""The one error that is the user's to mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Bad usage or a bad file. The message names the file, the place and the cause."""


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put the name of a file or case in front of whatever goes wrong inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except OSError as error:
        raise InputError(f"{place}: {cause_of(error)}") from None


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
