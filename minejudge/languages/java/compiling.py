"""A Java file as LeetCode takes it, made into one that javac takes. Every line stays in place."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from minejudge.languages.outline import Complaint
from minejudge.languages.trees import field, spliced, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

PACKAGES = (
    *("java.util", "java.util.function", "java.util.stream", "java.util.concurrent"),
    *("java.util.concurrent.atomic", "java.util.regex", "java.io", "java.math"),
)
IMPORTS = " ".join(f"import {package}.*;" for package in PACKAGES)

_ERROR = re.compile(r"(?m)^(.*\.java):(\d+): error: (.*)(?:\n.*\n.*\^\n +symbol: +(.*))?")


class JavaFile(NamedTuple):
    file: str  # javac wants a file named after its public class.
    text: str


def package_of(root: "Node") -> str:
    declarations = (node for node in root.children if node.type == "package_declaration")
    return next((text_of(each.named_children[-1]) for each in declarations), "")


def prepared(text: str, root: "Node", package: str, needs_a_class: bool = False) -> JavaFile:
    """In this package, with LeetCode's imports, and with no second public class."""
    headers = [node for node in root.children if node.type == "package_declaration"]
    changes = [(node.start_byte, node.end_byte, "") for node in headers]
    members = [each for each in root.named_children if field(each, "body", "declarator")]
    if needs_a_class and members:
        changes.append((members[0].start_byte, members[0].start_byte, "class Solution { "))
    public = [
        (text_of(field(member, "name")), word)
        for member in ([] if needs_a_class else members)
        for word in member.children[0].children
        if word.type == "public"
    ]
    changes += [(word.start_byte, word.end_byte, "") for _, word in public[1:]]
    opening = (f"package {package}; " if package else "") + f"{IMPORTS} import javafx.util.*; "
    closing = "\n}" if needs_a_class and members else ""
    name = public[0][0] if public else "UsersCode"
    return JavaFile(f"{name}.java", opening + spliced(text, changes) + closing)


def complaints(output: str, own: str, helpers: dict[str, Path], last_line: int) -> list[Complaint]:
    found = []
    for file, line, words, symbol in _ERROR.findall(output):
        words, file = f"{words}: {symbol}" if symbol else words, file.replace("\\", "/")
        if file == own:
            found.append(Complaint(min(int(line), last_line), words))
        elif file in helpers:
            found.append(Complaint(None, f"in {helpers[file].name}, line {line}: {words}"))
    return found or [Complaint(None, output.strip().partition("\n")[0] or "the compiler failed")]
