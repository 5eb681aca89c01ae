"""Edits that add a missing check or a missing write, modelled on the rest of the file."""

from collections.abc import Iterator

from tree_sitter import Node

from minejudge.editing.edits.constants import is_for_a_mine
from minejudge.editing.file import Cost, Edit, File, edit
from minejudge.editing.scopes import VALUE, names_of
from minejudge.syntax import expressions, grammar
from minejudge.syntax.expressions import BOTH, EITHER, operands, sign_of, signs
from minejudge.syntax.trees import ancestors, field, inserting, replacing, text_of


def _uses_of_pairs(file: File) -> list[tuple[Node, str, str]]:
    """List each statement with each row and column that its own line uses."""
    names, found = names_of(file), []
    for row, col in names.pairs:
        if (statement := file.statement_of(row)) and row not in names.bindings:
            found.append((statement, text_of(row), text_of(col)))
    return list(dict.fromkeys(found))


def _tests(file: File) -> Iterator[tuple[list[Node], bool]]:
    """Yield the parts of each condition, and whether they must all hold."""
    for node in expressions.conditions(file.nodes):
        yield operands(node), sign_of(node) in BOTH
    for test in filter(None, map(expressions.test_of, file.nodes)):
        if sign_of(test) not in BOTH + EITHER:
            yield from (([test], must_hold) for must_hold in (True, False))


def lower_bounds(file: File) -> Iterator[Edit]:
    """Add the missing `>= 0` to a bounds check, or to all the checks in one condition."""
    for parts, must_all_hold in _tests(file):
        splices = []
        for part in parts:
            for index, sign, _ in signs(part) if len(list(signs(part))) == 1 else ():
                is_upper = sign.type in (("<", "<=") if must_all_hold else (">", ">=", "=="))
                if is_upper and index.type not in grammar.NUMBERS and "[" not in text_of(index)[:1]:
                    lower = f"{text_of(index)} < 0 {file.dialect.either} "
                    if must_all_hold:
                        lower = f"{text_of(index)} >= 0 && " if file.dialect.has_braces else "0 <= "
                    if not _is_there(lower, part):
                        splices.append(inserting(part.start_byte, lower))
        why = "nothing stops an index from going below zero"
        yield from (edit(Cost.LIKELY, why, splice) for splice in splices)
        yield edit(Cost.LIKELY + Cost.NUDGE, why, *splices)


def _is_there(check: str, part: Node) -> bool:
    """Whether a condition already has this check. A second copy would only hide the real fault."""
    tests = (
        ancestor
        for ancestor in ancestors(part)
        if ancestor.type in grammar.BINARIES | grammar.BRACKETS
    )
    words = check.split()[:3]
    return len(words) == 3 and any(
        "".join(words) in text_of(test).replace(" ", "") for test in tests
    )


def upper_bounds(file: File) -> Iterator[Edit]:
    """Add the missing upper half to a bounds check."""
    dialect, compared = (
        file.dialect,
        {text_of(right) for node in file.nodes for _, _, right in signs(node)},
    )
    for parts, must_all_hold in _tests(file):
        word, sign = (dialect.both, "<") if must_all_hold else (dialect.either, ">=")
        for part in parts:
            index = _bounded_below(part, must_all_hold)
            why = f"nothing stops `{index}` from going past the edge of the board"
            for rank, size in enumerate(_sizes(file, part, compared) if index else ()):
                added = inserting(part.end_byte, f" {word} {index} {sign} {size}")
                yield edit(Cost.PLAUSIBLE + rank * Cost.NUDGE, why, added)


def _bounded_below(test: Node, must_hold: bool) -> str | None:
    """Return the index that a test compares with 0, if it does only that."""
    match [(text_of(left), sign.type, text_of(right)) for left, sign, right in signs(test)]:
        case [(index, sign, "0")] if sign == (">=" if must_hold else "<"):
            return index
        case [("0", "<=", index)]:
            return index
    return None


def _sizes(file: File, place: Node, compared: set[str]) -> list[str]:
    """List what may be the board's number of rows or columns, as it is written at a place."""
    names, grid = names_of(file), names_of(file).grid_at(place)
    named = [
        n
        for n in names.in_view(place)
        if not names.role(n) or (n in compared and names.role(n) == VALUE)
    ]
    return named + [
        file.dialect.size.format(rows) for rows in ([grid, f"{grid}[0]"] if grid else [])
    ]


def guards(file: File) -> Iterator[Edit]:
    """Run a statement only for a cell that is on the board, or only for a hidden one."""
    names, dialect = names_of(file), file.dialect
    known = [text_of(expressions.test_of(node)) for node in file.all("if_statement")]
    for parts, must_all_hold in _tests(file):
        known += [f" {dialect.both} ".join(map(text_of, parts[:-1]))] if must_all_hold else []
    for statement, row, col in _uses_of_pairs(file):
        why = f"nothing checks the cell ({row}, {col}) before it is used here"
        tests = [
            (Cost.POSSIBLE, why, test)
            for test in dict.fromkeys(known)
            if row in test and col in test
        ]
        if grid := names.grid_at(statement):
            why = f"it goes on to the cell ({row}, {col}) even if that is not hidden and empty"
            tests.append(
                (
                    Cost.POSSIBLE - Cost.NUDGE,
                    why,
                    f"{grid}[{row}][{col}] {dialect.equal} {file.symbol('E')}",
                )
            )
            why = f"the cell ({row}, {col}) may be off the board"
            tests.append((Cost.FAR_FETCHED, why, _inside(file, grid, row, col)))
        own = expressions.test_of(statement) if statement.type == "if_statement" else None
        for cost, why, test in tests:
            if own and test not in text_of(own):
                old = expressions.bracketed(own) if sign_of(own) in EITHER else text_of(own)
                yield edit(cost, why, replacing(own, f"{test} {dialect.both} {old}"))
                yield edit(cost, why, replacing(own, f"{old} {dialect.both} {test}"))
            elif not own and statement.type not in grammar.DECLARATIONS:
                yield edit(
                    cost + 2 * Cost.NUDGE,
                    why,
                    file.rewriting([statement], file.when(test, file.block(statement))),
                )


def _inside(file: File, grid: str, row: str, col: str) -> str:
    form = "{0} >= 0 && {0} < {1}" if file.dialect.has_braces else "0 <= {0} < {1}"
    rows, cols = map(file.dialect.size.format, [grid, f"{grid}[0]"])
    return f"{form.format(row, rows)} {file.dialect.both} {form.format(col, cols)}"


def early_exits(file: File) -> Iterator[Edit]:
    """Make a function or a loop skip the cells that are open already."""
    names, dialect = names_of(file), file.dialect
    for node in file.all(grammar.FUNCTIONS, grammar.LOOPS):
        jump = ("continue" if node.type in grammar.LOOPS else "return") + dialect.end
        body = grammar.statements_in(field(node, "body") or node)
        for at, first in enumerate(body[:4]):
            grid = names.grid_at(first)
            for row, col in names.pairs_in_view(first) if grid else ():
                why = f"it works on the cell ({row}, {col}) again when that is open already"
                test = f"{grid}[{row}][{col}] {dialect.unequal} {file.symbol('E')}"
                yield edit(
                    Cost.PLAUSIBLE + Cost.NUDGE + Cost.STEP * at,
                    why,
                    file.before(first, file.when(test, jump)),
                )
                own = expressions.test_of(first) if first.type == "if_statement" else None
                if own and row in text_of(own) and col in text_of(own):
                    yield edit(
                        Cost.PLAUSIBLE, why, inserting(own.end_byte, f" {dialect.either} {test}")
                    )


def marks(file: File) -> Iterator[Edit]:
    """Mark a cell as it is queued: with a B, or in the way that the file marks cells elsewhere."""
    names, uses = names_of(file), _uses_of_pairs(file)
    marking = []
    for statement, row, col in uses:
        value = expressions.expression_in(statement) or statement
        adds = value.type in grammar.CALLS and grammar.callee(value)[1] in ("add", "insert")
        if adds or text_of(field(value, "right")) in ("True", "true", "1"):
            marking.append((text_of(statement), row, col))
    for statement, row, col in uses:
        if statement.type != "expression_statement":
            continue
        why = f"the cell ({row}, {col}) is not marked here, so it is queued again and again"
        for code, old_row, old_col in marking:
            moved = code.replace(f"[{old_row}][{old_col}]", f"[{row}][{col}]")
            moved = moved.replace(f"{old_row}, {old_col}", f"{row}, {col}")
            yield edit(Cost.PLAUSIBLE, why, file.before(statement, moved))
        if grid := names.grid_at(statement):
            code = f"{grid}[{row}][{col}] = {file.symbol('B')}{file.dialect.end}"
            yield edit(Cost.POSSIBLE, why, file.before(statement, code))


def writes(file: File) -> Iterator[Edit]:
    """Write the B before a flood, or the X for a clicked mine."""
    names = names_of(file)
    for body in file.bodies:
        for statement in body:
            lacks_its_x = not expressions.mentions(statement.parent, "X")
            is_first_for_a_mine = statement == body[0] and lacks_its_x and is_for_a_mine(statement)
            if not (is_first_for_a_mine or statement.type in grammar.LOOPS):
                continue
            letter, grid = "X" if is_first_for_a_mine else "B", names.grid_at(statement)
            for row, col in names.pairs_in_view(statement) if grid else ():
                code = f"{grid}[{row}][{col}] = {file.symbol(letter)}{file.dialect.end}"
                why = f"nothing writes the cell ({row}, {col}) at this point"
                is_elsewhere = expressions.mentions(grammar.function_of(statement), letter)
                doubts = is_elsewhere + expressions.is_in_a_loop(statement)
                cost = Cost.POSSIBLE + 2 * Cost.STEP * doubts
                yield edit(cost, why, file.before(statement, code))


KINDS = (lower_bounds, upper_bounds, guards, early_exits, marks, writes)
