"""Comparisons in the terminal."""

import re
from collections.abc import Sequence

from rich.text import Text

from minejudge.kata import english
from minejudge.kata.english import listed, plural
from minejudge.results.comparison import Comparison, Row, Summary
from minejudge.views import words
from minejudge.views.terminal import Terminal

MAX_COMMANDS = 5
MAX_NAMES = 6
_STYLES = {"faster": "green", "slower": "red"}


def show_comparison(out: Terminal, comparison: Comparison, program: str, is_gate: bool) -> None:
    out.say(f"New time over old: {comparison.new} against {comparison.old}", "bold")
    _show_rows(out, comparison.rows, comparison.solutions)
    _show_summaries(out, comparison, comparison.worst_first())
    _show_what_to_run(out, comparison, program)
    if is_gate and not comparison.passes_the_gate:
        why = "nothing could be compared"
        if any(summary.is_worse for summary in comparison.solutions):
            why = "something got worse"
        elif any(summary.fails_beyond_the_kata for summary in comparison.solutions):
            why = "a solution fails on boards larger than the kata's"
        out.say(f"--fail-on-slower: failed, because {why}.", "bold red")


def show_changes(
    out: Terminal, comparison: Comparison | None, unreadable: Sequence[str], program: str
) -> None:
    """Show a short comparison at the end of a run, about only the solutions that changed."""
    for message in unreadable:
        out.say(f"Left out of the comparison: {message}", "yellow")
    if comparison is None:
        return
    present = [
        summary
        for summary in comparison.worst_first()
        if summary.old_verdict and summary.new_verdict
    ]
    untouched = [summary for summary in present if _is_untouched(summary)]
    news = [summary for summary in present if summary not in untouched]
    if news:
        out.say(f"\nSince {comparison.old}", "bold")
        raced = [summary for summary in news if summary.is_race]
        names = {summary.solution for summary in raced}
        _show_rows(out, [row for row in comparison.rows if row.solution in names], raced)
        _show_summaries(out, comparison, news)
    changed = [summary for summary in news if summary.source_changed and summary.ratio]
    if unraced := [summary for summary in changed if not summary.is_race]:
        out.say("Old code from a report is run only when you ask. To race it:", "dim")
        for summary in unraced[:MAX_COMMANDS]:
            out.verbatim(f"{program} compare {words.quoted(summary.solution)}", indent=2)
    if untouched:
        out.say(f"Unchanged: {_named_or_counted(untouched)}.", "dim", hang=2)


def _named_or_counted(summaries: Sequence[Summary]) -> str:
    if len(summaries) > MAX_NAMES:
        return plural(len(summaries), "solution")
    return listed([words.one_line(summary.solution) for summary in summaries])


def _is_untouched(summary: Summary) -> bool:
    return summary.source_changed is False and not (summary.verdict_changed or summary.unfinished)


def _show_what_to_run(out: Terminal, comparison: Comparison, program: str) -> None:
    """Suggest a race for each solution whose change two reports could not tell."""
    in_doubt = [summary for summary in comparison.worst_first() if summary.inconclusive]
    if reported := [summary for summary in in_doubt if not summary.is_race]:
        out.say("A race would tell:", "yellow")
        for change in sorted(reported, key=lambda summary: not summary.source_changed)[
            :MAX_COMMANDS
        ]:
            rows = [r for r in comparison.rows if r.solution == change.solution and r.doubt]
            pair = (_in_report(change.solution, name) for name in (change.baseline, comparison.new))
            worst = max(rows, key=lambda row: (row.size, row.ratio or 0))
            board = f"--family {worst.family} --size {worst.size}"
            out.verbatim(" ".join([program, "compare", *pair, board]), indent=2)
    elif in_doubt:
        out.say("For a surer answer, race again on a quiet machine.", "yellow")
    elif not comparison.settles_anything and not any(
        summary.is_race for summary in comparison.solutions
    ):
        advice = "Time the same accepted solutions in the same way once more"
        out.say(
            f"Nothing could be compared. {advice}, with `{program}` or `{program} bench`.", "yellow"
        )


def _in_report(solution: str, report: str) -> str:
    numbered = re.fullmatch(r"reports[/\\]0*(\d+)\.json", report)
    return words.quoted(words.one_line(f"{solution}@{numbered[1] if numbered else report}"))


def _show_rows(out: Terminal, rows: Sequence[Row], summaries: Sequence[Summary]) -> None:
    if not rows:
        return
    headings = ["solution", "board", ">old", ">new", ">ratio", ">between", "change"]
    skip = int(len(summaries) == 1)  # One solution needs no column.
    out.table(headings[skip:], (_row(row)[skip:] for row in rows))
    if any(row.is_corrected for row in rows):
        out.say(f"* {words.CORRECTED}", "dim", hang=2)
    out.say()


def _row(row: Row) -> list[str | Text]:
    style = "red" if row.unfinished else _STYLES.get(row.change, "")
    figures = [
        english.duration(seconds) if seconds else "-"
        for seconds in (row.old_seconds, row.new_seconds)
    ]
    if words.has_a_ratio(row):
        figures += [f"{row.ratio:.2f}{'*' * row.is_corrected}", f"{row.low:.2f}-{row.high:.2f}"]
    figures += ["-"] * (4 - len(figures))
    return [row.solution, f"{row.family} {row.size}", *figures, Text(words.change(row), style)]


def _show_summaries(out: Terminal, comparison: Comparison, summaries: Sequence[Summary]) -> None:
    for summary in summaries:
        text = f"{words.one_line(summary.solution)}: {words.summary(summary)}"
        if summary.baseline not in ("", comparison.old):
            text += f" (against {summary.baseline})"
        out.say(text, "red" if summary.is_worse else "", indent=2, hang=2)
    for warning in comparison.warnings:
        out.say(f"Warning: {warning}", "yellow", hang=2)
