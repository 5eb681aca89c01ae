"""Which function in a file is the solution."""

import ast
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any, NamedTuple

from minejudge.syntax.outline import NAMES


class Statement(NamedTuple):
    line: int
    last_line: int
    tree: ast.stmt

    def binds(self) -> set[str]:
        """The global names that this statement defines or changes. `*` stands for any."""
        return set(_bound_in(self.tree))

    def uses(self) -> set[str]:
        """The names that this statement takes from outside itself."""
        read: set[str] = set()
        local: set[str] = set()
        for node in ast.walk(self.tree):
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
        return read - local


def _defined_by(node: ast.AST) -> Iterator[str]:
    """The names of the functions, classes and imports in a statement."""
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


def statements_in(tree: ast.Module) -> list[Statement]:
    return [Statement(node.lineno, node.end_lineno or node.lineno, node) for node in tree.body]


def names_used(statement: Statement, statements: list[Statement]) -> set[str]:
    """The global names that a statement uses, directly or through what the others define."""
    used, unreached = statement.uses(), [(each.binds(), each) for each in statements]
    while helpers := [each for bound, each in unreached if bound & used]:
        unreached = [(bound, each) for bound, each in unreached if not bound & used]
        used = used.union(*(helper.uses() for helper in helpers))
    return used


class Callee(NamedTuple):
    name: str  # The function's or the class's.
    method: str | None
    value: Any
    statement: Statement

    @property
    def label(self) -> str:
        return f"{self.name}.{self.method}" if self.method else self.name

    @property
    def call(self) -> str:
        """How plain Python calls it."""
        return f"{self.name}().{self.method}" if self.method else self.name

    @property
    def function(self) -> Any:
        return getattr(self.value, self.method) if self.method else self.value

    @property
    def rank(self) -> int:
        return rank(self.name, self.method)

    def bind(self) -> Callable[[list[list[str]], list[int]], Any]:
        """A function of board and click, which makes a new instance of a class for every call."""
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
        """Whether its last statement returns something, or might: no advice beats a false one."""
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


def rank(name: str, method: str | None) -> int:
    """Lower wins: update_board, Solution.updateBoard, updateBoard, that method on another class."""
    if method is None:
        return 0 if name == "update_board" else 2
    return 1 if name == "Solution" else 3


def does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.expr() as raised):
            return ast.unparse(raised).startswith("NotImplemented")
    return False


def entries_in(
    namespace: dict[str, Any], statement: Statement, pick: str | None
) -> Iterator[Callee]:
    """The candidates that a statement has just defined; with `pick`, only those of that name."""
    picked, _, picked_method = (pick or "").partition(".")
    bound = statement.binds()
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
    """Stands in for the class line that someone left behind when they copied its methods."""

    class Lookup(type):
        def __getattr__(cls, name: str) -> Any:
            if name not in namespace:
                raise AttributeError(name)
            return namespace[name]

    def method(self: object, name: str) -> Any:
        return getattr(type(self), name).__get__(self)

    return Lookup("Solution", (), {"__getattr__": method})


def choose(entries: list[Callee]) -> Callee:
    """The best by rank and, among equals, the last. Stubs and look-alike helpers come after all."""
    if len(entries) == 1:
        return entries[0]
    return min(entries[::-1], key=lambda e: (not e.takes_board_and_click(), e.is_stub(), e.rank))
