"""Cutting C++, Java, JavaScript or TypeScript into top-level blocks, even if it does not parse.

tree-sitter's own recovery may glue prose to the definition below it. So a broken text is first
cut by its indentation, and each part is then grown for as long as the parser finds it
unfinished.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from minejudge.syntax.outline import MENTION, Block, Diagnostic, Entry
from minejudge.syntax.trees import ancestors, field, open_braces, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

GROWTH_PER_CHARACTER = 6  # Bounds the parsing that growing may do, so that time stays linear.
SPARE_GROWTH = 500_000
Parse = Callable[[str], "Node"]

_GOES_ON = re.compile(r"[{})\].;?]|(?:else|catch|extends|implements) |(?:public|private) *:")
_MAY_RUN_ON = re.compile(r'''[{`]|/\*|"""|R"|# *if|[(\[,]\s*$''')


NAMESPACES = ("namespace_definition", "internal_module", "module")

_NAMING = ("name", "declarator", "left")  # The fields that lead to a name that is being defined.
_NAMING_NOTHING = (
    "call_expression",
    "method_invocation",
    "binary_expression",
    "for_statement",
    "import_declaration",
)
_QUALIFIED = ("qualified_identifier", "member_expression")
_IMPORTS = ("preproc_include", "import_declaration", "import_statement")
_RUN_AT_LOAD = (
    "declaration",
    "lexical_declaration",
    "variable_declaration",
    "expression_statement",
    "for_statement",
    "for_in_statement",
)
_IN_A_STUB = {*"{}[];", "return", "null", "null_literal"}
_NEVER_A_NAME = re.compile("[\u2018-\u201e\u2032\u2033]")  # JavaScript's grammar lets these pass.


class Part(NamedTuple):
    """A run of lines with its syntax trees."""

    start: int  # The index of its first line.
    end: int  # The index of the line after its last.
    nodes: list["Node"]
    shift: int = 0  # What to add to a node's row, to have its line's index.
    is_unclosed: bool = False


def cut(text: str, parse: Parse) -> list[Part]:
    root = parse(text)
    if not _are_sound([root, *root.children]):
        return list(_Cutter(text, parse).parts())
    parts: list[Part] = []
    for node in root.children:
        if not parts or parts[-1].end <= node.start_point.row:
            parts.append(Part(node.start_point.row, 0, []))
        parts[-1].nodes.append(node)
        parts[-1] = parts[-1]._replace(end=_end_of(node))
    return parts


def _are_sound(nodes: list["Node"]) -> bool:
    """Whether these nodes are valid code. `Better:` above a class parses as a label, but is
    prose.
    """
    return not any(node.has_error or node.type == "labeled_statement" for node in nodes)


def _end_of(node: "Node") -> int:
    row, column = node.end_point  # A directive takes its line break with it.
    return row + 1 if column else row


class _Cutter:
    def __init__(self, text: str, parse: Parse) -> None:
        self._lines, self._parse = text.split("\n"), parse
        self._filled = [at for at, line in enumerate(self._lines) if line.strip()]
        self._budget = SPARE_GROWTH + GROWTH_PER_CHARACTER * len(text)

    def parts(self) -> Iterator[Part]:
        start = self._next_filled(-1)
        while start < len(self._lines):
            part = self._part_at(start)
            yield part._replace(end=self._filled[bisect_right(self._filled, part.end - 1) - 1] + 1)
            start = self._next_filled(part.end - 1)

    def _part_at(self, start: int) -> Part:
        end = self._piece_end(start, start)
        root = self._parse(text := self._text(start, end))
        if _are_sound([root, *root.children]):
            return Part(start, end, root.children, start)
        unclosed = max(0, open_braces(root)) if "{" in text else 0
        if grown := self._grown(start, end, is_open=unclosed > 0):
            return grown
        if unclosed:  # With its braces closed, the parser can tell what it defines.
            return Part(start, end, self._parse(text + "}" * unclosed).children, start, True)
        head, second = self._lines[start].rstrip(), self._next_filled(start)
        if second < end and "{" not in head + self._lines[second].lstrip()[:1] and "(" not in head:
            return Part(start, start + 1, self._parse(head).children, start)  # Prose, above code.
        return Part(start, end, root.children, start)

    def _grown(self, start: int, end: int, is_open: bool) -> Part | None:
        """Extend a part until it parses. An error between matching braces may be only a macro."""
        may_run_on = _MAY_RUN_ON.search(self._text(start, end))
        window = self._piece_end(start, self._piece_end(start, end))
        if not may_run_on and not re.search("[{;]", self._text(end, window)):
            return None
        while self._budget > 0:
            self._budget -= len(text := self._text(start, window))
            nodes = [n for n in self._parse(text).children if n.start_point.row < end - start]
            if nodes and start + _end_of(nodes[-1]) > end:
                is_closed = is_open and not any(n.is_error or open_braces(n) for n in nodes)
                if _are_sound(nodes) or is_closed:
                    last = start + _end_of(nodes[-1]) - 1
                    return Part(start, self._piece_end(start, last), nodes, start)
            if window >= len(self._lines) or not may_run_on:
                break
            window = self._piece_end(start, 2 * window - start)
        return None

    def _piece_end(self, start: int, after: int) -> int:
        """Find the next line past `after` that begins something, no deeper than line `start`."""
        depth = _indent(self._lines[start])
        while (after := self._next_filled(after)) < len(self._lines):
            line = self._lines[after]
            if _indent(line) <= depth and not _GOES_ON.match(line.lstrip()):
                break
        return after

    def _next_filled(self, after: int) -> int:
        place = bisect_right(self._filled, after)
        return self._filled[place] if place < len(self._filled) else len(self._lines)

    def _text(self, start: int, end: int) -> str:
        return "\n".join(self._lines[start:end]) + "\n"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def blocks_of(parts: list[Part]) -> list[Block]:
    """Describe each part: what it defines, what it uses, and whether it is code."""
    blocks = [_block(part) for part in parts if _tokens(*part.nodes)]
    bound = {name for block in blocks for name in block.binds}
    # Words that happen to parse are prose too, but `setUp()` with no semicolon is not.
    return [b._replace(is_prose=False) if b.uses & bound and not b.error else b for b in blocks]


def _tokens(*tops: "Node") -> list[str]:
    leaves = (node for node in walk(*tops) if not node.child_count and not node.is_missing)
    return [leaf.type for leaf in leaves if "comment" not in leaf.type]


def _block(part: Part) -> Block:
    nodes, tokens = list(walk(*part.nodes)), _tokens(*part.nodes)
    names = {node: text_of(node) for node in nodes if node.type.endswith("identifier")}
    faulty = [
        _lines_of(node, part).start for node in nodes if _is_faulty(node, names.get(node, ""))
    ]
    requires = "require" in names.values() and {"=>", "function"}.isdisjoint(tokens)
    is_import = part.nodes[0].type in _IMPORTS or requires
    is_code = is_import or _looks_like_code(tokens, parses=not faulty)
    is_broken = faulty or part.is_unclosed
    return Block(
        first=part.start + 1,
        last=part.end,
        binds=frozenset(_bound_by(*part.nodes) if is_code else ()),
        uses=frozenset(names.values()),
        entries=tuple(_entries(names, part)),
        error=Diagnostic(min([*faulty, part.end]), "not code") if is_broken else None,
        is_prose=not is_code,
        is_import=is_import,
        is_unclosed=part.is_unclosed,
        runs_at_load=part.nodes[0].type in _RUN_AT_LOAD,
    )


def _is_faulty(node: "Node", name: str) -> bool:
    return node.is_error or node.is_missing or bool(_NEVER_A_NAME.search(name))


def _looks_like_code(tokens: list[str], parses: bool) -> bool:
    assigns = "=" in tokens and (parses or tokens[0] in ("const", "let", "var"))
    return assigns or "{" in tokens or tokens[-1] == ";" or tokens[0][0] in "#@"


def _bound_by(*tops: "Node") -> Iterator[str]:
    waiting = list(tops)
    while waiting:
        node = waiting.pop()
        named = [child for name in _NAMING for child in node.children_by_field_name(name)]
        if node.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
            yield text_of(node)
        elif node.type == "declaration":  # A mere prototype defines nothing.
            waiting += [node for node in named if node.type != "function_declarator"]
        elif node.type not in _NAMING_NOTHING:
            waiting += named if named and node.type not in NAMESPACES else node.named_children


def _entries(names: dict["Node", str], part: Part) -> Iterator[Entry]:
    """Yield the definitions of the solution that these uses of names belong to."""
    for name in names:
        definition = _definition_of(name) if MENTION.fullmatch(names[name]) else None
        if definition and _lines_of(name, part).start <= part.end:
            yield _entry(name, definition, part)


class _Definition(NamedTuple):
    function: "Node"
    parameters: "Node | None"
    qualifier: str  # Such as the `Solution` of `Solution::` or `Solution.prototype.`.
    scopes: list["Node"]  # The classes and namespaces round it, the outermost first.


def _definition_of(name: "Node") -> _Definition | None:
    """Find what a name defines. None for a mere use, a prototype or a local name."""
    whole = name
    while whole.parent and whole.parent.type in _QUALIFIED and not whole.next_sibling:
        whole = whole.parent
    holder = whole.parent or whole
    if holder.type in _NAMING_NOTHING or field(holder, *_NAMING, "key", "property") != whole:
        return None
    value = field(holder, "value", "right", "default_value")
    function, parameters = _function_at(value or holder)
    scopes = [outer for outer in ancestors(holder) if outer != function and field(outer, "body")]
    is_local = any(field(scope, "parameters", "declarator") for scope in scopes)
    if is_local or not (value or field(function, "body")):
        return None
    qualifier = text_of(whole).removesuffix(text_of(name)).removesuffix("prototype.").strip(":. ")
    return _Definition(function, parameters, qualifier, scopes[::-1])


def _function_at(node: "Node") -> tuple["Node", "Node | None"]:
    """Return the whole function that a node is or declares, and its parameters."""
    parameters = field(node, "parameters") or field(field(node, "declarator") or node, "parameters")
    while node.type.endswith("_declarator") and node.parent:
        node = node.parent
    return node, parameters


def _entry(name: "Node", definition: _Definition, part: Part) -> Entry:
    function, parameters, qualifier, scopes = definition
    scopes = [scope for scope in scopes if field(scope, "name")]
    owners = [*(text_of(field(scope, "name")) for scope in scopes), *filter(None, [qualifier])]
    fits = parameters is not None and _takes_two(parameters)
    is_stub, is_outline = _how_empty(field(function, "body"))
    return Entry(
        name=text_of(name),
        line=_lines_of(name, part).start,
        owners=tuple(owners),
        is_method=bool(qualifier or (scopes and scopes[-1].type not in NAMESPACES)),
        rank=owners[-1:] != ["Solution"],
        fits=fits,
        takes_two=fits,
        is_stub=is_stub,
        is_outline=is_outline,
        is_conditional=any(ancestor.type.startswith("preproc_") for ancestor in ancestors(name)),
        spans=(
            *(_lines_of(node, part) for node in (function, *ancestors(function)) if node.parent),
            range(part.start + 1, part.end + 1),
        ),
        methods=_methods_beside(function, part),
    )


def _how_empty(body: "Node | None") -> tuple[bool, bool]:
    """Say whether a function is a stub, and whether it at least computes nothing."""
    if body is None:
        return False, False
    tokens, statements = (
        _tokens(body),
        [child.type for child in body.named_children if _tokens(child)],
    )
    is_stub = statements == ["throw_statement"] or _IN_A_STUB.issuperset(tokens)
    return is_stub, is_stub or {"(", "[", "="}.isdisjoint(tokens)


def _lines_of(node: "Node", part: Part) -> range:
    return range(
        node.start_point.row + part.shift + 1, min(_end_of(node) + part.shift, part.end) + 1
    )


def _methods_beside(function: "Node", part: Part) -> tuple[Block, ...]:
    """List the methods of the JavaScript class that a function is in, if it is in one."""
    methods = []
    for node in function.parent.children if function.parent else ():
        if node.type == "method_definition" and (lines := _lines_of(node, part)):
            methods.append(Block(lines[0], lines[-1], frozenset([text_of(field(node, "name"))])))
    return tuple(methods)


def _takes_two(parameters: "Node") -> bool:
    given = [child for child in parameters.named_children if "comment" not in child.type]
    needed = [node for node in given if not {"=", "?"} & {sign.type for sign in node.children}]
    are_named = all(field(node, "declarator") for node in given if "declaration" in node.type)
    return len(needed) <= 2 <= len(given) and are_named and not parameters.has_error
