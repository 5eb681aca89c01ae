"""What LeetCode's Java has that an older JDK lacks. Only these excuse a compile error."""

import re
from typing import TYPE_CHECKING

from minejudge.syntax.trees import text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

LEETCODES = 21

_ENDS = "addFirst addLast getFirst getLast removeFirst removeLast reversed"
_MAP_ENDS = "putFirst putLast firstEntry lastEntry pollFirstEntry pollLastEntry reversed"
_MAP_VIEWS = "sequencedKeySet sequencedValues sequencedEntrySet"
_NEW_METHODS = {  # By the types that have gained them since Java 17.
    "List ArrayList Vector Stack AbstractList CopyOnWriteArrayList": _ENDS,
    "SortedSet NavigableSet TreeSet LinkedHashSet": _ENDS,
    "Deque ArrayDeque LinkedList": "reversed",
    "SortedMap NavigableMap TreeMap LinkedHashMap": f"{_MAP_ENDS} {_MAP_VIEWS}",
    "HashMap HashSet LinkedHashMap LinkedHashSet": "newHashMap newHashSet",
    "LinkedHashMap": "newLinkedHashMap",
    "LinkedHashSet": "newLinkedHashSet",
    "Math StrictMath": "clamp ceilDiv ceilMod divideExact floorDivExact ceilDivExact",
    "Integer Long": "compress expand",
    "StringBuilder StringBuffer": "repeat",
    "String Pattern": "splitWithDelimiters",
    "Collections": "newSequencedSetFromMap unmodifiableSequencedCollection",
    "Thread": "ofVirtual ofPlatform startVirtualThread threadId",
    "Executors": "newVirtualThreadPerTaskExecutor newThreadPerTaskExecutor",
}
_NEW_TYPES = ("SequencedCollection", "SequencedSet", "SequencedMap")
_NEW_SYNTAX = {
    "record_pattern": "a record pattern",
    "type_pattern": "a pattern in a switch",
    "guard": "a pattern in a switch",
}


def new_symbol(symbol: str, location: str) -> str | None:
    """Name the new method or type that javac could not find, given its two lines about that."""
    kind, _, name = symbol.partition("(")[0].partition(" ")
    if kind == "class":
        return name if name in _NEW_TYPES else None
    owner = re.search(r"(?:of type|^class|^interface) (?:\w+\.)*(\w+)", location)
    if kind != "method" or owner is None:
        return None
    gained = (
        methods.split() for types, methods in _NEW_METHODS.items() if owner[1] in types.split()
    )
    return f"{owner[1]}.{name}" if any(name in methods for methods in gained) else None


def new_syntax(root: "Node") -> dict[int, tuple[str, int]]:
    """Find the lines that use new syntax. Name it, with the version of Java that brought it."""
    found: dict[int, tuple[str, int]] = {}
    for node in walk(root):
        is_a_null_case = (
            node.type == "null_literal" and node.parent and node.parent.type == "switch_label"
        )
        if name := "`case null`" if is_a_null_case else _NEW_SYNTAX.get(node.type):
            found.setdefault(node.start_point.row + 1, (name, LEETCODES))
        elif _is_an_unnamed_variable(node):
            found[node.start_point.row + 1] = "`_` for an unnamed variable", 22
    return {} if root.has_error else found


def _is_an_unnamed_variable(node: "Node") -> bool:
    """Whether a node is a `_` that is being declared. No version of Java can read one."""
    parent = node.parent or node
    is_a_lambdas = parent.type == "inferred_parameters" or (
        parent.type == "lambda_expression" and node == parent.children[0]
    )
    return node.type == "underscore_pattern" or (is_a_lambdas and text_of(node) == "_")
