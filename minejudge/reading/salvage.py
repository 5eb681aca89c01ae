"""Leaving out what surrounds a solution: prose, scratch code and other versions.

What the solution needs is never left out, so a fault in it is reported and not hidden.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from minejudge.languages.language import Code, Language
from minejudge.languages.outline import MENTION, Block, Complaint, Entry, by_claim, entries_in
from minejudge.runner.outcome import Loaded, StoppedError, cannot_load

SHOWN_NOTES = 5


class Salvage:
    def __init__(self, whole: Code, language: Language) -> None:
        self._whole, self._language = whole, language
        self._dropped: dict[Block, Complaint | None] = {}  # None for one that is merely a rival.
        if not language.picks_as_it_loads and self._would_call_another():
            self._drop_rivals()

    @property
    def code(self) -> Code:
        lines = self._whole.text.split("\n")
        for block in self._dropped:
            lines[block.first - 1 : block.last] = [""] * (block.last - block.first + 1)
        return self._whole._replace(text="\n".join(lines))

    @cached_property
    def _blocks(self) -> Sequence[Block]:
        return self._language.blocks(self._whole.text)

    @cached_property
    def _entry(self) -> Entry | None:
        """A version whose braces never close was abandoned, if there is a whole one."""
        closed = entries_in(each for each in self._blocks if not each.is_unclosed)
        has_a_whole_one = any(not each.is_stub for each in closed) and not self._whole.pick
        entries = closed if has_a_whole_one else entries_in(self._blocks)
        return next(iter(by_claim(entries, self._whole.pick)), None)

    @cached_property
    def _home(self) -> Block | None:
        if self._entry:
            return self._block_at(self._entry.line)
        name = (self._whole.pick or "").partition(".")[0]
        return next((each for each in reversed(self._blocks) if name in each.binds), None)

    @cached_property
    def _by_line(self) -> dict[int, Block]:
        return {line: each for each in self._blocks for line in range(each.first, each.last + 1)}

    def _block_at(self, line: int | None) -> Block | None:
        return self._by_line.get(line or 0)

    @cached_property
    def _by_name(self) -> dict[str, list[Block]]:
        blocks = defaultdict(list)
        for block in self._blocks:
            for name in block.binds:
                blocks[name].append(block)
        return blocks

    @cached_property
    def _needed(self) -> set[str]:
        """The names that the solution uses, directly or through other blocks, less its own."""
        if self._home is None:
            return {name for each in self._blocks for name in each.binds}
        own = self._home.binds | {entry.name for entry in self._home.entries}
        names, seen = list(self._home.uses - own), self._home.uses | own
        reached = set(seen)
        for name in names:
            for block in self._by_name.get(name, ()):
                names += block.uses - reached
                reached |= block.uses
        return set(names)

    def _would_call_another(self) -> bool:
        """JavaScript takes any number of versions, and calls the last."""
        entry, entries = self._entry, entries_in(self._blocks)
        stubs = [each for each in entries if each.is_stub and not each.is_conditional]
        return bool(
            entry
            and (
                self._whole.pick
                or any(each.line > entry.line and each.title == entry.title for each in stubs)
            )
        )

    def leave_out_more(self, complaints: Sequence[Complaint]) -> bool:
        """Whether anything was found to leave out."""
        before = len(self._dropped)
        for block in self._blocks:
            if block.is_prose and block != self._home:
                self._dropped.setdefault(block, block.error or Complaint(block.first, "not code"))
        if not self._language.picks_as_it_loads:
            self._drop_rivals(complaints)
        if len(self._dropped) == before:
            for complaint in complaints:
                blamed = self._block_at(complaint.line)
                # A later complaint may only follow from the first.
                if blamed and (complaint is complaints[0] or blamed.error or blamed.is_import):
                    self._drop_blamed(blamed, complaint)
        return len(self._dropped) > before

    def _drop_rivals(self, complaints: Sequence[Complaint] = ()) -> None:
        blamed = {
            self._block_at(each.line): each for each in reversed(complaints) if not each.is_a_clash
        }
        versions = set(entries_in(self._blocks))
        for block in self._blocks if self._home else ():
            is_rival = any(each in versions and not each.is_conditional for each in block.entries)
            if is_rival and block != self._home and not block.binds & self._needed:
                unclosed = Complaint(block.first, "a version whose braces never close")
                self._dropped.setdefault(
                    block, unclosed if block.is_unclosed else blamed.get(block)
                )
        if self._home and any(
            each.entries and each.first > self._home.last for each in self._dropped
        ):
            for block in self._blocks:  # A later version may have brought helpers of its own.
                if block.first > self._home.last and block not in self._dropped:
                    self._drop_all_but_the_nearest(self._namesakes(block))

    def _drop_blamed(self, block: Block, complaint: Complaint) -> None:
        namesakes = self._namesakes(block)
        has_a_stand_in = len(namesakes) > 1 and (block.error or block != namesakes[0])
        if complaint.is_a_clash and len(namesakes) > 1:
            self._drop_all_but_the_nearest(namesakes)
        elif (
            self._home
            and block != self._home
            and (has_a_stand_in or not block.binds & self._needed)
        ):
            self._dropped.setdefault(block, complaint)

    def _namesakes(self, block: Block) -> list[Block]:
        """Itself too, and the nearest to the solution first."""
        home = self._home or block
        alike = {
            each for name in block.binds for each in self._by_name[name]
        } - self._dropped.keys()
        return sorted(alike, key=lambda each: max(home.first - each.last, each.first - home.last))

    def _drop_all_but_the_nearest(self, namesakes: list[Block]) -> None:
        for each in namesakes[1:]:
            self._dropped[each] = Complaint(each.first, f"another {min(each.binds)}")

    def describe(self, loaded: Loaded, notes: list[str]) -> Loaded:
        skipped = {block: why for block, why in sorted(self._dropped.items()) if why}
        words = {block: f"Skipped line {why.line} ({why.words})." for block, why in skipped.items()}
        shown = sorted(sorted(skipped, key=lambda block: block.is_prose)[:SHOWN_NOTES])
        notes = [*notes, *self._note_on_choice(), *(words[block] for block in shown)]
        if len(skipped) > len(shown):
            notes.append(
                f"Skipped {len(skipped) - len(shown)} more, up to line {max(skipped).last}."
            )
        return loaded._replace(
            notes=(*notes, *loaded.notes),
            left_out=tuple(words[block] for block in skipped if block.is_import),
            doubt=next(filter(None, (self._doubt(*each) for each in skipped.items())), ""),
            caveat=next(filter(None, (self._caveat(*each) for each in skipped.items())), ""),
        )

    def _note_on_choice(self) -> list[str]:
        if self._language.picks_as_it_loads or self._whole.pick or not (entry := self._entry):
            return []
        others = [
            each for each in entries_in(self._blocks) if each != entry and not each.is_conditional
        ]
        if not others or not entry.fits:
            return []
        rivals = ", ".join(f"{each.name} (line {each.line})" for each in others[:SHOWN_NOTES])
        how = f"To pick another, give its line: {self._whole.path.name}::{others[0].line}"
        return [f"Took {entry.title} (line {entry.line}), not {rivals}. {how}"]

    def _doubt(self, block: Block, why: Complaint) -> str:
        """It may have been meant to fill in something that the solution reads."""
        shared = block.uses & self._needed & self._by_name.keys() - block.binds
        if not shared or block.is_prose or any(map(MENTION.fullmatch, block.uses)):
            return ""
        return f"line {why.line} uses {min(shared)} too, and was skipped ({why.words})"

    def _caveat(self, block: Block, why: Complaint) -> str:
        """For a newer version of the solution, or of a helper, that does not compile."""
        home = self._home
        if home is None or self._whole.pick or why.words.startswith("another "):
            return ""
        is_a_version = any(not each.is_stub for each in block.entries) or (
            block.binds & home.binds
            and any(map(MENTION.fullmatch, block.binds))
            and not block.entries
        )
        older = (
            [home]
            if is_a_version
            else [
                each
                for name in block.binds & self._needed
                for each in self._by_name[name]
                if each not in self._dropped
            ]
        )
        if not older or older[0].first > block.first or block.is_import:
            return ""
        newest = f"the newest (line {block.first}) does not compile"
        return f"an older version (line {older[0].first}) was graded, as {newest}"

    def refusal(self, complaint: Complaint) -> StoppedError:
        line, words = complaint
        if words.startswith("no solution yet"):
            return cannot_load(words)
        if line is None and self._home and self._home.is_unclosed:
            line = self._home.last
            words = f"a brace is missing: the block from line {self._home.first} never closes"
        lines = self._whole.text.split("\n")
        if not (line := min(line or (self._entry.line if self._entry else 0), len(lines))):
            return cannot_load(words)
        return cannot_load(f"line {line}: {words}\n    {lines[line - 1].strip()[:200]}", line)
