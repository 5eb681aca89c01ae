"""File formats: taking the code out of notebooks and Markdown, and naming unread formats."""

import json
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from minejudge.kata.errors import InputError
from minejudge.languages import registry
from minejudge.languages.language import Language
from minejudge.languages.registry import LANGUAGES
from minejudge.reading import pasted_code
from minejudge.syntax.outline import MENTION, damage

# These are not read, but their text shows whether they hold a solution.
OTHER_LANGUAGES = {
    ".c": "C",
    ".cs": "C#",
    ".dart": "Dart",
    ".erl": "Erlang",
    ".ex": "Elixir",
    ".go": "Go",
    ".hs": "Haskell",
    ".jl": "Julia",
    ".kt": "Kotlin",
    ".lua": "Lua",
    ".php": "PHP",
    ".r": "R",
    ".rb": "Ruby",
    ".rkt": "Racket",
    ".rs": "Rust",
    ".scala": "Scala",
    ".swift": "Swift",
    ".htm": "a web page",
    ".html": "a web page",
    ".rtf": "a rich-text document",
}
# These are not read, and there is no telling what they hold.
OPAQUE = {
    ".doc": "a Word document",
    ".docx": "a Word document",
    ".odt": "an OpenDocument text",
    ".pages": "a Pages document",
    ".pdf": "a PDF",
    ".7z": "a 7z archive",
    ".gz": "a gzip archive",
    ".jar": "a Java archive",
    ".rar": "a RAR archive",
    ".tar": "a tar archive",
    ".tgz": "a gzip archive",
    ".zip": "a zip archive",
}
_NEVER_SOURCE = dict.fromkeys((".jpeg", ".jpg", ".png"), "a picture") | {
    suffix: f"compiled {language.title}"
    for language in LANGUAGES.values()
    for suffix in language.products
}
_SIGNATURES = {b"%PDF-": "a PDF", b"PK\3\4": "a zip archive or a Word document", b"{\\rtf": "RTF"}


NOTEBOOK = ".ipynb"
DOCUMENTS = (NOTEBOOK, ".md", ".markdown", ".txt")
MAX_MENTIONS = 5  # A text's language is guessed from the code round this many uses of the name.
NEARBY_LINES = 80  # The lines to parse on either side of each use.

_FENCE = re.compile(r"(?m)^[ \t>*+\-\d.]{0,40}(?:```|~~~)")


def why_not_read(path: Path, data: bytes = b"") -> str | None:
    """Name a format that is not read, by its suffix or, if it was renamed, by its first bytes."""
    kind = (OTHER_LANGUAGES | OPAQUE | _NEVER_SOURCE).get(path.suffix.lower())
    for signature, name in _SIGNATURES.items():
        if kind is None and data.startswith(signature):
            kind = name
    return f"this is {kind}, which minejudge does not read" if kind else None


def is_code(path: Path) -> bool:
    """Whether a file's name is that of source code, in any language."""
    suffix = path.suffix.lower()
    is_a_page = suffix in (".htm", ".html", ".rtf")
    return (
        bool(registry.by_suffix(path))
        or suffix == NOTEBOOK
        or (suffix in OTHER_LANGUAGES and not is_a_page)
    )


class Fence(NamedTuple):
    line: int  # The index of its first line in the document.
    text: str
    label: str  # What follows the fence, such as `python`.


def opened(path: Path, text: str) -> tuple[str, Language]:
    """Return a file's code and its language, which is Python unless something tells otherwise.

    Each line keeps its number, and a notebook's lines count through its code cells. Raises
    InputError for a broken notebook.
    """
    language = registry.by_suffix(path)
    if text.split("\n", 8)[:8:2] == ["1", "2", "3", "4"]:  # JavaScript would run such a listing.
        text = pasted_code.without_line_numbers(text)
    if path.suffix.lower() == NOTEBOOK:
        text, label = _notebook_code(text)
        language = registry.by_label(label)
    elif language is None:
        told = _language_of(text)
        is_all_code = told and not damage(told.blocks(text))  # Any fence is then only quoted.
        text, language = (text, told) if is_all_code else fenced(text, None)
    return text, language or _language_of(text) or registry.PYTHON


@lru_cache(maxsize=8)
def _language_of(text: str, label: str = "") -> Language | None:
    """Guess the language whose parser makes the best sense of the solution's definition."""
    tidied = text
    for clean_up in pasted_code.CLEAN_UPS if MENTION.search(text) else ():
        tidied = clean_up.apply(tidied)
    claims = []
    for lines in (version.split("\n") for version in dict.fromkeys([text, tidied])):
        mentions = [at for at, line in enumerate(lines) if MENTION.search(line)]
        for at in mentions[:MAX_MENTIONS] + mentions[-MAX_MENTIONS:]:
            start = at - at % NEARBY_LINES  # So that mentions close together share one parse.
            near = "\n".join(lines[max(0, start - NEARBY_LINES) : start + 2 * NEARBY_LINES])
            for order, language in enumerate(registry.LANGUAGES.values()):
                is_unlabelled = label not in language.labels  # A fence's label may be wrong.
                claims += [
                    (not entry.fits, bool(block.error), is_unlabelled, order, language)
                    for block in language.blocks(near)
                    for entry in block.entries
                ]
    return min(claims, key=lambda claim: claim[:-1])[-1] if claims else None


def _notebook_code(text: str) -> tuple[str, str]:
    """Return a notebook's code cells, one after another, and the name of its language."""
    try:
        notebook = json.loads(text)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        sources = [
            "".join(cell.get("source") or cell.get("input") or "")
            for cell in cells
            if cell["cell_type"] == "code"
        ]
        label = str(notebook.get("metadata", {}).get("kernelspec", {}).get("language", ""))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not a whole notebook ({error.msg.lower()})") from None
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise InputError("not a notebook: it has no list of cells") from None
    code = "".join(source.removesuffix("\n") + "\n" for source in sources if source)
    return re.sub(r"(?m)^(?=%%?[a-z]|![a-z])", "# ", code.replace("\r\n", "\n")), label


def fenced(text: str, language: Language | None) -> tuple[str, Language | None]:
    """Keep only the Markdown fences in the language of the last fence that holds a solution."""
    fences = _fences(text) if _FENCE.search(text) else []
    solving = {fence: found for fence in fences if (found := _language_of(fence.text, fence.label))}
    solving = {fence: found for fence, found in solving.items() if language in (None, found)}
    if not solving:
        return text, language
    *_, chosen = solving.values()
    lines: list[str] = []
    for fence in fences:
        is_labelled_so = not fence.label or fence.label in chosen.labels
        if solving[fence] is chosen if fence in solving else is_labelled_so:
            lines += [""] * (fence.line - len(lines))
            lines += fence.text.removesuffix("\n").split("\n")
    return "\n".join(lines) + "\n", chosen


def _fences(text: str) -> list[Fence]:
    """List the fenced code in a document, inside quotations and lists too."""
    from markdown_it import MarkdownIt

    blocks = []
    for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text):
        if token.type == "fence" and token.map:
            label = re.match(r"[\s{.]*([\w+#]*)", token.info.lower())
            blocks.append(Fence(token.map[0] + 1, token.content, label[1] if label else ""))
    return blocks
