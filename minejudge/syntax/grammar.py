"""The parts that nodes play in a program, whatever each of the five grammars calls them."""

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
    return [each for each in node.named_children if "comment" not in each.type]


def function_of(node: "Node") -> "Node | None":
    return next((each for each in ancestors(node) if each.type in FUNCTIONS), None)


def name_of(function: "Node") -> str:
    """Its own name, or else that of the variable that it is given to."""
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
    """The names that a declarator, a list of parameters or a pattern brings in."""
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
    own = [each for each in declaration.children if each.type == "variable_declarator"]
    return own or declaration.children_by_field_name("declarator")


def loop_variables(loop: "Node") -> "Node | None":
    """Of a loop over the items of something."""
    return field(loop, "left", "name", "declarator")


def bodies(node: "Node") -> list["Node"]:
    """What a branch or a loop rules over: blocks, or statements with no braces round them."""
    if node.type not in BRANCHES and node.type not in LOOPS:
        return []
    names = ("consequence", "body", "alternative")
    found = [each for name in names for each in node.children_by_field_name(name)]
    return [
        parts(each)[-1] if each.type == "else_clause" and parts(each) else each for each in found
    ]


def statements_in(node: "Node") -> list["Node"]:
    """Those that stand directly in it."""
    if node.type in BLOCKS or node.type in TOPS or node.type in CASES:
        label = field(node, "value")
        inner = [each for each in parts(node) if each != label and each.type != "switch_label"]
    else:
        inner = bodies(node)
    return [each for each in inner if each.type not in BLOCKS and each.type not in CASES]


def operator_of(node: "Node") -> str:
    signs = [each for each in node.children if not each.is_named]
    return text_of(field(node, "operator") or next(iter(signs), None))


def indexed(node: "Node") -> tuple["Node", list["Node"]]:
    """`board[r][c]` is `board`, with `r` and `c`."""
    indices: list[Node] = []
    while node.type in INDEXINGS and len(parts(node)) > 1:
        node, *own = parts(node)
        is_wrapped = own[0].type == "subscript_argument_list"
        indices[:0] = (
            parts(own[0]) if is_wrapped else [e for e in own if e.type != "optional_chain"]
        )
    return node, indices


def last_name(node: "Node") -> str:
    """`rows`, `self.rows` and `rows[0]` are all about `rows`."""
    node, _ = indexed(node)
    return text_of(node.children[-1] if node.type in MEMBERS else node)


def callee(call: "Node") -> tuple[str, str]:
    """The last names of what a method is called on, if anything, and of the function."""
    function = field(call, "function", "name") or call
    owner = field(call, "object") or (function.children[0] if function.type in MEMBERS else None)
    return last_name(owner) if owner else "", last_name(function)


def unbracketed(node: "Node") -> "Node":
    while node.type in BRACKETS and parts(node):
        node = parts(node)[-1]
    return node


def head_of(statement: "Node") -> list["Node"]:
    """Its own nodes, without those of the statements and the functions inside it."""
    found, waiting, inner = [], [statement], bodies(statement)
    while waiting:
        found.append(node := waiting.pop())
        for child in reversed(node.children):
            if child not in inner and child.type not in _HOLD_STATEMENTS:
                waiting.append(child)
    return found


_HOLD_STATEMENTS = BLOCKS | TOPS | CASES | {"else_clause", "else", "comment"}


def changed_by(node: "Node") -> list[str]:
    """The names that this very node declares or assigns to."""
    if node.type in DECLARATIONS:
        return [text_of(name) for each in declarators(node) for name in bound_by(each)]
    if node.type in LOOPS:
        return [text_of(each) for each in bound_by(loop_variables(node))]
    if node.type == "update_expression":
        return [last_name(parts(node)[0])]
    target = field(node, "left") if node.type in ASSIGNMENTS else None
    targets = parts(target) if target and target.type in LISTS else [target]
    return [last_name(each) for each in targets if each and each.type not in INDEXINGS]
