"""What the parts of a syntax tree define. The four grammars name their fields alike."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from minejudge.languages.outline import MENTION, Block, Complaint, Entry
from minejudge.languages.trees import Part, ancestors, field, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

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


def blocks_of(parts: list[Part]) -> list[Block]:
    blocks = [_block(each) for each in parts if _tokens(*each.nodes)]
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
        n for n in nodes if n.is_error or n.is_missing or _NEVER_A_NAME.search(names.get(n, ""))
    ]
    lines = [node.start_point.row + part.shift + 1 for node in faulty]
    requires = "require" in names.values() and {"=>", "function"}.isdisjoint(tokens)
    is_import = part.nodes[0].type in _IMPORTS or requires
    assigns = "=" in tokens and (not faulty or tokens[0] in ("const", "let", "var"))
    is_code = is_import or assigns or "{" in tokens or tokens[-1] == ";" or tokens[0][0] in "#@"
    entries = (_entry(node, part.shift) for node in names if MENTION.fullmatch(names[node]))
    return Block(
        first=part.start + 1,
        last=part.end,
        binds=frozenset(_bound_by(*part.nodes) if is_code else ()),
        uses=frozenset(names.values()),
        entries=tuple(each for each in entries if each and each.line <= part.end),
        error=Complaint(min([*lines, part.end]), "not code") if lines or part.is_unclosed else None,
        is_prose=not is_code,
        is_import=is_import,
        is_unclosed=part.is_unclosed,
        runs_at_load=part.nodes[0].type in _RUN_AT_LOAD,
    )


def _bound_by(*tops: "Node") -> Iterator[str]:
    waiting = list(tops)
    while waiting:
        node = waiting.pop()
        named = [each for name in _NAMING for each in node.children_by_field_name(name)]
        if node.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
            yield text_of(node)
        elif node.type == "declaration":  # A mere prototype defines nothing.
            waiting += [each for each in named if each.type != "function_declarator"]
        elif node.type not in _NAMING_NOTHING:
            waiting += named if named and node.type not in NAMESPACES else node.named_children


def _entry(name: "Node", shift: int) -> Entry | None:
    """What this use of the solution's name defines, if it is a definition."""
    whole = name  # With any `Solution::` or `Solution.prototype.` before it.
    while whole.parent and whole.parent.type in _QUALIFIED and not whole.next_sibling:
        whole = whole.parent
    holder = whole.parent
    if (
        not holder
        or holder.type in _NAMING_NOTHING
        or field(holder, *_NAMING, "key", "property") != whole
    ):
        return None
    value = field(holder, "value", "right", "default_value")
    function = value or holder
    parameters = field(function, "parameters") or field(
        field(function, "declarator") or function, "parameters"
    )
    while function.type.endswith("_declarator") and function.parent:
        function = function.parent
    body = field(function, "body")
    scopes = [each for each in ancestors(holder) if each != function and field(each, "body")]
    if not (body or value) or any(field(each, "parameters", "declarator") for each in scopes):
        return None  # A prototype, or a local name.
    scopes = [each for each in reversed(scopes) if field(each, "name")]
    owners = [text_of(field(each, "name")) for each in scopes]
    qualifier = text_of(whole).removesuffix(text_of(name)).removesuffix("prototype.").strip(":. ")
    owners += [qualifier] if qualifier else []
    tokens = _tokens(body) if body else ["("]
    statements = [each.type for each in body.named_children if _tokens(each)] if body else []
    is_stub = statements == ["throw_statement"] or _IN_A_STUB.issuperset(tokens)
    return Entry(
        name=text_of(name),
        line=name.start_point.row + shift + 1,
        owners=tuple(owners),
        is_method=bool(qualifier or (scopes and scopes[-1].type not in NAMESPACES)),
        rank=owners[-1:] != ["Solution"],
        fits=parameters is not None and _takes_two(parameters),
        is_stub=is_stub,
        is_outline=is_stub or {"(", "[", "="}.isdisjoint(tokens),
        is_conditional=any(each.type.startswith("preproc_") for each in ancestors(holder)),
    )


def _takes_two(parameters: "Node") -> bool:
    given = [each for each in parameters.named_children if "comment" not in each.type]
    needed = [each for each in given if not {"=", "?"} & {sign.type for sign in each.children}]
    are_named = all(field(each, "declarator") for each in given if "declaration" in each.type)
    return len(needed) <= 2 <= len(given) and are_named and not parameters.has_error
