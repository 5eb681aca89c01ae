"""The Python 2 habits that old solutions still have."""

import importlib
import itertools
import re
import sys
from collections.abc import Iterator

_PRINT = re.compile(r"(?m)(^[ \t]*|[:;][ \t]*)print\b[ \t]*+(?:>>[^,\n]*,[ \t]*+)?(?=[^\s(=.#])")
_EXCEPT = re.compile(r"(?m)^([ \t]*except [\w.]+), *(\w+):")
_MODULES = {"Queue": "queue", "StringIO": "io", "cStringIO": "io"}


class _Printer:
    """`print x, y` becomes an assignment, which like the statement needs no closing bracket."""

    def __setattr__(self, name: str, value: object) -> None:
        print(*value if isinstance(value, tuple) else [value])


def readings(text: str) -> Iterator[str]:
    """The text, then other ways to read it if it does not parse. Each keeps the lines in place."""
    yield text
    text = text.replace("\u00a0", " ").replace("\u3000", "  ").replace("\u200b", "")
    text = _PRINT.sub(r"\1__print__.line = ", text)
    text = _EXCEPT.sub(r"\1 as \2:", text).replace("<>", "!=")
    yield text.expandtabs(8)
    if "\t" in text:
        yield text.expandtabs(4)


def install(names: dict[str, object], source: str) -> None:
    lazy = {"izip": zip, "imap": map, "ifilter": filter}
    names.update(lazy, xrange=range, raw_input=input, long=int, unichr=chr)
    names.update(unicode=str, basestring=str, __print__=_Printer())
    vars(itertools).update(lazy)
    vars(sys)["maxint"] = sys.maxsize
    for old, new in _MODULES.items():
        if f"import {old}" in source or f"from {old} " in source:
            sys.modules[old] = importlib.import_module(new)
