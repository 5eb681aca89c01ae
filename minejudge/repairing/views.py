"""What the search for a repair found."""

from minejudge.kata.english import listed, plural
from minejudge.reading.readings import cleaned_up
from minejudge.reading.source import Source
from minejudge.results.solution import Repair, SearchSummary, SolutionResult
from minejudge.views import words
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_essentials

_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def sentences(result: SolutionResult, boards: str = "the whole grade") -> list[str]:
    """Word the result of a search, the headline first, without giving the change away."""
    if result.is_accepted:
        return [f"{words.one_line(result.name)} is accepted: there is nothing to repair."]
    if result.repairs.repair:
        return [
            f"A change to {_lines(result.repairs.repair)} makes this pass {boards}.",
            *_reasons(result.repairs.repair),
        ]
    found = ["No small change was found that makes this pass.", _extent(result.repairs.search)]
    if step := result.repairs.first_step:
        change = f"a change to {_lines(step.change)} cures {step.cures}"
        found += [f"A first step, and not the whole fix: {change}.", *_reasons(step.change)]
    return found


def _lines(repair: Repair) -> str:
    return f"{'line' if len(repair.lines) == 1 else 'lines'} {listed(list(map(str, repair.lines)))}"


def _reasons(repair: Repair) -> list[str]:
    return [f"Why: {why}." for why in repair.why]


def _extent(search: SearchSummary | None) -> str:
    if search is None:
        return "There is no code to search in."
    versions = plural(search.tried, "version")
    if not search.gave_up:
        return f"It searched everything that it knows how to change, in {versions}."
    if search.has_tried_every_single_edit:
        gave_up = f"gave up on combining them after {versions}: {search.gave_up}"
        return f"It tried every single edit, and {gave_up}."
    return f"It gave up after {versions}, so a small change may yet exist: {search.gave_up}."


def show_repair(
    out: Terminal, result: SolutionResult, source: Source, boards: int, program: str, fix: bool
) -> None:
    larger = (
        f", and larger ones up to {result.grade.size}x{result.grade.size}"
        if result.grade.size
        else ""
    )
    headline, *rest = sentences(result, f"all {boards:,} boards{larger}")
    if result.is_accepted:
        out.say(headline, "green")
        return
    change, path = result.repairs.change, words.graded_as(result)
    show_essentials(out, result, with_code=not result.repairs.repair)
    for note in words.notes(result):
        out.say(note, "dim", indent=2)
    out.say()
    out.say(headline, "bold green" if result.repairs.repair else "bold")
    for sentence in rest:
        out.say(sentence)
    if change and fix:
        out.say()
        for line in change.diff.replace("\r\n", "\n").splitlines() if out.is_a_terminal else ():
            out.verbatim(line, _DIFF_STYLES.get(line[:1], ""))
    elif change:
        lines = cleaned_up(source.code.text, source.language)[0].split("\n")
        for number in change.lines:
            out.verbatim(words.place(result, number), "dim", indent=2)
            out.clipped(f"  {number:4} | {lines[number - 1].strip()[:200]}")
        out.say(f"To see the change: {program} explain {path} --fix", "dim")
    elif result.shown:
        purpose = words.looking_at(result.shown)
        out.say(f"{purpose}: {program} try {path} --html steps.html", "dim")
