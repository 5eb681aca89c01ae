"""The names that LeetCode provides without an import."""

import builtins
import importlib
import re
from collections.abc import Callable
from types import ModuleType
from typing import Any

from minejudge.runner.loading import python2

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
    """What a solution gets in place of the builtins."""
    words = set(re.findall(r"\w+", source))
    modules = {name: importlib.import_module(name) for name in ALWAYS}
    names: dict[str, object] = {}
    for name, members in ON_DEMAND.items():
        if not words.isdisjoint([name, *members]):
            names[name] = module = importlib.import_module(name)
            names.update({member: getattr(module, member) for member in members})
    for module in modules.values():
        public = words.intersection(getattr(module, "__all__", vars(module)))
        names.update({name: getattr(module, name) for name in public if name[0] != "_"})
    for name in ("bisect", "copy", "random"):
        modules[name].__class__ = _CallableModule
    python2.install(names, source)
    return names | modules | vars(builtins)
