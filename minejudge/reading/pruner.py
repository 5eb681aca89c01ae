"""Leaving out what surrounds a solution in its file: prose, scratch code and other versions."""

from collections import defaultdict
from collections.abc import Sequence, Set

from minejudge.kata.errors import NoVerdictError
from minejudge.languages.language import Code, Language
from minejudge.reading.compile_errors import as_refusal, independent
from minejudge.runner.outcome import Loaded, StoppedError, cannot_load
from minejudge.syntax.choosing import (
    by_preference,
    note_on_choice,
    note_on_the_older,
    older_stand_in,
    own_helper_first,
    picked_line,
    versions,
)
from minejudge.syntax.outline import (
    MENTION,
    Block,
    Diagnostic,
    Entry,
    ErrorKind,
    entries_in,
    names_needed,
)
from minejudge.syntax.trees import text_of, walk

SHOWN_NOTES = 5
LEAST_COPIED = 0.5  # A shorter share of a version may be the start of a new one.


def worker_chooses(code: Code, language: Language) -> bool:
    """Whether all the versions can stay in the code, for its worker to choose among."""
    return language.picks_as_it_loads and picked_line(code.pick) is None


class Pruner:
    """Leaves out what surrounds a solution: prose, scratch code and other versions.

    It never leaves out what the solution needs, so an error there is reported and not hidden.
    """

    def __init__(self, whole: Code, language: Language) -> None:
        self._whole, self._language = whole, language
        self._blocks = language.blocks(whole.text)
        self._at_line = {line: block for block in self._blocks for line in block.lines}
        self._defining: dict[str, list[Block]] = defaultdict(list)
        for block in self._blocks:
            for name in block.binds:
                self._defining[name].append(block)
        self._versions = versions(entries_in(self._blocks))
        self._entry = self._chosen_entry()
        self._home = self._block_of_the_solution()
        self._needed = self._names_needed()
        self._rivals: list[Entry] = []
        if self._entry and not worker_chooses(whole, language):
            others = (entry for entry in self._versions if entry != self._entry)
            self._rivals = [entry for entry in others if not entry.is_conditional]
        # Each block that is left out, with its error. Another version has none.
        self._dropped: dict[Block, Diagnostic | None] = {}
        # JavaScript accepts a name that is defined twice, and would call the last definition.
        if whole.pick or any(rival.is_stub for rival in self._later_rivals()):
            self._drop_rivals([])

    def _chosen_entry(self) -> Entry | None:
        entries = entries_in(self._blocks)
        if not self._whole.pick:
            written = [entry for entry in self._versions if not entry.is_stub]
            entries = [
                entry for entry in written if not self._is_abandoned(entry, written)
            ] or entries
        return next(iter(by_preference(entries, self._whole.pick)), None)

    def _is_abandoned(self, entry: Entry, written: Sequence[Entry]) -> bool:
        """Whether a version's braces never close, and it is not the newest edit."""
        block = self._at_line[entry.line]
        if not block.is_unclosed:
            return False
        others = (self._at_line[other.line] for other in written)
        return any(
            (other > block and not other.is_unclosed)
            or (other < block and self._is_a_damaged_copy(block, other))
            for other in others
        )

    def _is_a_damaged_copy(self, block: Block, original: Block) -> bool:
        """Whether a block repeats another, but has lost closing braces, semicolons or its end."""
        copied, whole = self._bare_code(block), self._bare_code(original)
        return whole.startswith(copied) and len(copied) >= LEAST_COPIED * len(whole)

    def _bare_code(self, block: Block) -> str:
        """Return a block's code without comments, spaces, closing braces and semicolons."""
        text = "\n".join(self._whole.text.split("\n")[block.first - 1 : block.last])
        leaves = (node for node in walk(self._language.parse(text)) if not node.child_count)
        code = "".join(text_of(leaf) for leaf in leaves if "comment" not in leaf.type)
        return "".join(code.replace("}", "").replace(";", "").split())

    def _block_of_the_solution(self) -> Block | None:
        if self._entry:
            return self._at_line[self._entry.line]
        picked_name = (self._whole.pick or "").partition(".")[0]
        return max(self._defining.get(picked_name, []), default=None)

    def _names_needed(self) -> set[str]:
        """Find the names that the solution takes from other blocks, directly or indirectly."""
        if self._home is None:
            return set(self._defining)
        own = self._home.binds
        others = [block._replace(binds=block.binds - own) for block in self._blocks]
        return (names_needed(self._home.uses, others) - own) & self._defining.keys()

    def _later_rivals(self) -> list[Entry]:
        return [rival for rival in self._rivals if self._entry and rival.line > self._entry.line]

    @property
    def code(self) -> Code:
        lines = self._whole.text.split("\n")
        for block in self._dropped:
            lines[block.first - 1 : block.last] = [""] * len(block.lines)
        return self._whole._replace(text="\n".join(lines))

    def leave_out_more(self, diagnostics: Sequence[Diagnostic]) -> bool:
        """Drop the blocks that may have caused these errors. Return whether there were any."""
        before = len(self._dropped)
        for block in self._blocks:
            if block.is_prose and block != self._home:
                self._dropped.setdefault(block, block.error or Diagnostic(block.first, "not code"))
            elif self._is_unclosed_and_unrelated(block):
                self._dropped.setdefault(block, _never_closes(block))
        self._drop_rivals(diagnostics)
        if len(self._dropped) == before:
            for diagnostic in map(self._placed, diagnostics):
                blamed = self._at_line.get(diagnostic.line or 0)
                is_first = diagnostic == self._placed(diagnostics[0])  # Others may follow from it.
                if blamed and (is_first or blamed.error or blamed.is_import):
                    self._drop_blamed(blamed, diagnostic, diagnostics)
        return len(self._dropped) > before

    def _is_unclosed_and_unrelated(self, block: Block) -> bool:
        """Whether a block swallows the solution below it, and is no part of that solution."""
        if not (block.is_unclosed and self._entry and self._home and block < self._home):
            return False
        may_be_its_class = not self._entry.owners and "Solution" in block.binds
        return not (block.entries or block.binds & self._needed or may_be_its_class)

    def _placed(self, diagnostic: Diagnostic) -> Diagnostic:
        """Give a missing brace its line, as a compiler notices it only past the end of the file."""
        for block in self._blocks if diagnostic.line is None else ():
            if block.is_unclosed and block not in self._dropped:
                return _never_closes(block)
        return diagnostic

    def _drop_rivals(self, diagnostics: Sequence[Diagnostic]) -> None:
        for block in (self._at_line[rival.line] for rival in self._rivals):
            if block != self._home and not block.binds & self._needed:
                self._dropped.setdefault(block, _own_error(block, diagnostics))
        if self._entry and self._home and (later := self._later_rivals()):
            if later[0].line in self._home.lines:
                self._drop_later_methods(self._entry)
            if later[-1].line > self._home.last:
                self._drop_later_helpers(self._home)

    def _drop_later_helpers(self, home: Block) -> None:
        """Drop the helpers of later versions, which would replace those of the chosen one."""
        for name in self._needed:
            for block in self._namesakes({name})[1:]:
                if block > home and not block.is_import:
                    self._dropped[block] = None if self._whole.pick else _name_clash(block)

    def _drop_later_methods(self, entry: Entry) -> None:
        """Do the same inside a class that holds several versions."""
        lines = [method.first for method in entry.methods if entry.name in method.binds]
        for own in (method for method in entry.methods if entry.line in method.lines):
            for names in {method.binds for method in entry.methods}:
                namesakes = (method for method in entry.methods if method.binds == names)
                for method in own_helper_first(namesakes, own, lines)[1:]:
                    if method.first > own.last:
                        self._dropped[method] = None

    def _drop_blamed(
        self, block: Block, diagnostic: Diagnostic, diagnostics: Sequence[Diagnostic]
    ) -> None:
        namesakes = self._namesakes(block.binds)
        has_a_stand_in = len(namesakes) > 1 and (block.error or block != namesakes[0])
        is_spare = has_a_stand_in or not block.binds & self._needed
        if diagnostic.kind is ErrorKind.NAME_CLASH and len(namesakes) > 1:
            for other in namesakes[1:]:
                self._dropped[other] = _own_error(other, diagnostics) or _name_clash(other)
        elif is_spare and self._home not in (None, block):
            self._dropped.setdefault(block, diagnostic)

    def _namesakes(self, names: Set[str]) -> list[Block]:
        """List the remaining blocks that define any of these names, the solution's own first."""
        blocks = {block for name in names for block in self._defining[name]} - self._dropped.keys()
        lines = [entry.line for entry in self._versions]
        return own_helper_first(blocks, self._home or self._blocks[-1], lines)

    def describe(self, loaded: Loaded, notes: list[str]) -> Loaded:
        """Add to `loaded` what was chosen and what was left out."""
        skipped = {block: why for block, why in sorted(self._dropped.items()) if why}
        words = {block: f"Skipped line {why.line} ({why.words})." for block, why in skipped.items()}
        shown = sorted(sorted(skipped, key=lambda block: block.is_prose)[:SHOWN_NOTES])
        notes = [*notes, *self._note_on_choice(), *(words[block] for block in shown)]
        if more := len(skipped) - len(shown):
            notes.append(f"Skipped {more} more, up to line {max(skipped).last}.")
        faulty = self._faulty()
        return loaded._replace(
            notes=(*notes, *loaded.notes),
            left_out=tuple(words[block] for block in skipped if block.is_import),
            refusal=next((self.refusal(faulty[b]) for b in faulty if self._may_set_up(b)), None),
            caveat=next(filter(None, map(self._caveat, faulty)), ""),
        )

    def _note_on_choice(self) -> list[str]:
        if self._whole.pick or not (self._rivals and self._entry and self._entry.fits):
            return []
        file = self._whole.path.name if self._whole.can_be_picked else None
        return [note_on_choice(self._entry, self._rivals, file)]

    def _may_set_up(self, block: Block) -> bool:
        """Whether a block may have been meant to fill in a variable that the solution reads."""
        shared = (other for name in block.uses & self._needed for other in self._defining[name])
        is_a_trial_call = any(map(MENTION.fullmatch, block.uses))
        return (
            block.runs_at_load
            and not is_a_trial_call
            and any(other.runs_at_load and other != block for other in shared)
        )

    def _faulty(self) -> dict[Block, Diagnostic]:
        """List the code that was left out because of an error in it, in the order of the file."""
        return {
            block: why
            for block, why in sorted(self._dropped.items())
            if why and not block.is_prose and why.kind is not ErrorKind.NAME_CLASH
        }

    def _older_version_of(self, block: Block) -> Block | None:
        if self._whole.pick or self._home is None:
            return None
        # A variable that a trial call is given is only scratch code.
        tried = {name for other in self._blocks if other.is_a_trial for name in other.uses}
        needed = self._needed - tried if block.runs_at_load else self._needed
        return older_stand_in(block, self._home, self._namesakes(block.binds), needed)

    def refuse_a_broken_edit(self) -> None:
        """Raise StoppedError if the code builds only because an older version stands in."""
        for block, why in reversed(self._faulty().items()):
            older = self._older_version_of(block)
            if older and not self._is_a_damaged_copy(block, older):
                raise self.refusal(why, older=older)

    def _caveat(self, block: Block) -> str:
        older = self._older_version_of(block)
        if older is None:
            return ""
        return f"line {block.first} starts a damaged copy of the code at line {older.first}"

    def refusal(
        self, first: Diagnostic, *later: Diagnostic, older: Block | None = None
    ) -> StoppedError | NoVerdictError:
        """Make the error to raise for a file that cannot be built, quoting the faulty lines."""
        first = self._placed(first)
        errors = [first, *(error for error in later if self._is_in_needed_code(error))]
        for line, words, kind, _ in errors:
            if kind is ErrorKind.LACKING:
                return NoVerdictError(f"line {line}: {words}" if line else words)
        # Once a broken helper has been left out, the errors only say that it is missing.
        in_helpers = [why for why in self._faulty().values() if why.kind is ErrorKind.IN_A_HELPER]
        first, *others = in_helpers or errors
        entry = None if first.kind is ErrorKind.IN_A_HELPER else self._entry
        line = first.line or (entry.line if entry else None)
        if not line or first.kind is ErrorKind.NO_SOLUTION:
            return cannot_load(first.words)
        errors = independent([first._replace(line=line), *others], self._whole.text, self._language)
        return as_refusal(errors, self._whole.text, self._how_to_pick(older))

    def _is_in_needed_code(self, error: Diagnostic) -> bool:
        block = self._at_line.get(error.line or 0)
        if block is None or block in self._dropped:
            return False
        return block == self._home or bool(block.binds & self._needed)

    def _how_to_pick(self, older: Block | None) -> str:
        """Word the way to grade an older version, if the file has one that parses."""
        if self._whole.pick or not self._entry:
            return ""
        file = self._whole.path.name if self._whole.can_be_picked else None
        if older:
            return note_on_the_older(older.first, file, pick=self._entry.line)
        for entry in reversed(self._versions):
            is_sound = not entry.is_stub and not self._at_line[entry.line].error
            if entry.line < self._entry.line and is_sound:
                return note_on_the_older(entry.line, file)
        return ""


def _name_clash(block: Block) -> Diagnostic:
    return Diagnostic(
        block.first, f"a second definition of {min(block.binds)}", ErrorKind.NAME_CLASH
    )


def _own_error(block: Block, diagnostics: Sequence[Diagnostic]) -> Diagnostic | None:
    """Find an error in a block's own code, as opposed to a clash of its name with another's."""
    if block.is_unclosed:
        return _never_closes(block)
    errors = (error for error in diagnostics if error.kind is not ErrorKind.NAME_CLASH)
    return next((error for error in errors if error.line in block.lines), None)


def _never_closes(block: Block) -> Diagnostic:
    words = f"a brace is missing: the block from line {block.first} never closes"
    return Diagnostic(block.last, words, related_line=block.first)
