"""The languages that the judge knows, and which of them a file is in."""

from pathlib import Path

from minejudge.languages.language import Language
from minejudge.languages.python.language import Python

PYTHON = Python()
# Where a text could be in several, the first stands.
LANGUAGES: dict[str, Language] = {each.name: each for each in [PYTHON]}


def by_suffix(path: Path) -> Language | None:
    suffix = path.suffix.lower()
    return next((each for each in LANGUAGES.values() if suffix in each.suffixes), None)


def by_label(label: str) -> Language | None:
    return next((each for each in LANGUAGES.values() if label.lower() in each.labels), None)


def by_content(text: str) -> Language | None:
    return next((each for each in LANGUAGES.values() if each.defines_solution(text)), None)
