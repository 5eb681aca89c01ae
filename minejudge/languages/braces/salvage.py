"""Getting a file to compile as its author keeps it: with prose, scratch code and old versions.

The file is tried as it is. Failing that, the last balanced block that defines the solution is
kept, and its rivals, the prose and whatever else the compiler blames are blanked, lines kept in
place. What the solution needs is never blanked, so a fault in it is reported and not hidden.
"""

import re
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from minejudge.files.pasted_code import retyped
from minejudge.languages.braces import blocks as blocking
from minejudge.languages.braces.blocks import Block
from minejudge.languages.braces.entries import Entry, choose, entries_in
from minejudge.languages.language import Code
from minejudge.runner.outcome import StoppedError, cannot_load

MOST_ATTEMPTS = 10
SHOWN_NOTES = 5
_TYPOGRAPHY = re.compile("[\u2018\u2019\u201c\u201d\u00a0\u3000\u200b]|&(?:quot|#39);")

Product = TypeVar("Product")


class Complaint(NamedTuple):
    line: int | None  # Of the user's file.
    words: str


class CompileError(Exception):
    def __init__(self, complaints: list[Complaint]) -> None:
        super().__init__(complaints[0].words)
        self.complaints = complaints


class Salvaged(NamedTuple, Generic[Product]):
    product: Product
    entry: Entry
    notes: tuple[str, ...]
    left_out: tuple[str, ...]  # The notes on imports.


Compile = Callable[[str, Entry], Product]


def salvage(code: Code, compile: Compile[Product]) -> Salvaged[Product]:
    """`compile` raises CompileError. This raises StoppedError, with the verdict CE."""
    text = code.text
    if re.search(
        "[\u2018\u2019\u201c\u201d\u00a0\u3000\u200b]|&(?:quot|#39);", blocking.masked(text)
    ):
        text = retyped(text)  # Outside a comment or a string, these can only be damage.
    file = _File(code, text)
    for _ in range(MOST_ATTEMPTS):
        kept = blocking.without(text, list(file.dropped))
        entry = next(each for each in entries_in(kept) if each.line == file.entry.line)
        try:
            return Salvaged(compile(kept, entry), entry, *file.notes())
        except CompileError as error:
            complaint = error.complaints[0]
            if not file.drop_more(error.complaints):
                break
    raise file.refusal(complaint)


class _File:
    def __init__(self, code: Code, text: str) -> None:
        self._code, self._lines = code, text.split("\n")
        self._blocks = blocking.split(text)
        self._entries = entries_in(text)
        whole = [each for each in self._entries if self._block_at(each.line).is_balanced]
        has_whole = any(not each.is_stub for each in whole) and not code.pick
        try:
            self.entry = choose(whole if has_whole else self._entries, code.pick)
        except StoppedError:
            if self._entries or not (line := self._line_of_broken_definition(text)):
                raise
            raise self.refusal(Complaint(line, "this is no whole definition of it")) from None
        self._home = self._block_at(self.entry.line)
        self.dropped: dict[Block, str] = {}
        if code.pick or len(self._entries) > 1:
            self._drop_namesakes_of_the_solution()

    @staticmethod
    def _line_of_broken_definition(text: str) -> int | None:
        code = blocking.masked(text)
        found = re.search(r"(?:[\w>\]&][ \t]+|>)updateBoard\s*[(=]", code)
        return code.count("\n", 0, found.end()) + 1 if found else None

    def _block_at(self, line: int) -> Block:
        return next((each for each in self._blocks if each.holds(line)), Block(line, line, ""))

    def _rivals(self) -> list[Block]:
        homes = (self._block_at(entry.line) for entry in self._entries)
        return [block for block in dict.fromkeys(homes) if block != self._home]

    def _drop_namesakes_of_the_solution(self) -> None:
        """JavaScript would compile with them, and then call the wrong one."""
        for block in self._rivals():
            if block.name == self._home.name or not block.is_balanced:
                self._drop_rival(block)
        if self._code.pick:
            for block in self._blocks:
                if block.first > self._home.last and block.name and block not in self.dropped:
                    self._drop_all_but_the_nearest(block)

    def _drop_rival(self, block: Block) -> None:
        self.dropped[block] = "" if block.is_balanced else "a version whose braces never close"

    def drop_more(self, complaints: list[Complaint]) -> bool:
        """Whether anything was found to leave out."""
        before = len(self.dropped)
        for block in self._blocks:
            if block.is_prose and block != self._home:
                self.dropped.setdefault(block, "not code")
        for block in self._rivals():
            if not self._is_needed(block):
                self._drop_rival(block)
        if len(self.dropped) == before:
            self._drop_blamed(complaints[0])
            # Later complaints may only follow from the first, except those about an import.
            for complaint in complaints[1:]:
                if complaint.line and self._is_import(self._block_at(complaint.line)):
                    self._drop_blamed(complaint)
        return len(self.dropped) > before

    def _drop_blamed(self, complaint: Complaint) -> None:
        block = self._block_at(complaint.line or self.entry.line)
        if block == self._home or not block.code or self._drop_all_but_the_nearest(block):
            return
        if not self._is_needed(block):
            self.dropped.setdefault(block, complaint.words)

    def _drop_all_but_the_nearest(self, block: Block) -> bool:
        """Where each version brought its own helper of one name."""
        namesakes = [each for each in self._live() if block.name and each.name == block.name]

        def distance(each: Block) -> int:
            return max(self._home.first - each.last, each.first - self._home.last)

        for each in sorted(namesakes, key=distance)[1:]:
            self.dropped[each] = f"another {block.name}"
        return len(namesakes) > 1

    def _live(self) -> list[Block]:
        return [block for block in self._blocks if block not in self.dropped]

    def _is_needed(self, block: Block) -> bool:
        """Whether the solution uses what it defines, directly or through other blocks."""
        words = set(re.findall(r"[\w$]+", self._home.code)) - {self._home.name, self.entry.name}
        unreached = [each for each in self._live() if each != self._home]
        while reached := [each for each in unreached if each.name in words]:
            unreached = [each for each in unreached if each not in reached]
            words.update(*(re.findall(r"[\w$]+", each.code) for each in reached))
        return block.name in words and block.name not in (self._home.name, self.entry.name)

    @staticmethod
    def _is_import(block: Block) -> bool:
        return bool(re.match(r"\s*(?:#\s*include|import\b)|[^{]*\brequire\(", block.code))

    def notes(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        skipped = {
            block: f"Skipped line {block.first} ({reason})."
            for block, reason in sorted(self.dropped.items())
            if reason
        }
        code_first = sorted(skipped, key=lambda block: block.is_prose)
        notes = [skipped[block] for block in sorted(code_first[:SHOWN_NOTES])]
        if len(skipped) > SHOWN_NOTES:
            notes.append(
                f"Skipped {len(skipped) - SHOWN_NOTES} more, up to line {max(skipped).last}."
            )
        if others := [each for each in self._entries if each != self.entry and not self._code.pick]:
            rivals = ", ".join(f"{each.name} (line {each.line})" for each in others)
            how = f"To pick another, give its line: {self._code.path.name}::{others[0].line}"
            notes.insert(0, f"Took {self.entry.label}, not {rivals}. {how}")
        left_out = [words for block, words in skipped.items() if self._is_import(block)]
        return tuple(notes), tuple(left_out)

    def refusal(self, complaint: Complaint) -> StoppedError:
        line, words = complaint
        home = getattr(self, "_home", None)
        if line is None and home and not home.is_balanced:
            line, words = (
                home.last,
                f"a brace is missing: the block from line {home.first} never closes",
            )
        line = min(line or self.entry.line, len(self._lines))
        return cannot_load(f"line {line}: {words}\n    {self._lines[line - 1].strip()[:200]}", line)
