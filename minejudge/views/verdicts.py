"""Verdicts and failures in the terminal."""

from collections.abc import Sequence

from rich.text import Text

from minejudge.kata.verdict import Verdict
from minejudge.results.model import Failure, SkippedFile, SolutionResult
from minejudge.views import words
from minejudge.views.crop import Panel, crop
from minejudge.views.terminal import Terminal

SHOWN_ROWS, SHOWN_COLS = 12, 11  # Three such boards fit 80 columns.
SHOWN_OUTPUT_LINES = 10


def show_verdicts(
    out: Terminal, results: Sequence[SolutionResult], skipped: Sequence[SkippedFile] = ()
) -> None:
    show_failures(out, results)
    rows: list[list[str | Text]] = [
        [
            result.name,
            Text(f"{result.verdict:3} {result.verdict.words}", _style(result)),
            f"{result.passed}/{result.total}" if result.total else "-",
            f"{result.sweep.run:,}" if result.sweep and result.verdict is Verdict.AC else "-",
        ]
        for result in results
    ]
    out.table(["solution", "verdict", ">cases", ">generated"], rows)
    show_notes(out, results)
    show_skipped(out, skipped)
    out.say(words.tally(results), "bold", hang=2)


def show_notes(out: Terminal, results: Sequence[SolutionResult]) -> None:
    """The notes on accepted solutions, each once however many it applies to."""
    names: dict[str, list[str]] = {}
    for result in results:
        for note in result.notes if result.verdict is Verdict.AC else ():
            names.setdefault(note, []).append(words.one_line(result.name))
    for note, subjects in names.items():
        out.say(f"{', '.join(subjects)}: {note}", "dim", hang=2)


def show_skipped(out: Terminal, skipped: Sequence[SkippedFile]) -> None:
    for skip in skipped:
        out.say(f"Skipped {words.one_line(skip.path)}: {skip.reason}.", "dim", hang=2)


def show_failures(out: Terminal, results: Sequence[SolutionResult]) -> None:
    for result in results:
        if result.verdict is not Verdict.AC:
            _show_failure(out, result)
            out.say()


def _show_failure(out: Terminal, result: SolutionResult) -> None:
    out.say(f"{words.one_line(result.name)}: {result.verdict.words}", f"bold {_style(result)}")
    found, failure = result.counterexample, result.failure
    # With --cases nothing was searched: the failing case is all there is to show.
    lead = found if found and result.sweep else failure
    if found and lead is found:
        out.say(words.smallest(found), indent=2)
    elif lead:
        out.say(f'Case "{words.one_line(lead.case)}" ({words.size_and_click(lead)})', indent=2)
    if lead:
        show_boards(out, lead)
    if lead and lead.message not in result.message:
        out.say(words.sentence(lead.message), indent=2)
    else:
        out.say(words.sentence(result.message), indent=2)
    if result.diagnosis:
        out.say(words.sentence(f"likely mistake: {result.diagnosis}"), "bold yellow", indent=2)
    if failure and lead is not failure and result.passed < result.total:
        count = f"Passes {result.passed} of {result.total} stored cases"
        out.say(f'{count}; fails "{words.one_line(failure.case)}".', indent=2)
    if failure and lead is not failure and lead and lead.message not in result.message:
        out.say(words.sentence(result.message), indent=2)
    for note in result.notes:
        out.say(note, "dim", indent=2)
    if found:
        out.say()
        out.say("To reproduce it, add this line to the file:", "dim", indent=2)
        out.verbatim(found.python, indent=4)
        if found.imports:
            out.say("and this one at its top:", "dim", indent=2)
            out.verbatim(found.imports, indent=4)
        out.say("Or paste these two into LeetCode's console:", "dim", indent=2)
        out.verbatim(found.leetcode, indent=4)


def show_boards(out: Terminal, failure: Failure) -> None:
    """Input, expected and actual side by side; then the traceback and the prints, if any."""
    out.say()
    out.show(boards(failure))
    out.say()
    if failure.traceback:
        out.verbatim(failure.traceback + "\n", "red", indent=4)
    if failure.output:
        lines = failure.output.splitlines()
        out.say("It printed:", "dim", indent=2)
        shown = [line[:200] for line in lines[:SHOWN_OUTPUT_LINES]]
        out.verbatim("\n".join(shown + ["..."] * (len(lines) > len(shown))) + "\n", indent=4)


def boards(failure: Failure) -> Text:
    rows, cols, panels, caption = crop(failure, SHOWN_ROWS, SHOWN_COLS)
    width, margin = max(2 * len(cols), 9) + 3, max(4, len(str(rows[-1])))

    def cells(panel: Panel, r: int) -> Text:
        mark, style = (">", "bold cyan") if panel is panels[0] else ("*", "bold red")
        text = Text()
        for c, symbol in list(enumerate("".join(panel.board[r : r + 1])))[cols.start : cols.stop]:
            symbol = symbol if symbol.isprintable() else "?"
            text.append(*((mark + symbol, style) if (r, c) in panel.marked else (f" {symbol}", "")))
        text.pad_right(width - len(text))
        return text

    lines = [
        Text(" " * (margin + 2) + "".join(panel.title.ljust(width) for panel in panels), "dim")
    ]
    for r in rows:
        lines.append(
            Text.assemble((f"{r:{margin}} ", "dim"), *(cells(panel, r) for panel in panels))
        )
    legend = "> click" + ", * differs" * bool(panels[1].marked)
    lines.append(Text(" " * (margin + 2) + f"{legend}. {caption}", "dim"))
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _style(result: SolutionResult) -> str:
    return "green" if result.verdict is Verdict.AC else "red"
