"""The cures for mistakes of structure, where every line may be sound but the whole is not."""

from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from minejudge.editing.edits.placement import is_the_solution
from minejudge.editing.file import Cost, Edit, File, Splices, cure
from minejudge.editing.scopes import names_of
from minejudge.kata.mistakes import MistakeKind
from minejudge.syntax import expressions, grammar
from minejudge.syntax.trees import (
    Splice,
    ancestors,
    field,
    quote,
    replacing,
    spliced,
    swapping,
    text_of,
    walk,
)

_QUEUEING = (
    *("append", "appendleft", "put", "add", "addLast", "offer"),
    *("push", "push_back", "emplace", "emplace_back"),
)


def _counted(statement: Node) -> Node | None:
    """Return the variable that a statement adds to, as `mines` in `mines += 1`."""
    value = expressions.expression_in(statement)
    if not value or not (grammar.changed_by(value) and statement.type == "expression_statement"):
        return None
    target = grammar.parts(value)[0]
    is_a_sum = text_of(field(value, "right")).replace(" ", "") in (f"{text_of(target)}+1", "1")
    adds = is_a_sum or grammar.operator_of(value) in ("++", "+=")
    return target if adds and target.type not in grammar.INDEXINGS else None


def _counts(file: File) -> Iterator[tuple[Node, str, Node]]:
    """Yield each statement that may count mines, its variable, and the loop over the neighbours.

    That is the outermost `for` round the statement in which the count is not yet used.
    """
    for statement in file.statements:
        if name := text_of(_counted(statement)):
            loops = [node for node in ancestors(statement) if node in file.statements]
            loops = [node for node in loops if node.type in grammar.LOOPS - grammar.WHILES]
            unused = [loop for loop in loops if _uses(name, loop) == _uses(name, statement)]
            yield from ((statement, name, loop) for loop in unused[-1:])


def _uses(name: str, *places: Node) -> set[Node]:
    return {node for node in walk(*places) if node.is_named and text_of(node) == name}


def _run_of(file: File, statement: Node) -> list[Node]:
    return next(body for body in file.bodies if statement in body)


def count_resets(file: File) -> Iterator[Edit]:
    """Set the count to 0 before the loop over the neighbours, where nothing before it does."""
    for _, name, loop in _counts(file):
        rounds = grammar.LOOPS | grammar.FUNCTIONS
        scope = next(node for node in ancestors(loop) if node.type in rounds)
        targets = (target for target, _ in expressions.initial_values(list(walk(scope))))
        if not _uses(name, *(one for one in targets if one.start_byte < loop.start_byte)):
            mistake = MistakeKind.COUNT_NOT_RESET.described(name=f"`{name}`")
            yield cure(Cost.OBVIOUS, mistake, file.before(loop, f"{name} = 0{file.dialect.end}"))


def loop_splits(file: File) -> Iterator[Edit]:
    """Split a loop that counts and floods into one that counts, and one that floods after it."""
    for counting, name, loop in _counts(file):
        inner = [node for node in walk(loop) if node in file.statements]
        for going in [node for node in inner if _goes_on(node)][:1]:
            only_count = _without(file, going, counting)
            start, text = loop.start_byte, text_of(loop)
            only_flood = (
                Splice(max(0, one.start - start), one.end - start, one.text)
                for one in _without(file, counting, going)
            )
            flood = spliced(text, only_flood).replace("\n" + file.indent(loop), "\n")
            code = file.when(f"{name} {file.dialect.equal} 0", flood)
            mistake, run = MistakeKind.FLOODS_WHILE_COUNTING.described(), _run_of(file, loop)
            for place in reversed(run[run.index(loop) :]):
                if place.type not in grammar.JUMPS:
                    yield cure(Cost.LIKELY, mistake, only_count, file.after(place, code))


def _goes_on(statement: Node) -> bool:
    """Whether a statement recurses, or adds to a queue."""
    call, function = expressions.expression_in(statement), grammar.function_of(statement)
    if not call or not function or call.type not in grammar.CALLS:
        return False
    return grammar.callee(call)[1] in (*_QUEUEING, grammar.name_of(function))


def _without(file: File, unwanted: Node, kept: Node) -> Splices:
    """Remove a statement, with as much of what is round it as does not hold another statement."""
    holders = set(ancestors(kept))
    *_, top = takewhile(lambda node: node not in holders, (unwanted, *ancestors(unwanted)))
    owner = top.parent or top
    if owner.type not in grammar.BRANCHES:
        return file.removing(top)
    if top != field(owner, "consequence"):
        *_, before = (n for n in owner.children if n.end_byte <= top.start_byte and n.is_named)
        return (Splice(before.end_byte, top.end_byte, ""),)
    other = grammar.bodies(owner)[1]
    if other.type in grammar.BRANCHES:
        return (Splice(owner.children[0].end_byte, other.children[0].end_byte, ""),)
    return replacing(unwanted, f"continue{file.dialect.end}")


def click_swaps(file: File) -> Iterator[Edit]:
    """Read the click the other way round, wherever the solution's function takes it apart."""
    mistake = MistakeKind.CLICK_SWAPPED.described()
    for function in filter(is_the_solution, file.all(grammar.FUNCTIONS)):
        for click in names_of(file).parameters(function)[1:2]:
            other = {f"{click}[0]": f"{click}[1]", f"{click}[1]": f"{click}[0]"}
            picks = [node for node in file.all(grammar.INDEXINGS) if text_of(node) in other]
            splices = [replacing(node, other[text_of(node)]) for node in picks]
            for target, value in expressions.initial_values(list(walk(function))):
                if text_of(value) == click and len(grammar.parts(target)) == 2:
                    splices.append(swapping(*grammar.parts(target)))
            yield cure(Cost.LIKELY, mistake, *splices)


def unjoined_rows(file: File) -> Iterator[Edit]:
    """Leave a row as a list of cells, where it is joined into one string."""
    for call in file.all(grammar.CALLS):
        method, given = grammar.callee(call)[1], expressions.arguments_of(call)
        if method == "join" and len(given) == 1:
            mistake = MistakeKind.ROWS_AS_STRINGS.described(code=quote(call))
            joiner = field(call, "function") or call
            if text_of(given[0]) in ('""', "''"):
                yield cure(Cost.OBVIOUS, mistake, replacing(call, text_of(joiner.children[0])))
            elif text_of(joiner)[:2] in ('""', "''"):
                yield cure(Cost.OBVIOUS, mistake, replacing(joiner, "list"))


KINDS = (count_resets, loop_splits, unjoined_rows, click_swaps)
