"""The ways to read a file, in the order in which its toolchain is asked about them.

1. As written. Code that the toolchain accepts is never changed.
2. Mended: with as few of the rescues as leave the least that does not parse.
3. Without the blocks that the toolchain rejects and the solution can do without.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from minejudge.languages.language import Code, Language, Rescue
from minejudge.languages.outline import CompileError, damage, entries_in
from minejudge.reading import documents, pasted_code
from minejudge.reading.salvage import Salvage
from minejudge.runner.program import Program

MOST_ATTEMPTS = 14


class Readings:
    def __init__(self, written: Code, language: Language) -> None:
        self._written, self._language = written, language
        self.latest = written  # The one that was taken, or else the last to be refused.

    def first_that_builds(self, build: Callable[[Code], Program]) -> Program:
        """`build` raises CompileError. This raises StoppedError with CE, or NoVerdictError."""
        if self._language.picks_as_it_loads:  # Then a sound file needs no outline at all.
            with suppress(CompileError):
                return build(self._written)
        salvage, notes = Salvage(self._written, self._language), list[str]()
        for attempt in range(MOST_ATTEMPTS):
            self.latest = salvage.code
            try:
                program = build(self.latest)
                return replace(program, described=salvage.describe(program.described, notes))
            except CompileError as error:
                complaints = error.complaints
            if attempt == 0:
                text, notes = mended(self._written.text, self._language)
            if attempt == 0 and notes:
                salvage = Salvage(self._written._replace(text=text), self._language)
            elif not salvage.leave_out_more(complaints):
                break
        raise salvage.refusal(complaints[0])


def mended(text: str, language: Language) -> tuple[str, list[str]]:
    """One rescue may show its worth only after another. So all are applied, and then each is
    taken back if the text parses as well without it."""

    def harm(text: str) -> tuple[bool, int]:
        blocks = language.blocks(text)
        return not entries_in(blocks), damage(blocks)

    if harm(text) == (False, 0):
        return text, []
    fenced = Rescue(
        "Read the code in its Markdown fences.", lambda each: documents.fenced(each, language)[0]
    )
    best, used = _applying([fenced, *pasted_code.RESCUES, *language.rescues], text, language)
    for rescue in list(used):
        plainer, fewer = _applying([each for each in used if each is not rescue], text, language)
        if harm(plainer) <= harm(best):
            best, used = plainer, fewer
    return best, [each.note for each in used]


def _applying(rescues: list[Rescue], text: str, language: Language) -> tuple[str, list[Rescue]]:
    """The text after them all, and those that changed it."""
    used = []
    for rescue in rescues:
        changed = rescue.apply(text)
        if rescue.is_local and changed != text:
            lines, new = text.split("\n"), changed.split("\n")
            for block in language.blocks(text):
                if block.error:
                    lines[block.first - 1 : block.last] = new[block.first - 1 : block.last]
            changed = "\n".join(lines)
        used += [rescue] if changed != text else []
        text = changed
    return text, used
