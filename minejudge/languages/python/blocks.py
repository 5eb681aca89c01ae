"""Cuts a file into top-level statements, so that one that is broken spoils none of the others."""

import ast
import re
import warnings
from functools import lru_cache
from typing import NamedTuple

from minejudge.languages.python.loading.entries import Statement, lines_of, new_entry
from minejudge.languages.python.loading.ready_names import is_provided
from minejudge.languages.python.newer_features import as_a_lack
from minejudge.syntax.outline import NAMES, Block, Diagnostic, Entry
from minejudge.syntax.trees import PYTHON_PARSER_LOCK

# How many statements an open bracket or string may take in, in search of its end.
MAX_GROWTH = 200

_GOES_ON = re.compile(r"(?:else|elif|except|finally)\b|[)\]}]")
_DEFINITION = re.compile(r"\s*(?:(?:async\s+)?def\s+\w+\s*[(:]|class\s+\w+\s*(?:[(:\uff1a]|$))")
_OWNS_ITS_BODY = re.compile(rf"{_DEFINITION.pattern}|\s*if\W+__name__")
_BINDS = re.compile(
    r"\s*(?:(?:async\s+)?(?:def|class)\s+(\w+)|([\w, ]+?)\s*(?::[^=]*)?=|(?:from \S+ )?import (.*))"
)
_METHOD = re.compile(r"(?m)^[ \t]+def\s+\w+\s*\(\s*self\b")
_ENTRY = re.compile(rf"\bdef\s+({'|'.join(NAMES)})\b")
# These two read the messages of Python's own parser.
_LINE_NUMBER = re.compile(r"(?<=line )\d+")
_UNFINISHED = ("never closed", "triple-quoted", "unexpected EOF")


class _Chunk(NamedTuple):
    start: int  # The index of its first line.
    end: int  # The index of the line after its last.
    parsed: list[ast.stmt] | SyntaxError


def parse(text: str) -> ast.Module | SyntaxError:
    """Compile a text with Python's own compiler, and return its tree or its error."""
    try:
        with PYTHON_PARSER_LOCK, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.replace("\0", "\ufffd"))  # Python gives no line for a NUL.
            compile(tree, "", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "too deeply nested")
    return tree


def trees(text: str) -> list[ast.stmt]:
    """List the top-level statements that parse."""
    return [
        tree for chunk in _chunks(text) if isinstance(chunk.parsed, list) for tree in chunk.parsed
    ]


@lru_cache(maxsize=16)
def blocks(text: str) -> tuple[Block, ...]:
    lines = text.split("\n")
    return tuple(_block(chunk, lines) for chunk in _chunks(text))


def unindented(text: str) -> str:
    """Move statements that are indented for no reason to the margin."""
    lines = text.split("\n")
    for start, end, parsed in _chunks(text):
        margin = lines[start].removesuffix(lines[start].lstrip())
        if isinstance(parsed, list) or _OWNS_ITS_BODY.match(lines[start]):
            lines[start:end] = [line.removeprefix(margin) for line in lines[start:end]]
    return "\n".join(lines)


def _block(chunk: _Chunk, lines: list[str]) -> Block:
    start, end, parsed = chunk
    if isinstance(parsed, SyntaxError):
        return _broken_block(start, lines[start:end], parsed)
    statements = list(map(Statement.of, parsed))
    is_indented = _indent(lines[start]) > 0
    return Block(
        first=start + 1,
        last=end,
        binds=frozenset(name for statement in statements for name in statement.binds),
        uses=frozenset(name for statement in statements for name in statement.uses),
        entries=tuple(entry for statement in statements for entry in statement.entries()),
        error=Diagnostic(start + 1, "IndentationError: unexpected indent") if is_indented else None,
        is_import=all(isinstance(tree, ast.Import | ast.ImportFrom) for tree in parsed),
        runs_at_load=not any(isinstance(tree, ast.FunctionDef | ast.ClassDef) for tree in parsed),
    )


def _broken_block(start: int, lines: list[str], error: SyntaxError) -> Block:
    """Guess from its text what a block that does not parse was meant to define."""
    text, head = "\n".join(lines), next((line for line in lines if line.strip()[:1] != "@"), "")
    bound = _BINDS.match(head[:500])
    names = re.findall(r"\w+", bound[bound.lastindex or 0]) if bound else []
    entries = _broken_entries(text, head, range(start + 1, start + len(lines) + 1), error)
    is_a_definition = bool(bound and bound[1])
    is_prose = not (bound or entries or re.search(r"(?m)^\s*(?:def|class)\b", text))
    lack = as_a_lack(text, start + 1, error.lineno or 0)
    return Block(
        first=start + 1,
        last=start + len(lines),
        binds=frozenset(name for name in names if is_a_definition or not is_provided(name)),
        uses=frozenset(re.findall(r"\w+", text)),
        entries=entries,
        error=lack or _as_diagnostic(error),
        is_prose=is_prose and not lack,
    )


def _broken_entries(text: str, head: str, span: range, error: SyntaxError) -> tuple[Entry, ...]:
    """Describe the last definition of the solution in a block that does not parse, if any."""
    *_, found = None, *_ENTRY.finditer(text)
    if found is None:
        return ()
    rest, owners = text[found.end() :], tuple(re.findall(r"^\s*class\s+(\w+)", head))
    ends_at_its_colon = re.fullmatch(r"[^)]*\)[^()\n]*:(?:\s|#.*)*+", rest)
    is_stub = bool(ends_at_its_colon) and "indented block after function" in error.msg
    parameters = [name for name in rest.partition(")")[0].split(",") if "self" not in name]
    entry = new_entry(found[1], span.start + text.count("\n", 0, found.start()), owners, span)
    return (entry._replace(is_stub=is_stub, is_outline=is_stub, takes_two=len(parameters) == 2),)


def _as_diagnostic(error: SyntaxError) -> Diagnostic:
    related, words = _LINE_NUMBER.search(error.msg), f"{type(error).__name__}: {error.msg[:200]}"
    return Diagnostic(error.lineno, words, related_line=int(related[0]) if related else None)


@lru_cache(maxsize=16)
def _chunks(text: str) -> list[_Chunk]:
    lines = text.split("\n")
    if isinstance(whole := parse(text), ast.Module):
        return [_Chunk(lines_of(tree)[0] - 1, lines_of(tree)[-1], [tree]) for tree in whole.body]
    chunks: list[_Chunk] = []
    definition = None  # The place of the last one among the chunks.
    start = _next_code(lines, 0)
    while start < len(lines):
        chunk = _chunk_at(lines, start)
        if definition is not None and _is_orphan(chunk, chunks[definition], lines):
            joined = _parsed(lines, chunks[definition].start, chunk.end)
            if isinstance(joined.parsed, SyntaxError):  # A bad line has cut the definition in two.
                chunks[definition:], chunk = [], joined
        if _DEFINITION.match(lines[chunk.start]):
            definition = len(chunks)
        chunks.append(chunk)
        start = _next_code(lines, chunk.end)
    return chunks


def _chunk_at(lines: list[str], start: int) -> _Chunk:
    """Grow an unfinished statement until it parses. Failing that, give up as little as possible."""
    chunk = grown = _parsed(lines, start, _chunk_end(lines, start, start))
    for _ in range(MAX_GROWTH):
        if isinstance(grown.parsed, list):
            return grown
        if grown.end == len(lines) or not any(words in grown.parsed.msg for words in _UNFINISHED):
            break
        grown = _parsed(lines, start, _chunk_end(lines, start, grown.end))
    head = next((line for line in lines[start : chunk.end] if line.strip()[:1] != "@"), "")
    second = _next_code(lines, start + 1)
    if not (_OWNS_ITS_BODY.match(head) or (second < chunk.end and _METHOD.match(lines[second]))):
        alone = _parsed(lines, start, start + 1)
        return alone if isinstance(alone.parsed, list) else chunk._replace(end=start + 1)
    # An open string only looked unfinished: the real error lies further on.
    return grown if "triple-quoted" in str(chunk.parsed) else chunk


def _is_orphan(chunk: _Chunk, definition: _Chunk, lines: list[str]) -> bool:
    """Whether a statement is a stray `return` or method, cut off from the definition above it."""
    start, end, parsed = chunk
    is_broken = isinstance(parsed, SyntaxError)
    if is_broken and re.search("outside (function|loop)|not properly in loop", str(parsed)):
        return True
    under_junk = is_broken and not lines[start].strip().lower().startswith("clas")
    has_method = _METHOD.search("\n".join(lines[start:end]) if under_junk else lines[start])
    return bool(has_method) and lines[definition.start].lstrip().startswith("class")


def _parsed(lines: list[str], start: int, end: int) -> _Chunk:
    is_indented = _indent(lines[start]) > 0  # Only a block may be indented, so it becomes one.
    tree = parse("if 1:\n" * is_indented + "\n".join(lines[start:end]) + "\n")
    shift = start - is_indented
    if isinstance(tree, SyntaxError):
        tree.lineno = max(start + 1, min((tree.lineno or 1) + shift, end))
        tree.msg = _LINE_NUMBER.sub(lambda number: str(int(number[0]) + shift), tree.msg)
        return _Chunk(start, end, tree)
    body = ast.increment_lineno(tree, shift).body
    if is_indented and isinstance(body[0], ast.If):
        body = body[0].body + body[1:]
    return _Chunk(start, end, body)


def _chunk_end(lines: list[str], start: int, after: int) -> int:
    """Find the next line past `after` that starts a statement, no deeper than line `start`."""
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
