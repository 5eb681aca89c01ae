"""Cuts a file into top-level statements, so that one that is broken spoils none of the others."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from minejudge.languages.python.loading import python2

_GOES_ON = re.compile(r"(?:else|elif|except|finally)\b|[)\]}]")
_DEFINITION = re.compile(r"\s*(?:(?:async\s+)?def\s+\w+\s*[(:]|class\s+\w+\s*(?:[(:\uff1a]|$))")
_OWNS_ITS_BODY = re.compile(rf"{_DEFINITION.pattern}|\s*if\W+__name__")
_BINDS = re.compile(
    r"\s*(?:(?:async\s+)?(?:def|class)\s+(\w+)|([\w, ]+?)\s*(?::[^=]*)?=|(?:from \S+ )?import (.*))"
)
_METHOD = re.compile(r"(?m)^[ \t]+def\s+\w+\s*\(\s*self\b")
_UNFINISHED = ("never closed", "triple-quoted", "unexpected EOF")


class Statement(NamedTuple):
    line: int
    text: str
    tree: ast.stmt | None
    error: SyntaxError | None = None

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    def binds(self) -> set[str]:
        """The global names that this statement defines or changes. `*` stands for any."""
        if self.tree is None:
            head = next((line for line in self.text.split("\n") if line.strip()[:1] != "@"), "")
            found = _BINDS.match(head[:500])
            return set(re.findall(r"\w+|\*", found[found.lastindex or 0])) if found else set()
        return set(_bound_in(self.tree))

    def uses(self) -> set[str]:
        """The names that this statement takes from outside itself."""
        nodes = list(ast.walk(self.tree)) if self.tree else []
        read: set[str] = set()
        local: set[str] = set()
        for node in nodes:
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


def split(source: str) -> list[Statement]:
    lines = source.replace("\0", "\ufffd").split("\n")  # Python gives no line for a NUL.
    whole = _parse(lines, 0, len(lines))
    if not isinstance(whole, SyntaxError):
        return whole
    statements: list[Statement] = []
    start = _next_code(lines, 0)
    while start < len(lines):
        end = _block_end(lines, start, start)
        parsed = _parse(lines, start, end)
        if isinstance(parsed, SyntaxError):
            end, parsed = _recover(lines, start, end, parsed)
        statements += parsed
        start = _next_code(lines, end)
    return _adopt_orphans(statements, lines)


def _recover(
    lines: list[str], start: int, end: int, error: SyntaxError
) -> tuple[int, list[Statement]]:
    """Grow an unfinished statement until it parses. Failing that, give up as little as possible."""
    grown, parsed = end, error
    while grown < len(lines) and any(words in parsed.msg for words in _UNFINISHED):
        grown = _block_end(lines, start, grown)
        attempt = _parse(lines, start, grown)
        if not isinstance(attempt, SyntaxError):
            return grown, attempt
        parsed = attempt
    head = next((line for line in lines[start:end] if line.strip()[:1] != "@"), "")
    second = _next_code(lines, start + 1)
    if not (_OWNS_ITS_BODY.match(head) or (second < end and _METHOD.match(lines[second]))):
        end = start + 1
        if not isinstance(alone := _parse(lines, start, end), SyntaxError):
            return end, alone
    elif "triple-quoted" in error.msg:  # It only looked unfinished: the real error lies further on.
        end, error = grown, parsed
    return end, [Statement(start + 1, "\n".join(lines[start:end]), None, error)]


def _adopt_orphans(statements: list[Statement], lines: list[str]) -> list[Statement]:
    """A stray `return` or method shows that the definition above was cut in two by a bad line."""
    kept: list[Statement] = []
    for statement in statements:
        above = [i for i, other in enumerate(kept) if _DEFINITION.match(other.text)]
        if above and _is_orphan(statement, kept[above[-1]]):
            start, end = kept[above[-1]].line - 1, statement.last_line
            if isinstance(error := _parse(lines, start, end), SyntaxError):
                kept[above[-1] :] = [Statement(start + 1, "\n".join(lines[start:end]), None, error)]
                continue
        kept.append(statement)
    return kept


def _is_orphan(statement: Statement, definition: Statement) -> bool:
    error, head = statement.error, statement.text.partition("\n")[0]
    if error and re.search("outside (function|loop)|not properly in loop", error.msg):
        return True
    under_junk = error and not head.strip().lower().startswith("clas")
    has_method = _METHOD.search(statement.text if under_junk else head)
    return bool(has_method) and definition.text.lstrip().startswith("class")


def _parse(lines: list[str], start: int, end: int) -> list[Statement] | SyntaxError:
    """The statements on these lines; or, of all the readings, the error that got the furthest."""
    first = _next_code(lines, start)
    indented = first < end and _indent(lines[first]) > 0
    block = "\n".join(lines[start:end]) + "\n"
    shift, errors = start, []
    if indented:  # Only a block may be indented, so it becomes one.
        block, shift = "if 1:\n" + block, start - 1
    for text in python2.readings(block):
        try:
            tree = ast.parse(text)
            compile(tree, "", "exec", dont_inherit=True)
        except SyntaxError as error:
            error.lineno = min((error.lineno or 1) + shift, end)
            error.msg = re.sub(r"(?<=line )\d+", lambda n: str(int(n[0]) + shift), error.msg)
            errors.append(error)
            continue
        except (ValueError, RecursionError, MemoryError) as error:
            errors.append(SyntaxError(str(error) or "too deeply nested", ("", start + 1, 1, "")))
            continue
        body = ast.increment_lineno(tree, shift).body
        if indented and isinstance(body[0], ast.If):
            body = body[0].body + body[1:]
        return [
            Statement(node.lineno, "\n".join(lines[node.lineno - 1 : node.end_lineno]), node)
            for node in body
        ]
    return max(errors, key=lambda error: error.lineno or 0)


def _block_end(lines: list[str], start: int, after: int) -> int:
    """The next line after `after` that starts a statement no deeper than the one at `start`."""
    depth, previous = _indent(lines[start]), after
    while (at := _next_code(lines, previous + 1)) < len(lines):
        joined = _GOES_ON.match(lines[at].strip()) or lines[previous].endswith("\\")
        decorated = lines[previous].strip().startswith("@")
        if _indent(lines[at]) <= depth and not joined and not decorated:
            break
        previous = at
    return at


def _next_code(lines: list[str], at: int) -> int:
    while at < len(lines) and lines[at].strip()[:1] in ("", "#"):
        at += 1
    return at


def _indent(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())
