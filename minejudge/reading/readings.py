"""The ways to read a file, in the order in which its toolchain is asked about them.

1. As written.
2. Cleaned up, for example without line numbers or curly quotes.
3. Without the blocks that the toolchain rejects and the solution can do without.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from minejudge.languages.language import CleanUp, Code, Language
from minejudge.reading import formats, pasted_code
from minejudge.reading.pruner import Pruner, worker_chooses
from minejudge.runner.program import Program
from minejudge.syntax.outline import (
    CompileError,
    damage,
    entries_in,
)

MAX_ATTEMPTS = 14


class Readings:
    def __init__(self, written: Code, language: Language) -> None:
        self._written, self._language = written, language
        self.latest = written  # The one that was taken, or else the last to be refused.

    def first_that_builds(self, build: Callable[[Code], Program]) -> Program:
        """Try `build` on each reading, until one does not raise CompileError.

        Raises StoppedError with the verdict CE if none builds, or else NoVerdictError.
        """
        if worker_chooses(self._written, self._language):  # Then valid code needs no outline.
            with suppress(CompileError):
                return build(self._written)
        pruner, notes = Pruner(self._written, self._language), list[str]()
        for attempt in range(MAX_ATTEMPTS):
            self.latest = pruner.code
            try:
                program = build(self.latest)
                pruner.refuse_a_broken_edit()
                return replace(program, described=pruner.describe(program.described, notes))
            except CompileError as error:
                diagnostics = error.diagnostics
            if attempt == 0:
                text, notes = cleaned_up(self._written.text, self._language)
            if attempt == 0 and notes:
                pruner = Pruner(self._written._replace(text=text), self._language)
            elif not pruner.leave_out_more(diagnostics):
                break
        raise pruner.refusal(*diagnostics)


def cleaned_up(text: str, language: Language) -> tuple[str, list[str]]:
    """Apply the clean-ups that help a text to parse, and return it with a note for each.

    One clean-up may help only after another. So all are applied, and then each is taken back if
    the text parses as well without it.
    """

    def harm(text: str) -> tuple[bool, int]:
        blocks = language.blocks(text)
        return not entries_in(blocks), damage(blocks)

    if harm(text) == (False, 0):
        return text, []
    fenced = CleanUp(
        "Read the code in its Markdown fences.",
        lambda markdown: formats.fenced(markdown, language)[0],
    )
    best, used = _applying([fenced, *pasted_code.CLEAN_UPS, *language.clean_ups], text, language)
    for clean_up in list(used):
        plainer, fewer = _applying(
            [other for other in used if other is not clean_up], text, language
        )
        if harm(plainer) <= harm(best):
            best, used = plainer, fewer
    return best, [other.note for other in used]


def _applying(clean_ups: list[CleanUp], text: str, language: Language) -> tuple[str, list[CleanUp]]:
    """Apply clean-ups in turn. Return the text, and those that changed it."""
    used = []
    for clean_up in clean_ups:
        changed = clean_up.apply(text)
        if clean_up.is_local and changed != text:
            lines, new = text.split("\n"), changed.split("\n")
            for block in language.blocks(text):
                if block.error:
                    lines[block.first - 1 : block.last] = new[block.first - 1 : block.last]
            changed = "\n".join(lines)
        used += [clean_up] if changed != text else []
        text = changed
    return text, used
