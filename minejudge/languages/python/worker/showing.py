"""Formatting a value for the tape, without running any of the solution's code.

So a value is read through the methods of its built-in base class, and never through its own.
"""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any

MAX_ITEMS = 40
LONGEST_VALUE = 600
DEEPEST_VALUE = 4
_PLAIN = {int, bool, float, complex, range, type(None)}
_TEXTS: tuple[Any, ...] = (str, bytes, bytearray)
_BRACKETS: dict[Any, str] = {list: "[]", deque: "[]", tuple: "()"}
_BRACKETS |= dict.fromkeys((set, frozenset, dict), "{}")
_LIBRARIES = ("builtins", "functools", "itertools", "threading", "typing")


def shown(value: Any) -> str:
    """Format a value. One with no data, such as a function, gives no text."""
    try:
        return " ".join(_short(value, 0)[:LONGEST_VALUE].split())
    except (ValueError, RuntimeError):  # A huge int, or a container that another thread changed.
        return ""


def members(value: Any) -> dict[str, Any]:
    """Return an object's own data, passing over its properties and any `__getattr__`."""
    found: dict[str, Any] = {}
    for base in type(value).__mro__[:-1]:
        for name, slot in vars(base).items():
            if name == "__dict__" and isinstance(slot, GetSetDescriptorType | MemberDescriptorType):
                found |= slot.__get__(value)
            elif isinstance(slot, MemberDescriptorType) and "__slots__" in vars(base):
                with suppress(AttributeError):
                    found[name] = slot.__get__(value)
    return found


def _short(value: Any, depth: int) -> str:
    kind: Any = type(value)
    if kind in _PLAIN:
        return repr(value)
    if kind in _TEXTS:
        return repr(value[:LONGEST_VALUE])
    if depth > DEEPEST_VALUE:
        return "..."
    for base, brackets in _BRACKETS.items():
        if issubclass(kind, base):
            return brackets[0] + _contents(value, base, depth + 1) + brackets[1]
    for base in (int, float, *_TEXTS):
        if issubclass(kind, base):
            return str(base.__repr__(value))
    if kind.__module__ == "numpy":
        return "" if getattr(value, "dtype", "O") == "O" else str(value)
    if kind.__module__ == "queue":
        return _short(members(value).get("queue"), depth)
    if callable(value) or kind.__module__ in _LIBRARIES:
        return ""
    public = [item for item in members(value).items() if not item[0].startswith("__")]
    named = (f"{name}={_short(member, depth + 1)}" for name, member in public[:MAX_ITEMS])
    return f"({', '.join(named)})"


def _contents(container: Any, base: Any, depth: int) -> str:
    items, length = _first_items(base.__iter__(container), depth), base.__len__(container)
    if base is dict:
        pairs = zip(items, _first_items(dict.values(container), depth), strict=False)
        items = [f"{key}: {item}" for key, item in pairs]
    return ", ".join(items + [f"... {length} in all"] * (length > MAX_ITEMS))


def _first_items(items: Iterable[Any], depth: int) -> list[str]:
    """Format only the items that can be shown, so that a large value does not slow every step."""
    texts, room = [], LONGEST_VALUE
    for item in islice(items, MAX_ITEMS):
        kind = type(item)  # Most items are numbers or pairs of them, for which `repr` is quickest.
        is_flat = (
            kind in (tuple, list) and len(item) <= MAX_ITEMS and _PLAIN.issuperset(map(type, item))
        )
        texts.append(repr(item) if is_flat or kind in _PLAIN else _short(item, depth))
        if (room := room - len(texts[-1])) < 0:
            break
    return texts
