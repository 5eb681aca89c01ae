"""What `explain` found, in the terminal."""

from dataclasses import replace

from minejudge.kata.words import listed
from minejudge.languages.source import Source
from minejudge.results.model import SolutionResult
from minejudge.views import words
from minejudge.views.failures import show_essentials
from minejudge.views.terminal import Terminal

_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def show_repair(
    out: Terminal, result: SolutionResult, source: Source, boards: int, program: str, fix: bool
) -> None:
    if result.is_accepted:
        out.say(f"{words.one_line(result.name)} is accepted: there is nothing to repair.", "green")
        return
    repair = result.repair
    show_essentials(out, replace(result, source_line="") if repair else result)
    for note in result.notes:
        out.say(note, "dim", indent=2)
    out.say()
    if repair is None:
        out.say("No small change was found that makes this pass.", "bold")
        if source.language.repairs and result.shown:
            out.say(f"To step through it: {program} debug {words.path_argument(result)}")
        return
    noun = "line" if len(repair.lines) == 1 else "lines"
    lines = listed([str(number) for number in repair.lines])
    out.say(f"A change to {noun} {lines} makes this pass all {boards:,} boards.", "bold green")
    if fix:
        out.say()
        for line in repair.diff.replace("\r\n", "\n").splitlines():
            out.verbatim(line, _DIFF_STYLES.get(line[:1], ""))
        return
    for number in repair.lines:
        out.clipped(f"  {number:4} | {source.line(number)}")
    out.say(f"To see the change: {program} explain {words.path_argument(result)} --fix", "dim")
