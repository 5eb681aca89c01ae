"""Comparisons in the terminal."""

import re
from collections.abc import Sequence

from rich.text import Text

from minejudge.kata import english
from minejudge.kata.english import listed, plural
from minejudge.kata.families import FAMILIES, title
from minejudge.results.comparison import Comparison, Row, Summary
from minejudge.timing.duel import is_open
from minejudge.views import comparing, words
from minejudge.views.comparing import Outcome
from minejudge.views.terminal import Terminal

MAX_COMMANDS = 5
MAX_NAMES = 6
_STYLES = {"faster": "green", "slower": "red"}


def show_comparison(out: Terminal, comparison: Comparison, program: str, is_gate: bool) -> None:
    heading = f"{comparison.new} against {comparison.old}"
    out.say(
        words.one_line(heading if comparison.is_of_two_files else f"New time over old: {heading}"),
        "bold",
    )
    _show_rows(out, comparison, comparison.solutions)
    _show_outcomes(out, comparison)
    _show_what_to_run(out, comparison, program)
    if is_gate and not comparison.passes_the_gate:
        why = "nothing could be compared"
        if any(summary.is_worse for summary in comparison.solutions):
            why = "something got worse"
        elif any(summary.fails_beyond_the_kata for summary in comparison.solutions):
            why = "a solution fails on boards larger than the kata's"
        elif any(summary.is_not_known_to_be_right for summary in comparison.solutions):
            why = "a solution is not accepted"
        out.say(f"--fail-on-slower: failed, because {why}.", "bold red")


def show_changes(
    out: Terminal, comparison: Comparison | None, unreadable: Sequence[str], program: str
) -> None:
    """Show a short comparison at the end of a run, with the rows of races that found a change."""
    for message in unreadable:
        out.say(f"Left out of the comparison: {message}", "yellow")
    if comparison is None:
        return
    out.say(f"\nSince {comparison.old}", "bold")
    changed = [
        one for one in comparison.solutions if one.source_changed and not one.is_the_same_code
    ]
    raced = [summary for summary in changed if summary.is_race]
    _show_rows(out, comparison, [one for one in raced if one.faster or one.is_worse])
    _show_outcomes(out, comparison)
    _offer_races(out, comparison, changed, program)


def _offer_races(
    out: Terminal, comparison: Comparison, changed: Sequence[Summary], program: str
) -> None:
    raced = [summary for summary in changed if summary.is_race]
    unraced = [summary for summary in changed if summary.ratio and not summary.is_race]
    offers = {
        "Old code from a report is run only when you ask. To race it:": unraced,
        "To look closer:": [one for one in raced if any(map(is_open, comparison.rows_of(one)))],
    }
    for heading, summaries in offers.items():
        if summaries:
            out.say(heading, "dim")
        for summary in summaries[:MAX_COMMANDS]:
            old = _in_report(summary.solution, summary.baseline)
            out.verbatim(f"{program} compare {old} {words.quoted(summary.solution)}", indent=2)


def _show_outcomes(out: Terminal, comparison: Comparison) -> None:
    """Account for every solution: in a sentence of its own, or by name in a list."""
    for outcome, group in comparing.by_outcome(comparison).items():
        if not outcome.is_news:
            names = [words.one_line(summary.solution) for summary in group]
            which = plural(len(names), "solution") if len(names) > MAX_NAMES else listed(names)
            out.say(f"{outcome.value}: {which}.", "dim", indent=2, hang=2)
        for summary in group if outcome.is_news else ():
            text = f"{summary.solution}: {comparing.sentence_on(comparison, summary)}."
            out.say(words.one_line(text), "red" if summary.is_worse else "", indent=2, hang=2)
    for warning in comparison.warnings:
        out.say(f"Warning: {warning}", "yellow", hang=2)


def _show_what_to_run(out: Terminal, comparison: Comparison, program: str) -> None:
    """Suggest a race for each solution whose change two reports could not tell."""
    groups = comparing.by_outcome(comparison)
    in_doubt = [summary for group in groups.values() for summary in group if summary.inconclusive]
    uncompared = [
        summary for summary in groups.get(Outcome.NOT_COMPARED, []) if summary.was_accepted_in_both
    ]
    if reported := [summary for summary in in_doubt + uncompared if not summary.is_race]:
        out.say("A race would tell:", "yellow")
        for summary in reported[:MAX_COMMANDS]:
            out.verbatim(f"{program} compare {_race_for(comparison, summary)}", indent=2)
    elif in_doubt:
        out.say("For a surer answer, race again on a quiet machine.", "yellow")


def _race_for(comparison: Comparison, summary: Summary) -> str:
    """Write the arguments that race two saved versions, on the board that is most in doubt."""
    pair = [_in_report(summary.solution, name) for name in (summary.baseline, comparison.new)]
    rows = [row for row in comparison.rows_of(summary) if row.doubt]
    worst = max(rows, key=lambda row: (row.size, row.ratio or 0), default=None)
    if worst and worst.family not in FAMILIES:
        return " ".join([*pair, "--board FILE"])
    return " ".join(pair) + (f" --family {worst.family} --size {worst.size}" if worst else "")


def _in_report(solution: str, report: str) -> str:
    numbered = re.fullmatch(r"reports[/\\]0*(\d+)\.json", report)
    return words.quoted(words.one_line(f"{solution}@{numbered[1] if numbered else report}"))


def _show_rows(out: Terminal, comparison: Comparison, summaries: Sequence[Summary]) -> None:
    """Tabulate the rows of these solutions. Unchanged code has only noise to show."""
    rows = [
        row
        for summary in summaries
        if summary.is_race or not summary.is_the_same_code
        for row in comparing.shown_rows(comparison, summary)
    ]
    if not rows:
        return
    sides = (comparison.old, comparison.new) if comparison.is_of_two_files else ("old", "new")
    headings = [
        "solution",
        "board",
        *(f">{words.one_line(side)}" for side in sides),
        ">ratio",
        ">between",
        "change",
    ]
    skip = int(len(summaries) == 1)  # One solution needs no column.
    out.table(headings[skip:], (_row(comparison, row)[skip:] for row in rows))
    if any(row.is_corrected for row in rows):
        out.say(f"* {comparing.CORRECTED}", "dim", hang=2)
    out.say()


def _row(comparison: Comparison, row: Row) -> list[str | Text]:
    style = "red" if row.unfinished else _STYLES.get(row.change, "")
    figures = [
        english.duration(seconds) if seconds else "-"
        for seconds in (row.old_seconds, row.new_seconds)
    ]
    if comparing.has_an_interval(row):
        ratio = comparing.decimal(row.ratio) if comparing.has_changed(row) else "-"
        figures += [ratio + "*" * row.is_corrected, comparing.interval(row)]
    figures += ["-"] * (4 - len(figures))
    change = Text(comparing.change(comparison, row), style)
    return [row.solution, title(row.family, row.size, is_short=True), *figures, change]
