"""Finding the functions in a Python file that may be the solution."""

import ast
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any, NamedTuple

from minejudge.syntax.choosing import by_preference
from minejudge.syntax.outline import NAMES, Block, Entry


class Statement(NamedTuple):
    """A top-level statement of a Python file."""

    tree: ast.stmt
    binds: frozenset[str]  # The global names that it defines or changes. `*` stands for any.
    uses: frozenset[str]  # The names that it takes from outside itself.

    @classmethod
    def of(cls, tree: ast.stmt) -> "Statement":
        return cls(tree, frozenset(_bound_in(tree)), _used_in(tree))

    @property
    def line(self) -> int:
        return self.tree.lineno

    def entries(self) -> list[Entry]:
        """List the definitions of the solution that can be seen without running the statement."""
        owners = (self.tree.name,) if isinstance(self.tree, ast.ClassDef) else ()
        members = self.tree.body if isinstance(self.tree, ast.ClassDef) else [self.tree]
        methods = tuple(
            Block(lines_of(member)[0], lines_of(member)[-1], frozenset([member.name]))
            for member in members
            if owners and isinstance(member, ast.FunctionDef)
        )
        entries = []
        for member in members:
            for name in sorted(set(_bound_in(member)).intersection(NAMES)):
                entry = new_entry(
                    name, member.lineno, owners, lines_of(member), lines_of(self.tree)
                )
                entries.append(_described(entry._replace(methods=methods), member))
        return entries


def new_entry(name: str, line: int, owners: tuple[str, ...], *spans: range) -> Entry:
    """Make an entry. The ranks: update_board, Solution's method, updateBoard, another class's."""
    rank = 0 if name == "update_board" else 2
    if owners:
        rank = 1 if owners[0] == "Solution" else 3
    return Entry(name, line, owners, is_method=bool(owners), rank=rank, spans=spans)


def _described(entry: Entry, definition: ast.stmt) -> Entry:
    """Add to an entry what its parameters and its body show."""
    if not isinstance(definition, ast.FunctionDef):
        return entry
    parameters = [given for given in definition.args.args if given.arg not in ("self", "cls")]
    nodes = (node for statement in definition.body for node in ast.walk(statement))
    is_stub = all(map(does_nothing, definition.body))
    fits = len(parameters) - len(definition.args.defaults) <= 2
    return entry._replace(
        fits=fits,
        takes_two=fits and len(parameters) >= 2,
        is_stub=is_stub,
        is_outline=is_stub or not any(isinstance(n, ast.Call | ast.Subscript) for n in nodes),
    )


def lines_of(tree: ast.stmt) -> range:
    """Return the lines of a statement, its decorators included."""
    first = min(node.lineno for node in [tree, *getattr(tree, "decorator_list", ())])
    return range(first, (tree.end_lineno or first) + 1)


def _used_in(tree: ast.stmt) -> frozenset[str]:
    read: set[str] = set()
    local: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                local.add(name)
            case ast.Name(id=name):
                read.add(name)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                local.add(name)
            case ast.alias() | ast.FunctionDef():
                for inner in node.body if isinstance(node, ast.FunctionDef) else [node]:
                    local.update(_defined_by(inner))
    return frozenset(read - local)


def _defined_by(node: ast.AST) -> Iterator[str]:
    """Yield the names of the functions, classes and imports in a statement."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
        yield from _bound_in(node)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _defined_by(child)


def _bound_in(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
            return
        case ast.alias(name=name, asname=alias):
            yield alias or name.partition(".")[0]
        case (
            ast.Name(id=name, ctx=ast.Store())
            | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
            | ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
        ):
            yield name
    for child in ast.iter_child_nodes(node):
        yield from _bound_in(child)


class Callee(NamedTuple):
    """A function or a class that the file has defined, and that may be the solution."""

    name: str  # The name of the function or the class.
    method: str | None
    value: Any
    statement: Statement

    @property
    def call(self) -> str:
        """The expression that calls it, such as `Solution().updateBoard`."""
        return f"{self.name}().{self.method}" if self.method else self.name

    @property
    def function(self) -> Any:
        return getattr(self.value, self.method) if self.method else self.value

    def as_entry(self) -> Entry:
        """Describe this callee in the terms of `syntax/choosing.py`."""
        name, owners = (self.method, (self.name,)) if self.method else (self.name, ())
        entry = new_entry(name, self.statement.line, owners, lines_of(self.statement.tree))
        return entry._replace(is_stub=self.is_stub())

    def bind(self) -> Callable[[list[list[str]], list[int]], Any]:
        """Return a function of a board and a click. Each call gets a new instance of a class."""
        value, method = self.value, self.method
        if method is None:
            function: Callable[[list[list[str]], list[int]], Any] = value
            return function
        return lambda board, click: getattr(value(), method)(board, click)

    @property
    def definition(self) -> ast.FunctionDef | None:
        code = getattr(self.function, "__code__", None)
        functions = [
            node
            for node in ast.walk(self.statement.tree)
            if isinstance(node, ast.FunctionDef) and code and node.name == code.co_name
        ]
        return functions[-1] if functions else None

    def is_stub(self) -> bool:
        definition = self.definition
        return definition is not None and all(map(does_nothing, definition.body))

    def ends_with_a_value(self) -> bool:
        """Whether its last statement returns a value. If the source is unknown, assume that it
        does.
        """
        definition = self.definition
        if definition is None:
            return True
        last = definition.body[-1]
        return isinstance(last, ast.Return) and last.value is not None

    def takes_board_and_click(self) -> bool:
        import inspect

        is_static = not isinstance(
            inspect.getattr_static(self.value, self.method or "", None), FunctionType
        )
        try:
            inspect.signature(self.function).bind(*range(2 if is_static else 3))
        except TypeError:
            return False
        except ValueError:  # Compiled code may have no signature to look at.
            pass
        return True


def does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.expr() as raised):
            return ast.unparse(raised).startswith("NotImplemented")
    return False


def callees_in(
    namespace: dict[str, Any], statement: Statement, pick: str | None
) -> Iterator[Callee]:
    """Yield the candidates that a statement has just defined; with `pick`, only those of that
    name.
    """
    picked, _, picked_method = (pick or "").partition(".")
    bound = statement.binds
    for name in list(namespace) if "*" in bound else sorted(bound & namespace.keys()):
        value = namespace[name]
        if isinstance(value, type):
            methods = [picked_method] if picked_method else [pick or "", *NAMES[::-1]]
            method = next((m for m in methods if callable(getattr(value, m, None))), None)
            if method and pick in (None, name, method, f"{name}.{method}"):
                yield Callee(name, method, value, statement)
        elif callable(value) and name in ([picked] if pick else NAMES):
            if isinstance(value, FunctionType) and value.__code__.co_varnames[:1] == ("self",):
                yield Callee("Solution", name, _class_for(namespace), statement)
            else:
                yield Callee(name, None, value, statement)


def _class_for(namespace: dict[str, Any]) -> type:
    """Make a class for methods that were copied without their `class` line."""

    class Lookup(type):
        def __getattr__(cls, name: str) -> Any:
            if name not in namespace:
                raise AttributeError(name)
            return namespace[name]

    def method(self: object, name: str) -> Any:
        return getattr(type(self), name).__get__(self)

    return Lookup("Solution", (), {"__getattr__": method})


def choose(callees: list[Callee], pick: str | None) -> Callee | None:
    """Choose the function to call. One that cannot take a board and a click is the last resort."""
    if len(callees) > 1:
        callees = [callee for callee in callees if callee.takes_board_and_click()] or callees
    by_entry = {callee.as_entry(): callee for callee in callees}
    return next((by_entry[entry] for entry in by_preference(list(by_entry), pick)), None)
