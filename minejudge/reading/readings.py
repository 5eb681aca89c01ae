"""The ways to read a file, in the order in which its toolchain is asked about them.

1. As written. Code that the toolchain accepts is never changed.
2. Mended: with as few of the rescues as leave the least that does not parse.
3. Without the blocks that the toolchain rejects and the solution can do without.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import replace

from minejudge.kata.errors import NoVerdictError
from minejudge.languages.language import Code, Language, Rescue
from minejudge.reading import formats, pasted_code
from minejudge.runner.outcome import Loaded, StoppedError, cannot_load
from minejudge.runner.program import Program
from minejudge.syntax.outline import (
    MENTION,
    Block,
    CompileError,
    Complaint,
    by_claim,
    damage,
    entries_in,
)

MOST_ATTEMPTS = 14


SHOWN_NOTES = 5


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
        "Read the code in its Markdown fences.", lambda each: formats.fenced(each, language)[0]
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


class Salvage:
    def __init__(self, whole: Code, language: Language) -> None:
        self._whole, self._blocks = whole, language.blocks(whole.text)
        self._at_line = {n: each for each in self._blocks for n in range(each.first, each.last + 1)}
        self._defining: dict[str, list[Block]] = defaultdict(list)
        for block in self._blocks:
            for name in block.binds:
                self._defining[name].append(block)
        entries = entries_in(self._blocks)
        # A version whose braces never close was abandoned, if there is a whole one.
        closed = [e for e in entries if not (self._at_line[e.line].is_unclosed or e.is_stub)]
        claims = by_claim(entries if whole.pick else closed or entries, whole.pick)
        self._entry = claims[0] if claims else None
        picked = self._defining.get((whole.pick or "").partition(".")[0], [])
        self._home = self._at_line[claims[0].line] if claims else max(picked, default=None)
        self._needed = self._names_needed()
        are_ours_to_choose = bool(claims) and not language.picks_as_it_loads
        others = [each for each in entries if each != self._entry and not each.is_conditional]
        self._rivals = others if are_ours_to_choose else []
        self._dropped: dict[Block, Complaint | None] = {}  # None for one that is merely a rival.
        if whole.pick or any(each.is_stub and each.line > claims[0].line for each in self._rivals):
            self._drop_rivals([])  # JavaScript would take them all, and call the last.

    @property
    def code(self) -> Code:
        lines = self._whole.text.split("\n")
        for block in self._dropped:
            lines[block.first - 1 : block.last] = [""] * (block.last - block.first + 1)
        return self._whole._replace(text="\n".join(lines))

    def _names_needed(self) -> set[str]:
        """Those that the solution uses, directly or through other blocks, less its own."""
        if self._home is None:
            return set(self._defining)
        names, reached = list(self._home.uses - self._home.binds), set(self._home.uses)
        for name in names:
            for block in self._defining.get(name, ()):
                names += block.uses - reached - self._home.binds
                reached |= block.uses
        return set(names) & self._defining.keys()

    def leave_out_more(self, complaints: Sequence[Complaint]) -> bool:
        """Whether anything was found to leave out."""
        before = len(self._dropped)
        for block in self._blocks:
            if block.is_prose and block != self._home:
                self._dropped.setdefault(block, block.error or Complaint(block.first, "not code"))
        self._drop_rivals(complaints)
        if len(self._dropped) == before:
            for complaint in map(self._placed, complaints):
                blamed = self._at_line.get(complaint.line or 0)
                is_first = complaint == self._placed(complaints[0])  # Others may follow from it.
                if blamed and (is_first or blamed.error or blamed.is_import):
                    self._drop_blamed(blamed, complaint)
        return len(self._dropped) > before

    def _placed(self, complaint: Complaint) -> Complaint:
        """A compiler notices a missing brace only past the end of the file."""
        for block in self._blocks if complaint.line is None else ():
            if block.is_unclosed and block not in self._dropped:
                words = f"a brace is missing: the block from line {block.first} never closes"
                return Complaint(block.last, words)
        return complaint

    def _drop_rivals(self, complaints: Sequence[Complaint]) -> None:
        faults = [each for each in complaints if not each.is_a_clash]
        for block in (self._at_line[each.line] for each in self._rivals):
            if block != self._home and not block.binds & self._needed:
                own = [each for each in faults if block.first <= (each.line or 0) <= block.last]
                if block.is_unclosed:
                    own = [Complaint(block.first, "a version whose braces never close")]
                self._dropped.setdefault(block, own[0] if own else None)
        if (home := self._home) and any(each.line > home.last for each in self._rivals):
            for name in self._needed:  # A later version may have brought helpers of its own.
                self._drop_as_taken([each for each in self._namesakes({name})[1:] if each > home])

    def _drop_blamed(self, block: Block, complaint: Complaint) -> None:
        namesakes = self._namesakes(block.binds)
        has_a_stand_in = len(namesakes) > 1 and (block.error or block != namesakes[0])
        is_spare = has_a_stand_in or not block.binds & self._needed
        if complaint.is_a_clash and len(namesakes) > 1:
            self._drop_as_taken(namesakes[1:])
        elif is_spare and self._home not in (None, block):
            self._dropped.setdefault(block, complaint)

    def _namesakes(self, names: Set[str]) -> list[Block]:
        """The nearest to the solution first."""
        home = self._home or self._blocks[-1]
        alike = {each for name in names for each in self._defining[name]} - self._dropped.keys()
        return sorted(alike, key=lambda b: (max(home.first - b.last, b.first - home.last), b.first))

    def _drop_as_taken(self, namesakes: list[Block]) -> None:
        for each in namesakes:
            self._dropped[each] = Complaint(each.first, f"another {min(each.binds)}")

    def describe(self, loaded: Loaded, notes: list[str]) -> Loaded:
        skipped = {block: why for block, why in sorted(self._dropped.items()) if why}
        words = {block: f"Skipped line {why.line} ({why.words})." for block, why in skipped.items()}
        shown = sorted(sorted(skipped, key=lambda block: block.is_prose)[:SHOWN_NOTES])
        notes = [*notes, *self._note_on_choice(), *(words[block] for block in shown)]
        if more := len(skipped) - len(shown):
            notes.append(f"Skipped {more} more, up to line {max(skipped).last}.")
        faulty = {
            block: why for block, why in skipped.items() if not (block.is_prose or why.is_a_clash)
        }
        return loaded._replace(
            notes=(*notes, *loaded.notes),
            left_out=tuple(words[block] for block in skipped if block.is_import),
            refusal=next((self.refusal(faulty[b]) for b in faulty if self._may_set_up(b)), None),
            caveat=next(filter(None, map(self._caveat, reversed(faulty))), ""),
        )

    def _note_on_choice(self) -> list[str]:
        if self._whole.pick or not (self._rivals and self._entry and self._entry.fits):
            return []
        rivals = ", ".join(f"{each.name} (line {each.line})" for each in self._rivals[:SHOWN_NOTES])
        how = f"To pick another, give its line: {self._whole.path.name}::{self._rivals[0].line}"
        return [f"Took {self._entry.title} (line {self._entry.line}), not {rivals}. {how}"]

    def _may_set_up(self, block: Block) -> bool:
        """Whether it may have been meant to fill in a variable that the solution reads."""
        shared = (each for name in block.uses & self._needed for each in self._defining[name])
        is_a_trial_call = any(map(MENTION.fullmatch, block.uses))
        return (
            block.runs_at_load
            and not is_a_trial_call
            and any(each.runs_at_load and each != block for each in shared)
        )

    def _caveat(self, block: Block) -> str:
        """For a newer version of the solution, or of a helper, that does not compile."""
        is_a_version = any(not each.is_stub for each in block.entries)
        names = block.binds & self._needed | set(filter(MENTION.fullmatch, block.binds))
        older = self._home if is_a_version else next(iter(self._namesakes(names)), None)
        is_only_a_stub = block.entries and not is_a_version
        if not older or older.first > block.first or is_only_a_stub or self._whole.pick:
            return ""
        newest = f"the newest (line {block.first}) does not compile"
        return f"an older version (line {older.first}) was graded, as {newest}"

    def refusal(self, complaint: Complaint) -> StoppedError | NoVerdictError:
        if complaint.is_the_machines:
            return NoVerdictError(complaint.words)
        line, words, _ = self._placed(complaint)
        lines = self._whole.text.split("\n")
        line = min(line or (self._entry.line if self._entry else 0), len(lines))
        if not line or complaint.words.startswith("no solution yet"):
            return cannot_load(complaint.words)
        return cannot_load(f"line {line}: {words}\n    {lines[line - 1].strip()[:200]}", line)
