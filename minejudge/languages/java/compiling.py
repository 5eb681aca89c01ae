"""A Java file as LeetCode takes it, made into one that javac takes. Every line stays in place."""

import re

from minejudge.languages.braces.blocks import masked, split
from minejudge.languages.braces.entries import Entry
from minejudge.languages.braces.salvage import CompileError, Complaint
from minejudge.languages.java import toolchain
from minejudge.runner.limits import Limits

SOURCE = "UsersCode.java"  # The driver looks for this name in a stack trace.
PACKAGES = (
    *("java.util", "java.util.function", "java.util.stream", "java.util.concurrent"),
    *("java.util.concurrent.atomic", "java.util.regex", "java.io", "java.math"),
)
IMPORTS = " ".join(f"import {package}.*;" for package in PACKAGES)

# With no package and no public class, the file's name and folder do not matter.
_TIED_TO_A_PATH = re.compile(
    r"\bpackage\s+[\w.]+\s*;|\bpublic(?=\s+(?:(?:final|abstract)\s+)?(?:class|interface|enum|record)\b)"
)
_ERROR = re.compile(r"(?m)^(.*\.java):(\d+): error: (.*)(?:\n.*\n.*\^\n +symbol: +(.*))?")


def compile(helpers: dict[str, str], limits: Limits, text: str, entry: Entry) -> dict[str, bytes]:
    texts = {**helpers, SOURCE: text if entry.is_method else _in_a_class(text)}
    sources = {name: _prepared(each).encode(errors="replace") for name, each in texts.items()}
    done = toolchain.jdk().compile(sources, toolchain.driver(), limits)
    if done.status:
        raise CompileError(_complaints(done.output, last_line=text.rstrip().count("\n") + 1))
    return done.products


def _prepared(text: str) -> str:
    code = masked(text)
    for found in reversed(list(_TIED_TO_A_PATH.finditer(code))):
        is_top_level = code.count("{", 0, found.start()) == code.count("}", 0, found.start())
        if is_top_level:
            text = text[: found.start()] + re.sub(r"\S", " ", found[0]) + text[found.end() :]
    return f"{IMPORTS} import javafx.util.*; {text}"


def _in_a_class(text: str) -> str:
    """For methods that were copied without the class round them."""
    members = (each for each in split(text) if not re.match(r"\s*(?:import|package)\b", each.code))
    lines = text.split("\n")
    first = next(members).first - 1
    lines[first] = "class Solution { " + lines[first]
    return "\n".join(lines) + "\n}"


def _complaints(output: str, last_line: int) -> list[Complaint]:
    found = []
    for file, line, words, symbol in _ERROR.findall(output):
        words = f"{words}: {symbol}" if symbol else words
        if file == SOURCE:
            found.append(Complaint(min(int(line), last_line), words))
        else:
            found.append(Complaint(None, f"in {file}, line {line}: {words}"))
    return found or [Complaint(None, output.strip().partition("\n")[0] or "the compiler failed")]
