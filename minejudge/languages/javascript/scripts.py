"""A JavaScript or TypeScript file, made into a plain script. Every line stays in place."""

import re

from minejudge.languages.braces.blocks import masked
from minejudge.languages.braces.entries import Entry

_IMPORT = re.compile(r'(?m)^[ \t]*import\b(?!\s*\()\s*(?:([^";]{1,400}?)\s*\bfrom\s*)?("[^"\n]*")')
_EXPORT = re.compile(r"(?m)^[ \t]*export\s*(?:\{[^{}]*\}|default\b|=|\b(?=[a-z]))")


def call(entry: Entry) -> str:
    return f"new {entry.owners[-1]}().{entry.name}" if entry.is_method else entry.name


def as_script(text: str, entry: Entry) -> str:
    return _without_modules(_handing_over(text, entry))


def _handing_over(text: str, entry: Entry) -> str:
    """Where the solution's name can be seen, hand the worker a way to look it up later."""
    look_up = entry.name
    scopes = entry.scopes
    if entry.is_method:
        owner, scopes = entry.owners[-1], scopes[:-1]
        look_up = f"(b, c) => ({owner}.{entry.name} ? {owner} : new {owner}()).{entry.name}(b, c)"
    handover = f";minejudgeFound(() => {look_up});"
    if scopes and scopes[-1].kind == "namespace":
        return text[: scopes[-1].start] + handover + text[scopes[-1].start :]
    return f"{text}\n{handover}"


def _without_modules(text: str) -> str:
    text = re.sub(r"\A#!", "//", text)
    for found in reversed(list(_IMPORT.finditer(masked(text)))):
        name, names = text[found.start(2) : found.end(2)], found[1] or ""
        names = re.sub(r"^\*\s*as\s+", "", names).replace(" as ", ": ").replace("\n", " ")
        statement = f"const {names} = require({name})" if names else f"require({name})"
        statement = "" if names.startswith("type ") else statement
        text = text[: found.start()] + statement + "\n" * found[0].count("\n") + text[found.end() :]
    code = masked(text)
    for found in reversed(list(_EXPORT.finditer(code))):
        is_top_level = code.count("{", 0, found.start()) == code.count("}", 0, found.start())
        if is_top_level:
            text = text[: found.start()] + re.sub(r"\S", " ", found[0]) + text[found.end() :]
    return text
