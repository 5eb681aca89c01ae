"""How instrumented C++ calls probe.h."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from minejudge.languages.instrumenting import Probes
from minejudge.languages.syntax import NUMBERS
from minejudge.languages.trees import field, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node


class CppProbes(Probes):
    tick = "minejudge::tick();"

    def enter(self, function: str, names: Sequence[str]) -> str:
        return f'minejudge::Frame minejudge_frame("{function}", {_arguments(names)});'

    def step(self, line: int, column: int, names: Sequence[str]) -> str:
        return f"minejudge::step({line}, {column}, {_arguments(names)});"

    def can_follow(self, function: "Node") -> bool:
        return {"constexpr", "consteval"}.isdisjoint(map(text_of, function.children[:-1]))

    def starts_unset(self, declaration: "Node", declarator: "Node") -> bool:
        kind = field(declaration, "type")
        is_a_container = kind and ("<" in text_of(kind) or text_of(kind).endswith("string"))
        return (
            declarator.type not in ("init_declarator", "function_declarator") and not is_a_container
        )

    def can_show(self, declaration: "Node", declarator: "Node", is_outside: bool) -> bool:
        """A template takes no array of variable length. A constant may have no address."""
        nodes = list(walk(declarator.children[0] if field(declarator, "value") else declarator))
        sizes = [field(each, "size") for each in nodes if each.type == "array_declarator"]
        if any(size and size.type not in NUMBERS for size in sizes):
            return False
        words = {text_of(each) for each in declaration.children if not each.named_child_count}
        is_constant = bool(words & {"const", "constexpr"}) and not sizes
        is_a_function = any(each.type == "function_declarator" for each in nodes)
        return not (is_outside and (is_constant or is_a_function))


def _arguments(names: Sequence[str]) -> str:
    plain = ["".join(name.split()) for name in names]
    return ", ".join([f'"{" ".join(plain)}"', *plain])
