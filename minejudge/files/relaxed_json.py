"""JSON as people type it: comments, trailing commas, single or curly quotes, bare keys, tuples.

Such text is rewritten as strict JSON with every line in its place, so that errors give the
right line.
"""

import json
import re
from itertools import accumulate
from typing import Any

from minejudge.kata.errors import InputError

MAX_NESTING = 32

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"(?://|\#|```)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_LOOSE = re.compile(
    rf"""(?P<string>{_STRING})
    | (?P<quoted>'(?:[^'\\\n]|\\.)*+' | [\u201c\u201d][^\u201c\u201d\n]*+[\u201c\u201d]
                | [\u2018\u2019][^\u2018\u2019\n]*+[\u2018\u2019])
    | (?P<comment>{_COMMENT})
    | (?P<key>\b[A-Za-z_]\w*+(?=\s*+:))
    | (?P<other>[()\u00a0\u202f\u3000\u200b\ufeff] | \bNone\b)""",
    re.VERBOSE,
)
_TRAILING_COMMA = re.compile(rf"({_STRING})|(?<![\[{{,]),(?=\s*+[\]}}])")
_BRACKET = re.compile(rf"{_STRING}|([\[\]{{}}])")
_SPACE = re.compile(r"\s*")


def parse(text: str) -> list[Any]:
    """Return the values in a text: one in a JSON file, several in JSON Lines."""
    strict = _TRAILING_COMMA.sub(lambda found: found[1] or " ", _LOOSE.sub(_tighten, text))
    brackets = (found[1] for found in _BRACKET.finditer(strict) if found[1])
    depth = 0
    for depth in accumulate(1 if bracket in "[{" else -1 for bracket in brackets):
        if depth > MAX_NESTING:
            raise InputError(f"nested deeper than the limit of {MAX_NESTING} levels")
    decoder, values, at = json.JSONDecoder(object_pairs_hook=_without_repeats), [], 0
    try:
        while (space := _SPACE.match(strict, at)) and space.end() < len(strict):
            value, at = decoder.raw_decode(strict, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        cut_off = depth > 0 and "\n" not in strict[error.pos :].rstrip()
        cause = "the JSON is cut off" if cut_off else f"not valid JSON ({error.msg.lower()})"
        raise InputError(f"line {error.lineno}, column {error.colno}: {cause}") from None
    except ValueError:
        raise InputError("a number is too long to read") from None
    return values


def has_comments(text: str) -> bool:
    return any(found.lastgroup == "comment" for found in _LOOSE.finditer(text))


def _tighten(found: re.Match[str]) -> str:
    """Rewrite one piece of relaxed JSON in its strict form."""
    text = found[0]
    match found.lastgroup:
        case "string":
            return text
        case "quoted":
            return '"' + re.sub(r'(?<!\\)"', r"\"", text[1:-1].replace("\\'", "'")) + '"'
        case "comment":
            return re.sub(r"[^\n]", " ", text)
        case "key":
            return f'"{text}"'
    return {"(": "[", ")": "]", "None": "null"}.get(text, " ")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"the key {key[:40]!r} appears twice in one object")
        fields[key] = value
    return fields
