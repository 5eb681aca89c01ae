"""Kinds of syntax node, such as loops and calls, whatever each of the five grammars names them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from minejudge.syntax.trees import ancestors, field, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


def _kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


FUNCTIONS = _kinds(
    "function_definition method_declaration constructor_declaration lambda_expression "
    "function_declaration function_expression arrow_function method_definition "
    "generator_function generator_function_declaration"
)
BLOCKS = _kinds("block compound_statement statement_block constructor_body")
CASES = _kinds("case_statement switch_block_statement_group switch_case switch_default")
TOPS = _kinds("module translation_unit program declaration_list field_declaration_list class_body")
BRANCHES = _kinds("if_statement elif_clause")
WHILES = _kinds("while_statement do_statement")
LOOPS = WHILES | _kinds("for_statement for_range_loop enhanced_for_statement for_in_statement")
JUMPS = _kinds("return_statement continue_statement break_statement")
DECLARATIONS = _kinds(
    "declaration field_declaration local_variable_declaration lexical_declaration "
    "variable_declaration"
)
ASSIGNMENTS = _kinds(
    "assignment augmented_assignment assignment_expression augmented_assignment_expression"
)
INDEXINGS = _kinds("subscript subscript_expression array_access")
MEMBERS = _kinds("attribute field_expression field_access member_expression")
CALLS = _kinds("call call_expression method_invocation")
BINARIES = _kinds("binary_expression binary_operator boolean_operator comparison_operator")
UNARIES = _kinds("unary_expression unary_operator not_operator")
CHOICES = _kinds("conditional_expression ternary_expression")
BRACKETS = _kinds("parenthesized_expression condition_clause")
LISTS = _kinds(
    "list tuple set expression_list pattern_list tuple_pattern list_pattern initializer_list "
    "structured_binding_declarator array_initializer array array_pattern"
)
ARGUMENTS = _kinds("argument_list arguments")
NUMBERS = _kinds("integer number_literal decimal_integer_literal number")
TEXTS = _kinds("string char_literal character_literal string_literal template_string")
NAMES = _kinds(
    "identifier field_identifier property_identifier shorthand_property_identifier "
    "shorthand_property_identifier_pattern"
)


def parts(node: "Node") -> list["Node"]:
    """List a node's children, without punctuation and comments."""
    return [child for child in node.named_children if "comment" not in child.type]


def function_of(node: "Node") -> "Node | None":
    return next((ancestor for ancestor in ancestors(node) if ancestor.type in FUNCTIONS), None)


def name_of(function: "Node") -> str:
    """Return a function's name, or else that of the variable that it is assigned to."""
    is_given = function.parent and function == field(function.parent, "value", "right")
    holder = function.parent if is_given else function
    while holder and (inner := field(holder, "name", "declarator", "left", "property")):
        holder = inner
    if holder and holder.type == "reference_declarator":
        return name_of(holder.children[-1])
    return text_of(holder) if holder and holder.type in NAMES else "lambda"


def parameters_of(function: "Node") -> "Node | None":
    node: Node | None = function
    while node and not field(node, "parameters", "parameter"):
        is_reference = node.type == "reference_declarator"
        node = node.children[-1] if is_reference else field(node, "declarator")
    return node and field(node, "parameters", "parameter")


def bound_by(pattern: "Node | None") -> Iterator["Node"]:
    """Yield the names that a declarator, a list of parameters or a pattern introduces."""
    if pattern is None or "variadic" in pattern.type:
        return
    if pattern.type in NAMES:
        yield pattern
    elif inner := field(pattern, "name", "declarator", "pattern", "left"):
        yield from bound_by(inner)
    elif pattern.type == "pair_pattern":
        yield from bound_by(field(pattern, "value"))
    elif pattern.type in LISTS or pattern.type.endswith(_HOLD_NAMES):
        for part in parts(pattern):
            yield from bound_by(part)


_HOLD_NAMES = ("pattern", "parameters", "parameter_list", "parameter", "reference_declarator")


def declarators(declaration: "Node") -> list["Node"]:
    own = [child for child in declaration.children if child.type == "variable_declarator"]
    return own or declaration.children_by_field_name("declarator")


def loop_variables(loop: "Node") -> "Node | None":
    """Return the variable or pattern of a loop over the items of something."""
    return field(loop, "left", "name", "declarator")


def bodies(node: "Node") -> list["Node"]:
    """List the bodies of a branch or a loop: blocks, or single statements with no braces."""
    if node.type not in BRANCHES and node.type not in LOOPS:
        return []
    names = ("consequence", "body", "alternative")
    found = [child for name in names for child in node.children_by_field_name(name)]
    return [
        parts(node)[-1] if node.type == "else_clause" and parts(node) else node for node in found
    ]


def statements_in(node: "Node") -> list["Node"]:
    """List the statements that stand directly in a block, a branch or a loop."""
    if node.type in BLOCKS or node.type in TOPS or node.type in CASES:
        label = field(node, "value")
        inner = [part for part in parts(node) if part != label and part.type != "switch_label"]
    else:
        inner = bodies(node)
    return [node for node in inner if node.type not in BLOCKS and node.type not in CASES]


def operator_of(node: "Node") -> str:
    signs = [child for child in node.children if not child.is_named]
    return text_of(field(node, "operator") or next(iter(signs), None))


def indexed(node: "Node") -> tuple["Node", list["Node"]]:
    """Split `board[r][c]` into `board` and the indices `r` and `c`."""
    indices: list[Node] = []
    while node.type in INDEXINGS and len(parts(node)) > 1:
        node, *own = parts(node)
        is_wrapped = own[0].type == "subscript_argument_list"
        indices[:0] = (
            parts(own[0]) if is_wrapped else [e for e in own if e.type != "optional_chain"]
        )
    return node, indices


def last_name(node: "Node") -> str:
    """Return the variable that an expression is about: `rows` for `self.rows` or `rows[0]`."""
    node, _ = indexed(node)
    return text_of(node.children[-1] if node.type in MEMBERS else node)


def callee(call: "Node") -> tuple[str, str]:
    """Name a call's object and function: `todo` and `pop` for `self.todo.pop()`."""
    function = field(call, "function", "name") or call
    owner = field(call, "object") or (function.children[0] if function.type in MEMBERS else None)
    return last_name(owner) if owner else "", last_name(function)


def unbracketed(node: "Node") -> "Node":
    while node.type in BRACKETS and parts(node):
        node = parts(node)[-1]
    return node


def head_of(statement: "Node") -> list["Node"]:
    """List a statement's own nodes, without those of the statements and functions inside it."""
    found, waiting, inner = [], [statement], bodies(statement)
    while waiting:
        found.append(node := waiting.pop())
        for child in reversed(node.children):
            if child not in inner and child.type not in _HOLD_STATEMENTS:
                waiting.append(child)
    return found


_HOLD_STATEMENTS = BLOCKS | TOPS | CASES | {"else_clause", "else", "comment"}


def changed_by(node: "Node") -> list[str]:
    """List the names that this node itself declares or assigns to."""
    if node.type in DECLARATIONS:
        return [text_of(name) for declarator in declarators(node) for name in bound_by(declarator)]
    if node.type in LOOPS:
        return [text_of(inner) for inner in bound_by(loop_variables(node))]
    if node.type == "update_expression":
        return [last_name(parts(node)[0])]
    target = field(node, "left") if node.type in ASSIGNMENTS else None
    targets = parts(target) if target and target.type in LISTS else [target]
    return [last_name(inner) for inner in targets if inner and inner.type not in INDEXINGS]
