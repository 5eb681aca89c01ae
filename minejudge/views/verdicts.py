"""The verdicts of a run in the terminal."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from math import inf

from rich.text import Text

from minejudge.kata.rules import STANDARD_SIDE
from minejudge.languages.registry import PYTHON
from minejudge.results.grade import Failure
from minejudge.results.model import Report
from minejudge.results.solution import SolutionResult
from minejudge.views import words
from minejudge.views.boards import SHOWN_ROWS, boards
from minejudge.views.terminal import Terminal

SHOWN_OUTPUT_LINES = 10
ROOMY_ROWS = 40  # In a lower terminal, a failure is shown briefly, so that it fits on the screen.
BRIEF_ROWS, BRIEF_OUTPUT_LINES = 7, 2
LONGEST_CONSOLE_LINE = 160  # Characters. The JSON has the input for LeetCode's console regardless.
_STYLES = {"warning": "yellow", "hint": "bold yellow"}


def show_verdicts(
    out: Terminal, report: Report, program: str, announced: str | None = None
) -> None:
    """`announced` names a solution whose verdict and board are on the screen already."""

    results = sorted(report.solutions, key=lambda result: result.name != announced)
    if (
        len(results) == 1
        and not results[0].is_accepted
        and not report.skipped
        and out.is_a_terminal
    ):
        _show_failure(out, results[0], program, is_announced=bool(announced))
    else:
        show_failures(out, results, program, announced)
        _show_table(out, report)
        out.say(words.tally(report), "bold", hang=2)


def show_on_one_screen(out: Terminal, report: Report, announced: str | None = None) -> None:
    """Show verdicts for `watch`. Failures come last, so that the board stays in view."""
    failed = [result for result in report.solutions if not result.is_accepted]
    if len(report.solutions) > 1 or not failed:
        _show_table(out, report)
    for result in failed:
        if result.name != announced:
            show_verdict_and_board(out, result, is_brief=True)
        head = out.rows_taken_by(partial(show_verdict_and_board, out, result, is_brief=True))
        show_explanation(out, result, out.height - head - 2)


def _show_table(out: Terminal, report: Report) -> None:
    out.table(["solution", "verdict", ">cases", ">generated"], map(_row, report.solutions))
    show_notes(out, report.solutions)
    show_skipped(out, [(skipped.path, skipped.reason) for skipped in report.skipped])
    if report.missing_guards:
        out.say(words.missing_guards(report.missing_guards), "dim", hang=2)


def _row(result: SolutionResult) -> list[str | Text]:
    style = "green" if result.is_accepted else "red"
    return [
        result.name,
        Text(f"{result.verdict:3} {result.verdict.words}", style),
        f"{result.grade.passed}/{result.grade.total}" if result.grade.total else "-",
        f"{result.grade.sweep.run:,}" if result.grade.sweep and result.is_accepted else "-",
    ]


def show_notes(out: Terminal, results: Sequence[SolutionResult]) -> None:
    for note, names in words.notes_by_text(results).items():
        out.say(f"{words.one_line(', '.join(names))}: {note}", "dim", hang=2)


def show_skipped(out: Terminal, skipped: Iterable[tuple[str, str]]) -> None:
    for path, reason in skipped:
        out.say(f"Skipped {words.one_line(path)}: {reason}.", "dim", hang=2)


def show_failures(
    out: Terminal,
    results: Sequence[SolutionResult],
    program: str = "",
    announced: str | None = None,
) -> None:
    for result in results:
        if not result.is_accepted:
            _show_failure(out, result, program, result.name == announced)
            out.say()


def _show_failure(out: Terminal, result: SolutionResult, program: str, is_announced: bool) -> None:
    """Show the verdict, the board and the hint, and whatever else fits on the screen with them."""
    if not is_announced:
        show_verdict_and_board(out, result)
    room = out.height - out.rows_taken_by(partial(show_verdict_and_board, out, result))
    paragraphs = partial(_show_explanation_below_the_board, out, result, room)
    room -= out.rows_taken_by(paragraphs)
    paragraphs()
    extras: list[Callable[[], None]] = [  # In the order in which they are shown.
        partial(_show_score, out, result),
        partial(_show_own_notes, out, result),
        partial(_show_what_to_run, out, result, program),
        partial(_show_how_to_reproduce, out, result),
    ]
    score, notes, what_to_run, reproduction = extras
    fitting = [notes]
    room -= out.rows_taken_by(notes)
    for extra in what_to_run, score, reproduction:
        if (rows := out.rows_taken_by(extra)) <= room:
            fitting.append(extra)
            room -= rows
    for extra in sorted(fitting, key=extras.index):
        extra()


def show_beyond_the_kata(out: Terminal, failure: SolutionResult, program: str) -> None:
    """Show how an accepted solution fails on a board that is larger than the kata's."""
    name, largest = words.one_line(failure.name), f"{STANDARD_SIDE}x{STANDARD_SIDE}"
    heading = f"{name} is accepted, but fails beyond {largest}, the kata's largest board"
    out.say(heading, "bold yellow", hang=2)
    _show_board(out, failure, is_brief=False)
    _show_explanation_below_the_board(out, failure)
    _show_what_to_run(out, failure, program)
    out.say()


def show_essentials(
    out: Terminal, result: SolutionResult, is_brief: bool = False, with_code: bool = True
) -> None:
    show_verdict_and_board(out, result, is_brief)
    if not with_code:
        _show(
            out,
            result,
            [found for found in words.about_the_failure(result) if found.kind != "code"],
        )
    elif is_brief:
        show_explanation(out, result)
    else:
        _show_explanation_below_the_board(out, result)


def show_verdict_and_board(out: Terminal, result: SolutionResult, is_brief: bool = False) -> None:
    """Show the part of a failure that is known first."""
    out.say(f"{words.one_line(result.name)}: {result.verdict.words}", "bold red")
    _show_board(out, result, is_brief)
    out.flush()


def _show_board(out: Terminal, result: SolutionResult, is_brief: bool) -> None:
    if shown := result.shown:
        out.say(words.board_heading(result, shown), indent=2)
        if is_brief or out.height < ROOMY_ROWS:
            out.show(boards(shown, BRIEF_ROWS))
            if shown.output:
                show_prints(out, shown.output, BRIEF_OUTPUT_LINES)
        else:
            show_boards(out, shown)


def _show_explanation_below_the_board(
    out: Terminal, result: SolutionResult, room: float = inf
) -> None:
    is_quoted_above = result.shown and result.shown.traceback and out.height >= ROOMY_ROWS
    if is_quoted_above:
        result = replace(result, explanation=replace(result.explanation, source_line=""))
    show_explanation(out, result, room)


def show_explanation(out: Terminal, result: SolutionResult, room: float = inf) -> None:
    """Show what is known about a failure. If rows are short, the last lines of code give way."""
    paragraphs = words.about_the_failure(result)
    code = [paragraph for paragraph in paragraphs if paragraph.kind == "code"]
    while (
        room < inf
        and code[1:]
        and out.rows_taken_by(partial(_show, out, result, paragraphs)) > room
    ):
        paragraphs.remove(code.pop())
    _show(out, result, paragraphs)
    if result.line and not code:
        out.say(f"At {words.place(result, result.line)}", "dim", indent=2)


def _show(out: Terminal, result: SolutionResult, paragraphs: Sequence[words.Paragraph]) -> None:
    """Show paragraphs. The file is named once, and what a line did stands under that line."""
    code = [paragraph for paragraph in paragraphs if paragraph.kind == "code" and paragraph.line]
    for paragraph in paragraphs:
        if paragraph.kind != "code" or not paragraph.line:
            out.say(paragraph.text, _STYLES.get(paragraph.kind, ""), indent=2)
            continue
        if paragraph is code[0]:
            out.say(words.place(result, paragraph.line), "dim", indent=2, hang=2)
        out.clipped(f"  {paragraph.line:4} | {paragraph.code}", "cyan")
        if paragraph.text:
            out.say(f"| {paragraph.text}", indent=7, hang=2)


def _show_score(out: Terminal, result: SolutionResult) -> None:
    if score := words.score(result.grade):
        out.say(score, indent=2)


def _show_own_notes(out: Terminal, result: SolutionResult) -> None:
    for note in words.notes(result):
        out.say(note, "dim", indent=2)


def _show_how_to_reproduce(out: Terminal, result: SolutionResult) -> None:
    found = result.grade.counterexample
    if found and len(found.leetcode) <= LONGEST_CONSOLE_LINE:
        if result.file.language != PYTHON.name:
            out.say("To reproduce it, run this with the solution:", "dim", indent=2)
            out.verbatim(found.reproduction, indent=4)
        out.say("Or paste these two lines into LeetCode's console:", "dim", indent=2)
        out.verbatim(found.leetcode, indent=4)


def _show_what_to_run(out: Terminal, result: SolutionResult, program: str) -> None:
    purpose, commands = words.follow_up(result)
    if commands and out.height >= ROOMY_ROWS:
        out.say()
    if commands:
        out.say(f"{purpose}:", "dim", indent=2)
    for command in commands:
        out.verbatim(f"{program} {command}", indent=4)


def show_boards(out: Terminal, failure: Failure) -> None:
    """Show the three boards, and then any traceback and prints."""
    out.say()
    out.show(boards(failure, SHOWN_ROWS))
    out.say()
    if failure.traceback:
        out.verbatim(failure.traceback + "\n", "red", indent=4)
    if failure.output:
        show_prints(out, failure.output, SHOWN_OUTPUT_LINES)
        out.say()


def show_prints(out: Terminal, output: str, most_lines: int) -> None:
    lines = output.splitlines()
    out.say("It printed:", "dim", indent=2)
    for line in lines[:most_lines]:
        out.clipped(f"    {line[:200]}")
    if len(lines) > most_lines:
        out.say("...", indent=4)
