"""Runs a file one top-level statement at a time, skipping those that fail, to find its solution."""

import __future__

import ast
import copy
import linecache
import os
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

from minejudge.languages.python.loading import python2
from minejudge.languages.python.loading.entries import (
    Callee,
    Statement,
    choose,
    entries_in,
    names_used,
    statements_in,
)
from minejudge.languages.python.loading.ready_names import imports_for, ready_names
from minejudge.languages.python.loading.skips import (
    LoadError,
    SkippedStatement,
    doubt_about,
    guard_behind,
    notes_on,
    refuse_if_entry_is_broken,
    scratch_lines,
    why_no_entry,
)
from minejudge.runner.sandbox import guards
from minejudge.syntax.outline import NAMES

MODULE = "__solution__"
_HERE = os.path.dirname(__file__)
_COPY = ".solution"  # In the scratch folder: the path and the source, for spawned processes.


class Module(NamedTuple):
    """A file that has been loaded. `Loaded` in the runner says what the last five fields hold."""

    path: str
    entry: Callee
    statements: list[Statement]
    namespace: dict[str, Any]
    uses_signals: bool
    breakpoints: list[int]
    notes: list[str]
    doubt: str
    imports: str
    left_out: list[str]
    scratch_lines: list[int]


def load(
    path: str,
    source: str,
    pick: str | None,
    skipped_lines: dict[int, str],
    announce: Callable[[int], None] = lambda line: None,
) -> Module:
    """`announce` gets each statement's line before it runs. `skipped_lines` holds reasons."""
    warnings.simplefilter("ignore", SyntaxWarning)
    tree = ast.parse(source := source.replace("\0", "\ufffd"))
    statements = statements_in(tree)
    picked_line = line_in(pick)
    if picked_line:
        statements, pick = only_the_one_at(picked_line, statements), None
    run = _Run(path, source, tree)
    for statement in statements:
        if statement.line in skipped_lines:
            run.skips.append(SkippedStatement(statement, skipped_lines[statement.line]))
        else:
            announce(statement.line)
            run.execute(statement)
            run.collect_entries(statement, pick)

    lines = source.split("\n")
    chosen = choose(run.entries) if run.entries else None
    refuse_if_entry_is_broken(chosen, run.skips, lines, pick)
    if chosen is None:
        raise why_no_entry(tree, run.skips, lines, pick)
    if chosen.is_stub():
        raise LoadError(f"no solution yet: {chosen.label} is a stub")

    namespace = run.namespace
    notes = note_on_choice(os.path.basename(path), chosen, run.entries)
    if not notes and namespace.get(chosen.name, chosen.value) is not chosen.value:
        notes = [f"Took {named(chosen)}; a later {chosen.name} is something else."]
    namespace[chosen.name] = chosen.value  # It may call itself by a name since given to another.
    breakpoints = _lines_calling_breakpoint(tree) if "breakpoint" in source else []
    notes += [
        f"Ignored the breakpoint() on line {n}; `debug` stops there." for n in breakpoints[:1]
    ]
    if run.is_python2:
        notes.append("Ran as Python 2, which it evidently is: / rounds whole numbers down.")
    used = names_used(chosen.statement, statements) - {chosen.name}
    defined = namespace.keys() | namespace["__builtins__"].keys()
    own = {name for statement in run.executed for name in statement.binds()}
    return Module(
        path=path,
        entry=chosen,
        statements=statements,
        namespace=namespace,
        uses_signals="signal" in source,
        breakpoints=breakpoints,
        notes=notes + notes_on(run.skips),
        doubt=doubt_about(used, run.skips, defined),
        imports=imports_for(used - own),
        left_out=[skip.words for skip in run.skips if skip.may_change_speed],
        scratch_lines=scratch_lines(chosen, used, run.executed),
    )


class _Run:
    """The statements of one file, as they are executed."""

    def __init__(self, path: str, source: str, tree: ast.Module) -> None:
        self.namespace = _new_module(path, source)
        self.entries: list[Callee] = []
        self.skips: list[SkippedStatement] = []
        self.executed: list[Statement] = []
        self._path = path
        self._flags = 0
        self.is_python2 = python2.is_evident(source, tree)
        if self.is_python2:
            self.namespace.update(python2.BUILTINS)

    def execute(self, statement: Statement) -> None:
        tree = statement.tree
        self._flags |= _future_flags(tree)
        if self.is_python2:
            tree = python2.translated(tree, self.namespace)
        error = self._attempt(tree, self._flags)
        if error is None:
            self.executed.append(statement)
            return
        plainer = _without_missing_parts(tree, self.namespace)
        lazy_annotations = self._flags | __future__.annotations.compiler_flag
        if plainer is None or self._attempt(plainer, lazy_annotations):
            self.skips.append(SkippedStatement(statement, describe(error)))
            return
        self.executed.append(statement)
        reason = f"only the part that raised {describe(error)}"
        lost_a_decorator = _count_decorators(plainer) < _count_decorators(tree)
        self.skips.append(SkippedStatement(statement, reason, lost_a_decorator))

    def _attempt(self, tree: ast.stmt, flags: int) -> BaseException | None:
        try:
            code = compile(ast.Module([tree], []), self._path, "exec", flags, dont_inherit=True)
            exec(code, self.namespace)
        except BaseException as error:  # SystemExit too: scratch code may do anything.
            return error
        return None

    def collect_entries(self, statement: Statement, pick: str | None) -> None:
        for entry in entries_in(self.namespace, statement, pick):
            if all(entry.value is not earlier.value for earlier in self.entries):
                self.entries.append(entry)


def _new_module(path: str, source: str) -> dict[str, Any]:
    import builtins

    module = sys.modules[MODULE] = ModuleType(MODULE)
    folder = os.path.dirname(path)
    vars(module).update(ready_names(source))
    vars(module).update(
        __file__=path, __builtins__=vars(builtins), __package__=MODULE, __path__=[folder]
    )
    _make_neighbours_importable(folder)
    if "multiprocessing" in source or "ProcessPool" in source:
        _make_importable_when_spawned(path, source)
    linecache.cache[path] = (len(source), None, [f"{line}\n" for line in source.split("\n")], path)
    return vars(module)


def _make_neighbours_importable(folder: str) -> None:
    """They win over installed packages, but a student's random.py shadows no standard module."""
    if folder not in sys.path:
        installed = [at for at, entry in enumerate(sys.path) if entry.endswith("-packages")]
        sys.path.insert(min(installed, default=len(sys.path)), folder)


def _make_importable_when_spawned(path: str, source: str) -> None:
    if "MINEJUDGE_COPY" in os.environ or "MINEJUDGE_GUARDS" not in os.environ:
        return
    with open(_COPY, "w", encoding="utf-8") as file:
        file.write(f"{path}\0{source}")
    os.environ["MINEJUDGE_COPY"] = os.path.abspath(_COPY)
    os.environ["MINEJUDGE_PACKAGE"] = sys.modules["minejudge"].__path__[0]
    sys.path.append(os.path.join(_HERE, "importable"))


def load_in_spawned_process() -> None:
    with open(os.environ["MINEJUDGE_COPY"], encoding="utf-8") as file:
        path, _, source = file.read().partition("\0")
    run = _Run(path, source, tree := ast.parse(source))
    for statement in statements_in(tree):
        run.execute(statement)


def _lines_calling_breakpoint(tree: ast.Module) -> list[int]:
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return sorted(each.lineno for each in calls if getattr(each, "id", "") == "breakpoint")


def _future_flags(tree: ast.stmt) -> int:
    if isinstance(tree, ast.ImportFrom) and tree.module == "__future__":
        return sum({getattr(__future__, name.name).compiler_flag for name in tree.names})
    return 0


def _count_decorators(tree: ast.stmt) -> int:
    return sum(len(getattr(node, "decorator_list", ())) for node in ast.walk(tree))


def _without_missing_parts(tree: ast.stmt, namespace: dict[str, Any]) -> ast.stmt | None:
    """A definition without the base classes and decorators that name something undefined."""
    if not isinstance(tree, ast.ClassDef | ast.FunctionDef):
        return None
    known = namespace.keys() | namespace["__builtins__"].keys()

    def is_defined(part: ast.expr) -> bool:
        return all(node.id in known for node in ast.walk(part) if isinstance(node, ast.Name))

    plainer = copy.deepcopy(tree)
    for node in [plainer, *plainer.body]:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            node.decorator_list = list(filter(is_defined, node.decorator_list))
            known |= {node.name}
        if isinstance(node, ast.ClassDef):
            node.bases = list(filter(is_defined, node.bases))
    return plainer


def describe(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    words = f"{type(error).__name__}: {text[:200]}".removesuffix(": ")
    guard = guard_behind(error)
    return f"{words}; {guards.WORDS[guard]}" if guard else words


def line_in(pick: str | None) -> int | None:
    return int(pick) if pick and pick.isdecimal() and len(pick) < 10 else None


def only_the_one_at(line: int, statements: list[Statement]) -> list[Statement]:
    """The file as it would be with no rival: later code may add names, but not replace any."""
    at = next((i for i, each in enumerate(statements) if each.line <= line <= each.last_line), None)
    if at is None or not _defines_entry(statements[at]):
        raise LoadError(f"line {line} is in no definition of update_board or updateBoard")
    picked = _with_only_the_method_at(line, statements[at])
    kept = [each for each in statements[:at] if not _defines_entry(each)] + [picked]
    taken = {name for each in kept for name in each.binds()}
    for each in statements[at + 1 :]:
        if not _defines_entry(each) and taken.isdisjoint(each.binds()):
            kept.append(each)
            taken |= each.binds()
    return kept


def _defines_entry(statement: Statement) -> bool:
    return bool(_entry_methods(statement)) or not statement.binds().isdisjoint(NAMES)


def _entry_methods(statement: Statement) -> list[ast.FunctionDef]:
    members = statement.tree.body if isinstance(statement.tree, ast.ClassDef) else []
    return [each for each in members if isinstance(each, ast.FunctionDef) and each.name in NAMES]


def _with_only_the_method_at(line: int, statement: Statement) -> Statement:
    """A class may define the method more than once. Those after the picked one are dropped."""
    methods = _entry_methods(statement)
    later = [method for method in methods[1:] if method.lineno > line]
    if not later or not isinstance(statement.tree, ast.ClassDef):
        return statement
    tree = copy.copy(statement.tree)
    earlier = [member for member in tree.body if member.lineno < later[0].lineno]
    taken = {member.name for member in earlier if isinstance(member, ast.FunctionDef)}
    rest = tree.body[len(earlier) :]
    tree.body = earlier + [member for member in rest if getattr(member, "name", "") not in taken]
    return statement._replace(tree=tree)


def named(entry: Callee) -> str:
    methods = _entry_methods(entry.statement)
    line = methods[-1].lineno if len(methods) > 1 else entry.statement.line
    return f"{entry.label} (line {line})"


def note_on_choice(file: str, chosen: Callee, entries: list[Callee]) -> list[str]:
    rivals = [(entry.statement.line, entry.label) for entry in entries if entry is not chosen]
    rivals += [(method.lineno, chosen.label) for method in _entry_methods(chosen.statement)[:-1]]
    if not rivals:
        return []
    others = ", ".join(f"{label} (line {line})" for line, label in sorted(rivals))
    example = f"{file}::{min(rivals)[0]}"
    return [f"Took {named(chosen)}, not {others}. To pick another, give its line: {example}"]
