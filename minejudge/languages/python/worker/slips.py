"""Slips that an exception gives away, said in words. Each has an id that scripts rely on."""

import re
from types import FunctionType, TracebackType
from typing import Any, NamedTuple

from minejudge.languages.python.loading.loader import Module


class Slip(NamedTuple):
    id: str
    words: str
    line: int | None = None  # Where it is not the exception's own.


def slip_behind(error: BaseException, module: Module) -> Slip | None:
    owner = module.entry.value if module.entry.method else None
    methods = {
        name: each for name, each in getattr(owner, "__dict__", {}).items() if callable(each)
    }
    if isinstance(error, NameError) and error.name:
        if error.name in methods:
            return Slip("missing-self", f"{error.name} is a method: call it as self.{error.name}")
        return _misspelt(error.name, _names_in_view(error.__traceback__, module))
    if isinstance(error, AttributeError) and error.name and type(error.obj) is owner:
        return _misspelt(error.name, [*methods, *vars(error.obj)])
    if isinstance(error, TypeError):
        for name, method in methods.items():
            if _lacks_self(method) and re.search(rf"\.{name}\(\) takes ", str(error)):
                words = f"{name} is a method, so its first parameter must be self"
                return Slip("missing-self", words, method.__code__.co_firstlineno)
    return None


def _lacks_self(method: Any) -> bool:
    return isinstance(method, FunctionType) and method.__code__.co_varnames[:1] != ("self",)


def _names_in_view(step: TracebackType | None, module: Module) -> list[str]:
    names = {name for statement in module.statements for name in statement.binds()}
    while step:
        code = step.tb_frame.f_code
        if code.co_filename == module.path:
            names.update(code.co_varnames, code.co_cellvars, code.co_freevars)
        step = step.tb_next
    return sorted(names)


def _misspelt(name: str, known: list[str]) -> Slip | None:
    from difflib import get_close_matches

    by_lower_case = {each.lower(): each for each in known if each != name}
    for close in get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.66):
        if len(name) > 2:
            return Slip("misspelt-name", f"nothing is called {name}: is it {by_lower_case[close]}?")
    return None
