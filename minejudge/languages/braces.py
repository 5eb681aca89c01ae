"""What C++, Java, JavaScript and TypeScript do alike."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from minejudge.languages.instrumenting import Probes, instrumented, with_step_limit
from minejudge.languages.language import RULES, Code, Language, Purpose, Screener
from minejudge.runner.limits import Limits
from minejudge.runner.program import Program
from minejudge.syntax import outline
from minejudge.syntax.blocks import blocks_of, cut
from minejudge.syntax.choosing import by_preference, why_not_found
from minejudge.syntax.outline import MENTION, Block, CompileError, Diagnostic, Entry, ErrorKind
from minejudge.syntax.trees import flaws, open_braces

NO_SOLUTION = "no solution yet: define updateBoard(board, click), as on LeetCode"
USUAL_ENTRIES = (Entry("updateBoard", 0, ("Solution",), True), Entry("updateBoard", 0))


class Version(NamedTuple):
    """An edited copy of a solution, to be screened as a repair."""

    text: str
    entry: Entry


class BraceLanguage(Language):
    stub_code: str
    probes: Probes

    @abstractmethod
    def compile(self, code: Code, entry: Entry, purpose: Purpose, limits: Limits) -> Program:
        """Build the code with a call of `entry`.

        Raises CompileError, which has no line if only that call is at fault.
        """

    @abstractmethod
    def screen(self, code: Code, versions: Mapping[int, Version], limits: Limits) -> Screener: ...

    def screener(self, code: Code, versions: Sequence[str], limits: Limits) -> Screener:
        """Build the versions together, except those that parse worse and could spoil the build."""
        allowed, sound = flaws(self.parse(code.text)), {}
        is_clear = not allowed and outline.entries_in(self.blocks(code.text))
        for number, text in enumerate(versions):
            root = self.parse(text)
            if flaws(root) <= allowed and not (allowed and open_braces(root)):
                with suppress(CompileError):
                    entry = self._entries_to_try(code if is_clear else code.edited(text))[0]
                    sound[number] = Version(with_step_limit(text, root, self.probes), entry)
        return self.screen(code, sound, limits)

    def blocks(self, text: str) -> Sequence[Block]:
        return _blocks(self, text)

    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        errors, entries = [], self._entries_to_try(code)
        if purpose is Purpose.RECORDING:
            code = code._replace(text=instrumented(code.text, self.parse(code.text), self.probes))
        for entry in entries:
            try:
                return self.compile(code, entry, purpose, limits)
            except CompileError as error:
                errors.append(error)
                if error.diagnostics[0].line:
                    break
        raise errors[0]

    def _entries_to_try(self, code: Code) -> Sequence[Entry]:
        """List the definitions to try calling. Where the parser is unsure, the compiler decides."""
        blocks = self.blocks(code.text)
        entries = by_preference(outline.entries_in(blocks), code.pick)
        if entries and entries[0].is_stub:
            words = f"no solution yet: {entries[0].name} is a stub"
            raise CompileError(Diagnostic(None, words, ErrorKind.NO_SOLUTION))
        if entries:
            seen = {entry.title for entry in entries}
            is_in_doubt = any(block.error for block in blocks) and not code.pick
            unseen = [entry for entry in USUAL_ENTRIES if is_in_doubt and entry.title not in seen]
            return entries[: 3 if entries[0].is_conditional else 1] + unseen
        if code.pick:
            raise CompileError(Diagnostic(None, why_not_found(code.pick), ErrorKind.NO_SOLUTION))
        if not any(map(MENTION.search, [code.text, *self.helpers(code).values()])):
            raise CompileError(Diagnostic(None, NO_SOLUTION, ErrorKind.NO_SOLUTION))
        return USUAL_ENTRIES

    def stub(self, leetcode: bool) -> str:
        comment = "".join(f"// {line}".rstrip() + "\n" for line in RULES.splitlines())
        return f"{comment}\n{self.stub_code}"


@lru_cache(maxsize=16)
def _blocks(language: BraceLanguage, text: str) -> Sequence[Block]:
    return blocks_of(cut(text, language.parse))
