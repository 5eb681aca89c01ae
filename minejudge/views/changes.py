"""Comparisons in the terminal."""

import re
from collections.abc import Sequence

from rich.text import Text

from minejudge.kata import english
from minejudge.kata.english import listed, plural
from minejudge.results.comparison import Comparison, Row, Summary
from minejudge.views import words
from minejudge.views.terminal import Terminal

MOST_COMMANDS = 5
MOST_NAMES = 6
_STYLES = {"faster": "green", "slower": "red"}


def show_comparison(out: Terminal, comparison: Comparison, program: str, is_gate: bool) -> None:
    out.say(f"New time over old: {comparison.new} against {comparison.old}", "bold")
    _show_rows(out, comparison.rows, comparison.solutions)
    _show_summaries(out, comparison, comparison.worst_first())
    _show_what_to_run(out, comparison, program)
    if is_gate and not comparison.passes_the_gate:
        worse = any(each.is_worse for each in comparison.solutions)
        why = "something got worse" if worse else "nothing could be compared"
        out.say(f"--fail-on-slower: failed, because {why}.", "bold red")


def show_changes(
    out: Terminal, comparison: Comparison | None, unreadable: Sequence[str], program: str
) -> None:
    """The short form, for the end of a run: only about what the user has changed."""
    for message in unreadable:
        out.say(f"Left out of the comparison: {message}", "yellow")
    if comparison is None:
        return
    present = [each for each in comparison.worst_first() if each.old_verdict and each.new_verdict]
    untouched = [each for each in present if _is_untouched(each)]
    news = [each for each in present if each not in untouched]
    if news:
        out.say(f"\nSince {comparison.old}", "bold")
        raced = [each for each in news if each.is_race]
        names = {each.solution for each in raced}
        _show_rows(out, [row for row in comparison.rows if row.solution in names], raced)
        _show_summaries(out, comparison, news)
    changed = [each for each in news if each.source_changed and each.ratio]
    if unraced := [each for each in changed if not each.is_race]:
        out.say("Old code from a report is run only when you ask. To race it:", "dim")
        for each in unraced[:MOST_COMMANDS]:
            out.verbatim(f"{program} compare {words.quoted(each.solution)}", indent=2)
    if untouched:
        out.say(f"Unchanged: {_named_or_counted(untouched)}.", "dim", hang=2)


def _named_or_counted(summaries: Sequence[Summary]) -> str:
    if len(summaries) > MOST_NAMES:
        return plural(len(summaries), "solution")
    return listed([words.one_line(each.solution) for each in summaries])


def _is_untouched(each: Summary) -> bool:
    return each.source_changed is False and not (each.verdict_changed or each.unfinished)


def _show_what_to_run(out: Terminal, comparison: Comparison, program: str) -> None:
    """For each solution, a race on the largest board that two reports could not tell."""
    in_doubt = [each for each in comparison.worst_first() if each.inconclusive]
    if reported := [each for each in in_doubt if not each.is_race]:
        out.say("A race would tell:", "yellow")
        for each in sorted(reported, key=lambda each: not each.source_changed)[:MOST_COMMANDS]:
            rows = [r for r in comparison.rows if r.solution == each.solution and r.doubt]
            pair = (_in_report(each.solution, name) for name in (each.baseline, comparison.new))
            worst = max(rows, key=lambda row: (row.size, row.ratio or 0))
            board = f"--family {worst.family} --size {worst.size}"
            out.verbatim(" ".join([program, "compare", *pair, board]), indent=2)
    elif in_doubt:
        out.say("For a surer answer, race again on a quiet machine.", "yellow")
    elif not comparison.settles_anything and not any(each.is_race for each in comparison.solutions):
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
        english.duration(each) if each else "-" for each in (row.old_seconds, row.new_seconds)
    ]
    if words.has_a_ratio(row):
        figures += [f"{row.ratio:.2f}{'*' * row.is_corrected}", f"{row.low:.2f}-{row.high:.2f}"]
    figures += ["-"] * (4 - len(figures))
    return [row.solution, f"{row.family} {row.size}", *figures, Text(words.change(row), style)]


def _show_summaries(out: Terminal, comparison: Comparison, summaries: Sequence[Summary]) -> None:
    for each in summaries:
        text = f"{words.one_line(each.solution)}: {words.summary(each)}"
        if each.baseline not in ("", comparison.old):
            text += f" (against {each.baseline})"
        out.say(text, "red" if each.is_worse else "", indent=2, hang=2)
    for warning in comparison.warnings:
        out.say(f"Warning: {warning}", "yellow", hang=2)
