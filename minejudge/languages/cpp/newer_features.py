"""What LeetCode's C++23 has that an older compiler lacks. Only these excuse a compile error."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from minejudge.syntax.outline import Diagnostic, ErrorKind
from minejudge.syntax.trees import text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

# By the macro that announces a feature: the tokens that use it. `"` stands for any string.
_USES = {
    "__cpp_explicit_this_parameter": ["( this auto", "( this const", "( this Self"],
    "__cpp_lib_ranges": ["ranges ::", "views ::", "< ranges >"],
    "__cpp_lib_ranges_zip": ["views :: zip", "views :: adjacent", "views :: pairwise"],
    "__cpp_lib_ranges_enumerate": ["views :: enumerate"],
    "__cpp_lib_ranges_cartesian_product": ["views :: cartesian_product"],
    "__cpp_lib_ranges_chunk": ["views :: chunk"],
    "__cpp_lib_ranges_slide": ["views :: slide"],
    "__cpp_lib_ranges_stride": ["views :: stride"],
    "__cpp_lib_ranges_repeat": ["views :: repeat"],
    "__cpp_lib_ranges_join_with": ["views :: join_with"],
    "__cpp_lib_ranges_to_container": ["ranges :: to"],
    "__cpp_lib_ranges_contains": ["ranges :: contains"],
    "__cpp_lib_ranges_fold": ["ranges :: fold_left", "ranges :: fold_right"],
    "__cpp_lib_ranges_find_last": ["ranges :: find_last"],
    "__cpp_lib_ranges_iota": ["ranges :: iota"],
    "__cpp_lib_format": ['format ( "', "< format >"],
    "__cpp_lib_print": ['std :: print ( "', 'println ( "', "< print >"],
    "__cpp_lib_generator": ["generator <", "< generator >"],
    "__cpp_lib_mdspan": ["mdspan", "< mdspan >"],
    "__cpp_lib_expected": ["expected <", "< expected >"],
    "__cpp_lib_span": ["span <", "< span >"],
    "__cpp_lib_move_only_function": ["move_only_function <"],
    "__cpp_lib_to_underlying": ["to_underlying ("],
    "__cpp_lib_unreachable": ["std :: unreachable ("],
    "__cpp_lib_ssize": ["ssize ("],
}
# clang's words, before version 16, for a lambda that captures a name from `auto [r, c]`.
_CAPTURES_A_BINDING = "reference to local binding"


def with_lacks_marked(
    diagnostics: Sequence[Diagnostic], root: "Node", macros: Mapping[str, int], compiler: str
) -> list[Diagnostic]:
    """Mark each error on a line that uses a feature which this compiler does not announce."""
    lacking = [use for macro, uses in _USES.items() if macro not in macros for use in uses]
    tokens, marked = _tokens_by_line(root), []
    for diagnostic in diagnostics:
        line = f" {' '.join(tokens.get(diagnostic.line or 0, []))} "
        used = next((use for use in lacking if f" {use} " in line), None)
        name = used and f"`{_as_written(used)}`"
        if _CAPTURES_A_BINDING in diagnostic.words:
            name = "a structured binding in a lambda"
        if name:
            words = (
                f"it uses {name}, which LeetCode's compiler has and {compiler} lacks: "
                "install a newer one, and name it in CXX"
            )
            diagnostic = Diagnostic(diagnostic.line, words, ErrorKind.LACKING)
        marked.append(diagnostic)
    return marked


def _tokens_by_line(root: "Node") -> dict[int, list[str]]:
    tokens: dict[int, list[str]] = {}
    for node in walk(root):
        if not node.child_count and node.type not in ("comment", "string_content"):
            text = text_of(node)
            own = ["<", text[1:-1], ">"] if node.type == "system_lib_string" else [text]
            tokens.setdefault(node.start_point.row + 1, []).extend(own)
    return tokens


def _as_written(use: str) -> str:
    if use.startswith("<"):
        return use.replace(" ", "")
    return use.strip('( "<').replace(" :: ", "::").replace(" ::", "")
