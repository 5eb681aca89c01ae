"""The ways to read a file, in the order in which its toolchain is asked about them.

1. As written.
2. Cleaned up, for example without line numbers or curly quotes.
3. Without the blocks that the toolchain rejects and the solution can do without.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import replace

from minejudge.kata.errors import NoVerdictError
from minejudge.languages.language import CleanUp, Code, Language
from minejudge.reading import formats, pasted_code
from minejudge.runner.outcome import Loaded, StoppedError, cannot_load
from minejudge.runner.program import Program
from minejudge.syntax.choosing import (
    by_preference,
    note_on_choice,
    own_helper_first,
    picked_line,
    versions,
)
from minejudge.syntax.outline import (
    MENTION,
    Block,
    CompileError,
    Diagnostic,
    Entry,
    ErrorKind,
    damage,
    entries_in,
    names_needed,
)

MAX_ATTEMPTS = 14


SHOWN_NOTES = 5


class Readings:
    def __init__(self, written: Code, language: Language) -> None:
        self._written, self._language = written, language
        self.latest = written  # The one that was taken, or else the last to be refused.

    def first_that_builds(self, build: Callable[[Code], Program]) -> Program:
        """Try `build` on each reading, until one does not raise CompileError.

        Raises StoppedError with the verdict CE if none builds, or else NoVerdictError.
        """
        if _worker_chooses(self._written, self._language):  # Then valid code needs no outline.
            with suppress(CompileError):
                return build(self._written)
        pruner, notes = Pruner(self._written, self._language), list[str]()
        for attempt in range(MAX_ATTEMPTS):
            self.latest = pruner.code
            try:
                program = build(self.latest)
                return replace(program, described=pruner.describe(program.described, notes))
            except CompileError as error:
                diagnostics = error.diagnostics
            if attempt == 0:
                text, notes = mended(self._written.text, self._language)
            if attempt == 0 and notes:
                pruner = Pruner(self._written._replace(text=text), self._language)
            elif not pruner.leave_out_more(diagnostics):
                break
        raise pruner.refusal(diagnostics[0])


def _worker_chooses(code: Code, language: Language) -> bool:
    """Whether all the versions can stay in the code, for its worker to choose among."""
    return language.picks_as_it_loads and picked_line(code.pick) is None


def mended(text: str, language: Language) -> tuple[str, list[str]]:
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


class Pruner:
    """Leaves out what surrounds a solution: prose, scratch code and other versions.

    It never leaves out what the solution needs, so an error there is reported and not hidden.
    """

    def __init__(self, whole: Code, language: Language) -> None:
        self._whole, self._blocks = whole, language.blocks(whole.text)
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
        if self._entry and not _worker_chooses(whole, language):
            others = (entry for entry in self._versions if entry != self._entry)
            self._rivals = [entry for entry in others if not entry.is_conditional]
        # Each block that is left out, with its error. Another version has none.
        self._dropped: dict[Block, Diagnostic | None] = {}
        # JavaScript accepts a name that is defined twice, and would call the last definition.
        if whole.pick or any(rival.is_stub for rival in self._later_rivals()):
            self._drop_rivals([])

    def _chosen_entry(self) -> Entry | None:
        entries = entries_in(self._blocks)
        if not self._whole.pick:  # A version whose braces never close was abandoned.
            written = (entry for entry in self._versions if not entry.is_stub)
            entries = [e for e in written if not self._at_line[e.line].is_unclosed] or entries
        return next(iter(by_preference(entries, self._whole.pick)), None)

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
        self._drop_rivals(diagnostics)
        if len(self._dropped) == before:
            for diagnostic in map(self._placed, diagnostics):
                blamed = self._at_line.get(diagnostic.line or 0)
                is_first = diagnostic == self._placed(diagnostics[0])  # Others may follow from it.
                if blamed and (is_first or blamed.error or blamed.is_import):
                    self._drop_blamed(blamed, diagnostic)
        return len(self._dropped) > before

    def _placed(self, diagnostic: Diagnostic) -> Diagnostic:
        """Give a missing brace its line, as a compiler notices it only past the end of the file."""
        for block in self._blocks if diagnostic.line is None else ():
            if block.is_unclosed and block not in self._dropped:
                words = f"a brace is missing: the block from line {block.first} never closes"
                return Diagnostic(block.last, words, related_line=block.first)
        return diagnostic

    def _drop_rivals(self, diagnostics: Sequence[Diagnostic]) -> None:
        errors = [error for error in diagnostics if error.kind is not ErrorKind.NAME_CLASH]
        for block in (self._at_line[rival.line] for rival in self._rivals):
            if block != self._home and not block.binds & self._needed:
                own = [error for error in errors if error.line in block.lines]
                if block.is_unclosed:
                    own = [Diagnostic(block.first, "a version whose braces never close")]
                self._dropped.setdefault(block, own[0] if own else None)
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

    def _drop_blamed(self, block: Block, diagnostic: Diagnostic) -> None:
        namesakes = self._namesakes(block.binds)
        has_a_stand_in = len(namesakes) > 1 and (block.error or block != namesakes[0])
        is_spare = has_a_stand_in or not block.binds & self._needed
        if diagnostic.kind is ErrorKind.NAME_CLASH and len(namesakes) > 1:
            self._dropped |= {other: _name_clash(other) for other in namesakes[1:]}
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
        faulty = {
            block: why
            for block, why in skipped.items()
            if not block.is_prose and why.kind is not ErrorKind.NAME_CLASH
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

    def _caveat(self, block: Block) -> str:
        """Word a warning if a broken block is a newer version of the solution or of a helper."""
        is_a_version = any(not entry.is_stub for entry in block.entries)
        names = block.binds & self._needed | set(filter(MENTION.fullmatch, block.binds))
        older = self._home if is_a_version else next(iter(self._namesakes(names)), None)
        is_only_a_stub = block.entries and not is_a_version
        if not older or older.first > block.first or is_only_a_stub or self._whole.pick:
            return ""
        newest = f"the newest (line {block.first}) does not compile"
        return f"an older version (line {older.first}) was graded, as {newest}"

    def refusal(self, diagnostic: Diagnostic) -> StoppedError | NoVerdictError:
        """Make the error to raise for a file that cannot be built, quoting the faulty line."""
        if diagnostic.kind is ErrorKind.MISSING_LIBRARY:
            return NoVerdictError(diagnostic.words)
        line, words, _, related_line = self._placed(diagnostic)
        lines = self._whole.text.split("\n")
        line = min(line or (self._entry.line if self._entry else 0), len(lines))
        if not line or diagnostic.kind is ErrorKind.NO_SOLUTION:
            return cannot_load(diagnostic.words)
        message = f"line {line}: {words}\n    {lines[line - 1].strip()[:200]}"
        return cannot_load(message, line, related_line=related_line)


def _name_clash(block: Block) -> Diagnostic:
    return Diagnostic(
        block.first, f"a second definition of {min(block.binds)}", ErrorKind.NAME_CLASH
    )
