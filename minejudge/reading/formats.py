"""The kinds of file that may hold a solution, but that the judge does not read."""

from pathlib import Path

from minejudge.languages.registry import LANGUAGES

# A solution in one of these could be told from other files by its text,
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
# but there is no telling what one of these holds.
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
    suffix: f"compiled {each.title}" for each in LANGUAGES.values() for suffix in each.products
}
_SIGNATURES = {b"%PDF-": "a PDF", b"PK\3\4": "a zip archive or a Word document", b"{\\rtf": "RTF"}


def why_not_read(path: Path, data: bytes = b"") -> str | None:
    """Words for a format that we do not read: by its suffix or, if renamed, by its first bytes."""
    kind = (OTHER_LANGUAGES | OPAQUE | _NEVER_SOURCE).get(path.suffix.lower())
    for signature, name in _SIGNATURES.items():
        if kind is None and data.startswith(signature):
            kind = name
    return f"this is {kind}, which minejudge does not read" if kind else None
