"""Edits that add a missing check, or a missing mark, out of what the file has elsewhere."""

import ast
import textwrap
from collections.abc import Iterator

from minejudge.repairing.python.file import Edit, File, edit
from minejudge.repairing.python.names import pairs, pairs_in_view


def _grids(file: File) -> list[str]:
    """What the file indexes twice, the most used first."""
    inner = [
        each.value for each in file.all(ast.Subscript) if isinstance(each.value, ast.Subscript)
    ]
    names = [file.of(each.value) for each in inner]
    return sorted(dict.fromkeys(names), key=lambda name: -names.count(name))


def _uses_of_pairs(file: File) -> Iterator[tuple[ast.stmt, str, str]]:
    """Each statement, with each row and column that its own line uses."""
    found: dict[tuple[ast.stmt, str, str], None] = {}
    for row, col in pairs(file):
        statement = next(each for each in file.ancestors(row) if isinstance(each, ast.stmt))
        if file.functions_round(statement) and not isinstance(getattr(row, "ctx", 0), ast.Store):
            found[statement, file.of(row), file.of(col)] = None
    yield from found


def lower_bounds(file: File) -> Iterator[Edit]:
    """Half of a bounds check is there. Complete one, or all of those in a condition."""
    for node in [*file.all(ast.BoolOp), *file.all(ast.Compare)]:
        splices = []
        for each in node.values if isinstance(node, ast.BoolOp) else [node]:
            match each:
                case ast.Compare(left=index, ops=[ast.Lt() | ast.LtE()]) if not isinstance(
                    index, ast.Constant
                ):
                    splices.append(file.replacing(each, f"0 <= {file.of(each)}"))
                case ast.Compare(left=index, ops=[ast.Gt() | ast.GtE() | ast.Eq()]) if isinstance(
                    file.parent(each), ast.BoolOp
                ):
                    if isinstance(getattr(file.parent(each), "op", None), ast.Or):
                        splices.append(
                            file.replacing(each, f"{file.of(index)} < 0 or {file.of(each)}")
                        )
        if splices:
            yield edit(0.8, *splices)


def guards(file: File) -> Iterator[Edit]:
    """A statement that uses a cell is only for cells on the board, or for hidden ones."""
    conditions = [file.of(each.test) for each in file.all(ast.If)]
    conditions += [
        " and ".join(map(file.of, each.values[:-1]))
        for each in file.all(ast.BoolOp)
        if isinstance(each.op, ast.And)
    ]
    empty = f"{file.quote}E{file.quote}"
    for statement, row, col in _uses_of_pairs(file):
        tests = [(1.3, each) for each in dict.fromkeys(conditions) if row in each and col in each]
        for grid in _grids(file)[:1]:
            tests.append((1.45, f"{grid}[{row}][{col}] == {empty}"))
            tests.append((1.8, f"0 <= {row} < len({grid}) and 0 <= {col} < len({grid}[0])"))
        for cost, test in tests:
            if isinstance(statement, ast.If):
                own = file.of(statement.test)
                yield edit(cost, file.replacing(statement.test, f"{test} and {own}"))
                yield edit(cost, file.replacing(statement.test, f"{own} and {test}"))
            elif file.owns_its_lines(statement):
                code = textwrap.indent(file.block(statement), file.step)
                yield edit(cost + 0.05, file.rewriting(statement, f"if {test}:\n{code}"))
    for comprehension in file.all(ast.comprehension):
        names = [file.of(each) for each in getattr(comprehension.target, "elts", [])]
        if len(names) == 2 and (grids := _grids(file)):
            last = [comprehension.iter, *comprehension.ifs][-1]
            word, cell = "and" if comprehension.ifs else "if", f"{grids[0]}[{names[0]}][{names[1]}]"
            yield edit(1.6, file.replacing(last, f"{file.of(last)} {word} {cell} == {empty}"))


def early_exits(file: File) -> Iterator[Edit]:
    """A function or a loop first turns away the cells that are open already."""
    for node in (n for n in file.nodes if isinstance(n, ast.FunctionDef | ast.While | ast.For)):
        jump = "return" if isinstance(node, ast.FunctionDef) else "continue"
        for first in filter(file.owns_its_lines, node.body[:2]):
            for grid in _grids(file)[:1]:
                for row, col in pairs_in_view(file, first):
                    test = f"{grid}[{row}][{col}] != {file.quote}E{file.quote}"
                    cost = 1.4 if first is node.body[0] else 1.5
                    yield edit(cost, file.before(first, f"if {test}:\n{file.step}{jump}"))


def marks(file: File) -> Iterator[Edit]:
    """What the file does to mark one cell, it does for another too: as that is queued, say."""
    marking = []
    for statement, row, col in _uses_of_pairs(file):
        stores = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)
        if stores or ".add(" in file.of(statement).partition("\n")[0]:
            marking.append((file.of(statement), row, col))
    for statement, row, col in _uses_of_pairs(file):
        if isinstance(statement, ast.Expr) and file.owns_its_lines(statement):
            for code, old_row, old_col in marking:
                moved = code.replace(f"[{old_row}][{old_col}]", f"[{row}][{col}]")
                moved = moved.replace(f"({old_row}, {old_col})", f"({row}, {col})")
                yield edit(1.25, file.before(statement, moved))


KINDS = (lower_bounds, guards, early_exits, marks)
