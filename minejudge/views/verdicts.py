"""The verdicts of a run in the terminal."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from minejudge.results.model import Report, SolutionResult
from minejudge.views import words
from minejudge.views.failures import show_essentials, show_failures, show_prints
from minejudge.views.terminal import Terminal


def show_verdicts(out: Terminal, report: Report, program: str) -> None:
    show_failures(out, report.solutions, program)
    _show_table(out, report)
    out.say(words.tally(report.solutions), "bold", hang=2)


def show_on_one_screen(out: Terminal, report: Report, program: str) -> None:
    """For `watch`: failures come last, and short, so that the failing board stays in view."""
    failed = [result for result in report.solutions if not result.is_accepted]
    if len(report.solutions) > 1 or not failed:
        _show_table(out, report)
    for result in failed:
        show_essentials(out, result, is_brief=True)
        if result.shown and result.shown.output:
            show_prints(out, result.shown.output, most_lines=2)


def _show_table(out: Terminal, report: Report) -> None:
    out.table(["solution", "verdict", ">cases", ">generated"], map(_row, report.solutions))
    show_notes(out, report.solutions)
    show_skipped(out, [(each.path, each.reason) for each in report.skipped])
    if report.missing_guards:
        out.say(words.missing_guards(report.missing_guards), "dim", hang=2)


def _row(result: SolutionResult) -> list[str | Text]:
    style = "green" if result.is_accepted else "red"
    return [
        result.name,
        Text(f"{result.verdict:3} {words.verdict(result)}", "yellow" if result.caveat else style),
        f"{result.passed}/{result.total}" if result.total else "-",
        f"{result.sweep.run:,}" if result.sweep and result.is_accepted else "-",
    ]


def show_notes(out: Terminal, results: Sequence[SolutionResult]) -> None:
    for note, names in words.notes_by_text(results).items():
        out.say(f"{words.one_line(', '.join(names))}: {note}", "dim", hang=2)


def show_skipped(out: Terminal, skipped: Iterable[tuple[str, str]]) -> None:
    for path, reason in skipped:
        out.say(f"Skipped {words.one_line(path)}: {reason}.", "dim", hang=2)
