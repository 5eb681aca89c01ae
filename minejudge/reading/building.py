"""Building a solution: from its text to programs, and runners that call them."""

import threading
from dataclasses import replace
from functools import partial
from typing import Self

from minejudge.languages.language import Code, Purpose
from minejudge.reading.readings import Readings
from minejudge.reading.source import Source
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import cannot_load
from minejudge.runner.program import LazyProgram, Program
from minejudge.runner.runner import Runner


class Build:
    """The programs of one version of a solution. Leaving a `with` block ends unfinished ones."""

    def __init__(self, source: Source, limits: Limits, code: Code | None = None) -> None:
        self.source, self.language, self.limits = source, source.language, limits
        self._readings = Readings(code or source.code, source.language)
        self._with_probes: dict[Code, LazyProgram] = {}
        self._aside = limits.for_a_side_job()
        self._threads: list[threading.Thread] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._aside.cancel.set()
        for thread in self._threads:
            thread.join()

    @property
    def code(self) -> Code:
        """The code as it is written, until the toolchain has settled on a cleaned-up reading."""
        return self._readings.latest

    def settled_code(self) -> Code:
        """Return the reading that builds. Raises StoppedError if there is none."""
        self._program(Purpose.GRADING)
        return self.code

    def line(self, number: int | None) -> str:
        lines = self.code.text.split("\n")
        return lines[number - 1].strip()[:200] if number and number <= len(lines) else ""

    def edited(self, text: str) -> "Build":
        """Return the build that there would be if the file held this code."""
        return Build(self.source, self.limits, self.code.edited(text))

    def runner(self, purpose: Purpose = Purpose.GRADING) -> Runner:
        return Runner(partial(self._program, purpose), self.limits)

    def with_probes(self) -> LazyProgram:
        """Return the reading that was run, built for recording. That raises CompileError."""
        build = partial(self._compile, Purpose.RECORDING, self._aside, self.code)
        return self._with_probes.setdefault(self.code, LazyProgram(build))

    def start_adding_probes(self) -> None:
        """Build with probes in the background, so that a failure need not wait for that."""
        self._threads.append(self.with_probes().build_after(0))

    def _program(self, purpose: Purpose) -> Program:
        if self.source.problem:
            raise cannot_load(self.source.problem)
        program = self._readings.first_that_builds(partial(self._compile, purpose, self.limits))
        if purpose is not Purpose.GRADING or not self.language.has_slow_checks:
            return program

        def unchecked() -> Program:
            plain = self._compile(Purpose.TIMING, self._aside, self.code)
            return replace(plain, described=program.described)

        return replace(program, unchecked=LazyProgram(unchecked))

    def _compile(self, purpose: Purpose, limits: Limits, code: Code) -> Program:
        def is_a_trial(line: int) -> bool:
            blocks = self.language.blocks(code.text)
            return any(block.is_a_trial for block in blocks if line in block.lines)

        return replace(
            self.language.build(code, purpose, limits),
            is_a_trial=is_a_trial,
            may_be_setting_up=partial(self.language.may_be_setting_up, code),
            warm_up_seconds=self.language.warm_up_seconds,
        )
