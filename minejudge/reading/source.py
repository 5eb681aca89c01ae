"""A solution: where it is, and what its file held when it was read."""

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from minejudge.files import inputs
from minejudge.files.inputs import decode
from minejudge.files.workspace import relative
from minejudge.kata.errors import InputError, errors_about
from minejudge.languages import registry
from minejudge.languages.language import MAX_SOURCE_BYTES, Code, Language
from minejudge.reading import formats
from minejudge.reading.formats import NOTEBOOK, opened
from minejudge.reading.readings import cleaned_up
from minejudge.reading.submit_region import submit_region
from minejudge.results.solution import SolutionFile
from minejudge.syntax.choosing import versions
from minejudge.syntax.outline import MENTION, Entry, entries_in

MAX_NOTEBOOK_BYTES = 32 * 2**20  # A notebook's pictures count towards its size.


@dataclass(frozen=True)
class Solution:
    name: str
    path: Path
    pick: str | None = None  # What follows `::` in FILE::NAME or FILE::LINE.
    home: Path | None = None  # If set, its helper files must lie inside this folder.
    is_named: bool = False  # Whether it was asked for by name, and not found in a folder.
    can_be_picked: bool = True  # Whether messages may suggest FILE::NAME and FILE::LINE.
    is_a_stand_in: bool = False  # A shipped solution, taken because the user has none.
    typed_as: str = ""  # For a past version, whose file is a temporary one: what results call it.


class Ungraded(NamedTuple):
    """A solution that got no verdict."""

    solution: Solution
    reason: str


class Source:
    """A solution's file, read once, so that saving it again does not affect a run."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.name, self.path = solution.name, solution.path
        self.language: Language = registry.by_suffix(self.path) or registry.PYTHON
        self.data = b""
        self.text = ""  # The code as it is written, out of any document that held it.
        self.problem: str | None = None  # Why there is no code.
        try:
            self._read()
        except InputError as error:
            self.problem = str(error)
        path = Path(os.path.abspath(self.path))
        meant = self.text if solution.pick else submit_region(self.text)
        self.code = Code(path, meant, solution.pick, solution.home, solution.can_be_picked)

    def _read(self) -> None:
        self.problem = formats.why_not_read(self.path)
        if self.problem:
            return
        is_notebook = self.path.suffix.lower() == NOTEBOOK
        with errors_about("cannot read the file"):
            limit = MAX_NOTEBOOK_BYTES if is_notebook else MAX_SOURCE_BYTES
            self.data = inputs.read_bytes(self.path, limit)
        self.problem = formats.why_not_read(self.path, self.data)
        if not self.problem:
            self.text, self.language = opened(self.path, decode(self.data))
        if len(self.text) > MAX_SOURCE_BYTES:
            raise InputError("its code is larger than the limit of 1 MB")

    @classmethod
    def at(cls, path: Path) -> "Source":
        return cls(Solution(path.stem, path))

    @cached_property
    def _cleaned_up(self) -> Code:
        """The code with the clean-ups that can be chosen without asking the toolchain."""
        return self.code._replace(text=cleaned_up(self.code.text, self.language)[0])

    @cached_property
    def entries(self) -> list[Entry]:
        """The definitions of the solution that the parser sees. An import is not one."""
        blocks = self.language.blocks(self._cleaned_up.text) if MENTION.search(self.text) else ()
        return versions(entries_in(block for block in blocks if not block.is_import))

    @cached_property
    def helpers(self) -> dict[Path, str]:
        return self.language.helpers(self._cleaned_up)

    @property
    def note(self) -> str | None:
        """Say so if code is left out because it is outside the submit region."""
        if self.code.text == self.text:
            return None
        lines = zip(self.text.split("\n"), self.code.text.split("\n"), strict=True)
        outside = self.language.blocks("\n".join("" if kept else line for line, kept in lines))
        if all(block.is_prose or block.is_import for block in outside):
            return None
        return "Took only the code between the plug-in's submit markers, as the plug-in does."

    def snapshot(self) -> dict[str, str]:
        """Return its code and that of its helpers, by their paths from its folder."""
        is_document = self.path.suffix.lower() not in self.language.suffixes
        name = self.path.stem + self.language.suffixes[0] if is_document else self.path.name
        return {name: self.text} | {
            relative(path, self.code.path.parent): text for path, text in self.helpers.items()
        }

    def file(self) -> SolutionFile:
        """Describe this file for a result. Raises NoVerdictError if it has no toolchain."""
        return SolutionFile(
            name=self.name,
            path=self.solution.typed_as or str(self.path),
            source_hash=hashlib.sha256(self.data).hexdigest()[:16],
            language=self.language.name,
            toolchain="" if self.problem else self.language.toolchain(),
        )
