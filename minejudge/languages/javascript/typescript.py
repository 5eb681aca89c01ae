"""The TypeScript that is more than types, as JavaScript, since Node 26 only blanks types out."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from minejudge.languages.trees import Change, ancestors, field, spliced, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")


def lowered(text: str, root: "Node") -> str:
    changes: list[Change] = []
    for node in walk(root):
        lower = _LOWERINGS.get(node.type)
        if (
            lower
            and not node.has_error
            and "ambient_declaration" not in (each.type for each in ancestors(node))
        ):
            changes += lower(node)
    return spliced(text, changes)


def _enum(node: "Node") -> Iterator[Change]:
    name, members = text_of(field(node, "name")), []
    for member in (each for each in node.children[-1].named_children if each.type != "comment"):
        key = text_of(field(member, "name") or member)
        value = " ".join(text_of(field(member, "value")).splitlines()) or "$ + 1"
        local, key = (f"const {key} = ", repr(key)) if key.isidentifier() else ("", key)
        members.append(f"{local}$ = {name}[{key}] = {value}; if ($ === +$) {name}[$] = {key};")
    yield (
        node.start_byte,
        node.end_byte,
        f"var {name} = {{}}; {{ let $ = -1; {' '.join(members)} }}",
    )


def _namespace(node: "Node") -> Iterator[Change]:
    name, body = text_of(field(node, "name")), node.children[-1]
    if not name.isidentifier():
        return
    yield node.start_byte, body.start_byte, f"var {name} = {name} || {{}}; (() => "
    for export in (each for each in body.children if each.type == "export_statement"):
        if declaration := field(export, "declaration"):
            yield export.start_byte, declaration.start_byte, ""
            if not declaration.type.startswith(("interface", "type_alias")):
                named = (field(each, "name") for each in [declaration, *declaration.children])
                for each in map(text_of, filter(None, named)):
                    yield export.end_byte, export.end_byte, f";{name}.{each} = {each};"
    yield node.end_byte, node.end_byte, ")();"


def _constructor(node: "Node") -> Iterator[Change]:
    """`constructor(private rows: number)` also sets `this.rows`."""
    parameters, body = field(node, "parameters"), field(node, "body")
    if not parameters or not body:
        return
    supers = [each for each in body.children if text_of(each).startswith("super(")]
    start = supers[0].end_byte if supers else body.start_byte + 1
    for parameter in parameters.named_children:
        if modifiers := [each for each in parameter.children if each.type in _MODIFIERS]:
            name = text_of(field(parameter, "pattern"))
            yield modifiers[0].start_byte, modifiers[-1].end_byte, ""
            yield start, start, f";this.{name} = {name};"


def _cast(node: "Node") -> Iterator[Change]:
    yield node.start_byte, node.children[0].end_byte, ""


_LOWERINGS = {
    "enum_declaration": _enum,
    "internal_module": _namespace,
    "method_definition": _constructor,
    "type_assertion": _cast,
}
