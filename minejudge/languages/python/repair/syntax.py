"""Edits to a line that does not parse."""

import re
from collections.abc import Iterator

from minejudge.languages.python.repair.file import Edit, File, Splice, edit

_HABITS = {  # Mostly from other languages.
    r"(?<![=!<>+\-])=(?!=)": "==",
    r"=>": ">=",
    r"=<": "<=",
    r"else\s+if": "elif",
    r"&&": "and",
    r"\|\|": "or",
    r"\+\+": " += 1",
    r"[)\]]": "",
    r";$": ":",
}
_CLOSINGS = (":", ")", "]", "):", "'", '"')


def broken_lines(file: File) -> Iterator[Edit]:
    blamed = [each.error.lineno for each in file.statements if each.error and each.error.lineno]
    for number in {near for line in blamed[-5:] for near in (line, line - 1) if near > 0}:
        start, code = file.line_start(number), file.lines[number - 1].partition("#")[0].rstrip()
        end, margin = start + len(code), len(code) - len(code.lstrip())
        yield from (edit(0.3, Splice(end, end, closing)) for closing in _CLOSINGS)
        yield from (edit(0.4, Splice(end - 1, end - 1, closing)) for closing in ")]")
        for pattern, meant in _HABITS.items():
            for found in re.finditer(pattern, code):
                yield edit(0.5, Splice(start + found.start(), start + found.end(), meant))
        for change in (-4, -3, -2, -1, 1, 2, 3, 4):
            yield edit(0.6, Splice(start, start + margin, " " * (margin + change)))


KINDS = (broken_lines,)
