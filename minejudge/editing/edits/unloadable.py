"""Edits for a file that does not load: a token too few or too many, a wrong name or a wrong
type.
"""

import re
from collections.abc import Iterator

from minejudge.editing import traps
from minejudge.editing.file import Cost, Edit, File, edit
from minejudge.editing.scopes import names_of
from minejudge.syntax import expressions, grammar
from minejudge.syntax.outline import NAMES, entries_in
from minejudge.syntax.trees import Splice, field, flaws, inserting, quote, replacing, text_of, walk

MAX_LINES = 8
_TOKEN = re.compile(rb"\w+|\S")
_CLOSINGS = (")", "]", "}", "):", "'", '"')
_OPENINGS = ("(", "[", "{", ",")
_SIZES = ("length", "length()", "size()", "size")
_NOTHING_YET = {"boolean": "false", "bool": "false", "int": "0", "long": "0", "char": "0"}


def broken_lines(file: File) -> Iterator[tuple[int, bytes]]:
    """Yield the offset and the code of each line with a syntax error, and of the line before it."""
    blamed = [block.error.line for block in file.blocks if block.error and block.error.line][-3:]
    blamed += [
        node.start_point.row + 1 for node in walk(file.root) if node.is_error or node.is_missing
    ][:3]
    lines, start = [], 0
    for number, line in enumerate(file.data.split(b"\n"), 1):
        code = line.partition(b"//" if file.dialect.has_braces else b"#")[0].rstrip()
        lines += [(number, start, code)] if code else []
        start += len(line) + 1
    places = [
        at for wanted in blamed for at, (number, _, _) in enumerate(lines) if number == wanted
    ]
    near = dict.fromkeys(at + step for at in places for step in (0, -1) if at + step >= 0)
    yield from (lines[at][1:] for at in list(near)[:MAX_LINES])


def tokens(file: File) -> Iterator[Edit]:
    """Add or remove one token. In a language with braces, the edit must reduce the parse errors."""
    for change in _tokens(file):
        text = file.applied(change.splices) or ""
        if not file.dialect.has_braces or flaws(file.language.parse(text)) < flaws(file.root):
            yield change


def _tokens(file: File) -> Iterator[Edit]:
    ending = ";" if file.dialect.has_braces else ":"
    for start, code in broken_lines(file):
        for found in _TOKEN.finditer(code):
            is_last = found.end() == len(code)
            for token in (ending, *_CLOSINGS, *_OPENINGS):
                cost = (Cost.CERTAIN if is_last else Cost.OBVIOUS) - Cost.NUDGE * (token == ending)
                spelt = f" {token}" if token in "{}" and is_last else token
                yield edit(cost, f"a `{token}` is missing", inserting(start + found.end(), spelt))
            if found[0] in b"()[]{};":
                gone = Splice(start + found.start(), start + found.end(), "")
                yield edit(Cost.OBVIOUS, f"there is one `{found[0].decode()}` too many", (gone,))
    yield from _braces(file) if file.dialect.has_braces and file.root.has_error else ()


def _braces(file: File) -> Iterator[Edit]:
    """Add or remove a brace where the indentation suggests it. A parser cannot tell the place."""
    filled = list(re.finditer(rb"(?m)^([ \t]*)(\S.*)", file.data))
    for line, following in zip(filled, [*filled[1:], None], strict=True):
        depth, next_depth = len(line[1]), len(following[1]) if following else 0
        closes = bool(following and following[2].startswith(b"}"))
        if depth - next_depth > len(file.step) * closes or not following:
            outer = line[1].decode().removesuffix(file.step)
            yield edit(Cost.CERTAIN, "a `}` is missing", inserting(line.end(), f"\n{outer}}}"))
        if next_depth > depth and not line[2].rstrip().endswith(b"{"):
            yield edit(Cost.CERTAIN, "a `{` is missing", inserting(line.end(), " {"))
        if line[2].strip() == b"}":
            why = "there is one `}` too many"
            yield edit(Cost.OBVIOUS, why, (Splice(line.start() - 1, line.end(), ""),))


def the_solutions_name(file: File) -> Iterator[Edit]:
    names = names_of(file)
    for old, function in names.functions.items() if not entries_in(file.blocks) else ():
        if len(names.parameters(function)) == 2:
            is_plain = not file.dialect.has_braces and function.parent == file.root
            new = "update_board" if is_plain else "updateBoard"
            uses = [
                node
                for node in walk(file.root)
                if node.type in grammar.NAMES and text_of(node) == old
            ]
            why = f"the judge calls `{new}`, and this function is called `{old}`"
            yield edit(Cost.CERTAIN, why, *(replacing(node, new) for node in uses))


def strings_for_characters(file: File) -> Iterator[Edit]:
    """Put every cell's symbol in single quotes, in a language where double ones make a string."""
    if found := list(traps.strings_for_characters(list(walk(file.root)))):
        yield edit(Cost.CERTAIN, found[0].mistake.words, *(trap.edit for trap in found))


def sizes(file: File) -> Iterator[Edit]:
    """Ask for a size in the way that the thing allows: `length`, `length()` or `size()`."""
    uses: dict[str, list[Splice]] = {}
    for node in file.all(grammar.CALLS, grammar.MEMBERS):
        is_called = (
            node.parent
            and node.parent.type in grammar.CALLS
            and node == field(node.parent, "function")
        )
        for written in _SIZES:
            if text_of(node).endswith(f".{written}") and not is_called:
                uses.setdefault(written, []).append(
                    Splice(node.end_byte - len(written), node.end_byte, "")
                )
    for written, places in uses.items():
        why = f"`{written}` is not how to ask for the size of this"
        for other in (other for other in _SIZES if other != written):
            splices = tuple(place._replace(text=other) for place in places)
            cost = Cost.OBVIOUS - Cost.NUDGE * file.dialect.size.endswith(f".{other}")
            yield edit(cost, why, splices)
            yield from (edit(cost + Cost.STEP, why, (splice,)) for splice in splices[:MAX_LINES])


def missing_values(file: File) -> Iterator[Edit]:
    """End a function that promises a number or a truth value with a `return`."""
    for function in file.all("method_declaration", "function_definition"):
        body, value = field(function, "body"), _NOTHING_YET.get(text_of(field(function, "type")))
        if (
            body
            and value
            and not any(part.type == "return_statement" for part in grammar.parts(body))
        ):
            why = f"`{grammar.name_of(function)}` can end without returning its value"
            yield edit(
                Cost.LIKELY,
                why,
                inserting(
                    body.end_byte - 1, f"{file.step}return {value};\n{file.indent(function)}"
                ),
            )


def undeclared_names(file: File) -> Iterator[Edit]:
    """Declare a count that is only assigned, or call a function by the name that it has."""
    names = names_of(file)
    for target, sign, value in expressions.assignments(file.nodes):
        is_unknown = target.type in grammar.NAMES and text_of(target) not in names.in_view(target)
        if is_unknown and sign.type == "=" and value.type in grammar.NUMBERS:
            why = f"{quote(target)} is never declared"
            yield edit(Cost.OBVIOUS, why, inserting(target.start_byte, "int "))
    for call in file.all(grammar.CALLS):
        (owner, called), given = grammar.callee(call), expressions.arguments_of(call)
        for name, function in names.functions.items() if called not in names.functions else ():
            if not owner and len(names.parameters(function)) == len(given) and name not in NAMES:
                why = f"no function is called `{called}`"
                yield edit(
                    Cost.LIKELY, why, replacing(field(call, "name", "function") or call, name)
                )


FOR_TYPE_ERRORS = (undeclared_names, strings_for_characters, sizes, missing_values)
