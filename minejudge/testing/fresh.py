"""Lists that the pytest plug-in puts back as they were, before every test.

pytest hands the same parameter to several tests, and most solutions change the board that they get.
"""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class _Restorable(list[T]):
    original: Callable[[], list[T]]

    def __reduce__(self) -> tuple[type[list[T]], tuple[list[T]]]:
        """A copy or a pickle is a plain list."""
        return list, (list(self),)


_IN_USE: WeakValueDictionary[int, _Restorable[Any]] = WeakValueDictionary()


def kept_fresh(make: Callable[[], list[T]]) -> list[T]:
    made = _Restorable(make())
    made.original, _IN_USE[id(made)] = make, made
    return made


def restore_all() -> None:
    for restorable in list(_IN_USE.values()):
        restorable[:] = restorable.original()
