"""The languages that the judge knows, and which of them a file is in."""

from pathlib import Path

from minejudge.languages.cpp.language import Cpp
from minejudge.languages.java.language import Java
from minejudge.languages.javascript.language import JavaScript, TypeScript
from minejudge.languages.language import Language
from minejudge.languages.python.language import Python

PYTHON = Python()
# Where a text could be in several, the first stands.
LANGUAGES: dict[str, Language] = {
    language.name: language for language in [PYTHON, Cpp(), Java(), JavaScript(), TypeScript()]
}


def by_suffix(path: Path) -> Language | None:
    suffix = path.suffix.lower()
    return next((language for language in LANGUAGES.values() if suffix in language.suffixes), None)


def by_label(label: str) -> Language | None:
    return next(
        (language for language in LANGUAGES.values() if label.lower() in language.labels), None
    )
