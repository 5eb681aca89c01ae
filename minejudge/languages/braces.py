"""What C++, Java, JavaScript and TypeScript do alike. Their grammars give the same field names."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from minejudge.languages.language import RULES, Code, Language, Purpose
from minejudge.languages.outline import (
    MENTION,
    Block,
    CompileError,
    Complaint,
    Entry,
    by_claim,
    entries_in,
)
from minejudge.languages.trees import Part, ancestors, cut, field, text_of, walk
from minejudge.runner.limits import Limits
from minejudge.runner.program import Program

if TYPE_CHECKING:
    from tree_sitter import Language as Grammar
    from tree_sitter import Node

NO_SOLUTION = "no solution yet: define updateBoard(board, click), as on LeetCode"
USUAL_ENTRIES = (Entry("updateBoard", 0, ("Solution",), True), Entry("updateBoard", 0))

_NAMESPACES = ("namespace_definition", "internal_module", "module")
_QUALIFIED = ("qualified_identifier", "member_expression")
_IMPORTS = ("preproc_include", "import_declaration", "import_statement")
_NEVER_A_NAME = re.compile("[\u2018-\u201e\u2032\u2033]")  # JavaScript's grammar lets these pass.


class BraceLanguage(Language):
    grammar: tuple[str, str]  # A module, and its function that gives the grammar.
    stub_code: str

    @abstractmethod
    def compile(self, code: Code, entry: Entry, purpose: Purpose, limits: Limits) -> Program:
        """Raises CompileError: with no line, if only the call of `entry` is at fault."""

    def parse(self, text: str) -> "Node":
        from tree_sitter import Parser

        return Parser(_grammar(*self.grammar)).parse(text.encode(errors="replace")).root_node

    def blocks(self, text: str) -> Sequence[Block]:
        return _blocks(self, text)

    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        errors = []
        for entry in self._entries_to_try(code):
            try:
                return self.compile(code, entry, purpose, limits)
            except CompileError as error:
                errors.append(error)
                if error.complaints[0].line:
                    break
        raise errors[0]

    def _entries_to_try(self, code: Code) -> Sequence[Entry]:
        """Where the tree cannot be sure, the compiler is asked."""
        blocks = self.blocks(code.text)
        entries = by_claim(entries_in(blocks), code.pick)
        if entries and entries[0].is_stub:
            raise CompileError(Complaint(None, f"no solution yet: {entries[0].name} is a stub"))
        if entries:
            seen = {each.title for each in entries}
            is_in_doubt = any(each.error for each in blocks) and not code.pick
            unseen = [each for each in USUAL_ENTRIES if is_in_doubt and each.title not in seen]
            return entries[: 3 if entries[0].is_conditional else 1] + unseen
        if code.pick:
            words = f"the file has no updateBoard that ::{code.pick} could stand for"
            raise CompileError(Complaint(None, words))
        if not any(map(MENTION.search, [code.text, *self.helpers(code).values()])):
            raise CompileError(Complaint(None, NO_SOLUTION))
        return USUAL_ENTRIES

    def stub(self, leetcode: bool) -> str:
        comment = "".join(f"// {line}".rstrip() + "\n" for line in RULES.splitlines())
        return f"{comment}\n{self.stub_code}"


@cache
def _grammar(module: str, function: str) -> "Grammar":
    from tree_sitter import Language as Grammar

    return Grammar(getattr(import_module(module), function)())


@lru_cache(maxsize=16)
def _blocks(language: BraceLanguage, text: str) -> tuple[Block, ...]:
    parts = cut(text, language.parse)
    blocks = [_block(each) for each in parts if not all("comment" in n.type for n in each.nodes)]
    bound = {name for block in blocks if not block.is_prose for name in block.binds}
    # Words that happen to parse are prose too, but `setUp()` with no semicolon is not.
    return tuple(
        each._replace(is_prose=False) if each.uses & bound and not each.error else each
        for each in blocks
    )


def _block(part: Part) -> Block:
    nodes = list(walk(*part.nodes))
    names = [(text_of(node), node) for node in nodes if node.type.endswith("identifier")]
    faulty = [node for node in nodes if node.is_error or node.is_missing]
    faulty += [node for name, node in names if _NEVER_A_NAME.search(name)]
    rows = [min(node.start_point.row + part.shift, part.end - 1) for node in faulty]
    rows += [part.end - 1] if part.is_unclosed else []
    signs = [node.type for node in nodes if not node.child_count and not node.is_missing]
    is_import = part.nodes[0].type in _IMPORTS or (
        "require" in dict(names)
        and "=>" not in signs
        and "statement_block" not in {node.type for node in nodes}
    )
    is_code = (
        "{" in signs
        or ";" in signs[-1:]
        or ("=" in signs and (not faulty or signs[0] in ("const", "let", "var")))
    )
    is_code |= is_import or signs[0].startswith(("#", "@"))
    entries = (_entry(node, part.shift) for name, node in names if MENTION.fullmatch(name))
    return Block(
        first=part.start + 1,
        last=part.end,
        binds=frozenset(name for node in part.nodes for name in bound_by(node) if is_code),
        uses=frozenset(name for name, _ in names),
        entries=tuple(filter(None, entries)),
        error=Complaint(min(rows) + 1, "not code") if rows else None,
        is_prose=not is_code,
        is_import=is_import,
        is_unclosed=part.is_unclosed,
    )


def bound_by(top: "Node") -> Iterator[str]:
    """The names that a top-level node defines. A mere prototype defines none."""
    waiting = [top]
    while waiting:
        node = waiting.pop()
        named = [
            each
            for name in ("name", "declarator", "left")
            for each in node.children_by_field_name(name)
        ]
        if node.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
            yield text_of(node)
        elif node.type in _NAMESPACES:
            waiting += node.named_children
        elif named and node.type not in ("method_invocation", "binary_expression"):
            is_defined = node.type != "declaration"
            waiting += [each for each in named if is_defined or each.type != "function_declarator"]
        elif not node.type.endswith(("call_expression", "for_statement", "import_declaration")):
            waiting += node.named_children


def _entry(name: "Node", shift: int) -> Entry | None:
    """What this use of the solution's name defines, if it is a definition."""
    named, qualifier = name, ""
    while (
        named.parent and named.parent.type in _QUALIFIED and named.end_byte == named.parent.end_byte
    ):
        named = named.parent
        qualifier = (
            text_of(named).removesuffix(text_of(name)).removesuffix("prototype.").strip(":. ")
        )
    holder = named.parent
    if not holder or field(holder, "name", "declarator", "left", "key", "property") != named:
        return None
    function = field(holder, "value", "right", "default_value") or holder
    parameters = field(field(function, "declarator") or function, "parameters") or field(
        function, "parameters"
    )
    while function.type.endswith("_declarator") and function.parent:
        function = function.parent
    body = field(function, "body")
    outer = [each for each in ancestors(holder) if each != function and field(each, "body")]
    is_local = any(field(each, "parameters", "declarator") for each in outer)
    is_alias = field(holder, "value", "right") and holder.type != "binary_expression"
    if is_local or not (body or is_alias):
        return None
    scopes = [each for each in reversed(outer) if field(each, "name")]
    owners = (*(text_of(field(each, "name")) for each in scopes), *filter(None, [qualifier]))
    inside = [node for node in walk(body) if "comment" not in node.type] if body else []
    signs = [node.type for node in inside if not node.child_count]
    return Entry(
        name=text_of(name),
        line=name.start_point.row + shift + 1,
        owners=owners,
        is_method=bool(qualifier) or (bool(scopes) and scopes[-1].type not in _NAMESPACES),
        rank=owners[-1:] != ("Solution",),
        fits=parameters is not None and _takes_two(parameters),
        is_stub=bool(body)
        and (signs[1:2] == ["throw"] or set(signs) <= {*"{}[];", "return", "null", "null_literal"}),
        is_outline=bool(body) and not {"(", "[", "="} & set(signs),
        is_conditional=any(each.type.startswith("preproc_") for each in ancestors(holder)),
    )


def _takes_two(parameters: "Node") -> bool:
    given = [each for each in parameters.named_children if "comment" not in each.type]
    needed = [each for each in given if not {"=", "?"} & {sign.type for sign in each.children}]
    are_named = all(field(each, "declarator") for each in given if "declaration" in each.type)
    return len(needed) <= 2 <= len(given) and are_named and not parameters.has_error
