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
from minejudge.languages.python.loading.entries import Callee, Statement, callees_in, choose
from minejudge.languages.python.loading.ready_names import imports_for, ready_names
from minejudge.languages.python.loading.skips import (
    LoadError,
    SkippedStatement,
    SourceFile,
    guard_behind,
    helper_behind,
    is_needed,
    notes_on,
    refuse_a_broken_edit,
    refuse_if_the_best_is_broken,
    scratch_lines,
    why_no_entry,
)
from minejudge.runner.sandbox import guards
from minejudge.syntax.choosing import note_on_choice, picked_line, why_not_found
from minejudge.syntax.outline import names_needed

MODULE = "__solution__"
_HERE = os.path.dirname(__file__)
# A file in the scratch folder with the path and the source, for spawned processes.
_COPY = ".solution"
# What a sound statement raises here, for want of input, a file or a library.
_NOT_THE_CODES_FAULT = (EOFError, OSError, ImportError, SystemExit)


class Module(NamedTuple):
    """A solution file that has been run, with the function to call and notes for the user."""

    path: str
    entry: Callee
    statements: list[Statement]
    uses_signals: bool
    breakpoints: list[int]
    notes: list[str]
    needed_skips: list[SkippedStatement]
    imports: str  # This and the next two are described in the runner's `Loaded`.
    left_out: list[str]
    scratch_lines: list[int]


def load(
    path: str,
    source: str,
    pick: str | None,
    skipped_lines: dict[int, str],
    can_be_picked: bool = True,
    announce: Callable[[int], None] = lambda line: None,
) -> Module:
    """Run a file and find its solution, or raise LoadError.

    `skipped_lines` gives the statements not to run, each with a reason. `announce` is told each
    statement's line before it runs.
    """
    warnings.simplefilter("ignore", SyntaxWarning)
    tree = ast.parse(source := source.replace("\0", "\ufffd"))
    picked_name = pick if picked_line(pick) is None else None
    run = _Run(path, source, tree)
    for statement in run.statements:
        if statement.line in skipped_lines:
            run.skips.append(SkippedStatement(statement, skipped_lines[statement.line]))
        else:
            announce(statement.line)
            run.execute(statement)
            run.collect_callees(statement, picked_name)

    file = SourceFile(source.split("\n"), os.path.basename(path) if can_be_picked else None)
    chosen = choose(run.callees, pick)
    refuse_if_the_best_is_broken(chosen, run.skips, file, pick)
    if chosen is None and pick:
        raise LoadError(why_not_found(pick))
    if chosen is None:
        raise why_no_entry(tree, run.skips, file.lines, can_be_picked)
    if chosen.is_stub():
        raise LoadError(f"no solution yet: {chosen.as_entry().title} is a stub")
    used = names_needed(chosen.statement.uses, run.statements) - {chosen.name}
    if not pick:
        refuse_a_broken_edit(chosen, used, run.skips, run.executed, file)
    notes = [] if pick else _notes_on_choice(chosen, run, file.name_to_pick_from)
    return _module(run, chosen, used, notes)


def _module(run: "_Run", chosen: Callee, used: set[str], notes: list[str]) -> Module:
    namespace, source, tree = run.namespace, run.source, run.tree
    namespace[chosen.name] = chosen.value  # It may call itself, by a name that was since reused.
    breakpoints = _lines_calling_breakpoint(tree) if "breakpoint" in source else []
    notes += [
        f"Ignored the breakpoint() on line {n}; `debug` stops there." for n in breakpoints[:1]
    ]
    if run.is_python2:
        notes.append("Ran as Python 2, which it evidently is: / rounds whole numbers down.")
    defined = namespace.keys() | namespace["__builtins__"].keys()
    own = {name for statement in run.executed for name in statement.binds}
    return Module(
        path=run.path,
        entry=chosen,
        statements=run.statements,
        uses_signals="signal" in source,
        breakpoints=breakpoints,
        notes=notes + notes_on(run.skips),
        needed_skips=[skip for skip in run.skips if is_needed(skip, used, defined)],
        imports=imports_for(used - own),
        left_out=[skip.words for skip in run.skips if skip.may_change_speed],
        scratch_lines=scratch_lines(chosen, used, run.executed),
    )


def _notes_on_choice(chosen: Callee, run: "_Run", file_to_pick_from: str | None) -> list[str]:
    entry = chosen.as_entry()
    rivals = [callee.as_entry() for callee in run.callees if callee is not chosen]
    in_its_class = [other for other in chosen.statement.entries() if other.title == entry.title]
    if len(in_its_class) > 1:  # The class defines the method more than once, and the last stands.
        *replaced, entry = in_its_class
        rivals += replaced
    if rivals:
        return [note_on_choice(entry, rivals, file_to_pick_from)]
    if run.namespace.get(chosen.name, chosen.value) is not chosen.value:
        return [f"Took {entry.title} (line {entry.line}); a later {chosen.name} is something else."]
    return []


class _Run:
    """The statements of one file, as they are executed."""

    def __init__(self, path: str, source: str, tree: ast.Module) -> None:
        self.namespace = _new_module(path, source)
        self.callees: list[Callee] = []
        self.skips: list[SkippedStatement] = []
        self.executed: list[Statement] = []
        self.path, self.source, self.tree = path, source, tree
        self.statements = list(map(Statement.of, tree.body))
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
            is_faulty = not isinstance(error, _NOT_THE_CODES_FAULT)
            self.skips.append(
                SkippedStatement(statement, describe(error, self.path), is_faulty=is_faulty)
            )
            return
        self.executed.append(statement)
        reason = f"only the part that raised {describe(error, self.path)}"
        lost_a_decorator = _count_decorators(plainer) < _count_decorators(tree)
        self.skips.append(SkippedStatement(statement, reason, lost_a_decorator))

    def _attempt(self, tree: ast.stmt, flags: int) -> BaseException | None:
        try:
            code = compile(ast.Module([tree], []), self.path, "exec", flags, dont_inherit=True)
            exec(code, self.namespace)
        except BaseException as error:  # SystemExit too: scratch code may do anything.
            return error
        return None

    def collect_callees(self, statement: Statement, picked_name: str | None) -> None:
        for callee in callees_in(self.namespace, statement, picked_name):
            if all(callee.value is not earlier.value for earlier in self.callees):
                self.callees.append(callee)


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
    """Let files beside the solution shadow installed packages, but not the standard library."""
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
    run = _Run(path, source, ast.parse(source))
    for statement in run.statements:
        run.execute(statement)


def _lines_calling_breakpoint(tree: ast.Module) -> list[int]:
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return sorted(call.lineno for call in calls if getattr(call, "id", "") == "breakpoint")


def _future_flags(tree: ast.stmt) -> int:
    if isinstance(tree, ast.ImportFrom) and tree.module == "__future__":
        return sum({getattr(__future__, name.name).compiler_flag for name in tree.names})
    return 0


def _count_decorators(tree: ast.stmt) -> int:
    return sum(len(getattr(node, "decorator_list", ())) for node in ast.walk(tree))


def _without_missing_parts(tree: ast.stmt, namespace: dict[str, Any]) -> ast.stmt | None:
    """Copy a definition without the base classes and decorators that name something undefined."""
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


def describe(error: BaseException, path: str) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    words = f"{helper_behind(error, path)}{type(error).__name__}: {text[:200]}".removesuffix(": ")
    guard = guard_behind(error)
    return f"{words}; {guards.WORDS[guard]}" if guard else words
