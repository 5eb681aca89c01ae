"""A solution: where it is, and what its file held when it was read."""

import copy
import hashlib
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from minejudge.files import inputs
from minejudge.files.inputs import decode
from minejudge.kata.errors import InputError, errors_about
from minejudge.kata.verdict import Verdict
from minejudge.languages import registry
from minejudge.languages.language import MAX_SOURCE_BYTES, Code, Language, Purpose
from minejudge.reading import formats
from minejudge.reading.formats import NOTEBOOK, opened
from minejudge.reading.readings import Readings, mended
from minejudge.results.model import SolutionResult
from minejudge.results.summary import excerpt
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError, cannot_load
from minejudge.runner.program import Program
from minejudge.runner.runner import Runner
from minejudge.syntax.choosing import versions
from minejudge.syntax.outline import MENTION, Entry, entries_in

MAX_NOTEBOOK_BYTES = 32 * 2**20  # A notebook's pictures count towards its size.
LONGEST_BUILT_AHEAD = 20_000  # Characters. Adding probes to more would hold up a right solution.
IN_PLACE_OF_YOURS = "These come with minejudge, as no solution of yours was found here."


@dataclass(frozen=True)
class Solution:
    name: str
    path: Path
    pick: str | None = None  # What follows `::` in FILE::NAME or FILE::LINE.
    home: Path | None = None  # If set, its helper files must lie inside this folder.
    is_named: bool = False  # Whether it was asked for by name, and not found in a folder.
    can_be_picked: bool = True  # Whether messages may suggest FILE::NAME and FILE::LINE.
    is_a_stand_in: bool = False  # A shipped solution, taken because the user has none.


class Ungraded(NamedTuple):
    """A solution that got no verdict."""

    solution: Solution
    reason: str


class _BuildAhead(NamedTuple):
    """A build with probes that was started before anything was known to need it."""

    code: Code
    program: Future[Program]
    cancel: threading.Event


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
        self._readings = Readings(self._code(self.text), self.language)
        self._ahead: _BuildAhead | None = None
        self.start_building_ahead: Callable[[], None] = lambda: None  # See `building_ahead`.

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

    def with_text(self, text: str) -> "Source":
        """Return a copy that behaves as if the file held this code."""
        changed = copy.copy(self)
        changed._ahead, changed.start_building_ahead = None, lambda: None
        changed.text, changed._readings = text, Readings(self.code.edited(text), self.language)
        return changed

    def line(self, number: int | None) -> str:
        lines = self.code.text.split("\n")
        return lines[number - 1].strip()[:200] if number and number <= len(lines) else ""

    def _code(self, text: str) -> Code:
        path, solution = Path(os.path.abspath(self.path)), self.solution
        return Code(path, text, solution.pick, solution.home, solution.can_be_picked)

    @property
    def code(self) -> Code:
        """The code as it is written, until a build has settled on a cleaned-up reading."""
        return self._readings.latest

    @cached_property
    def _mended(self) -> Code:
        """The code with the clean-ups that can be chosen without asking the toolchain."""
        return self._code(mended(self.text, self.language)[0])

    @cached_property
    def entries(self) -> list[Entry]:
        """The definitions of the solution that the parser sees. An import is not one."""
        blocks = self.language.blocks(self._mended.text) if MENTION.search(self.text) else ()
        return versions(entries_in(block for block in blocks if not block.is_import))

    @cached_property
    def helpers(self) -> dict[Path, str]:
        return self.language.helpers(self._mended)

    def snapshot(self) -> dict[str, str]:
        """Return its code and that of its helpers, by their paths from its folder."""
        is_document = self.path.suffix.lower() not in self.language.suffixes
        name = self.path.stem + self.language.suffixes[0] if is_document else self.path.name
        return {name: self.text} | {
            os.path.relpath(path, self.code.path.parent).replace(os.sep, "/"): text
            for path, text in self.helpers.items()
        }

    def build(self, limits: Limits, purpose: Purpose) -> Program:
        if self.problem:
            raise cannot_load(self.problem)
        return self._readings.first_that_builds(
            lambda code: self.language.build(code, purpose, limits)
        )

    @contextmanager
    def building_ahead(self, limits: Limits, cores: int) -> Iterator[None]:
        """Build the code with probes in the background, so that a failure need not wait for it.

        That starts at once if `cores` suffice for two builds, or else on `start_building_ahead`.
        """
        needed = self.language.cores_to_build
        if not (needed and cores > 1 and 0 < len(self.text) <= LONGEST_BUILT_AHEAD):
            yield
            return
        with ThreadPoolExecutor(1) as pool:

            def start() -> None:
                if self._ahead is None or self._ahead.code != self.code:
                    self.stop_building_ahead()
                    own = limits.for_a_side_job()
                    program = pool.submit(self.language.build, self.code, Purpose.RECORDING, own)
                    self._ahead = _BuildAhead(self.code, program, own.cancel)

            self.start_building_ahead = start
            try:
                if cores >= 2 * needed:
                    start()
                yield
            finally:
                self.start_building_ahead = lambda: None
                self.stop_building_ahead()

    def stop_building_ahead(self) -> None:
        if self._ahead:
            self._ahead.cancel.set()
            self._ahead = None

    def build_with_probes(self, limits: Limits) -> Program:
        """Build the reading that was graded, for recording. Raises CompileError."""
        if self._ahead and self._ahead.code == self.code:
            return self._ahead.program.result()
        return self.language.build(self.code, Purpose.RECORDING, limits)

    def runner(self, limits: Limits, purpose: Purpose = Purpose.GRADING) -> Runner:
        return Runner(lambda: self.build(limits, purpose), limits, self._is_a_trial)

    def _is_a_trial(self, line: int) -> bool:
        blocks = self.language.blocks(self.code.text)
        return any(block.is_a_trial for block in blocks if line in block.lines)

    def result(self, verdict: Verdict = Verdict.AC) -> SolutionResult:
        """Start a result, with only the facts about the file filled in."""
        return SolutionResult(
            name=self.name,
            path=str(self.path),
            source_hash=hashlib.sha256(self.data).hexdigest()[:16],
            verdict=verdict,
            language=self.language.name,
            toolchain="" if self.problem else self.language.toolchain(),
            notes=(IN_PLACE_OF_YOURS,) if self.solution.is_a_stand_in else (),
        )

    def refusal(self, stop: StoppedError) -> SolutionResult:
        """Make the result of a file that does not load."""
        failed = stop.outcome
        result = replace(self.result(stop.verdict), message=failed.message, line=failed.line)
        if failed.mistake:
            result = replace(result, mistake=failed.mistake.kind.id, diagnosis=failed.mistake.words)
        result = result.citing(*failed.related_lines)
        return replace(result, excerpt=excerpt(result, self.code.text))
