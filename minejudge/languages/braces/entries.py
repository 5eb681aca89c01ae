"""The definitions of `updateBoard` in a file, and which of them is the solution."""

import re
from typing import NamedTuple

from minejudge.languages.braces.blocks import masked
from minejudge.runner.outcome import cannot_load

MOST_ENTRIES = 50
_NAME = r"update_?[bB]oard"
_DEFINITION = re.compile(
    rf"""(?<![\w$])(?:(?P<qualifier>\w++)::)?(?P<name>{_NAME})\s*+
    (?:(?::[^=;{{}}()]{{0,80}}+)?[=:]\s*+(?:function\s*+\w*+\s*+)?)?   # updateBoard = function
    \((?P<parameters>[^(){{}};]{{1,400}}+)\)
    (?:[\s\w:<>\[\],|&.]|->){{0,120}}+(?P<body>\{{|=>\s*+\{{?)""",
    re.VERBOSE,
)
_HEADER = re.compile(r"\b(class|struct|namespace|enum|interface|record)\s+([\w:]+)[^;{}()]*$")
_DOES_NOTHING = re.compile(r"\s*(?:throw\b[^;{}]*|return\s*(?:null|\{\s*\}|\[\s*\])?)?[\s;]*\}")


class Scope(NamedTuple):
    kind: str  # `class`, `namespace` and so on; or "" for any other pair of braces.
    name: str
    start: int  # Just past its opening brace.


class Entry(NamedTuple):
    name: str
    line: int
    scopes: tuple[Scope, ...]  # The outermost first.
    is_stub: bool

    @property
    def owners(self) -> list[str]:
        return [scope.name for scope in self.scopes if scope.name]

    @property
    def is_method(self) -> bool:
        return bool(self.scopes) and self.scopes[-1].kind not in ("", "namespace")

    @property
    def label(self) -> str:
        return f"{'.'.join([*self.owners, self.name])} (line {self.line})"


def entries_in(text: str) -> list[Entry]:
    """Those that take two arguments. One that takes more is a helper of the same name."""
    code = masked(text)
    entries: list[Entry] = []
    for found in _DEFINITION.finditer(code):
        if _count_parameters(found["parameters"]) == 2 and len(entries) < MOST_ENTRIES:
            scopes = _scopes_at(code, found.start())
            if found["qualifier"]:
                scopes.append(Scope("class", found["qualifier"], found.start()))
            line = code.count("\n", 0, found.start()) + 1
            is_stub = bool(_DOES_NOTHING.match(code, found.end()))
            entries.append(Entry(found["name"], line, tuple(scopes), is_stub))
    return entries


def _count_parameters(parameters: str) -> int:
    while (plainer := re.sub(r"<[^<>]*>|\[[^\[\]]*\]", "", parameters)) != parameters:
        parameters = plainer
    return sum("=" not in each for each in parameters.rstrip(", \n").split(","))


def _scopes_at(code: str, place: int) -> list[Scope]:
    opened: list[int] = []
    for brace in re.finditer(r"[{}]", code[:place]):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            opened.pop()
    scopes = []
    for at in opened[-20:]:
        headers = re.split(r"(?=\b(?:class|struct|namespace)\s)", code[max(0, at - 200) : at])
        header = _HEADER.search(headers[-1])
        scopes.append(
            Scope(header[1], header[2].rstrip(":"), at + 1) if header else Scope("", "", at + 1)
        )
    return scopes


def choose(entries: list[Entry], pick: str | None) -> Entry:
    """That of `Solution`, else the last. A stub comes after all the others."""
    if pick and pick.isdecimal():
        entries = [entry for entry in entries if entry.line >= int(pick[:9])][:1]
    elif pick:
        entries = [
            entry for entry in entries if pick.partition(".")[0] in (*entry.owners, entry.name)
        ]
    if not entries and pick:
        raise cannot_load(f"the file has no updateBoard that ::{pick} could stand for")
    if not entries:
        raise cannot_load("no solution yet: define updateBoard(board, click), as on LeetCode")
    chosen = min(reversed(entries), key=lambda e: (e.is_stub, e.owners[-1:] != ["Solution"]))
    if chosen.is_stub:
        raise cannot_load(f"no solution yet: {chosen.name} is a stub")
    return chosen
