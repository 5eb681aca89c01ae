"""Slips that only C++ allows."""

from collections.abc import Iterator

from minejudge.editing.file import Cost, Dialect, Edit, File, edit
from minejudge.syntax import expressions, grammar
from minejudge.syntax.trees import Splice, field, inserting, quote, replacing, text_of

_TAKERS = {"front": ("pop", "pop_front"), "top": ("pop",), "back": ("pop_back",)}


def references(file: File) -> Iterator[Edit]:
    """Pass or capture by reference what is being copied."""
    for node in file.all("parameter_declaration", "for_range_loop", "declaration"):
        kind, name = field(node, "type"), field(node, "declarator")
        name = name and (field(name, "declarator") or name)
        is_a_number = (
            kind and kind.type == "primitive_type" and node.type != "parameter_declaration"
        )
        if kind and name and name.type == "identifier" and not is_a_number:
            why = f"{quote(name)} is a copy, so what is written to it never reaches the original"
            cost = (
                Cost.POSSIBLE
                if kind.type == "primitive_type" or node.type == "declaration"
                else Cost.OBVIOUS
            )
            yield edit(cost, why, inserting(kind.end_byte, "&"))
    for node in file.all("lambda_default_capture"):
        reason = "the lambda works on copies of the variables round it"
        yield edit(Cost.OBVIOUS, reason, replacing(node, "&"))


def initial_values(file: File) -> Iterator[Edit]:
    """Initialise a variable, or stop it from being static."""
    for node in file.all("declaration", "field_declaration"):
        for declarator in grammar.declarators(node):
            why = (
                f"`{text_of(declarator).partition('[')[0]}` starts with whatever was left in memory"
            )
            if declarator.type == "array_declarator":
                yield edit(Cost.CERTAIN, why, inserting(declarator.end_byte, " = {}"))
            elif declarator.type in grammar.NAMES and text_of(field(node, "type")) in (
                "int",
                "char",
                "bool",
            ):
                yield edit(Cost.CERTAIN, why, inserting(declarator.end_byte, " = 0"))
        first = node.children[0]
        if text_of(first) == "static" and first.next_sibling and grammar.function_of(node):
            why = "a `static` variable is set only once, and keeps its value from call to call"
            yield edit(
                Cost.OBVIOUS, why, (Splice(first.start_byte, first.next_sibling.start_byte, ""),)
            )


def unsigned_indices(file: File) -> Iterator[Edit]:
    for node in file.all("primitive_type", "sized_type_specifier"):
        if text_of(node).startswith(("size_t", "unsigned")):
            reason = f"a {quote(node)} cannot go below zero: it wraps round"
            yield edit(Cost.COMMON, reason, replacing(node, "int"))
    for node in file.all("call_expression"):
        if grammar.callee(node)[1] == "size" and expressions.sign_of(node.parent):
            why = f"{quote(node)} is unsigned, so a negative number beside it wraps round"
            yield edit(Cost.POSSIBLE, why, inserting(node.start_byte, "(int)"))


def taking(file: File) -> Iterator[Edit]:
    """Pop the item that is read from a queue or a stack."""
    for call in file.all("call_expression"):
        (owner, method), statement = grammar.callee(call), file.statement_of(call)
        for taker in _TAKERS.get(method, ()) if statement else ():
            why = f"{quote(call)} looks at an item, but nothing takes it out"
            yield edit(
                Cost.LIKELY - Cost.STEP, why, file.after(statement or call, f"{owner}.{taker}();")
            )


DIALECT = Dialect(
    kinds=(references, initial_values, unsigned_indices, taking),
    taking=taking,
    budget=2_400_000,
    first_batch=40,
    size="{}.size()",
    digit="'0' + {}",
)
