"""Turning a JavaScript or TypeScript module into a script. Every line keeps its number.

A module's imports become calls of `require`, as a bundler makes them. A script is left as it
is.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from minejudge.syntax.blocks import NAMESPACES
from minejudge.syntax.outline import Entry
from minejudge.syntax.trees import Splice, ancestors, field, spliced_in_place, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node


_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")


def look_up(entry: Entry) -> str:
    """Write an expression that gives the solution, as a function of a board and a click."""
    if not entry.is_method:
        return f"(typeof {entry.name} == 'function' ? {entry.name} : null)"
    owner, name = entry.owners[-1], entry.name
    is_there = f"({owner}.{name} || {owner}.prototype)"
    return f"{is_there} && ((b, c) => ({owner}.{name} ? {owner} : new {owner}()).{name}(b, c))"


def handing_over(text: str, root: "Node", entry: Entry) -> str:
    """Add a call inside the solution's namespace that hands it over, as it may not be exported."""
    changes = []
    namespace = entry.owners[-2:-1] if entry.is_method else entry.owners[-1:]
    for node in walk(root) if namespace else ():
        is_named_so = node.type in NAMESPACES and text_of(field(node, "name")) in namespace
        if is_named_so and (body := field(node, "body")):
            start = body.start_byte + 1
            changes.append(Splice(start, start, f"minejudgeFound(() => {look_up(entry)});"))
    return spliced_in_place(text, changes)


def as_script(text: str, root: "Node") -> str:
    changes = [change for node in root.children for change in _without_modules(node)]
    # Node counts these two characters as line ends, and editors do not.
    for found in re.finditer("\u2028|\u2029".encode(), text.encode(errors="replace")):
        holder = root.descendant_for_byte_range(*found.span())
        is_quoted = holder is not None and holder.type == "string_fragment"
        changes.append(Splice(*found.span(), ascii(found[0].decode())[1:-1] if is_quoted else " "))
    return spliced_in_place(text, changes)


def _without_modules(node: "Node") -> Iterator[Splice]:
    source = text_of(field(node, "source"))
    if node.type == "import_statement" and source:
        yield Splice(node.start_byte, node.end_byte, _requiring(node, source))
    elif node.type == "import_statement":  # TypeScript's `import name = require(...)`.
        yield Splice(node.start_byte, node.children[0].end_byte, "const")
    elif node.type == "export_statement":
        if declaration := field(node, "declaration"):
            yield Splice(node.start_byte, declaration.start_byte, "")
        elif node.children[1].type in ("default", "="):
            yield Splice(node.start_byte, node.children[1].end_byte, "module.exports =")
        else:
            yield Splice(node.start_byte, node.end_byte, _exporting(node, source))


def _requiring(node: "Node", source: str) -> str:
    if node.children[1].type == "type":
        return ""
    bindings = []
    for clause in (child for child in node.children if child.type == "import_clause"):
        for part in clause.named_children:
            if part.type == "identifier":
                bindings.append(f"{text_of(part)} = require({source}).default ?? require({source})")
            elif part.type == "namespace_import":
                bindings.append(f"{text_of(part.children[-1])} = require({source})")
            elif part.type == "named_imports":
                pairs = ", ".join(f"{name}: {alias}" for name, alias in _renamings(part))
                bindings.append(f"{{{pairs}}} = require({source})")
    return f"const {', '.join(bindings)};" if bindings else f"require({source});"


def _exporting(node: "Node", source: str) -> str:
    """Rewrite an export list, such as `export { solve as updateBoard }`, which names the
    solution.
    """
    origin = f"require({source})." if source else ""
    names = [name for name, alias in _renamings(node) if alias == "updateBoard"]
    return "".join(f"exports.updateBoard = {origin}{name};" for name in names)


def _renamings(node: "Node") -> Iterator[tuple[str, str]]:
    for inner in walk(node):
        if inner.type.endswith("_specifier") and inner.children[0].type != "type":
            yield text_of(field(inner, "name")), text_of(field(inner, "alias", "name"))


def lowered(text: str, root: "Node") -> str:
    """Rewrite the TypeScript that is more than types, such as enums, which Node cannot strip."""
    changes: list[Splice] = []
    for node in walk(root):
        lower = _LOWERINGS.get(node.type)
        if (
            lower
            and not node.has_error
            and "ambient_declaration" not in (ancestor.type for ancestor in ancestors(node))
        ):
            changes += lower(node)
    return spliced_in_place(text, changes)


def _enum(node: "Node") -> Iterator[Splice]:
    name, members = text_of(field(node, "name")), []
    for member in (child for child in node.children[-1].named_children if child.type != "comment"):
        key = text_of(field(member, "name") or member)
        value = " ".join(text_of(field(member, "value")).splitlines()) or "$ + 1"
        local, key = (f"const {key} = ", repr(key)) if key.isidentifier() else ("", key)
        members.append(f"{local}$ = {name}[{key}] = {value}; if ($ === +$) {name}[$] = {key};")
    yield Splice(
        node.start_byte, node.end_byte, f"var {name} = {{}}; {{ let $ = -1; {' '.join(members)} }}"
    )


def _namespace(node: "Node") -> Iterator[Splice]:
    name, body = text_of(field(node, "name")), node.children[-1]
    if not name.isidentifier():
        return
    yield Splice(node.start_byte, body.start_byte, f"var {name} = {name} || {{}}; (() => ")
    for export in (child for child in body.children if child.type == "export_statement"):
        if declaration := field(export, "declaration"):
            yield Splice(export.start_byte, declaration.start_byte, "")
            if not declaration.type.startswith(("interface", "type_alias")):
                named = (field(node, "name") for node in [declaration, *declaration.children])
                for member in map(text_of, filter(None, named)):
                    yield Splice(export.end_byte, export.end_byte, f";{name}.{member} = {member};")
    yield Splice(node.end_byte, node.end_byte, ")();")


def _constructor(node: "Node") -> Iterator[Splice]:
    """Rewrite `constructor(private rows: number)`, which also sets `this.rows`."""
    parameters, body = field(node, "parameters"), field(node, "body")
    if not parameters or not body:
        return
    supers = [child for child in body.children if text_of(child).startswith("super(")]
    start = supers[0].end_byte if supers else body.start_byte + 1
    for parameter in parameters.named_children:
        if modifiers := [child for child in parameter.children if child.type in _MODIFIERS]:
            name = text_of(field(parameter, "pattern"))
            yield Splice(modifiers[0].start_byte, modifiers[-1].end_byte, "")
            yield Splice(start, start, f";this.{name} = {name};")


def _cast(node: "Node") -> Iterator[Splice]:
    yield Splice(node.start_byte, node.children[0].end_byte, "")


_LOWERINGS = {
    "enum_declaration": _enum,
    "internal_module": _namespace,
    "method_definition": _constructor,
    "type_assertion": _cast,
}
