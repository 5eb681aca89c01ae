"""The names that LeetCode provides without an import."""

import builtins
import importlib
import re
from collections.abc import Callable
from types import ModuleType
from typing import Any

from minejudge.languages.python.loading import python2

# All public names of these. A later module wins a clash, and a builtin wins them all.
ALWAYS = (
    *("typing", "string", "re", "collections", "heapq", "bisect", "copy", "math", "random"),
    *("itertools", "functools", "operator", "io", "sys", "json"),
)
# Slower to import, so each only when the source mentions it or one of the names beside it.
ON_DEMAND = {
    "array": (),
    "dataclasses": ("dataclass", "field"),
    "datetime": ("date", "timedelta"),
    "decimal": ("Decimal",),
    "enum": ("Enum", "IntEnum", "auto"),
    "fractions": ("Fraction",),
    "os": (),
    "queue": ("Queue", "LifoQueue", "PriorityQueue", "SimpleQueue"),
    "sortedcontainers": ("SortedList", "SortedDict", "SortedSet"),
    "statistics": ("mean", "fmean", "median", "mode", "stdev", "variance"),
    "threading": (),
    "time": (),
}


class _CallableModule(ModuleType):
    """`copy`, `bisect` and `random` each name a module and its function; both uses should work."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        function: Callable[..., Any] = getattr(self, self.__name__)
        return function(*args, **kwargs)


def ready_names(source: str) -> dict[str, object]:
    """Return what a solution's globals hold before its first line runs."""
    words = set(re.findall(r"\w+", source))
    modules = {name: importlib.import_module(name) for name in ALWAYS}
    names: dict[str, object] = {}
    for name, members in ON_DEMAND.items():
        if not words.isdisjoint([name, *members]):
            names[name] = module = importlib.import_module(name)
            names.update({member: getattr(module, member) for member in members})
    for module in modules.values():
        names.update({name: getattr(module, name) for name in words.intersection(_public(module))})
    for name in ("bisect", "copy", "random"):
        modules[name].__class__ = _CallableModule
    python2.install(names, source)
    return {name: value for name, value in (names | modules).items() if not hasattr(builtins, name)}


def imports_for(names: set[str]) -> str:
    """Write one line of imports for those of these names that LeetCode provides."""
    lines = []
    for name in sorted(names - vars(builtins).keys()):
        homes = [home for home, members in ON_DEMAND.items() if name in members]
        homes += [home for home in ALWAYS if name in _public(importlib.import_module(home))]
        if name in ALWAYS or name in ON_DEMAND:
            lines.append(f"import {name}")
        elif homes:
            lines.append(f"from {homes[-1]} import {name}")
    return "; ".join(lines)


def is_provided(name: str) -> bool:
    return hasattr(builtins, name) or bool(imports_for({name}))


def _public(module: ModuleType) -> list[str]:
    return [name for name in getattr(module, "__all__", vars(module)) if name[0] != "_"]
