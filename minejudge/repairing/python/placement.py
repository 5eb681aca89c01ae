"""Edits to whole statements: one that is in the wrong place, ends too soon, is not there,
or does not parse."""

import ast
import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from minejudge.repairing.python.file import Edit, File, Splice, edit
from minejudge.repairing.python.names import in_view

_JUMPS = (ast.Return, ast.Continue, ast.Break)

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


def _movable(file: File) -> Iterator[tuple[list[ast.stmt], int, ast.stmt]]:
    for body in file.bodies:
        for at, node in enumerate(body):
            if file.owns_its_lines(node) and not isinstance(node, ast.FunctionDef):
                yield body, at, node


def _jumps(file: File, node: ast.stmt) -> list[str]:
    returns = ["return", *(f"return {name}" for name in _first_parameter(file, node))]
    return ["continue", "break", *returns] if file.is_in_a_loop(node) else returns


def _first_parameter(file: File, node: ast.AST) -> list[str]:
    parameters = (arg.arg for each in file.functions_round(node)[:1] for arg in each.args.args)
    return [name for name in parameters if name != "self"][:1]


def jumps(file: File) -> Iterator[Edit]:
    for node in file.nodes:
        if isinstance(node, _JUMPS):
            yield from (edit(0.8, file.replacing(node, jump)) for jump in _jumps(file, node))
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Call):
            call = file.of(node.value)
            yield edit(0.6, file.replacing(node, call))
            for name in _first_parameter(file, node):
                yield edit(1.0, file.replacing(node, call), file.after(node, f"return {name}"))
        if isinstance(node, ast.Expr) and file.of(node).startswith("print("):
            yield edit(0.7, file.replacing(node, f"return {file.of(node)[6:-1]}"))
    for body, at, node in _movable(file):
        if at == len(body) - 1 and not isinstance(node, _JUMPS):
            yield from (edit(1.1, file.after(node, jump)) for jump in _jumps(file, node))
            if isinstance(file.parent(node), ast.FunctionDef):
                yield from (edit(1.5, file.after(node, f"return {n}")) for n in in_view(file, node))


def branches(file: File) -> Iterator[Edit]:
    for node in file.all(ast.If):
        at = file.start(node)
        if file.of(node).startswith("elif"):
            yield edit(1.3, Splice(at, at + 2, ""))
        else:
            yield edit(1.2, Splice(at, at, "el"))
            yield edit(1.5, Splice(at, at + 2, "while"))


def indentation(file: File) -> Iterator[Edit]:
    """The statements that end a block belong after it, or those after a block belong in it."""
    for body, at, node in _movable(file):
        for run in [body[at : at + 1], body[at:]]:
            code = "\n".join(map(file.block, run))
            span = Splice(file.removing(node).start, file.removing(run[-1]).end, "")
            if at > 0 and run[-1] is body[-1]:
                outer = file.indent(node).removesuffix(file.step)
                yield edit(1.0, span._replace(text="\n" + textwrap.indent(code, outer)))
            if at > 0 and hasattr(body[at - 1], "body"):
                inner = file.indent(node) + file.step
                yield edit(1.1, span._replace(text="\n" + textwrap.indent(code, inner)))
                if isinstance(body[at - 1], ast.If):
                    otherwise = f"\n{file.indent(node)}else:\n"
                    yield edit(1.5, span._replace(text=otherwise + textwrap.indent(code, inner)))


def moves(file: File) -> Iterator[Edit]:
    """A simple statement goes before or after a neighbour, or into or out of the top of a block."""
    for body, at, node in _movable(file):
        if hasattr(node, "body"):
            continue
        code, gone = file.block(node), file.removing(node)
        earlier = [*body[max(0, at - 4) : at], *list(file.ancestors(node))[:2]]
        for later in body[at + 1 : at + 4]:
            yield edit(1.6, gone, file.after(later, code))
            earlier += getattr(later, "body", [])[:1]
        for other in earlier:
            if isinstance(other, ast.stmt) and file.owns_its_lines(other):
                yield edit(1.5, gone, file.before(other, code))


def removals(file: File) -> Iterator[Edit]:
    for body, _, node in _movable(file):
        if len(body) > 1:
            yield edit(1.4 if isinstance(node, _JUMPS) else 2.1, file.removing(node))


def narrower_try(file: File) -> Iterator[Edit]:
    """A `try` round a loop gives up on all the rest of it. Put it inside."""
    for node in file.all(ast.Try):
        loops, inner = [], node.body
        while len(inner) == 1 and isinstance(inner[0], ast.For):
            loops.append(file.lines[inner[0].lineno - 1].strip())
            inner = inner[0].body
        if loops and node.handlers:
            handlers = "\n".join(file.lines[node.handlers[0].lineno - 1 : node.end_lineno])
            guarded = textwrap.indent("\n".join(map(file.block, inner)), file.step)
            code = f"try:\n{guarded}\n{textwrap.dedent(handlers)}"
            for header in reversed(loops):
                code = f"{header}\n{textwrap.indent(code, file.step)}"
            yield edit(1.0, file.rewriting(node, code))


def sharing(file: File) -> Iterator[Edit]:
    """One object where each row, or each call, needs its own."""
    for node in file.all(ast.BinOp):
        if isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List) and node.left.elts:
            rows = f"[{file.of(node.left.elts[0])} for _ in range({file.of(node.right)})]"
            yield edit(
                0.3 if isinstance(node.left.elts[0], ast.BinOp) else 2, file.replacing(node, rows)
            )
    for assign in file.all(ast.Assign):
        value = file.of(assign.value)
        source = value.removesuffix(".copy()").removesuffix("[:]")
        if source.isidentifier():
            yield edit(1.4, file.replacing(assign.value, f"[row[:] for row in {source}]"))
    for function in file.all(ast.FunctionDef):
        defaults = zip(function.args.args[::-1], function.args.defaults[::-1], strict=False)
        for parameter, default in defaults:
            if not isinstance(default, ast.Constant):
                name = parameter.arg
                fresh = f"if {name} is None:\n{file.step}{name} = {file.of(default)}"
                yield edit(
                    0.3, file.replacing(default, "None"), file.before(function.body[0], fresh)
                )


def fresh_starts(file: File) -> Iterator[Edit]:
    """What is made once, outside any call, is emptied at the start of each."""
    outside = [each for each in file.all(ast.Assign) if not file.functions_round(each)]
    for function in file.all(ast.FunctionDef):
        for assign in outside:
            name = file.of(assign.targets[0])
            is_member = file.parent(assign) is not None
            code = f"self.{file.of(assign)}" if is_member else f"{name}.clear()"
            yield edit(0.9, file.before(function.body[0], code))
    for step in file.all(ast.AugAssign):
        for function in file.functions_round(step)[:1] if isinstance(step.target, ast.Name) else []:
            yield edit(1.0, file.before(function.body[0], f"nonlocal {file.of(step.target)}"))


def taking(file: File) -> Iterator[Edit]:
    """An item that is looked at, where it should be taken out."""
    for node in file.all(ast.Subscript):
        index, items = file.of(node.slice), file.of(node.value)
        if index in ("0", "-1") and isinstance(file.parent(node), ast.Assign):
            for method in ["pop(0)", "popleft()"] if index == "0" else ["pop()"]:
                yield edit(0.8, file.replacing(node, f"{items}.{method}"))
    for one, other in ((a, b) for body in file.bodies for a, b in pairwise(body)):
        if isinstance(one, ast.If) and isinstance(other, ast.If) and file.owns_its_lines(one):
            yield edit(1.7, file.removing(other), file.before(one, file.block(other)))


def broken_lines(file: File) -> Iterator[Edit]:
    blamed = [each.error.line for each in file.blocks if each.error and each.error.line]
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


KINDS = (
    *(jumps, branches, indentation, moves, removals, narrower_try),
    *(sharing, fresh_starts, taking, broken_lines),
)
